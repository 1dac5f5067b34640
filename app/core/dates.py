"""Dates are held as days since 1970-01-01."""

from datetime import datetime, timedelta

_EPOCH = datetime(1970, 1, 1)


def write_date(days: float) -> str:
    """In ISO form, with the time of day if there is one."""
    seconds = min(max(round(days * 86400), (datetime.min - _EPOCH).days * 86400), 253402300799)
    return (_EPOCH + timedelta(seconds=seconds)).isoformat(" ").removesuffix(" 00:00:00")
