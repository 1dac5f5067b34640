"""The Practice page, its marking, and exercises."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import TypeAdapter, ValidationError

from treestep.app.practice import building, bundle, checking, diagnosis, guessing, quick
from treestep.app.practice.exercises import OPTIONS
from treestep.app.practice.properties import PROPERTIES
from treestep.app.web.asking import Asked, plain_reply
from treestep.app.web.jobs.answers import Document
from treestep.app.web.page import render_page
from treestep.engine import InputError, parse_options

router = APIRouter()

_TEXTS = TypeAdapter(dict[str, str])

Cut = Annotated[
    str, Query(description="“best”, a threshold, or a JSON list of the categories that go to one side.")
]
Typed = Annotated[str, Query(description="A JSON object of what the student typed, as text.")]
Seed = Annotated[str, Query(description=OPTIONS["seed"].help)]
Kind = Annotated[str, Query(alias="property", description=f"It is {OPTIONS['property'].expected}.")]
Variants = Annotated[str, Query(description=OPTIONS["variants"].help)]


@router.get("/practice", include_in_schema=False)
async def page(request: Request) -> Response:
    properties = {name: {"title": each.title, "about": each.about} for name, each in PROPERTIES.items()}
    limits = {
        "branches": quick.MOST_BRANCHES,
        "classes": quick.MOST_CLASSES,
        "variants": OPTIONS["variants"].most,
        "seed": OPTIONS["seed"].most,
    }
    return render_page(request, "practice.html", practice={"properties": properties, "most": limits})


@router.get("/api/practice/guess")
async def guess(asked: Asked, node: int, column: int, cut: Cut = guessing.BEST) -> Response:
    """A split of the student's choosing, beside the best."""
    return await asked.reply(guessing.guess, node=node, column=column, cut=cut)


@router.get("/api/practice/greedy")
async def greedy(asked: Asked) -> Response:
    """The tree with its `forced` choices, beside the one without."""
    return await asked.reply(building.against_greedy, given=dict(asked.query.growing))


@router.get("/api/practice/check")
async def check(
    asked: Asked, node: int, column: int, cut: Cut = guessing.BEST, answers: Typed = "{}"
) -> Response:
    """A split's worksheet, with a mark for each cell in `answers`."""
    return await asked.reply(checking.check, node=node, column=column, cut=cut, answers=_texts(answers))


@router.get("/api/practice/choice")
async def choice(asked: Asked, node: int, column: int, scores: Typed = "{}") -> Response:
    """The mark for choosing a column, given the student's own `scores` by column."""
    return await asked.reply(checking.check_choice, node=node, column=column, scores=_texts(scores))


@router.get("/api/practice/number")
async def number(asked: Asked, got: str, column: str = "") -> Response:
    """The conventions and slips that give a number, perhaps for one named column."""
    given = dict(asked.query.growing)
    return await asked.reply(diagnosis.diagnose_number, given=given, got=got, column=column)


@router.get("/api/practice/root")
async def root(asked: Asked, got: str) -> Response:
    """The conventions and slips that put a named column at the root."""
    return await asked.reply(diagnosis.diagnose_root, given=dict(asked.query.growing), root=got)


@router.get("/api/practice/counts")
async def counts(
    request: Request,
    counts: Annotated[str, Query(description="Each branch's class counts, such as “10 7; 3 4”.")],
    log_base: Literal["2", "e", "10"] = "2",
) -> Response:
    """One split's working under every criterion."""
    return await plain_reply(request, quick.quick_check, counts, log_base)


@router.get("/api/exercise")
async def exercise(request: Request, seed: Seed, kind: Kind = "no_ties", answers: Typed = "{}") -> Response:
    """An exercise's table and tasks, with a mark for each of `answers`."""
    return await plain_reply(request, bundle.on_screen, *_order(seed, kind, "1")[:2], _texts(answers))


@router.get("/api/exercise/files")
async def files(request: Request, seed: Seed, kind: Kind = "no_ties", variants: Variants = "1") -> Response:
    """A zip of what `treestep exercise` writes."""
    order = _order(seed, kind, variants)
    return await plain_reply(request, zip_document, *order, large=order[2] > 1)


@router.get("/api/exercise/print")
async def printable(
    request: Request, paper: bundle.Paper, seed: Seed, kind: Kind = "no_ties", variants: Variants = "1"
) -> Response:
    """Every variant's sheet, or every key, as one page to print."""
    order = _order(seed, kind, variants)
    return await plain_reply(
        request, print_document, *order, paper, request.scope["nonce"], large=order[2] > 1
    )


def zip_document(seed: int, kind: str, variants: int) -> Document:
    return Document(bundle.zipped(seed, kind, variants), "application/zip", f"exercise-{kind}-{seed}.zip")


def print_document(seed: int, kind: str, variants: int, paper: bundle.Paper, nonce: str) -> Document:
    html = bundle.printable(seed, kind, variants, paper, nonce)
    return Document(html.encode(), "text/html; charset=utf-8")


def _order(seed: str, kind: str, variants: str) -> tuple[int, str, int]:
    checked = parse_options(OPTIONS, {"seed": seed, "property": kind, "variants": variants})
    return checked["seed"], checked["property"], checked["variants"]


def _texts(text: str) -> dict[str, str]:
    try:
        return _TEXTS.validate_json(text)
    except ValidationError:
        raise InputError(
            'What was typed must come as a JSON object of texts, such as {"gain": "0.25"}.'
        ) from None
