"""`api/predict` and `api/rules`."""

from collections.abc import Sequence
from typing import Any
from weakref import ref

import numpy as np

from treestep.app.core.cache import Cache
from treestep.app.explain.decision_path import DecisionPath
from treestep.app.explain.ensembles.votes import Votes
from treestep.app.explain.rules import Rule, RuleWriter
from treestep.app.scene.details import shown_nodes
from treestep.app.scene.typed_row import read_values
from treestep.app.study import Study, check_step
from treestep.engine import Column, Ensemble, Trace, Tree
from treestep.engine.data import ALL_BRANCHES, NO_BRANCH

# In C4.5, a row with missing values may reach every node. Only this many are explained.
MOST_TURNS = 100

# Stepping asks about one row again and again, each time with one more member.
_answers: Cache[list[Any]] = Cache(4_000_000, lambda answers: 1_000 + 32 * len(answers))


def rules(study: Study) -> list[dict[str, Any]]:
    writer = RuleWriter(study.trace)
    return [
        {"rule": _rule(writer.leaf(node)), "otherwise": _rule(writer.otherwise(node))}
        for node in range(shown_nodes(study.trace))
    ]


def _rule(rule: Rule | None) -> dict[str, Any] | None:
    return rule and {name: value for name, value in rule._asdict().items() if name != "node"}


def predict(study: Study, row: str, step: int | None = None) -> dict[str, Any]:
    """`step` counts from 1; without it the finished tree answers."""
    model = study.shown
    if step is not None:
        check_step(model, step)
    if isinstance(model, Ensemble):
        return votes(model, read_values(study, row), row, model.steps[(step or 0) - 1].member)
    tree, later = (model.tree, ()) if step is None else (model.tree_at(step - 1), model.steps[step:])
    undecided = frozenset(coming.node for coming in later if coming.kind in ("split", "leaf"))
    columns = read_values(study, row)
    path = DecisionPath(model, tree, columns, undecided)
    steps = path.steps()
    turns = [{"node": each.node, "share": each.share, "text": path.text(each)} for each in steps[:MOST_TURNS]]
    nodes = [each.node for each in steps]
    return {
        "prediction": path.prediction(),
        "text": path.verdict(steps),
        "path": nodes,
        "turns": turns,
        "branches": _branches(model, tree, columns),
    }


def _branches(trace: Trace, tree: Tree, columns: Sequence[Column]) -> dict[str, int | None]:
    """The child that the row would go to from each split node, which gives the slice through it.

    It is None where the row would stop. A node that would share it among its children is left out.
    """
    predictor = trace.predictor(tree)
    parents = [node for node in predictor.ids.tolist() if node in tree.children]
    if not parents:
        return {}
    values = np.array([column.values[0] for column in columns])[predictor.questions.columns]
    taken = predictor.questions.branches(np.arange(len(parents)), values, np.isnan(values))
    return {
        str(node): None if branch == NO_BRANCH else tree.children[node][branch]
        for node, branch in zip(parents, taken.tolist(), strict=True)
        if branch != ALL_BRANCHES
    }


def votes(ensemble: Ensemble, columns: Sequence[Column], name: str, last: int) -> dict[str, Any]:
    """Each member's vote or contribution for one row. `name` is the row's cache key."""
    key = (ref(ensemble), name)
    known = _answers.get(key) or []
    more = [ensemble.votes(member, columns)[0].tolist() for member in range(len(known), last + 1)]
    result = Votes(ensemble, _answers.put(key, known + more)[: last + 1])
    lines = enumerate(result.lines(), 1)
    cast = [{"member": member, "answer": answer, "text": text} for member, (answer, text) in lines]
    return {"prediction": result.prediction, "text": result.verdict(), "path": [], "turns": [], "votes": cast}
