"""Shares a batch's nodes and columns out into jobs, each with the quickest way to list its cuts."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treestep.engine import ordering
from treestep.engine.batch import Batch
from treestep.engine.groups import count_groups, fit_a_grid
from treestep.engine.ladders import Entries, GroupLadder, Ladder, SortedLadder
from treestep.engine.rules import Rules
from treestep.engine.shortlist import Blocks, Shortlist, can_shortlist
from treestep.engine.table import Bools, Ints

# Jobs of this size stay in the processor's cache. Shortlisting and counting keep less for each cell.
_CELLS_IN_A_JOB = 2**17
_CELLS_IN_A_SHORTLIST = 2**19
# Shared among the classes.
_CELLS_IN_A_COUNT = 2**21
_COUNTS_IN_A_SORT = 8
# Below this many entries, sorting is quickest whatever the column.
_FEWEST_ENTRIES = 2000
# Counting by value pays with this many entries for each value at each node.
_ENTRIES_PER_VALUE = 2
# Sifting reads every training row, so it pays only for nodes that hold this share of them.
_SHARE_TO_SIFT = 0.25


class Piece:
    """Some of a batch's nodes, and the ways to make their ladders."""

    def __init__(self, whole: Batch, nodes: Ints, rules: Rules) -> None:
        self.nodes, self.batch, self._rules = nodes, whole.select(nodes), rules
        self.sieve: ordering.Sieve | None = None

    def counted(self, columns: Ints) -> Ladder:
        return GroupLadder(self.batch, count_groups(self.batch, columns[:, 0], self._rules.coding))

    def sorted(self, columns: Ints) -> Ladder:
        return SortedLadder(self.batch, columns, self._ordered(columns), self._entries)

    def shortlisted(self, columns: Ints) -> Ladder:
        return Shortlist(self.batch, columns, self._ordered(columns), self._blocks, self._rules)

    def _ordered(self, columns: Ints) -> ordering.Ordered:
        return (
            self.sieve.sift(columns[:, 0])
            if self.sieve
            else ordering.sort(self.batch, columns, self._rules.coding)
        )

    @cached_property
    def _entries(self) -> Entries:
        return Entries(self.batch, self._rules.criterion)

    @cached_property
    def _blocks(self) -> Blocks:
        return Blocks(self.batch)


Method = Callable[[Ints], Ladder]


class Job(NamedTuple):
    piece: Piece
    # A row for each column: that column, or (in a forest) the one that each node drew.
    columns: Ints
    # One of the piece's methods. None for categories.
    ladder: Method | None
    # Whether it only fills a grid, which takes a small part of the time of ordering the same cells.
    only_counts: bool = False

    @property
    def work(self) -> int:
        """In cells of a job that sorts."""
        cells = len(self.piece.batch.crowd.rows) * len(self.columns)
        return cells // _COUNTS_IN_A_SORT if self.only_counts else cells


def is_small(batch: Batch, columns: int) -> bool:
    """Whether one plain sort is the best way to take this many number columns."""
    return (entries := len(batch.crowd.rows)) < _FEWEST_ENTRIES and 0 < entries * columns <= _CELLS_IN_A_JOB


def every_column(batch: Batch, rules: Rules) -> Iterator[Job]:
    whole = Piece(batch, np.arange(len(batch)), rules)
    yield from number_jobs(whole, rules.number_columns, rules)
    yield from _category_jobs(whole, rules.category_columns, rules)


def drawn_columns(batch: Batch, drawn: Bools, rules: Rules) -> Iterator[Job]:
    for column in rules.category_columns[:, np.newaxis]:
        if len(nodes := drawn[:, column[0]].nonzero()[0]):
            yield from _category_jobs(Piece(batch, nodes, rules), column, rules)
    numbers = drawn & ~rules.is_categorical
    counts = numbers.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        for piece in _pieces(batch, (counts == count).nonzero()[0], count, rules):
            yield Job(piece, numbers[piece.nodes].nonzero()[1].reshape(-1, count).T, piece.sorted)


