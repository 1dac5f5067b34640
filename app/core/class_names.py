"""How a class is named to a reader."""

import re

_NUMBER = re.compile(r"[-+−]?[\d.,]*\d\+?")


def class_name(target: str, label: str) -> str:
    """The label itself, or "survived = 1" for one that could be taken for a count."""
    return f"{target} = {label}" if _NUMBER.fullmatch(label) else label
