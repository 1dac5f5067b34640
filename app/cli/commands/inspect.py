from typing import Any

from treestep.app.cli.commands import AsJson, File, Flags, with_flags
from treestep.app.core.alignment import aligned
from treestep.app.core.numbers import amount, count
from treestep.app.core.terminal import printable, show, show_json
from treestep.app.core.text import series
from treestep.app.store import read_source
from treestep.app.tables import MARK_NAMES, READING, SEPARATORS, Reading, shorten

_COLUMN_HEADINGS = ["column", "type", "role", "missing", "different", "spread"]
_BARS = "▁▂▃▄▅▆▇█"


@with_flags(READING)
def command(given: Flags, file: File, as_json: AsJson = False) -> None:
    """Show how a file was read: its columns, first rows and notes."""
    source = read_source(file, Reading.parse(given))
    inspection = source.inspect()
    if as_json:
        show_json(inspection)
        return
    size = f"{count(inspection['rows'], 'row')}, {count(len(inspection['columns']), 'column')}"
    heading = [f"{source.name}: {size}", _describe_format(inspection["form"]), _describe_target(inspection)]
    columns = [_COLUMN_HEADINGS, *map(_column_row, inspection["columns"])]
    rows = [[shorten(cell, 20) for cell in row] for row in [source.names, *inspection["first_rows"]]]
    notes = [f"Note: {printable(note)}" for note in inspection["notes"]]
    blocks = [list(map(printable, heading)), aligned(columns), aligned(rows), notes]
    show("\n\n".join("\n".join(block) for block in blocks if block))


def _describe_format(form: dict[str, Any]) -> str:
    separator = {mark: name for name, mark in SEPARATORS.items()}.get(form["separator"], form["separator"])
    parts = [
        form["encoding"],
        form["sheet"] and f"sheet {form['sheet']}",
        separator and f"separator {separator}",
        form["decimal"] and f"decimal {MARK_NAMES[form['decimal']]}",
        form["header"] and f"names on line {form['header']}",
    ]
    return f"Read as {', '.join(filter(None, [form['kind'], *parts]))}"


def _describe_target(inspection: dict[str, Any]) -> str:
    classes = [f"{shorten(item['label'])} ({amount(item['count'])})" for item in inspection["classes"]]
    return f"Predicts {inspection['target']}: {series(classes, 9) if classes else 'a number'}"


def _column_row(column: dict[str, Any]) -> list[str]:
    counts = [bar["count"] for bar in column["histogram"]]
    return [
        shorten(column["name"]),
        "dates" if column["dates"] else column["type"],
        "set aside" if column["reason"] else column["job"].replace("_", " "),
        f"{column['missing']:,}",
        f"{column['distinct']:,}",
        "".join(_BARS[(8 * bar - 1) // max(counts)] if bar else " " for bar in counts),
    ]
