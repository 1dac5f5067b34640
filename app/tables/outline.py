from treestep.app.tables.inspection import preview_file as outline

__all__ = ["outline"]
