"""Numbers as people write them: 1,234.5 and 1.234,5, 45%, $12 and (3.50)."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_CURRENCY = r"(?:US|R|[ACS])?\$|[€£¥₹₩₽₺₪₫₴]|USD|EUR|GBP|CHF|INR|Rs\.?|kr\.?|zł|Kč|円|元"
_MEASURE = (
    r"%|°[CF]?|[kK]|k?g|[ckm]?m|h|ft|mph|km/h|kph|ml|kcal|bpm"
    r"|(?:lb|yr|year|month|week|day|hr|hour|min|minute|sec|second|mile|pt|point|mark)s?"
)
_SAME_UNIT = {"yr": "year", "hr": "h", "hour": "h", "minute": "min", "second": "sec", "pt": "point"}
_AMOUNT = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_CURRENCY})? ?(?P<late_sign>[+-]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?)(?P<exponent>[eE][+-]?\d{1,3})?"
    rf" ?(?P<after>{_CURRENCY}|{_MEASURE})?\**",
    re.ASCII,
)
# By decimal mark. Thousands come in threes, or in twos and then a three as in India.
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}
_LOOK_ALIKES = str.maketrans({"−": "-", "–": "-", "’": "'", "٫": ".", "⁄": "/", "′": "'", "”": '"'})
_CLOCK = re.compile(
    r"(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?", re.ASCII | re.IGNORECASE
)
_MIXED = re.compile(r"(\d{1,9}) ([1-7])/([2348])", re.ASCII)
_HEIGHT = re.compile(r"""(\d)(?:'| ?ft) ?(1[01]|\d)(?:"|''| ?in)?""", re.ASCII)
# The unit of a time.
CLOCK = ":"
OTHER_MARK = {".": ",", ",": "."}
MARK_NAMES = {".": "point", ",": "comma"}


class Amount(NamedTuple):
    """A cell's value under each decimal mark; None where that mark cannot read it."""

    point: float | None
    comma: float | None
    unit: str

    def value(self, mark: str) -> float | None:
        return self.point if mark == "." else self.comma

    @property
    def ambiguous(self) -> bool:
        return self.point is not None and self.comma is not None and self.point != self.comma


def read_amount(text: str) -> Amount | None:
    if not text.isascii():
        # Without the space, 7½ would become 71/2.
        text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
        text = "".join(str(unicodedata.decimal(letter, letter)) for letter in text[:60])
    elif text.isdigit() and len(text) < 300:
        return _either_way(float(text))
    if ":" in text:
        return _read_clock(text)
    if match := _MIXED.fullmatch(text):
        return _either_way(int(match[1]) + int(match[2]) / int(match[3]))
    if match := _HEIGHT.fullmatch(text):
        return _either_way(round(int(match[1]) + int(match[2]) / 12, 6), "ft")
    owed = text.startswith("(") and text.endswith(")")
    if text.endswith("-") and "." in text.replace(",", "."):
        # Accounts put the sign last: 3.50-. The grade 2- is no number.
        text = f"-{text[:-1]}"
    match = _AMOUNT.fullmatch(text[1:-1] if owed else text) if len(text) < 60 else None
    if match is None:
        return None
    sign, before, late_sign, digits, exponent, after = match.groups("")
    if (sign and late_sign) or (before and after) or (owed and (sign or late_sign)):
        return None
    sign = "-" if owed else sign or late_sign
    point, comma = (_value(sign, digits, exponent, mark) for mark in ".,")
    # (1,2) is a pair of coordinates.
    if point is None and (comma is None or re.fullmatch(r"\(\d+,\d\)", text)):
        return None
    return Amount(point, comma, before or _unit(after))


def _either_way(value: float, unit: str = "") -> Amount:
    return Amount(value, value, unit)


def _unit(text: str) -> str:
    return _SAME_UNIT.get(text.removesuffix("s"), text.removesuffix("s"))


def _read_clock(text: str) -> Amount | None:
    """A time of day or a duration, in its largest unit: 7:30 is 7.5."""
    match = _CLOCK.fullmatch(text)
    if match is None:
        return None
    hours = int(match[1]) % 12 + 12 * (match[4] in "pP") if match[4] else int(match[1])
    return _either_way(round(hours + int(match[2]) / 60 + float(match[3] or 0) / 3600, 6), CLOCK)


def read_fraction(text: str) -> Amount | None:
    """1/4. Only for a column that is known to hold numbers: elsewhere 120/80 is no fraction."""
    match = re.fullmatch(r"(-?\d{1,15}(?:[.,]\d{1,15})?) ?/ ?([1-9]\d{0,14})", text, re.ASCII)
    return _either_way(float(match[1].replace(",", ".")) / int(match[2])) if match else None


def are_scores(cells: Sequence[str]) -> bool:
    """7/10 and 4/10 are scores out of one total. 3/2024 is a month, and 120/80 a blood pressure."""
    wholes = {text.partition("/")[2].strip() for text in cells}
    if len(wholes) > 1 or len(cells) < 3 or len(min(wholes)) > 3:
        return False
    return all(share and (share.point or 0) <= 1 for share in map(read_fraction, cells))


def _value(sign: str, digits: str, exponent: str, mark: str) -> float | None:
    if not _DIGITS[mark].fullmatch(digits) or digits.count(mark) > 1:
        return None
    plain = digits.replace(OTHER_MARK[mark], "").replace("'", "").replace(" ", "").replace(",", ".")
    value = float(sign + plain + exponent)
    return value if math.isfinite(value) else None


def likely_mark(amounts: Iterable[Amount | None]) -> str | None:
    """The majority among the cells that only one decimal mark can read. None on a tie."""
    lead = sum((amount.comma is None) - (amount.point is None) for amount in amounts if amount)
    return None if lead == 0 else "." if lead > 0 else ","


def write_number(value: float, mark: str = ".") -> str:
    return repr(float(value) + 0.0).removesuffix(".0").replace(".", mark)
