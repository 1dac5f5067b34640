"""An exercise's documents: the student's sheet, and the teacher's answer key."""

from collections.abc import Iterator

from treestep.app.core.numbers import WORKING_PLACES, figure
from treestep.app.core.text import bold, joined, rich
from treestep.app.explain import overview, working
from treestep.app.explain.document import Element, Heading, NestedList, Paragraph, TextTable
from treestep.app.explain.node_explainer import NodeExplainer
from treestep.app.explain.solution import solution
from treestep.app.practice.exercises import Exercise
from treestep.app.practice.properties import with_gini
from treestep.app.practice.tasks import ExerciseTask, tasks
from treestep.engine import grow_table

_CUTS = (
    "Cut a number halfway between two neighbouring values of the node's rows. A value equal to the cut "
    "goes with the smaller ones, and a number may be cut again lower down."
)
# Grown leaves are pure, so only a leaf that pruning tries can have a tie.
_CLASS_TIE = (
    "If a node's training rows tie between the classes, it takes its parent's class; at the root, "
    "the class that comes first in the alphabet."
)


def rules_of(exercise: Exercise) -> str:
    """The conventions under which the exercise has one answer."""
    wanted = exercise.wanted
    return joined(
        "Grow on the training rows." if wanted.held_out else "",
        "Use log₂, and give each category its own branch.",
        _CUTS if wanted.has_numeric else "",
        "Stop where a node is pure.",
        _CLASS_TIE if wanted.held_out else "",
        "Work to three decimal places.",
    )


def rows_of(exercise: Exercise) -> TextTable:
    source = exercise.source
    rows = [source.cells(row) for row in range(len(source.table))]
    if exercise.wanted.has_identifier:
        return TextTable(source.names, rows)
    return TextTable(["Row", *source.names], [[str(at), *row] for at, row in enumerate(rows, 1)])


def _title(exercise: Exercise, numbered: bool) -> str:
    return exercise.theme.title + (f", variant {exercise.variant}" if numbered else "")


def sheet(exercise: Exercise, *, numbered: bool) -> Iterator[Element]:
    """It names neither the seed, which would give the key, nor the property, which would give a hint."""
    asked = tasks(exercise)
    yield Heading(1, _title(exercise, numbered))
    yield Paragraph(rich(f"Name: {'_' * 36}"))
    yield Paragraph(rich(exercise.theme.story, rules_of(exercise)))
    yield rows_of(exercise)
    for number, task in enumerate(asked, 1):
        yield Paragraph(rich(bold(f"{number}."), task.text))
    yield TextTable(_labels(asked), [[""] * len(asked)])


def _labels(asked: list[ExerciseTask]) -> list[str]:
    return [f"{number}. {task.label}" for number, task in enumerate(asked, 1)]


def answer_summary(exercises: list[Exercise]) -> Iterator[Element]:
    """A whole class's short answers, on one page to mark from."""
    asked = list(map(tasks, exercises))
    yield Heading(1, f"Answers at a glance: {exercises[0].theme.title}")
    rows = [[str(at), *(task.short_answer for task in own)] for at, own in enumerate(asked, 1)]
    yield TextTable(["Variant", *_labels(asked[0])], rows)


def answer_key(exercise: Exercise, *, numbered: bool) -> Iterator[Element]:
    yield Heading(1, f"Key: {_title(exercise, numbered)}")
    flags = "".join(f" --{name} {value}" for name, value in exercise.settings.items())
    file = table_name(exercise, numbered=numbered)
    about = f"Seed {exercise.seed}. {bold(exercise.wanted.title)}: {exercise.wanted.about}"
    yield Paragraph(rich(about, f"To step through it, run {bold(f'treestep {file}{flags}')}"))
    yield Heading(2, "Answers")
    yield NestedList([(0, rich(bold(f"{at}."), task.key)) for at, task in enumerate(tasks(exercise), 1)])
    _, tree, *_ = overview.closing(grow_table(exercise.source.table))
    yield from (Heading(3, "The whole tree"), tree)
    # The sheet's title and table replace the solution's own.
    _, conventions, _, *worked = solution(exercise.trace, exercise.theme.title)
    yield from (Heading(2, "The table"), conventions, rows_of(exercise), *worked)
    if exercise.wanted.criteria_disagree:
        yield from _by_gini(NodeExplainer(with_gini(exercise.trace), 0))
    if exercise.wanted.has_identifier:
        yield from _by_ratio(NodeExplainer(exercise.with_identifier("gain_ratio"), 0))


def _by_gini(explainer: NodeExplainer) -> Iterator[Element]:
    yield Heading(2, "The root by Gini impurity")
    yield explainer.impurity()
    yield from _each_column(explainer, slice(1, None))


def _by_ratio(explainer: NodeExplainer) -> Iterator[Element]:
    """The other columns' gains are worked out already, so only the division is new."""
    identifier = explainer.node.candidates[0]
    yield Heading(2, f"The root with {identifier.feature}, by gain and by gain ratio")
    gain = bold(figure(identifier.gain, WORKING_PLACES))
    pure = f"Each branch of {identifier.feature} holds one row, so its entropy is 0."
    left = f"Nothing is left after the split, and the gain is the whole entropy: {gain}."
    yield Paragraph(rich(pure, left))
    yield from _each_column(explainer, slice(-2, None))


def _each_column(explainer: NodeExplainer, blocks: slice) -> Iterator[Element]:
    """These blocks of each column's working."""
    for candidate in explainer.node.candidates:
        yield Heading(3, candidate.feature)
        worked = working.of_split(explainer, candidate.question)
        yield from (block._replace(gloss="") for block in worked[blocks])


def table_name(exercise: Exercise, *, numbered: bool) -> str:
    return f"table-{exercise.variant:02}.csv" if numbered else "table.csv"
