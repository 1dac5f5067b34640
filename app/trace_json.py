"""The trace as documented JSON, for scripts. See docs/api.md."""

from dataclasses import asdict
from typing import Any

from treestep.app.explain.steps import sentences
from treestep.app.explain.text import plain
from treestep.app.scene.accuracy import accuracy_json
from treestep.app.study import Study
from treestep.engine.nodes import MISSING, Candidate, Node, Question, Side, Split, Step, Verdict
from treestep.engine.trace import FORMAT, Trace


def trace_json(study: Study) -> dict[str, Any]:
    return {**_tree(study.trace), "notes": [*study.source.notes, *study.trace.notes]}


def _tree(trace: Trace) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "task": trace.task,
        "target": trace.table.target.name,
        "classes": trace.classes,
        "features": [
            {"name": column.name, "categories": column.categories, "dates": column.dates}
            for column in trace.table.features
        ],
        "settings": asdict(trace.settings),
        "nodes": [_node(trace, node) for node in trace.nodes],
        "steps": [
            _step(trace, step, plain(text)) for step, text in zip(trace.steps, sentences(trace), strict=True)
        ],
        "final_root": trace.final_root,
        "summary": trace.summary._asdict(),
        "accuracy": accuracy_json(trace),
    }


def _node(trace: Trace, node: Node) -> dict[str, Any]:
    return {
        "id": node.id,
        "parent": node.parent,
        "depth": node.depth,
        "samples": node.samples,
        "counts": node.counts,
        "impurity": node.impurity,
        "prediction": node.prediction,
        "candidates": [_candidate(trace, candidate) for candidate in node.candidates],
        "split": node.split and _split(trace, node.split),
        "children": list(node.children),
        "stop": node.stop,
        "replaces": node.replaces,
    }


def _question(trace: Trace, question: Question) -> dict[str, Any]:
    column = trace.table.features[question.column]
    labels = column.categories or ()
    groups = [[None if code == MISSING else labels[code] for code in group] for group in question.groups]
    return {
        "kind": question.kind,
        "feature": column.name,
        "threshold": question.threshold,
        "groups": groups or None,
        "missing": question.missing,
    }


def _candidate(trace: Trace, candidate: Candidate) -> dict[str, Any]:
    return {
        **_question(trace, candidate.question),
        "gain": candidate.gain,
        "gain_ratio": candidate.ratio,
        "weighted_impurity": candidate.weighted,
        "split_entropy": candidate.split_entropy,
        "excluded": candidate.excluded,
    }


def _split(trace: Trace, split: Split) -> dict[str, Any]:
    return {
        **_question(trace, split.question),
        "gain": split.gain,
        "gain_ratio": split.ratio,
        "tied_with": split.tied_with,
        "by_hand": split.by_hand,
    }


def _step(trace: Trace, step: Step, text: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": step.kind, "node": step.node, "text": text}
    if step.column is not None:
        fields["feature"] = trace.table.features[step.column].name
    if step.verdict is not None:
        fields |= {"verdict": _verdict(step.verdict), "made": step.made}
    return fields


def _verdict(verdict: Verdict) -> dict[str, Any]:
    """Each option is given by its cost."""
    return {
        name: value.cost if isinstance(value, Side) else value for name, value in verdict._asdict().items()
    }
