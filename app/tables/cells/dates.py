"""Dates as people write them, as days since 1970-01-01."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

_EPOCH = datetime(1970, 1, 1)
_DAY = timedelta(days=1)
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, 4, 9)}
_TIME = (
    r"(?:(?:T|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[AP]M)?"
    r" ?(?:Z|UTC|GMT|[ECMP][SD]T|[CEW]ES?T|AST)?(?:(?P<zone>[+-]\d\d?):?(?P<zone_minutes>\d\d)?)?)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<next>\d\d?)(?P=mark) ?{_YEAR}",
        rf"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?P<name>[a-z]{{3,9}})[.,]?[- /]?{_YEAR}",
        r"(?P<name>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
        # A month stands for its first day.
        r"(?P<year>(?:1[5-9]|20)\d\d)-(?P<month>\d\d)(?P<day>)",
        r"(?P<name>[a-z]{3,9})[- ](?P<year>\d{4})(?P<day>)",
    )
]
# From 1954 to 2064.
_SERIAL = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?", re.ASCII)
SERIAL_OF_EPOCH = 25569


class Date(NamedTuple):
    """A cell's value under each order of day and month; None where that order cannot read it."""

    dmy: float | None
    mdy: float | None

    def value(self, order: str) -> float | None:
        return self.mdy if order == "mdy" else self.dmy

    @property
    def ambiguous(self) -> bool:
        return self.dmy is not None and self.mdy is not None and self.dmy != self.mdy


def read_date(text: str) -> Date | None:
    for form in _FORMS:
        if match := form.fullmatch(text):
            parts = match.groupdict("")
            if "first" in parts:
                first, second = int(parts["first"]), int(parts["next"])
                date = Date(_days(parts, second, first), _days(parts, first, second))
            else:
                month = int(parts["month"]) if "month" in parts else _MONTHS.get(parts["name"].lower(), 0)
                days = _days(parts, month, int(parts["day"] or 1))
                date = Date(days, days)
            return None if date == (None, None) else date
    return None


def is_season(text: str) -> bool:
    """Two years in a row, as in 2010-11. That is November 2010 only in a column of other months."""
    match = re.fullmatch(r"\d\d(\d\d)-(\d\d)", text)
    return match is not None and (int(match[1]) + 1) % 100 == int(match[2])


def read_date_or_serial(text: str) -> Date | None:
    """Among dates, 45306 is a spreadsheet's count of days."""
    day = float(text.replace(",", ".")) - SERIAL_OF_EPOCH if _SERIAL.fullmatch(text) else None
    return read_date(text) if day is None else Date(day, day)


def _days(parts: dict[str, str], month: int, day: int) -> float | None:
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        # Excel's rule for a short year.
        year += 2000 if year < 30 else 1900
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].upper() == "PM" else 0)
    try:
        moment = datetime(year, month, day, hour, int(parts["minute"] or 0))
    except ValueError:
        return None
    zone = timedelta(hours=abs(int(parts["zone"] or 0)), minutes=int(parts["zone_minutes"] or 0))
    seconds = timedelta(seconds=float(parts["second"] or 0))
    return (moment - _EPOCH + seconds + (zone if parts["zone"].startswith("-") else -zone)) / _DAY


def likely_order(dates: Iterable[Date | None]) -> str | None:
    """The majority among the cells that only one order of day and month can read. None on a tie."""
    lead = sum((date.mdy is None) - (date.dmy is None) for date in dates if date)
    return None if lead == 0 else "dmy" if lead > 0 else "mdy"
