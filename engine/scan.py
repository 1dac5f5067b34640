"""Scores every column at every node of a batch, in pieces that fit the processor's cache."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.categories import best_categories
from treestep.engine.cuts import Cuts, Found
from treestep.engine.groups import count_groups
from treestep.engine.ladders import GroupLadder, Ladder, SortedLadder
from treestep.engine.parallel import map_jobs
from treestep.engine.rules import Rules
from treestep.engine.scores import Scores
from treestep.engine.table import Bools, Ints

_ENTRIES_IN_A_PIECE = 2**15
_CELLS_IN_A_JOB = 2**17
# Counting by value beats sorting when a node has this many entries for each value, in a large enough piece.
_ENTRIES_PER_VALUE = 4
_FEWEST_ENTRIES_TO_COUNT = 2000


class _Job(NamedTuple):
    nodes: Ints
    piece: Batch
    columns: Ints


def scan(batch: Batch, scores: Scores, drawn: Bools | None = None) -> None:
    """Fill in `scores`, for all columns or for those that each node drew."""
    rules, columns = scores.rules, np.arange(len(scores.rules.names))
    if drawn is None:
        jobs = list(_jobs(batch, np.arange(len(batch)), columns, rules))
    else:
        jobs = [
            job
            for column in columns.tolist()
            for job in _jobs(batch, np.flatnonzero(drawn[:, column]), columns[column : column + 1], rules)
        ]
    cells = sum(len(job.piece.crowd.rows) * len(job.columns) for job in jobs)
    for job, found in zip(jobs, map_jobs(lambda job: _best(job, rules), jobs, cells), strict=True):
        scores.record(job.nodes, job.columns, found)


def _jobs(batch: Batch, nodes: Ints, columns: Ints, rules: Rules) -> Iterator[_Job]:
    if not len(nodes):
        return
    ends = batch.crowd.sizes[nodes].cumsum()
    edges = np.flatnonzero(np.diff(ends // _ENTRIES_IN_A_PIECE)) + 1
    for part in np.split(nodes, edges) if len(edges) else [nodes]:
        piece = batch if len(part) == len(batch) else batch.select(part)
        at_once = max(_CELLS_IN_A_JOB // len(piece.crowd.rows), 1)
        # The columns of a job share one method.
        numbers = 1 + _few_values(piece, columns, rules) + 2 * rules.coding.has_missing[columns]
        method = np.where(rules.is_categorical[columns], 0, numbers)
        for kind in sorted(set(method.tolist())):
            alike = columns[method == kind]
            for first in range(0, len(alike), at_once):
                yield _Job(part, piece, alike[first : first + at_once])


def _few_values(batch: Batch, columns: Ints, rules: Rules) -> Bools:
    entries = len(batch.crowd.rows)
    most = entries // (_ENTRIES_PER_VALUE * len(batch)) if entries >= _FEWEST_ENTRIES_TO_COUNT else 0
    return rules.coding.missing_rank[columns] < most


def number_cuts(batch: Batch, columns: Ints, rules: Rules) -> Cuts:
    ladder: Ladder
    if _few_values(batch, columns, rules).all():
        ladder = GroupLadder(batch, count_groups(batch, columns, rules))
    else:
        ladder = SortedLadder(batch, columns, rules)
    return Cuts(ladder, batch, rules, columns.repeat(len(batch)))


def _best(job: _Job, rules: Rules) -> Found:
    # Rungs that hold no cut divide by zero, and are never read.
    with np.errstate(divide="ignore", invalid="ignore"):
        if rules.is_categorical[job.columns[0]]:
            return best_categories(job.piece, job.columns, rules)
        return number_cuts(job.piece, job.columns, rules).best()[0]
