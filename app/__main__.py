"""The entry point of the `treestep` command."""

import io
import sys


def main() -> None:
    # A pipe on Windows has a code page without ≤ or Σ.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # Imported here, so that Ctrl+C is quiet while the libraries load.
        from treestep.app.cli import run

        run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
