"""Marks the lessons' questions."""

from typing import Any

from treestep.app.api.routing import Router
from treestep.app.learn.rendering import mark

router = Router()


@router.get("/api/lesson_answer", quick=True)
def lesson_answer(lesson: str, question: str, answer: str = "") -> dict[str, Any]:
    """Mark the answer to a lesson's question: the number of an option, or a number as it was typed."""
    return mark(lesson, question, answer)
