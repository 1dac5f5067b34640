"""`api/scene`: what the tree, the feature space and the player need at every step."""

from dataclasses import asdict
from typing import Any

from treestep.app.explain import names, phrases
from treestep.app.explain.measure import Measure
from treestep.app.explain.steps import sentences
from treestep.app.explain.text import Rich
from treestep.app.scene.details import carried_replies, shown_nodes
from treestep.app.scene.points import points, points_by_node, sample_rows
from treestep.app.scene.space import bounds
from treestep.app.scene.trials import question_json
from treestep.app.study import Study
from treestep.engine.nodes import Step
from treestep.engine.table import Ints
from treestep.engine.trace import Trace


def scene(study: Study) -> dict[str, Any]:
    return {**bare_scene(study), "replies": carried_replies(study)}


def bare_scene(study: Study) -> dict[str, Any]:
    """The scene without the replies that it carries along."""
    trace, rows = study.trace, sample_rows(study.trace)
    measure = Measure.of(trace.settings)
    return {
        "table": _table(study),
        "settings": asdict(trace.settings),
        "task": trace.task,
        "classes": trace.classes,
        "words": {"impurity": measure.impurity, "score": measure.score, "unit": measure.unit()},
        "features": [
            {"name": column.name, "categories": column.categories, "dates": column.dates}
            for column in trace.table.features
        ],
        "points": points(trace, rows),
        "nodes": _nodes(trace, rows),
        "bounds": bounds(trace)[: shown_nodes(trace)],
        "steps": [_step(*pair) for pair in zip(trace.steps, sentences(trace), strict=True)],
        "replies": {},
    }


def _table(study: Study) -> dict[str, Any]:
    source, table = study.source, study.trace.table
    described = {"about": source.about, "credit": source.credit}
    return {
        "id": study.id,
        "name": source.name,
        "rows": len(table),
        "target": table.target.name,
        "notes": [*source.notes, *study.trace.notes],
        **{name: text for name, text in described.items() if text},
    }


def _step(step: Step, text: Rich) -> dict[str, Any]:
    return {
        "kind": step.kind,
        "node": step.node,
        "column": step.column,
        "text": text,
        "reshapes": step.kind == "split" or bool(step.made),
    }


def _moments(trace: Trace) -> tuple[dict[int, int], dict[int, int], dict[int, int]]:
    """The step that makes each node, the one that first looks at it, and the one that decides it."""
    born = {0: 0}
    opened: dict[int, int] = {}
    decided: dict[int, int] = {}
    for index, step in enumerate(trace.steps):
        if step.kind in ("node", "split", "leaf"):
            opened.setdefault(step.node, index)
            decided[step.node] = index
        if step.kind == "split":
            born.update(dict.fromkeys(trace.nodes[step.node].children, index))
        for node in step.made:
            born[node] = opened[node] = decided[node] = index
    return born, opened, decided


def _nodes(trace: Trace, rows: Ints) -> list[dict[str, Any]]:
    born, opened, decided = _moments(trace)
    reached, predictions = points_by_node(trace, rows), trace.node_values.tolist()
    found = []
    for node in trace.nodes[: shown_nodes(trace)]:
        above = None if node.parent is None else trace.nodes[node.parent].split
        question = node.split and node.split.question
        found.append(
            {
                "id": node.id,
                "parent": node.parent,
                "children": node.children,
                "depth": node.depth,
                "samples": node.samples,
                "counts": node.counts,
                "impurity": node.impurity,
                "prediction": predictions[node.id],
                "edge": names.edge(phrases.column_of(trace, above.question), above.question, node.branch)
                if above
                else "",
                "column": question.column if question else None,
                "question": question_json(question) if question else None,
                "stop": node.stop,
                "born": born[node.id],
                "opened": opened[node.id],
                "decided": decided[node.id],
                "replaces": node.replaces,
                "points": reached[node.id],
            }
        )
    return found