def _category_jobs(piece: Piece, columns: Ints, rules: Rules) -> Iterator[Job]:
    fits = fit_a_grid(piece.batch, columns, rules.coding)
    yield from _counting_jobs(piece, columns[fits], None, rules)
    yield from _share_out(piece, columns[~fits], None, _CELLS_IN_A_JOB)


def number_jobs(whole: Piece, columns: Ints, rules: Rules, every_cut: bool = False) -> Iterator[Job]:
    coding, batch = rules.coding, whole.batch
    if is_small(batch, len(columns)):
        yield Job(whole, columns[:, np.newaxis], whole.sorted)
        return
    is_coarse = coding.missing_rank[columns] < len(batch.crowd.rows) // (_ENTRIES_PER_VALUE * len(batch))
    yield from _counting_jobs(whole, columns[is_coarse], whole.counted, rules)
    for piece, own in _sift_or_sort(batch, columns[~is_coarse], rules):
        is_short = can_shortlist(piece.batch, own, rules) & (not every_cut)
        yield from _share_out(piece, own[is_short], piece.shortlisted, _CELLS_IN_A_SHORTLIST)
        # Missing numbers double the work of the columns that share a job with them.
        for alike in (own[~is_short & ~coding.has_missing[own]], own[coding.has_missing[own]]):
            yield from _share_out(piece, alike, piece.sorted, _CELLS_IN_A_JOB)


def _sift_or_sort(batch: Batch, columns: Ints, rules: Rules) -> Iterator[tuple[Piece, Ints]]:
    """The largest nodes with the columns that are worth sifting there, then all that is left to sort."""
    sizes, nodes, training = batch.crowd.sizes, np.arange(len(batch)), len(rules.training)
    is_large = np.zeros(len(batch), dtype=np.bool_)
    is_large[(-sizes).argsort(kind="stable")[: ordering.MOST_NODES_SIFTED]] = True
    has_order = np.array([column in rules.coding.orders for column in columns.tolist()], dtype=np.bool_)
    to_sort = [(nodes, columns)]
    if (
        has_order.any()
        and max(_FEWEST_ENTRIES, _SHARE_TO_SIFT * training) <= sizes[is_large].sum() <= training
    ):
        piece = Piece(batch, nodes[is_large], rules)
        piece.sieve = ordering.Sieve(piece.batch, rules.coding)
        if piece.sieve.fits:
            yield piece, columns[has_order]
            to_sort = [(nodes[~is_large], columns[has_order]), (nodes, columns[~has_order])]
    for some_nodes, some_columns in to_sort:
        if len(some_nodes) and len(some_columns):
            yield from (
                (piece, some_columns)
                for piece in _pieces(batch, some_nodes, min(len(some_columns), 4), rules)
            )


def _pieces(batch: Batch, nodes: Ints, columns: int, rules: Rules) -> list[Piece]:
    """The nodes in runs that make a job each with this many columns."""
    job = batch.crowd.sizes[nodes].cumsum() // max(_CELLS_IN_A_JOB // columns, 1)
    runs = [nodes] if job[0] == job[-1] else np.split(nodes, np.flatnonzero(np.diff(job)) + 1)
    return [Piece(batch, run, rules) for run in runs]


def _counting_jobs(piece: Piece, columns: Ints, ladder: Method | None, rules: Rules) -> Iterator[Job]:
    for job in _share_out(piece, columns, ladder, _CELLS_IN_A_COUNT // max(len(rules.classes), 2)):
        yield job._replace(only_counts=True)


def _share_out(piece: Piece, columns: Ints, ladder: Method | None, cells: int) -> Iterator[Job]:
    """Equal jobs for these columns, of at most about this many cells."""
    count = len(columns)
    jobs = -(-count // max(cells // len(piece.batch.crowd.rows), 1))
    for job in range(jobs):
        yield Job(piece, columns[count * job // jobs : count * (job + 1) // jobs, np.newaxis], ladder)
