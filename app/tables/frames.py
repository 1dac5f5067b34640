from treestep.app.tables.result import read_frame

__all__ = ["read_frame"]
