"""Orange's files, which give each column's type and role in two more lines, or as flags on its name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from treestep.app.tables.grid import Form, Grid, Line, distinct_names, tidy
from treestep.app.tables.layout import gather
from treestep.engine import InputError, sorted_labels

_NUMBERS, _CATEGORIES = {"c", "continuous", "n", "numeric"}, {"d", "discrete", "categorical"}
_TEXT, _TIMES = {"s", "string", "text"}, {"t", "time"}
_TYPES = _NUMBERS | _CATEGORIES | _TEXT | _TIMES
_ROLE = re.compile(r"c|class|i|ignore|m|meta|w|weight|\w+=.*")
# Orange's flags in front of a name: class, ignore, meta or weight; continuous or discrete.
_FLAGGED = re.compile(r"(?!#)(?P<job>[cimw]?)(?P<type>[CD]?)#(?P<name>\S.*)", re.DOTALL)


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
    in_full = "class" in roles or any(len(word) > 1 for word in types)
    return (any(types) or not types) and (in_full or (any(types) and all(types) and not roles))


def read_orange(top: list[Line], lines: Iterator[Line], form: Form) -> Grid:
    (_, given), (_, types), (_, roles) = top
    # Orange takes the cells that a line lacks at its end for missing.
    rows = ((number, cells + [""] * (len(given) - len(cells))) for number, cells in lines if any(cells))
    cells, numbers, _ = gather(rows, given)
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
    return Grid(
        names,
        cells,
        numbers,
        replace(form, kind="Orange", header=1),
        tuple(notes),
        declared,
        target=next(iter(targets), None),
        weight=next(iter(marked("w", "weight")), None),
        ignored=frozenset([*marked("i", "ignore", "m", "meta"), *text, *targets[1:]]),
    )


def read_flags(grid: Grid) -> Grid:
    """The grid with the flags taken off its names, and declared."""
    flagged = {at: match for at, name in enumerate(grid.names) if (match := _FLAGGED.fullmatch(name))}
    # On their own, C#4 and D#4 are musical notes.
    if not any(match["job"] or match["name"][0].isalpha() for match in flagged.values()):
        return grid
    names = [flagged[at]["name"] if at in flagged else name for at, name in enumerate(grid.names)]
    jobs = {match["job"]: at for at, match in flagged.items()}
    declared = {
        at: sorted_labels({*map(tidy, grid.cells[:, at].tolist())} - {"", "?"})
        if match["type"] == "D"
        else None
        for at, match in flagged.items()
        if match["type"]
    }
    return replace(
        grid,
        names=distinct_names(names)[0],
        form=replace(grid.form, decimal=".") if None in declared.values() else grid.form,
        declared=grid.declared | declared,
        target=jobs.get("c", grid.target),
        weight=jobs.get("w", grid.weight),
        ignored=grid.ignored | {at for at, match in flagged.items() if match["job"] in ("i", "m")},
    )
