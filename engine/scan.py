"""Scores every column at every node of a batch, by the quickest method for each."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from treestep.engine import ordering
from treestep.engine.batch import Batch
from treestep.engine.categories import best_categories
from treestep.engine.cuts import Cuts, Found
from treestep.engine.groups import count_groups
from treestep.engine.ladders import GroupLadder, Ladder, SortedLadder
from treestep.engine.parallel import map_jobs
from treestep.engine.rules import Rules
from treestep.engine.scores import Scores
from treestep.engine.table import Bools, Ints

# Jobs of this size stay in the processor's cache.
_CELLS_IN_A_JOB = 2**17
# Below this many entries, sorting is quickest whatever the column.
_FEWEST_ENTRIES = 4000
# Counting by value pays with this many entries for each value at each node.
_ENTRIES_PER_VALUE = 4
# Sifting reads every training row, so it pays only for nodes that hold this share of them.
_SHARE_TO_SIFT = 0.25


class _Method(IntEnum):
    CATEGORIES = 0
    COUNT = 1
    SIFT = 2
    SORT = 3


class _Job(NamedTuple):
    nodes: Ints
    piece: Batch
    # A row for each column: that column, or (in a forest) the one that each node drew.
    columns: Ints
    method: _Method
    sieve: ordering.Sieve | None = None

    @property
    def segment_columns(self) -> Ints:
        return self.columns.repeat(len(self.nodes) // self.columns.shape[1])


def scan(batch: Batch, scores: Scores, drawn: Bools | None = None) -> None:
    """Fill in `scores`, for all columns or for those that each node drew."""
    rules = scores.rules
    if drawn is None:
        jobs = list(_jobs(batch, np.arange(len(batch)), np.arange(len(rules.names)), rules))
    else:
        jobs = list(_drawn_jobs(batch, drawn, rules))
    cells = sum(len(job.piece.crowd.rows) * len(job.columns) for job in jobs)
    for job, found in zip(jobs, map_jobs(lambda job: _best(job, rules), jobs, cells), strict=True):
        scores.record((job.nodes * len(rules.names) + job.columns).ravel(), found)


def number_cuts(batch: Batch, column: int, rules: Rules) -> Cuts:
    """Every cut of one number column at a batch of one node."""
    return _cuts(next(_jobs(batch, np.arange(1), np.array([column]), rules)), rules)


def _pieces(
    batch: Batch, nodes: Ints, columns: int, rules: Rules
) -> Iterator[tuple[Ints, Batch, ordering.Sieve | None]]:
    """The largest nodes, if they are worth sifting, then the others a job's worth at a time."""
    sizes = batch.crowd.sizes[nodes]
    if sizes.sum() >= _FEWEST_ENTRIES and rules.coding.orders:
        is_large = np.zeros(len(nodes), dtype=np.bool_)
        is_large[(-sizes).argsort(kind="stable")[: ordering.MOST_NODES_SIFTED]] = True
        if (
            max(_FEWEST_ENTRIES, _SHARE_TO_SIFT * len(rules.training))
            <= sizes[is_large].sum()
            <= len(rules.training)
        ):
            piece = batch.select(nodes[is_large])
            if (sieve := ordering.Sieve(piece, rules.coding)).fits:
                yield nodes[is_large], piece, sieve
                nodes, sizes = nodes[~is_large], sizes[~is_large]
    for part in _parts(nodes, sizes, min(columns, 4)):
        yield part, batch.select(part), None


def _parts(nodes: Ints, sizes: Ints, columns: int) -> list[Ints]:
    job = sizes.cumsum() // max(_CELLS_IN_A_JOB // columns, 1)
    if not len(nodes) or job[0] == job[-1]:
        return [nodes] if len(nodes) else []
    return np.split(nodes, np.flatnonzero(np.diff(job)) + 1)


def _drawn_jobs(batch: Batch, drawn: Bools, rules: Rules) -> Iterator[_Job]:
    for column in rules.branch_values:
        yield from _jobs(batch, np.flatnonzero(drawn[:, column]), np.array([column]), rules)
    numbers = drawn & ~rules.is_categorical
    counts = numbers.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        nodes = np.flatnonzero(counts == count)
        for part in _parts(nodes, batch.crowd.sizes[nodes], count):
            columns = numbers[part].nonzero()[1].reshape(-1, count).T
            yield _Job(part, batch.select(part), columns, _Method.SORT)


def _jobs(batch: Batch, nodes: Ints, columns: Ints, rules: Rules) -> Iterator[_Job]:
    coding = rules.coding
    for part, piece, sieve in _pieces(batch, nodes, len(columns), rules):
        entries = len(piece.crowd.rows)
        few = entries // (_ENTRIES_PER_VALUE * len(piece)) if entries >= _FEWEST_ENTRIES else 0
        alike: dict[tuple[_Method, bool], list[int]] = {}
        for column in columns.tolist():
            if column in rules.branch_values:
                method = _Method.CATEGORIES
            elif len(coding.levels[column]) < few:
                method = _Method.COUNT
            else:
                method = _Method.SIFT if sieve and column in coding.orders else _Method.SORT
            # Missing numbers double the work of the columns that share a job with them.
            slow = (
                method != _Method.CATEGORIES
                and entries >= _FEWEST_ENTRIES
                and coding.has_missing.item(column)
            )
            alike.setdefault((method, slow), []).append(column)
        for (method, _), listed in alike.items():
            cells = _CELLS_IN_A_JOB * (8 if method in (_Method.CATEGORIES, _Method.COUNT) else 1)
            at_once = max(cells // entries, 1)
            for first in range(0, len(listed), at_once):
                yield _Job(part, piece, np.array(listed[first : first + at_once])[:, None], method, sieve)


def _cuts(job: _Job, rules: Rules) -> Cuts:
    piece, columns = job.piece, job.columns[:, 0]
    ladder: Ladder
    if job.method == _Method.COUNT:
        ladder = GroupLadder(piece, count_groups(piece, columns, rules))
    elif job.method == _Method.SIFT and job.sieve:
        ladder = SortedLadder(piece, job.sieve.sift(columns))
    else:
        ladder = SortedLadder(piece, ordering.sort(piece, job.columns, rules.coding))
    return Cuts(ladder, piece, rules, job.segment_columns)


def _best(job: _Job, rules: Rules) -> Found:
    # Rungs that hold no cut divide by zero, and are never read.
    with np.errstate(divide="ignore", invalid="ignore"):
        if job.method == _Method.CATEGORIES:
            return best_categories(job.piece, job.columns[:, 0], rules)
        return _cuts(job, rules).best()[0]
