"""Studies to export, and ways to read an export back."""

import base64
import json
import re
import zlib

from folders import DATA

from treestep.app.api.formats import ExportOptions, export

LABELS_FILE = DATA / "labels_are_text.csv"
LABELS = ["<b>年齢</b> $x_1$ 50% \\n", "</script>", "<15.75", ">=15.75"]

# Each means something to one format or another.
AWKWARD = [
    "\\input{x} & #1",
    "a_b^c ~ {d}",
    '"""; exit() #',
    "[x](y) *z* | `q`",
    "&amp; <!-- \\N",
    "1. -- <<,,''",
    "- $$ \\",
    "[1em] é ß",
    "_x_ :smile:",
]


def awkward_table():
    """Its column, target, categories and classes all have awkward names."""
    rows = [AWKWARD[:2], *([label, AWKWARD[2 + at % 4]] for at, label in [*enumerate(AWKWARD[2:])] * 4)]
    return "\n".join(
        ",".join('"{}"'.format(cell.replace('"', '""')) for cell in row) for row in rows
    ).encode()


def written(study, name, **options):
    return export(study, name, ExportOptions(**options)).decode()


def staircase(rows):
    """Classes alternate along x, so each split peels off one row."""
    return "x,class / " + " / ".join(f"{x + 0.5},{'ab'[x % 2]}" for x in range(rows))


def unpacked(html):
    """A one-file explorer's packed parts, as text."""
    parts = re.findall(r'<script type="application/zlib" data-treestep-part="(.+?)">(.*?)</script>', html)
    return {name: zlib.decompress(base64.b64decode(text)).decode() for name, text in parts}


def scene_in(html):
    scene, replies = json.loads(unpacked(html)["scene"])
    return {**scene, "replies": replies}
