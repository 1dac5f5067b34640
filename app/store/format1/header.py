"""Where a table starts: below any titles and comments, with or without a line of names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from treestep.app.tables.cells.labels import fold, is_no_number, tidy
from treestep.app.tables.cells.names import (
    is_answer_word,
    is_identifier_name,
    is_measure_name,
    is_target_name,
    is_thing_name,
)
from treestep.app.tables.grid import Line
from treestep.app.tables.layout.header import filled, is_comment, is_quantity, labels_repeat, usual_width

# How many lines below a possible header it is compared with.
_EVIDENCE = 60
# What a spreadsheet's import puts above names that it took for a row. Column 1, with a space, is our own.
_NO_NAME = re.compile(r"(?:column|field)\d+", re.IGNORECASE)
# As likely in a row as over a column of counts.
_BOUND = re.compile(r"[<>≤≥]=? ?[\d.,]+|\d+ ?\+")


class Votes(NamedTuple):
    """How much a line looks like names, and like one more row."""

    names: float
    row: float
    # The columns of numbers that it heads with text.
    headed_numbers: int


def are_names(cells: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether a repeated line is no row: words above numbers, or words that no column has elsewhere."""
    if any(map(is_quantity, cells)):
        return False
    above_numbers = any(is_quantity(cell) for row in rows[:3] for cell in row)
    all_new = len(rows) > 3 and not any(a == b for row in rows for a, b in zip(cells, row, strict=True))
    return above_numbers or (all_new and (len(cells) > 2 or any(map(is_target_name, cells))))


def votes(cells: Sequence[str], below: Sequence[Line]) -> Votes:
    rows = [row for _, row in below[:_EVIDENCE] if len(row) == len(cells)]
    others = [row for row in rows if row != cells]
    if others and are_names(cells, others):
        # Files joined end to end repeat their names.
        rows = others
    numbering = _is_numbering(cells)
    names, row, headed = 0.0, 0.0, 0
    for position, head in enumerate(map(fold, cells)):
        column = [text for other in rows if not is_no_number(text := fold(other[position]))]
        if not column or is_no_number(head):
            continue
        if _BOUND.fullmatch(head):
            row += head in column
        elif 2 * sum(map(is_quantity, column[:12])) > len(column[:12]):
            if not is_quantity(head):
                names, headed = names + 2, headed + 1
            elif not numbering:
                row += 2
        # The column B may hold a, b and c.
        elif head in column and (
            len(head) > 1 or any(tidy(other[position]) == tidy(cells[position]) for other in rows)
        ):
            row += 1
        elif is_answer_word(head) or (position == 0 and is_identifier_name(head)):
            names += 3
        else:
            names += 1 if len(set(column)) < len(column) else 0.5
    return Votes(names, row, headed)


def _is_numbering(cells: Sequence[str]) -> bool:
    """0, 1, 2, as pandas names columns, or a run of years."""
    heads = [cell.strip() for cell in cells if is_quantity(cell)]
    if len(heads) < 2 or not (heads[0].isdecimal() and len(heads[0]) < 5):
        return False
    first = int(heads[0])
    if heads != [str(first + step) for step in range(len(heads))]:
        return False
    from_zero = first == 0 and len(heads) >= len(cells) - 1
    return 1900 < first < 2100 or (from_zero and (len(heads) > 2 or any(map(is_target_name, cells))))


def is_transposed(lines: Sequence[Line]) -> bool:
    """As books print a short sample: a name and its values on each line, and the classes last."""
    rows = [[fold(cell) for cell in cells] for _, cells in lines[:_EVIDENCE]]
    width = len(rows[0])
    if not 2 <= len(rows) < width or width < 5 or any(not filled(row) == len(row) == width for row in rows):
        return False
    names = {row[0] for row in rows if not is_quantity(row[0]) and row[0] not in row[1:]}
    first, *others, classes = (set(row[1:]) for row in rows)
    if len(names) < len(rows) or not 2 <= len(classes) < width / 2 or any(map(is_no_number, classes)):
        return False
    # Country, 2019, 2020 over two rows has this shape too, so the names must tell.
    telling = is_measure_name(rows[0][0]) or is_answer_word(rows[-1][0]) or rows[-1][0] == "y"
    if telling and len(rows) <= 3 and all(map(is_quantity, first)) and len(first) > len(classes):
        return True
    # Only such a table has a last line whose few values no other line shares.
    no_names = len(first) < width - 1 or all(map(is_quantity, first))
    numbered = is_answer_word(rows[-1][0]) and all(cell[-1].isdigit() for cell in first)
    own = not any(map(is_quantity, classes)) and classes.isdisjoint(first.union(*others))
    return (no_names or numbered) and own


