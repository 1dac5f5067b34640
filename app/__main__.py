"""The entry point of the `treestep` command."""

import io
import os
import sys

from treestep.app.core.importing import fast_imports


def main() -> None:
    # A pipe on Windows has a code page without ≤ or Σ.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Otherwise each thread of NumPy's OpenBLAS spins for a tenth of a second after it starts.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    try:
        # Imported here, so that Ctrl+C is quiet while the libraries load.
        with fast_imports():
            from treestep.app.cli.main import run

        run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
