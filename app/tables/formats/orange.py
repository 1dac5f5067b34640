"""Orange's files, which give each column's type and role in two more lines, or as flags on its name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from treestep.app.tables.cells.labels import tidy
from treestep.app.tables.grid import FileFormat, Grid, Line, Texts, distinct_names
from treestep.app.tables.layout.rows import collect_rows
from treestep.engine import InputError, sorted_labels

_NUMBERS, _CATEGORIES = {"c", "continuous", "n", "numeric"}, {"d", "discrete", "categorical"}
_TEXT, _TIMES = {"s", "string", "text"}, {"t", "time"}
_TYPES = _NUMBERS | _CATEGORIES | _TEXT | _TIMES
_ROLE = re.compile(r"c|class|i|ignore|m|meta|w|weight|\w+=.*")
# Orange's flags in front of a name: class, ignore, meta or weight; continuous or discrete.
_FLAGGED = re.compile(r"(?!#)(?P<role>[cimw]?)(?P<type>[CD]?)#(?P<name>\S.*)", re.DOTALL)


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell.strip()) if word]


def is_orange(top: list[Line]) -> bool:
    """Rows may hold c and d too, so one of the two lines must have a word in full, or the third be empty."""
    if len(top) < 3 or not len(top[0][1]) == len(top[1][1]) >= max(len(top[2][1]), 2):
        return False
    types = [cell.strip() for cell in top[1][1] if len(_words(cell)) < 2]
    roles = [word for cell in top[2][1] for word in _words(cell)]
    if not _TYPES.issuperset(filter(None, types)) or not all(map(_ROLE.fullmatch, roles)):
        return False
    has_full_word = "class" in roles or any(len(word) > 1 for word in types)
    return (any(types) or not types) and (has_full_word or (any(types) and all(types) and not roles))


def read_orange(top: list[Line], lines: Iterator[Line], form: FileFormat) -> Grid:
    (_, given), (_, types), (_, roles) = top
    # Orange takes the cells that a line lacks at its end for missing.
    rows = ((number, cells + [""] * (len(given) - len(cells))) for number, cells in lines if any(cells))
    cells, numbers, _ = collect_rows(rows, given)
    if not len(cells):
        raise InputError("The table has no rows below its three lines of headings.")

    def marked(*flags: str) -> list[int]:
        return [index for index, cell in enumerate(roles) if set(flags).intersection(_words(cell))]

    declared: dict[int, tuple[str, ...] | None] = {}
    for index, kind in enumerate(map(str.strip, types)):
        if kind in _NUMBERS:
            declared[index] = None
        elif kind in _CATEGORIES or kind not in {"", *_TYPES}:
            declared[index] = () if kind in _CATEGORIES else tuple(dict.fromkeys(map(tidy, _words(kind))))
    targets = marked("c", "class")
    text = [index for index, kind in enumerate(types) if kind.strip() in _TEXT and index not in targets]
    names, notes = distinct_names(given)
    form = replace(form, kind="Orange", header=1)
    target, weight = min(targets, default=None), min(marked("w", "weight"), default=None)
    ignored = frozenset([*marked("i", "ignore", "m", "meta"), *text, *targets[1:]])
    return Grid(names, cells, numbers, form, tuple(notes), declared, target, weight, ignored)


def read_flags(grid: Grid) -> Grid:
    """Take flags such as cD# off the names, and record the types and roles that they declare."""
    flagged = {at: match for at, name in enumerate(grid.names) if (match := _FLAGGED.fullmatch(name))}
    # On their own, C#4 and D#4 are musical notes.
    if not any(match["role"] or match["name"][0].isalpha() for match in flagged.values()):
        return grid
    names = [flagged[at]["name"] if at in flagged else name for at, name in enumerate(grid.names)]
    roles = {match["role"]: at for at, match in flagged.items()}
    types = {at: match["type"] for at, match in flagged.items() if match["type"]}
    declared = {at: _labels(grid.cells[:, at]) if flag == "D" else None for at, flag in types.items()}
    return replace(
        grid,
        names=distinct_names(names)[0],
        form=replace(grid.form, decimal=".") if None in declared.values() else grid.form,
        declared=grid.declared | declared,
        target=roles.get("c", grid.target),
        weight=roles.get("w", grid.weight),
        ignored=grid.ignored | {at for at, match in flagged.items() if match["role"] in ("i", "m")},
    )


def _labels(cells: Texts) -> tuple[str, ...]:
    return sorted_labels({*map(tidy, cells.tolist())} - {"", "?"})
