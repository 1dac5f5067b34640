"""The lessons, and the marking of their questions."""

from typing import Any

from fastapi import APIRouter, Request, Response

from treestep.app.learn.lessons import LESSONS
from treestep.app.learn.writing import mark, written
from treestep.app.web.page import render_page

router = APIRouter()


@router.get("/learn", include_in_schema=False)
def index(request: Request) -> Response:
    return render_page(request, "learn/index.html", lessons=list(LESSONS.values()), missing=False)


@router.get("/learn/{name:path}", include_in_schema=False)
def lesson(request: Request, name: str) -> Response:
    lessons = list(LESSONS.values())
    if name not in LESSONS:
        page = render_page(request, "learn/index.html", lessons=lessons, missing=bool(name))
        page.status_code = 404 if name else 200
        return page
    return render_page(
        request, "learn/lesson.html", lessons=lessons, lesson=LESSONS[name], prose=written(name).html
    )


@router.get("/api/lesson_answer")
def lesson_answer(lesson: str, question: str, answer: str = "") -> dict[str, Any]:
    """Mark the answer to a lesson's question: the number of an option, or a number as it was typed."""
    return mark(lesson, question, answer)
