"""Decides, for a whole batch, which nodes stop and which column each other one splits on."""

from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from treestep.engine import c45
from treestep.engine.batch import Batch
from treestep.engine.found import BELOW_AVERAGE, IN_THE_RUNNING, PENALISED, TOO_FEW_ROWS
from treestep.engine.nodes import Question, Split, Stop
from treestep.engine.questions import Questions
from treestep.engine.rules import Rules
from treestep.engine.scores import Scores
from treestep.engine.table import Bools, Ints

# In arrays, a reason is its position here. A node that splits has 0.
Reasons = NDArray[np.int8]
REASONS: tuple[Stop | None, ...] = (None, *get_args(Stop))
CODE = {reason: code for code, reason in enumerate(REASONS)}


def early_stops(batch: Batch, depth: int, rules: Rules) -> Reasons:
    """Why each node is a leaf before any column is scored, if it is. A later reason overrules."""
    settings, stops = rules.settings, np.zeros(len(batch.samples), dtype=np.int8)
    if fewest := max(settings.min_samples_split or 0, 2 * (settings.min_samples_leaf or 0)):
        stops[batch.samples < rules.least(fewest)] = CODE["too few rows"]
    if settings.max_depth is not None and depth >= settings.max_depth:
        stops.fill(CODE["depth limit"])
    if not rules.classes:
        pure = batch.impurity <= rules.noise
        if not np.count_nonzero(pure):
            # Nor is any node empty, then.
            return stops
        batch.impurity[pure] = 0.0
    elif rules.is_c45:
        pure = batch.samples - batch.sums.max(axis=0) < c45.TOLERANCE
    else:
        pure = np.add.reduce(batch.sums > 0) == 1
    stops[pure] = CODE["pure"]
    if np.count_nonzero(batch.crowd.sizes) < len(stops):
        stops[batch.crowd.sizes == 0] = CODE["empty branch"]
    return stops


class Choices(NamedTuple):
    """Each scored node's best column, the leftmost of any that tie."""

    scores: Scores
    columns: Ints
    # Where its candidate lies in the scores.
    slots: Ints
    # The columns that score as well, itself among them.
    tied: Bools
    # Why some nodes make no split after all. None if every one does.
    stops: Reasons | None

    def in_ranks(self, nodes: Ints | slice) -> Questions:
        return self.scores.in_ranks(self.slots[nodes], self.columns[nodes])

    def questions(self, nodes: Ints) -> list[Question]:
        return self.scores.questions(self.slots[nodes], self.columns[nodes])

    def splits(self, nodes: Ints) -> list[Split]:
        scores, names = self.scores, self.scores.rules.names
        columns, slots, tied = self.columns[nodes], self.slots[nodes], self.tied[nodes]
        rivals: list[tuple[str, ...]] = [()] * len(nodes)
        if np.count_nonzero(tied) > len(nodes):
            tied[np.arange(len(nodes)), columns] = False
            for node, column in zip(*(axis.tolist() for axis in tied.nonzero()), strict=True):
                rivals[node] += (names[column],)
        ratios = scores.found.score[slots].tolist() if scores.rules.by_ratio else [None] * len(nodes)
        features, gains = [names[column] for column in columns.tolist()], scores.found.gain[slots].tolist()
        return list(map(Split, features, self.questions(nodes), gains, ratios, rivals))


def choose(scores: Scores) -> Choices:
    rules, found, settings = scores.rules, scores.found, scores.rules.settings
    if rules.is_c45:
        _apply_c45_filters(scores)
    slack = rules.tolerance(scores.impurity)
    ranking = found.score[scores.slots]
    if np.count_nonzero(scores.standing):
        ranking[scores.standing != IN_THE_RUNNING] = -np.inf
    top = np.maximum.reduce(ranking, 1)
    if found.split_entropy is None or rules.is_c45:
        bar = (top - slack)[:, np.newaxis]
    else:
        # Dividing by a small split entropy magnifies the rounding in the gain as well.
        margin = slack[:, np.newaxis] / found.split_entropy.take(scores.slots).clip(0.01, 1)
        bar = top[:, np.newaxis] - np.nan_to_num(margin)
    tied = ranking >= bar
    columns = tied.argmax(1)
    slots = scores.slots[np.arange(len(columns)), columns]
    no_gain, stops = top <= slack, None
    if settings.min_gain or np.count_nonzero(no_gain):
        stops = np.zeros(len(columns), dtype=np.int8)
        stops[found.gain[slots] < (settings.min_gain or 0) - slack] = CODE["gain too small"]
        if settings.zero_gain == "stop":
            stops[no_gain] = CODE["no gain"]
        no_candidate = (scores.standing > PENALISED).all(axis=1)
        stops[no_candidate] = CODE["no column left"]
        stops[no_candidate & (scores.standing == TOO_FEW_ROWS).any(axis=1)] = CODE["too few rows"]
    return Choices(scores, columns, slots, tied, stops)


def _apply_c45_filters(scores: Scores) -> None:
    rules, gain = scores.rules, scores.found.gain.take(scores.slots)
    valid = scores.standing == IN_THE_RUNNING
    penalised = valid & ~rules.is_categorical & (gain <= c45.TOLERANCE)
    valid &= ~penalised
    averaged = valid & rules.averaged
    count = averaged.sum(axis=1)
    total = np.where(averaged, gain, 0).sum(axis=1)
    scores.average = np.divide(total, count, out=np.full(len(count), np.nan), where=count > 0)
    reaches = gain >= (scores.average - c45.AVERAGE_SLACK)[:, np.newaxis]
    scores.standing[penalised] = PENALISED
    scores.standing[valid & ~reaches] = BELOW_AVERAGE
