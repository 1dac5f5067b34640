"""Decides, for a whole batch, which nodes stop and which column each other one splits on."""

import numpy as np

from treestep.engine import c45
from treestep.engine.batch import Batch
from treestep.engine.nodes import Split, Stop
from treestep.engine.rules import Rules
from treestep.engine.scores import Scores, Standing
from treestep.engine.table import Bools, Ints


def _first_reason(nodes: int, *reasons: tuple[Stop, Bools]) -> list[Stop | None]:
    stops = np.empty(nodes, dtype=object)
    for reason, applies in reversed(reasons):
        stops[applies] = reason
    return list(stops.tolist())


def early_stops(batch: Batch, depths: Ints, rules: Rules) -> list[Stop | None]:
    """Why each node is a leaf before any column is scored, if it is."""
    settings = rules.settings
    if not rules.classes:
        pure = batch.impurity == 0
    elif rules.is_c45:
        pure = batch.samples - batch.sums.max(axis=0) < c45.TOLERANCE
    else:
        pure = (batch.sums > 0).sum(axis=0) == 1
    fewest = max(settings.min_samples_split or 0, 2 * (settings.min_samples_leaf or 0))
    return _first_reason(
        len(batch),
        ("empty branch", batch.crowd.sizes == 0),
        ("pure", pure),
        ("depth limit", depths >= (np.inf if settings.max_depth is None else settings.max_depth)),
        ("too few rows", batch.samples < rules.least(fewest)),
    )


def choose(batch: Batch, scores: Scores) -> list[Split | Stop]:
    """Each node's best split, the leftmost of any that tie, or why it makes none."""
    rules, settings = scores.rules, scores.rules.settings
    has_candidate = (scores.standing == Standing.IN_THE_RUNNING.value).any(axis=1)
    if rules.is_c45:
        _apply_c45_filters(scores)
    slack = rules.tolerance(batch.impurity)
    ranking = np.where(scores.standing == Standing.IN_THE_RUNNING.value, scores.ranking(), -np.inf)
    top = ranking.max(axis=1)
    margin = slack[:, np.newaxis]
    if scores.split_entropy is not None and not rules.is_c45:
        # Dividing by a small split entropy magnifies the rounding in the gain as well.
        margin = margin / scores.split_entropy.clip(0.01, 1)
    tied = ranking >= top[:, np.newaxis] - margin
    columns = tied.argmax(axis=1)
    chosen = (np.arange(len(batch)), columns)
    stops = _first_reason(
        len(batch),
        ("too few rows", ~has_candidate & (scores.standing == Standing.TOO_FEW_ROWS.value).any(axis=1)),
        ("no column left", ~has_candidate),
        ("no gain", (top <= slack) & (settings.zero_gain == "stop")),
        ("gain too small", scores.gain[chosen] < (settings.min_gain or 0) - slack),
    )
    tied[chosen] = False
    rivals: dict[int, tuple[str, ...]] = {}
    for node, column in zip(*(axis.tolist() for axis in tied.nonzero()), strict=True):
        rivals[node] = (*rivals.get(node, ()), rules.names[column])
    splitting = np.flatnonzero([stop is None for stop in stops])
    questions = iter(scores.questions(splitting, columns[splitting]))
    ratios = ranking[chosen].tolist() if rules.by_ratio else [None] * len(stops)
    figures = zip(stops, columns.tolist(), scores.gain[chosen].tolist(), ratios, strict=True)
    return [
        stop or Split(rules.names[column], next(questions), gain, ratio, rivals.get(node, ()))
        for node, (stop, column, gain, ratio) in enumerate(figures)
    ]


def _apply_c45_filters(scores: Scores) -> None:
    rules = scores.rules
    valid = scores.standing == Standing.IN_THE_RUNNING.value
    penalised = valid & ~rules.is_categorical & (scores.gain <= c45.TOLERANCE)
    valid &= ~penalised
    averaged = valid & rules.averaged
    count = averaged.sum(axis=1)
    total = np.where(averaged, scores.gain, 0).sum(axis=1)
    scores.average = np.divide(total, count, out=np.full(len(count), np.nan), where=count > 0)
    reaches = scores.gain >= (scores.average - c45.AVERAGE_SLACK)[:, np.newaxis]
    scores.standing[penalised] = Standing.PENALISED
    scores.standing[valid & ~reaches] = Standing.BELOW_AVERAGE
