"""Functions cut from the listing that the Code panel shows, or from the ensembles' loops."""

import ast
from importlib.resources import files
from typing import NamedTuple

from treestep.app.scene.code import code, highlighted
from treestep.app.study import Study

LOOPS = files("treestep.app.learn").joinpath("loops.txt").read_text("utf-8")


class Line(NamedTuple):
    number: int
    # Each run's colour and text.
    runs: list[tuple[str, str]]
    lit: bool


def excerpt(study: Study | None, name: str, lit: str = "", near: int | None = None) -> list[Line]:
    """One function or class, or only its lines `near` a lit one. Those that hold the text `lit` are lit.

    With no study, it is one of the `LOOPS`.
    """
    lines = code(study)["lines"] if study else highlighted(LOOPS)
    texts = ["".join(text for _, text in runs) for runs in lines]
    definitions = ast.parse("\n".join(texts)).body
    [found] = [d for d in definitions if isinstance(d, ast.FunctionDef | ast.ClassDef) and d.name == name]
    numbers = range(found.lineno, (found.end_lineno or found.lineno) + 1)
    cut = [Line(number, lines[number - 1], bool(lit) and lit in texts[number - 1]) for number in numbers]
    lights = [line.number for line in cut if line.lit]
    assert lights or not lit, f"{name} has no line with {lit}"
    return [line for line in cut if near is None or any(abs(line.number - at) <= near for at in lights)]
