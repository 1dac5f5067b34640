"""The API in a browser, on Pyodide in a worker. `build.py` writes its files; `host.py` answers there."""
