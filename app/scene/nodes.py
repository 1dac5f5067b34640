"""What the page knows of a node at any step."""

from typing import Any

from treestep.app.explain import names, phrases
from treestep.app.scene.splits import question_json
from treestep.engine import Node, Trace


def node_json(trace: Trace, node: Node, prediction: float) -> dict[str, Any]:
    above = None if node.parent is None else trace.nodes[node.parent].split
    question = node.split and node.split.question
    return {
        "id": node.id,
        "parent": node.parent,
        "children": node.children,
        "depth": node.depth,
        "samples": node.samples,
        "counts": node.counts,
        "impurity": node.impurity,
        # Residuals add up to nothing, but for rounding.
        "prediction": 0 if not trace.classes and abs(prediction) < 1e-12 * node.impurity**0.5 else prediction,
        "edge": names.edge(phrases.column_of(trace, above.question), above.question, node.branch)
        if above
        else "",
        "column": question.column if question else None,
        "question": question_json(question) if question else None,
        "stop": node.stop,
        "replaces": node.replaces,
    }
