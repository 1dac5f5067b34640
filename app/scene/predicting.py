"""`api/predict` and `api/rules`."""

from typing import Any

from treestep.app.explain.decision_path import DecisionPath
from treestep.app.explain.rules import Rule, RuleWriter
from treestep.app.scene.details import shown_nodes
from treestep.app.scene.ensembles.votes import votes
from treestep.app.scene.typed_row import read_values
from treestep.app.study import Study, check_step
from treestep.engine import Ensemble

# In C4.5, a row with missing values may reach every node. Only this many are explained.
MOST_TURNS = 100


def rules(study: Study) -> list[dict[str, Any]]:
    book = RuleWriter(study.trace)
    return [
        {"rule": _rule(book.leaf(node)), "otherwise": _rule(book.otherwise(node))}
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
    path = DecisionPath(model, tree, read_values(study, row), undecided)
    turns = path.steps()
    return {
        "prediction": path.prediction(),
        "text": path.verdict(turns),
        "path": [each.node for each in turns],
        "turns": [
            {"node": each.node, "share": each.share, "text": path.text(each)} for each in turns[:MOST_TURNS]
        ],
    }
