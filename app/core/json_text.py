"""Strict JSON at full precision, for replies, the command line and pages."""

import orjson


def to_json(value: object) -> bytes:
    """Takes NumPy arrays, dataclasses and whole-number keys too. NaN and infinity become null."""
    return orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def _plain(value: object) -> object:
    # orjson leaves out arrays that are not contiguous, such as a column or every other value.
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} is not JSON")
