"""Where the tests find the project's files."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
DOCS = ROOT / "docs"


def doc(name):
    return (DOCS / name).read_text(encoding="utf-8")
