"""The settings that say how a file becomes a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from treestep.engine import Option, options_of, parse_options, setting

# The settings that decide which cells a file has.
LAYOUT = ("sheet", "header", "separator", "encoding")


@dataclass(frozen=True)
class Reading:
    """The user's corrections. Whatever is left at its default is worked out from the file."""

    target: str | None = setting(None, Option("The column to predict.", "text"))
    task: str = setting(
        "auto",
        Option(
            "Whether the target holds classes or numbers.", choices=("auto", "classification", "regression")
        ),
    )
    ignore: tuple[str, ...] = setting((), Option("A column to leave out.", "texts"))
    categorical: tuple[str, ...] = setting((), Option("A column to read as categories.", "texts"))
    numeric: tuple[str, ...] = setting((), Option("A column to read as numbers.", "texts"))
    weight: str | None = setting(
        None, Option("The column that says how many rows a line stands for.", "text")
    )
    class_counts: tuple[str, ...] = setting(
        (), Option("A column that counts the rows of one class.", "texts")
    )
    parts: str | None = setting(None, Option("The column that marks rows train, validation or test.", "text"))
    sheet: str | None = setting(None, Option("A workbook's sheet, by name or by number from 1.", "text"))
    header: int | str | None = setting(
        "auto", Option("The line that holds the column names.", "whole", choices=("auto", "none"))
    )
    separator: str | None = setting(
        None, Option("The column separator: one character, or comma, semicolon, tab or space.", "text")
    )
    decimal: str | None = setting(None, Option("The decimal mark: . or , (or point or comma).", "text"))
    date_order: str = setting(
        "auto", Option("Whether the day or the month comes first in a date.", choices=("auto", "dmy", "mdy"))
    )
    encoding: str | None = setting(None, Option("The text encoding, such as utf-8 or cp1252.", "text"))

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> "Reading":
        """From Python values, text, or lists of text."""
        return cls(**parse_options(READING, given))

    @property
    def layout(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in LAYOUT}

    def renamed(self, new_name: Callable[[str], str]) -> "Reading":
        """With each column that it names under its new name. An empty name drops the column."""
        changes: dict[str, Any] = {}
        for name in ("target", "weight", "parts"):
            changes[name] = (getattr(self, name) and new_name(getattr(self, name))) or None
        for name in ("ignore", "categorical", "numeric", "class_counts"):
            changes[name] = tuple(filter(None, map(new_name, getattr(self, name))))
        return replace(self, **changes)


READING = options_of(Reading)
AUTOMATIC = Reading()
