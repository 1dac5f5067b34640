"""The API in a browser: Python on Pyodide, in a worker. `build.py` writes its files; `host.py` answers there."""
