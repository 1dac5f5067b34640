"""What holds for every table and every setting."""

from dataclasses import replace

import numpy as np
import pytest
from oracles.listing_run import engine_nodes
from oracles.seeded import seeded_case

from treestep.engine import grow_table
from treestep.engine.table import Table


def taken(table, rows, **changes):
    features = tuple(replace(column, values=column.values[rows]) for column in table.features)
    target = replace(table.target, values=table.target.values[rows])
    return replace(Table(features, target, None if table.weights is None else table.weights[rows]), **changes)


def shape(trace):
    return [
        (samples.expected, prediction.expected, asked) for samples, prediction, asked in engine_nodes(trace)
    ]


def cases_without_draws(seeds):
    for seed in seeds:
        table, settings = seeded_case(seed)
        if not (
            "holdout" in settings or settings["prune"] == "reduced_error" or settings.get("alpha") == "cv"
        ):
            yield seed, table, settings


def test_no_row_vanishes_in_growing_or_in_pruning():
    for seed in range(2000, 2150):
        trace = grow_table(*seeded_case(seed))
        for node in (node for node in trace.nodes if node.children):
            children = [trace.nodes[child] for child in node.children]
            assert sum(child.samples for child in children) == pytest.approx(node.samples), f"seed {seed}"
            assert np.sum([child.counts for child in children], axis=0) == pytest.approx(node.counts), (
                f"seed {seed}"
            )


def test_row_order_never_changes_the_tree():
    for seed, table, settings in cases_without_draws(range(3000, 3200)):
        shuffled = taken(table, np.random.default_rng(seed).permutation(len(table)))
        assert shape(grow_table(shuffled, settings)) == list(engine_nodes(grow_table(table, settings))), (
            f"seed {seed}"
        )


def test_a_whole_weight_is_that_many_copies_of_the_row():
    for seed, table, settings in cases_without_draws(range(4000, 4120)):
        settings.pop("forced", None)
        copies = np.random.default_rng(seed).integers(1, 4, len(table))
        weighted = grow_table(replace(table, weights=copies.astype(float)), settings)
        written_out = grow_table(taken(table, np.arange(len(table)).repeat(copies), weights=None), settings)
        assert shape(weighted) == list(engine_nodes(written_out)), f"seed {seed}"
