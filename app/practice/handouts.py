"""An exercise's files, for a folder, a download or the printer."""

import io
from collections.abc import Mapping
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, ZipFile

from treestep.app.explain.document import Element
from treestep.app.export.latex import as_latex
from treestep.app.export.markdown import as_markdown
from treestep.app.export.printable import as_html
from treestep.app.practice import documents
from treestep.app.practice.exercises import Exercise, exercise, exercise_variants
from treestep.app.practice.tasks import tasks

Paper = Literal["sheet", "key"]

_FORMATS = {"html": as_html, "md": as_markdown, "tex": as_latex}


def _document(paper: Paper, exercises: list[Exercise]) -> list[Element]:
    """Every variant, one after another, so that a class is printed in one go."""
    write = documents.sheet if paper == "sheet" else documents.answer_key
    numbered = len(exercises) > 1
    opening = documents.answer_summary(exercises) if numbered and paper == "key" else ()
    return [*opening, *(part for each in exercises for part in write(each, numbered=numbered))]


def files(seed: int, kind: str, variants: int) -> dict[str, str]:
    """By path. With several variants, the keys get their own folder, so that the other can be handed out."""
    exercises, numbered = exercise_variants(seed, kind, variants), variants > 1
    folders: dict[Paper, str] = {"sheet": "sheets/" * numbered, "key": "keys/" * numbered}
    made = {folders["sheet"] + documents.table_name(each, numbered=numbered): each.csv for each in exercises}
    for paper, folder in folders.items():
        document = _document(paper, exercises)
        made |= {f"{folder}{paper}.{ending}": render(document) for ending, render in _FORMATS.items()}
    return made


def zipped(seed: int, kind: str, variants: int) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for path, text in files(seed, kind, variants).items():
            archive.writestr(path, text)
    return buffer.getvalue()


def printable(seed: int, kind: str, variants: int, paper: Paper, nonce: str) -> str:
    return as_html(_document(paper, exercise_variants(seed, kind, variants)), nonce=nonce)


def on_screen(seed: int, kind: str, answers: Mapping[str, str]) -> dict[str, Any]:
    """The sheet for the page, with a mark for each task that `answers` has, by number from 0."""
    made = exercise(seed, kind)
    return {
        "title": made.theme.title,
        "story": f"{made.theme.story} {documents.rules_of(made)}",
        "table": documents.rows_of(made)._asdict(),
        "csv": made.csv,
        "settings": {name: [value] for name, value in made.settings.items()},
        "tasks": [
            {
                "text": task.text,
                "label": task.label,
                "choices": task.choices,
                "right": task.accepts(answers[str(at)]) if answers.get(str(at)) else None,
                "key": task.key,
            }
            for at, task in enumerate(tasks(made))
        ],
    }
