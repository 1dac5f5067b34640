"""Many nodes' questions as arrays, and the branch that each row takes.

The grower asks about ranks, which it has at hand. Everything else asks about the table's own values.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treestep.engine.crowd import SHARED, STOPS, Branches, Crowd
from treestep.engine.nodes import MISSING, Question
from treestep.engine.table import Bools, Column, Floats, Ints

Columns = Sequence[Column] | Mapping[int, Column]

# A grid of questions and categories is looked up directly while it has this many cells for each pair.
_SPARSEST_GRID = 64


class Listing:
    """The branches of the questions that list categories."""

    def __init__(self, asking: Ints, codes: Ints, branches: Ints, otherwise: Ints) -> None:
        """Each pair of a question and a category has a branch, and `otherwise` takes each question's rest."""
        self.lists = np.zeros(len(otherwise), dtype=np.bool_)
        self.lists[asking] = True
        # From the missing value to one past the last category, which stands for all that were never met.
        self._span = int(codes.max()) + 3
        self._otherwise = otherwise
        keys = asking * self._span + (codes + 1)
        self._keys: Ints | None = None
        if len(otherwise) * self._span <= _SPARSEST_GRID * len(keys):
            self._branches = otherwise.repeat(self._span)
            self._branches[keys] = branches
        else:
            order = keys.argsort()
            self._keys, self._branches = keys[order], branches[order]

    def answer(self, asking: Ints, codes: Ints) -> Ints:
        wanted = asking * self._span + np.minimum(codes + 1, self._span - 1)
        if self._keys is None:
            return self._branches[wanted]
        found = np.minimum(self._keys.searchsorted(wanted), len(self._keys) - 1)
        return np.where(self._keys[found] == wanted, self._branches[found], self._otherwise[asking])


class Questions(NamedTuple):
    columns: Ints
    # A greater number takes branch 1.
    thresholds: NDArray[Any]
    widths: Ints
    # The branch of a missing number, or `SHARED` for any missing value. None if no value can be missing.
    missing: Ints | None = None
    listing: Listing | None = None

    @staticmethod
    def of(
        questions: Sequence[Question], unplaced: Sequence[int], unlisted: Sequence[int] | None = None
    ) -> "Questions":
        """Each one's answer for a missing value, and for a category (`STOPS`), that it has no place for."""
        pairs = [
            (position, code, branch)
            for position, question in enumerate(questions)
            if question.groups
            for branch, group in enumerate(question.groups)
            for code in group
        ]
        listing = None
        if pairs:
            otherwise = [
                len(q.groups) - 1 if q.groups and not q.groups[-1] else branch
                for q, branch in zip(questions, unlisted or [STOPS] * len(questions), strict=True)
            ]
            asking, codes, branches = np.array(pairs).T
            listing = Listing(asking, codes, branches, np.array(otherwise))
        sides = [
            side if q.missing is None else q.missing for q, side in zip(questions, unplaced, strict=True)
        ]
        return Questions(
            np.array([question.column for question in questions], dtype=np.intp),
            np.array([np.inf if q.threshold is None else q.threshold for q in questions]),
            np.array([question.branches for question in questions], dtype=np.intp),
            np.array(sides, dtype=np.intp),
            listing,
        )

    def answer(self, asking: Ints, values: NDArray[Any], is_missing: Bools | None) -> Branches:
        """Each entry's branch, `STOPS` or `SHARED`, given its question and its value in that column."""
        branches: Branches = values > self.thresholds.take(asking)
        if self.listing is None and (is_missing is None or not is_missing.any()):
            return branches
        branches = branches.astype(np.intp)
        if is_missing is not None and self.missing is not None:
            [gaps] = is_missing.nonzero()
            branches[gaps] = self.missing[asking[gaps]]
        if self.listing:
            [listed] = (self.listing.lists[asking] & (branches != SHARED)).nonzero()
            codes = np.fmax(values[listed], float(MISSING)).astype(np.intp)
            branches[listed] = self.listing.answer(asking[listed], codes)
        return branches


class Cells:
    """The values of some rows in the columns that some questions ask about."""

    def __init__(self, questions: Questions, columns: Columns, rows: Ints) -> None:
        [used] = np.bincount(questions.columns).nonzero()
        self._questions, self._first = questions, used.searchsorted(questions.columns) * len(rows)
        self._values: Floats = np.empty((len(used), len(rows)))
        for values, index in zip(self._values, used.tolist(), strict=True):
            columns[index].values.take(rows, out=values, mode="wrap")

    def answer(self, asking: Ints, positions: Ints) -> Branches:
        """The branches of the rows at these positions, each for its own question."""
        values = self._values.take(self._first.take(asking) + positions)
        return self._questions.answer(asking, values, np.isnan(values))


def ask(crowd: Crowd, questions: Sequence[Question], columns: Columns, unplaced: int) -> Branches:
    """Each entry's branch, with a question for each node, all about one column."""
    values = columns[questions[0].column].values[crowd.rows]
    return Questions.of(questions, [unplaced] * len(questions)).answer(crowd.owner, values, np.isnan(values))
