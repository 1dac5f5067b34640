"""A hand-made tree beside the greedy one."""

from collections.abc import Mapping
from typing import Any

from treestep.app.explain import phrases
from treestep.app.explain.bench import Bench
from treestep.app.explain.numbers import apart, count, figure, percent
from treestep.app.explain.text import bold, rich
from treestep.app.practice.guessing import is_best
from treestep.app.study import Study, grow_study
from treestep.engine.nodes import Node, Summary
from treestep.engine.trace import Trace

MOST_DEPARTURES = 8


def against_greedy(study: Study, given: Mapping[str, object]) -> dict[str, Any]:
    """`given` holds the growing settings, with the choices made by hand."""
    yours = study.trace
    greedy = grow_study(study.id, study.source, {**given, "forced": ()}).trace
    departures = [text for node in yours.nodes if (text := _departure(yours, node))]
    return {
        "text": rich(_verdict(yours, greedy, departed=bool(departures))),
        "figures": [
            {"name": name, "yours": mine, "greedy": other}
            for (name, mine), other in zip(_figures(yours).items(), _figures(greedy).values(), strict=True)
        ],
        "departures": [rich(text) for text in departures[:MOST_DEPARTURES]],
    }


def _figures(trace: Trace) -> dict[str, str]:
    summary = trace.summary
    name, write = ("Accuracy", percent) if trace.classes else ("R²", figure)
    scores = (summary.train_score, summary.validation_score, summary.test_score)
    parts = zip(("training", "validation", "test"), scores, strict=True)
    return {
        "Leaves": f"{summary.leaves:,}",
        "Depth": str(summary.depth),
        **{f"{name} on the {part} rows": write(score) for part, score in parts if score is not None},
    }


def _departure(trace: Trace, node: Node) -> str:
    """A choice by hand that the algorithm would not have made, ties aside."""
    if not node.by_hand or node.replaces is not None or not node.candidates:
        return ""
    bench = Bench(trace, node.id)
    best = bench.ranking[0]
    place = f"Under {phrases.condition(trace, node)}" if node.parent is not None else "At the root"
    rival = bold(phrases.split_name(trace, best.question))
    if not node.split:
        return f"{place} you stopped, where {rival} would gain {figure(best.gain)}."
    trial, own = bench.trial(node.split.question), bold(phrases.split_name(trace, node.split.question))
    if best.gain <= 0 and trace.settings.zero_gain == "stop":
        return f"{place} you split on {own}, where no split gains anything and the algorithm stops."
    if is_best(bench, trial):
        return ""
    mine, theirs = apart(trial.score, best.score)
    return f"{place} you took {own} ({mine}), where the algorithm takes {rival} ({theirs})."


def _score(summary: Summary) -> tuple[float, str]:
    """Rows that the tree has not seen are the fairer judge."""
    if summary.test_score is not None:
        return summary.test_score, "test"
    return summary.train_score, "training"


def _verdict(yours: Trace, greedy: Trace, *, departed: bool) -> str:
    (mine, part), (theirs, _) = _score(yours.summary), _score(greedy.summary)
    ahead, spare = round(mine - theirs, 9), greedy.summary.leaves - yours.summary.leaves
    if not (departed or ahead or spare):
        return f"You built {bold('a greedy tree')}: each of your splits was the best at its node."
    fit = "better than" if ahead > 0 else "worse than" if ahead < 0 else "as well as"
    more = "fewer" if spare > 0 else "more"
    size = count(abs(spare), f"{more} leaf", f"{more} leaves") if spare else "as many leaves"
    won = ahead >= 0 and spare >= 0 and (ahead or spare)
    beaten = " The best split at each node does not always give the best tree." if won else ""
    return f"Your tree fits the {part} rows {bold(fit)} the greedy one, with {bold(size)}.{beaten}"
