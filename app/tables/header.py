"""Where a table starts: below any titles and comments, with or without a line of names."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from treestep.app.tables.dates import read_date
from treestep.app.tables.grid import Line, fold, tidy
from treestep.app.tables.labels import is_no_number
from treestep.app.tables.names import is_identifier_name, is_target_name
from treestep.app.tables.numbers import read_amount

COMMENT_MARKS = ("#", "//", "%")
# How many lines below a possible header it is compared with.
_EVIDENCE = 60


class Votes(NamedTuple):
    """How much a line looks like names, and like one more row."""

    names: float
    row: float
    # The columns of numbers that it heads with text.
    headed_numbers: int


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def is_quantity(cell: str) -> bool:
    text = tidy(cell)
    return read_amount(text) is not None or read_date(text) is not None


def usual_width(lines: Sequence[Line]) -> int:
    """The commonest number of cells in a line. Lines of one cell count only when all are like that."""
    widths = Counter(len(cells) for _, cells in lines if filled(cells) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=len(lines[-1][1]))


def are_names(cells: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether a repeated line is no row: words above numbers, or words that no column has elsewhere."""
    if any(map(is_quantity, cells)):
        return False
    above_numbers = any(is_quantity(cell) for row in rows[:3] for cell in row)
    strangers = len(rows) > 3 and not any(a == b for row in rows for a, b in zip(cells, row, strict=True))
    return above_numbers or (strangers and (len(cells) > 2 or any(map(is_target_name, cells))))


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
        if 2 * sum(map(is_quantity, column[:12])) > len(column[:12]):
            if not is_quantity(head):
                names, headed = names + 2, headed + 1
            elif not numbering:
                row += 2
        elif head in column:
            row += 1
        elif is_target_name(head) or (position == 0 and is_identifier_name(head)):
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


def runs_sideways(lines: Sequence[Line]) -> bool:
    """As books print a short sample: a name and its numbers on one line, a name and the classes below."""
    rows = [cells for _, cells in lines]
    if (
        not 2 <= len(rows) <= 3
        or len(rows[0]) < 5
        or any(filled(row) != len(row) or len(row) != len(rows[0]) for row in rows)
    ):
        return False
    names = {fold(row[0]) for row in rows if not is_quantity(row[0])}
    classes = {fold(cell) for cell in rows[-1][1:]}
    numbers = all(map(is_quantity, rows[0][1:])) and len(set(rows[0][1:])) > len(classes)
    return len(names) == len(rows) and numbers and 2 * len(classes) < len(rows[0])


def table_start(lines: Sequence[Line]) -> int:
    """The position of the first line that is no title or comment."""
    width = usual_width(lines)
    fills = sorted(filled(cells) for _, cells in lines)
    fullest = fills[len(fills) * 3 // 4] if len(fills) > 20 else fills[-1]
    for position in range(len(lines) - 1):
        if not _is_preamble(lines[position], lines[position + 1 :], width, fullest):
            return position
    return 0


def _is_preamble(line: Line, below: Sequence[Line], width: int, fullest: int) -> bool:
    number, cells = line
    count = filled(cells)
    if count == 1 and fullest > 1:
        # ",y" heads two columns, and "1.5," is a row with a gap.
        text = next(cell for cell in cells if cell.strip())
        return not (len(cells) == width and (is_quantity(text) or (width == 2 and not cells[0].strip())))
    commented = cells[0].lstrip().startswith(COMMENT_MARKS) and len(cells[0].strip()) > 1
    if commented and (len(cells) != width or below[0][1][0].lstrip().startswith(COMMENT_MARKS)):
        return True
    if count >= fullest and len(cells) == width and not commented and below[0][0] == number + 1:
        return False
    # What is left may be a title with commas in it, or names with gaps: see whether better names follow.
    for position, (_, later) in enumerate(below[:20]):
        if len(later) == width and filled(later) >= min(count + 1, fullest):
            found = votes(later, below[position + 1 :])
            far_fuller = filled(later) > count + 1 or len(cells) != width
            return found.row == 0 and (found.headed_numbers > 0 or (far_fuller and found.names >= count))
    return False
