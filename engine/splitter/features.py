"""The columns as the search sees them, and the way back from ranks to a `Question`."""

from typing import Any

import numpy as np

from treestep.engine.algorithms import MOST_VALUES_WITH_EMPTY_BRANCHES, midpoint
from treestep.engine.context import FitContext
from treestep.engine.nodes import MISSING, Question
from treestep.engine.splitter.encoding import RankEncoder
from treestep.engine.splitter.split_info import NO_MISSING
from treestep.engine.table import Bools


class Features:
    def __init__(self, context: FitContext) -> None:
        self.context = context
        self.encoder = encoder = RankEncoder(context)
        self.count = len(context.table.features)
        self.is_categorical: Bools = np.array(
            [each.categories is not None for each in context.table.features]
        )
        [self.numeric], [self.categorical] = (~self.is_categorical).nonzero(), self.is_categorical.nonzero()
        self.has_missing = bool(encoder.has_missing.any())
        self.has_missing_numbers = bool(encoder.has_missing[self.numeric].any())
        # For each categorical column, the codes that get a branch, by rank.
        self.branch_codes: dict[int, list[int]] = {
            column: encoder.values[column].astype(np.intp).tolist()
            + [MISSING] * (encoder.has_missing.item(column) and not context.algorithm.shares_missing)
            for column in self.categorical.tolist()
        }
        self.n_categories = np.array([len(self.branch_codes.get(column, ())) for column in range(self.count)])

    def has_every_branch(self, columns: Any, n_present: Any) -> Any:
        """Whether splits on these columns, at nodes with this many categories, keep each empty branch."""
        n_all = self.n_categories[columns]
        is_few = n_all <= MOST_VALUES_WITH_EMPTY_BRANCHES
        return is_few | (n_present == n_all) | self.context.algorithm.multiway_only

    def numeric_question(self, column: int, low: int, high: int, missing: int) -> Question:
        """The question that cuts between two ranks that are neighbours at a node."""
        values = self.encoder.values[column]
        if high == len(values):
            return Question("missing", column, None, (), 1)
        below, above = values.item(low), values.item(high)
        if self.context.settings.thresholds == "observed":
            threshold = self.context.algorithm.observed_threshold(values, below, above)
        else:
            threshold = midpoint(below, above)
        return Question("threshold", column, threshold, (), None if missing == NO_MISSING else missing)

    def multiway_question(self, column: int, present: list[int]) -> Question:
        """At a node that holds the categories of these ranks."""
        codes = self.branch_codes[column]
        if self.has_every_branch(column, len(present)):
            return Question("categories", column, None, tuple((code,) for code in codes))
        return Question("categories", column, None, (*((codes[rank],) for rank in present), ()))

    def subset_question(self, column: int, present: list[int], goes_left: list[bool]) -> Question:
        codes = self.branch_codes[column]
        left = [codes[rank] for rank, is_left in zip(present, goes_left, strict=True) if is_left]
        right = [codes[rank] for rank, is_left in zip(present, goes_left, strict=True) if not is_left]
        return Question("subset", column, None, (tuple(left), tuple(right)))
