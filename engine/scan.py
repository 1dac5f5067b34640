"""Scores every column at every node of a batch."""

from functools import partial

import numpy as np

from treestep.engine import plan
from treestep.engine.batch import Batch
from treestep.engine.categories import best_categories
from treestep.engine.cuts import Cuts
from treestep.engine.found import Found
from treestep.engine.groups import count_groups
from treestep.engine.ladders import Entries, SortedLadder
from treestep.engine.ordering import sort
from treestep.engine.parallel import map_jobs
from treestep.engine.rules import Rules
from treestep.engine.scores import Finding
from treestep.engine.table import Bools, Ints

# The ladders of small crowds, by their rows. Gradient boosting meets the same ones round after round.
Ladders = dict[bytes, SortedLadder]
_CELLS_KEPT = 2**19
# Running sums pass from node to node with an error of 1e-32 or so of the larger, and ties need 1e-13.
_WIDEST_BAND = 1e16


def scan(
    batch: Batch, rules: Rules, drawn: Bools | None = None, known: Ladders | None = None
) -> list[Finding]:
    """The best split on all columns, or on those that each node drew."""
    if bands := _bands(batch):
        width = len(rules.names)
        return [
            (nodes[cells // width] * width + cells % width, found)
            for nodes in bands
            for cells, found in _planned(batch.select(nodes), rules, None if drawn is None else drawn[nodes])
        ]
    if drawn is None and not rules.branch_values and plan.is_small(batch, len(rules.names)):
        return [(None, Cuts(_small_ladder(batch, rules, known), batch, rules).best()[0])]
    return list(_planned(batch, rules, drawn))


def _bands(batch: Batch) -> list[Ints]:
    """The nodes in groups of like size, where the rounding left over from one could drown another's sums."""
    scales = [] if batch.crowd.weights is None else [batch.samples]
    if batch.means is not None:
        scales.append(batch.impurity)
    for scale in scales:
        if max(listed := scale.tolist()) > _WIDEST_BAND * min(listed):
            _, band = np.unique(np.floor(np.log(scales) / np.log(_WIDEST_BAND)), axis=1, return_inverse=True)
            return [np.flatnonzero(band == each) for each in range(band.max() + 1)]
    return []


def _planned(batch: Batch, rules: Rules, drawn: Bools | None) -> list[tuple[Ints, Found]]:
    jobs = list(plan.every_column(batch, rules) if drawn is None else plan.drawn_columns(batch, drawn, rules))
    return map_jobs(partial(_best, rules=rules), jobs, sum(job.work for job in jobs))


def number_cuts(batch: Batch, column: int, rules: Rules) -> Cuts:
    """Every cut of one number column at a batch of one node."""
    [job] = plan.number_jobs(
        plan.Piece(batch, np.arange(1), rules), np.array([column]), rules, every_cut=True
    )
    assert job.ladder
    return Cuts(job.ladder(job.columns), batch, rules)


def _small_ladder(batch: Batch, rules: Rules, known: Ladders | None) -> SortedLadder:
    """Of every column at once. Here a plan would cost more than the work."""
    name = b"" if known is None else batch.crowd.rows.tobytes() + batch.crowd.sizes.tobytes()
    if known and (ladder := known.get(name)):
        ladder.refill(batch)
        return ladder
    columns = rules.number_columns[:, np.newaxis]
    ladder = SortedLadder(batch, columns, sort(batch, columns, rules.coding), Entries(batch, rules.criterion))
    if known is not None and len(known) * ladder.closed.size < _CELLS_KEPT:
        known[name] = ladder
    return ladder


def _best(job: plan.Job, rules: Rules) -> tuple[Ints, Found]:
    batch = job.piece.batch
    if job.ladder:
        ladder = job.ladder(job.columns)
        nodes, columns, found = ladder.nodes, ladder.columns, Cuts(ladder, batch, rules).best()[0]
    else:
        groups = count_groups(batch, job.columns[:, 0], rules.coding)
        nodes, columns, found = groups.nodes, groups.columns, best_categories(batch, groups, rules)
    return job.piece.nodes[nodes] * len(rules.names) + columns, found
