"""The fixed parts of an exported Python file. Each goes in only if the tree needs it."""

from treestep.app.tables.labels import LOOK_ALIKES, MISSING_MARKS, TRIMMINGS
from treestep.engine.c45 import TOLERANCE

MISSING = f'is_missing = re.compile(r"{MISSING_MARKS.pattern}").fullmatch'

# Each line, and the readers that need it.
IMPORTS = {
    "import re": {"number", "days", "category"},
    "from datetime import datetime, timedelta, timezone": {"days"},
    "from unicodedata import normalize": {"category"},
}

READERS = {
    "number": '''\
def number(row, column):
    """A number, or None if it is missing."""
    value = row[column]
    if value is None or is_missing(str(value).strip()):
        return None
    return float(value)''',
    "days": '''\
def days(row, column):
    """A date, a datetime or text such as 2024-03-31, as days since 1970. None if it is missing."""
    text = str(row[column]).strip()
    if row[column] is None or is_missing(text):
        return None
    moment = datetime.fromisoformat(text)
    moment = moment.replace(tzinfo=moment.tzinfo or timezone.utc)
    return (moment - datetime(1970, 1, 1, tzinfo=timezone.utc)) / timedelta(days=1)''',
    "category": f'''\
def plain(label):
    """Without capitals, a closing full stop, or a choice of dash and spacing."""
    alike = str.maketrans({LOOK_ALIKES!r})
    alike.update((wide, wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F))
    trimmings = r"{TRIMMINGS.pattern}"
    return re.sub(trimmings, "", label.translate(alike).casefold())


def category(row, column):
    """A label as the table spells it, or None if it is missing."""
    value, known = row[column], CATEGORIES[column]
    text = normalize("NFC", " ".join(str(value).split()))
    if value is None or (is_missing(text) and not isinstance(value, str)):
        text = ""
    if text in known:
        return text
    if is_missing(text):
        return None if text else SPELLINGS[column].get("")
    # 3.0 is 3.
    same = (label for label in known if label.removesuffix(".0") == text.removesuffix(".0"))
    return SPELLINGS[column].get(plain(text)) or next(same, text)''',
}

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
    return next(label for label, total in zip(CLASSES, votes) if total >= max(votes) - {TOLERANCE!r})'''

SPELLINGS_COMMENT = (
    "# Other ways to write a label, as plain() gives them: YES and Y are Yes, but AA is not Aa."
)
NODES_COMMENT = """\
# The same tree as a table, for vote(). Each node has its prediction and each class's share. A split also has
# its column's position in `values`, its threshold or groups of labels, and each branch's node and share."""
