"""Values written as Python source. A user's text only ever enters a listing through `repr`."""

from math import isinf
from textwrap import indent
from typing import NamedTuple

WIDTH = 60


class Call(NamedTuple):
    """A call of one of the listing's own classes."""

    name: str
    arguments: dict[str, object]


def assignment(name: str, value: object) -> list[str]:
    return f"{name} = {_wrapped(value, WIDTH - len(name) - 3)}".split("\n")


def literal(value: object) -> str:
    """The value on one line."""
    match value:
        case str():
            return repr(value) if "'" in value or '"' in value else f'"{repr(value)[1:-1]}"'
        case Call(name, arguments):
            return f"{name}({', '.join(f'{key}={literal(item)}' for key, item in arguments.items())})"
        case float() if isinf(value):
            return f'float("{value}")'
        case float():
            return repr(float(value)).removesuffix(".0")
        case tuple():
            return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
        case list():
            return f"[{', '.join(map(literal, value))}]"
        case dict():
            return f"{{{', '.join(f'{literal(key)}: {literal(item)}' for key, item in value.items())}}}"
    return repr(value)


def _wrapped(value: object, room: int) -> str:
    """The value on one line if it fits, else with its items below."""
    line = literal(value)
    if len(line) <= room or not isinstance(value, list | dict):
        return line
    if isinstance(value, dict):
        items = {f"{literal(key)}: ": item for key, item in value.items()}
        lines = [f"{key}{_wrapped(item, WIDTH - 5 - len(key))}," for key, item in items.items()]
    else:
        lines = _filled([f"{literal(item)}," for item in value], alone=isinstance(value[0], tuple))
    return "\n".join([line[0], indent("\n".join(lines), "    "), line[-1]])


def _filled(items: list[str], alone: bool) -> list[str]:
    lines = items[:1]
    for item in items[1:]:
        if alone or len(lines[-1]) + len(item) >= WIDTH - 8:
            lines.append(item)
        else:
            lines[-1] += f" {item}"
    return lines