def table_start(lines: Sequence[Line]) -> int:
    """The position of the first line that is no title or comment."""
    width = usual_width(lines)
    fills = sorted(filled(cells) for _, cells in lines)
    fullest = fills[len(fills) * 3 // 4] if len(fills) > 20 else fills[-1]
    preamble = (_is_preamble(line, lines[at + 1 :], width, fullest) for at, line in enumerate(lines[:-1]))
    return next((at for at, skipped in enumerate(preamble) if not skipped), 0)


def stands_apart(cells: Sequence[str], below: Sequence[Line]) -> bool:
    """Whether a line is words that no row below has, though those repeat their own or hold numbers."""
    found, repeats = votes(cells, below), labels_repeat(below, len(cells))
    named = is_answer_word(cells[-1]) or is_thing_name(cells[0].strip())
    return filled(cells) > 1 and not found.row and (repeats or named or found.headed_numbers > 0)


def _is_title(line: Line, below: Sequence[Line]) -> bool:
    """A title may have as many commas as a row. Names follow it, and one of the two shows what it is."""
    (number, cells), (next_number, names) = line, below[0]
    if len(below) < 3 or filled(names) < len(cells) or any(map(is_answer_word, cells)):
        return False
    last = below[:_EVIDENCE][-1][1]
    shows = (
        (any(map(is_answer_word, names)) and votes(names, below[1:]).headed_numbers > 0)
        or all(_NO_NAME.fullmatch(cell.strip()) for cell in cells)
        # "Teacher:" and then a name. A form ends every question with a colon.
        or (cells[0].rstrip().endswith(":") and not cells[-1].rstrip().endswith(":"))
        or (next_number > number + 1 and below[1][0] == next_number + 1)
        or (cells[-1].startswith(" ") and not last[-1].startswith(" "))
    )
    return shows and stands_apart(names, below[1:])


def joined_names(upper: list[str], below: Sequence[Line]) -> list[str] | None:
    """The names, where the upper line spans groups of columns and the next names each."""
    if len(below) < 3 or not len(upper) == len(lower := below[0][1]) == len(last := below[-1][1]):
        return None
    spanned = [at for at in range(1, len(upper)) if filled(upper[at - 1 : at]) > filled(upper[at : at + 1])]
    if not any(filled([lower[at - 1], lower[at], last[at]]) == 3 for at in spanned):
        return None
    if any(map(is_quantity, upper)) or not stands_apart(lower, below[1:]):
        return None
    return [own if own.strip() else group for own, group in zip(lower, upper, strict=True)]


def _is_preamble(line: Line, below: Sequence[Line], width: int, fullest: int) -> bool:
    number, cells = line
    count = filled(cells)
    if count == 1 and fullest > 1:
        # ",y" heads two columns, and "1.5," is a row with a gap.
        text = next(cell for cell in cells if cell.strip())
        return not (len(cells) == width and (is_quantity(text) or (width == 2 and not cells[0].strip())))
    commented = is_comment(cells) and len(cells[0].strip()) > 1
    if commented and (len(cells) != width or is_comment(below[0][1])):
        return True
    if _is_title(line, below):
        return True
    is_full = count >= fullest and len(cells) == width and not commented
    if is_full and (below[0][0] == number + 1 or is_answer_word(cells[-1])):
        return False
    # What is left may be a title with commas in it, or names with gaps: see whether better names follow.
    for position, (_, later) in enumerate(below[:20]):
        if len(later) == width and filled(later) >= min(count + 1, fullest):
            found = votes(later, below[position + 1 :])
            far_fuller = filled(later) > count + 1 or len(cells) != width
            return found.row == 0 and (found.headed_numbers > 0 or (far_fuller and found.names >= count))
    return False
