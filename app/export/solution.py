"""The worked solution of whatever a study shows."""

from collections.abc import Iterator

from treestep.app.core.text import rich
from treestep.app.explain.document import Element, Paragraph
from treestep.app.explain.ensembles.sentences import member_sentence
from treestep.app.explain.ensembles.solution import rounds
from treestep.app.explain.solution import solution
from treestep.app.study import Study
from treestep.engine import Ensemble


def worked_solution(study: Study, *, brief: bool = False) -> Iterator[Element]:
    """Of a tree, an ensemble, or one of its members."""
    if study.whole:
        return rounds(study.whole, study.source.name, brief=brief)
    if not isinstance(study.model, Ensemble) or study.member is None:
        return solution(study.trace, study.source.name, brief=brief)
    title, *rest = solution(study.trace, f"{study.source.name}, tree {study.member}", brief=brief)
    return iter([title, Paragraph(rich(member_sentence(study.model, study.member - 1))), *rest])
