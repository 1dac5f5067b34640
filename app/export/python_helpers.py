"""The fixed parts of an exported Python file. Each goes in only if the tree needs it."""

from treestep.engine.algorithms import c45

READERS = {
    "number": '''\
def number(row, column, marks=".,", unit="", scale=1):
    """A number, or text such as $55,000 or 21%, as a float. None if it is missing.

    `marks` are the decimal marks to try, in order. Text without the column's `unit` is divided by `scale`.
    """
    value, text = row[column], tidy(str(row[column]))
    if value is None or is_no_number(text):
        return None
    exact = _ROUGHLY.sub("", text)
    amount = isinstance(value, str) and (read_amount(exact) or read_fraction(exact))
    if not amount:
        try:
            return float(value) if math.isfinite(float(value)) else unreadable(text, column)
        except ValueError:
            return unreadable(text, column)
    if not amount.unit:
        divisor = scale
    else:
        divisor = 0.001 if amount.unit in ("k", "K") and not unit else 1
    for mark in marks:
        if amount.value(mark) is not None:
            # In decimal, so that 0.07 is exactly 7%.
            return float(Decimal(repr(amount.value(mark))) / Decimal(repr(divisor)))
    return unreadable(text, column)''',
    "days": '''\
def days(row, column, order=None):
    """A date, a datetime or text such as 2024-03-31, as days since 1970. None if it is missing.

    `order` says whether the table puts the day first ("dmy") or the month ("mdy").
    """
    text = tidy(str(row[column]))
    if row[column] is None or is_no_number(text):
        return None
    date = read_date_or_serial(text)
    if date is None:
        try:
            date = read_date_or_serial(datetime.fromisoformat(text).isoformat())
        except ValueError:
            return unreadable(text, column)
    if order is None and date.ambiguous:
        raise ValueError(f"In {column!r}, {text!r} may start with the day or the month. Put the year first.")
    day = date.value(order or ("mdy" if date.dmy is None else "dmy"))
    return unreadable(text, column) if day is None else day''',
    "category": '''\
def category(row, column):
    """A label as the table spells it, or None if it is missing."""
    value, known = row[column], CATEGORIES[column]
    text = tidy(str(value))
    if value is None or (is_missing(text) and not isinstance(value, str)):
        text = ""
    if text in known:
        return text
    if is_missing(text):
        return None if text else SPELLINGS[column].get("")
    same = (label for label in known if _plain_number(label) == _plain_number(text))
    return SPELLINGS[column].get(plain_spelling(text)) or next(same, text)''',
}

UNREADABLE = """\
def unreadable(text, column):
    warn(f"In {column!r}, {text!r} could not be read, so it counts as missing.", stacklevel=4)"""

_CELLS, _COLUMNS = "treestep.app.tables.cells", "treestep.app.tables.columns"
_LABELS = f"{_CELLS}.labels"
_QUANTITY = {_LABELS: ["tidy", "is_no_number"], "warnings": ["warn"]}
_AMOUNTS = ["_ROUGHLY", "read_amount", "read_fraction"]
# The names that each reader uses, by module; "" is the module itself. treestep's own are copied in.
USES = {
    "number": {**_QUANTITY, "math": [""], "decimal": ["Decimal"], f"{_COLUMNS}.quantities": _AMOUNTS},
    "days": {**_QUANTITY, f"{_CELLS}.dates": ["datetime", "read_date_or_serial"]},
    "category": {_LABELS: ["tidy", "is_missing", "plain_spelling", "_plain_number"]},
}
COPIED_COMMENT = "# The rest is treestep's own code for reading cells as people write them."

VOTE = f'''\
def vote(values):
    """C4.5 sends a row down every branch of a column that it lacks, in the shares of the training rows."""
    ends, waiting = [], [(ROOT, 1.0)]
    while waiting:
        node, weight = waiting.pop()
        prediction, classes, column, test, branches = NODES[node]
        if column is None:
            taken = []
        elif values[column] is None:
            taken = [(child, share) for child, share in branches if share > 0]
        elif isinstance(test, float):
            taken = [(branches[values[column] > test][0], 1)]
        else:
            # An empty group takes the rest.
            fitting = [at for at, group in enumerate(test) if values[column] in group or not group]
            taken = [(branches[at][0], 1) for at in fitting[:1]]
        waiting += [(child, weight * share) for child, share in taken]
        if not taken:
            ends.append((prediction, [weight * share for share in classes]))
    if len(ends) == 1:
        return ends[0][0]
    votes = [sum(shares) for shares in zip(*(shares for _, shares in ends))]
    return next(label for label, total in zip(CLASSES, votes) if total >= max(votes) - {c45.TOLERANCE!r})'''

SPELLINGS_COMMENT = "# Other ways to write a label, by plain_spelling(): YES and Y are Yes, but AA is not Aa."
NODES_COMMENT = """\
# The same tree as a table, for vote(). Each node has its prediction and each class's share. A split also has
# its column's position in `values`, its threshold or groups of labels, and each branch's node and share."""
