"""Many nodes' questions as arrays, and the branch that each sample takes.

While a tree grows, the questions are about ranks. Afterwards they are about the table's own values.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treestep.engine.data import ALL_BRANCHES, NO_BRANCH, Branches, NodeSamples
from treestep.engine.nodes import MISSING, Question
from treestep.engine.table import Bools, Column, Ints

Columns = Sequence[Column] | Mapping[int, Column]

# A full table of questions and categories is used while it has at most this many cells for each listed pair.
_SPARSEST_TABLE = 64


class CategoryLookup:
    """The branch of each category, for the questions that are about categories."""

    def __init__(self, questions: Ints, codes: Ints, branches: Ints, otherwise: Ints) -> None:
        """Each pair of a question and a category has a branch. `otherwise` takes each question's rest."""
        self.has_question = np.zeros(len(otherwise), dtype=np.bool_)
        self.has_question[questions] = True
        # From the missing value to one past the last category, which stands for all that were never seen.
        # It has 64 bits even where `np.intp` has 32, and so have the keys.
        self._span = np.int64(codes.max()) + 3
        self._otherwise = otherwise
        keys = questions * self._span + (codes + 1)
        self._keys: Ints | None = None
        if len(otherwise) * self._span <= _SPARSEST_TABLE * len(keys):
            self._branches = otherwise.repeat(int(self._span))
            self._branches[keys] = branches
        else:
            order = keys.argsort()
            self._keys, self._branches = keys[order], branches[order]

    def branches(self, questions: Ints, codes: Ints) -> Ints:
        wanted = questions * self._span + np.minimum(codes + 1, self._span - 1)
        if self._keys is None:
            return np.asarray(self._branches[wanted])
        found = np.minimum(self._keys.searchsorted(wanted), len(self._keys) - 1)
        return np.where(self._keys[found] == wanted, self._branches[found], self._otherwise[questions])


class QuestionArrays(NamedTuple):
    columns: Ints
    # A greater number takes branch 1.
    thresholds: NDArray[Any]
    n_branches: Ints
    # The branch of a missing number, or `ALL_BRANCHES` for any missing value. None if none can be missing.
    missing: Ints | None = None
    categories: CategoryLookup | None = None

    @staticmethod
    def of(
        questions: Sequence[Question], if_missing: Sequence[int], if_unlisted: Sequence[int] | None = None
    ) -> "QuestionArrays":
        """With each one's branch for a missing value, and for a category, that it has no place for."""
        pairs = [
            (index, code, branch)
            for index, question in enumerate(questions)
            if question.groups
            for branch, group in enumerate(question.groups)
            for code in group
        ]
        categories = None
        if pairs:
            otherwise = [
                len(q.groups) - 1 if q.groups and not q.groups[-1] else branch
                for q, branch in zip(questions, if_unlisted or [NO_BRANCH] * len(questions), strict=True)
            ]
            asked, codes, branches = np.array(pairs).T
            categories = CategoryLookup(asked, codes, branches, np.array(otherwise))
        missing = [
            side if q.missing is None else q.missing for q, side in zip(questions, if_missing, strict=True)
        ]
        return QuestionArrays(
            np.array([question.column for question in questions], dtype=np.intp),
            np.array([np.inf if q.threshold is None else q.bound for q in questions]),
            np.array([question.branches for question in questions], dtype=np.intp),
            np.array(missing, dtype=np.intp),
            categories,
        )

    def branches(self, asked: Ints, values: NDArray[Any], is_missing: Bools | None) -> Branches:
        """Each sample's branch, given the question that it is asked and its value in that column."""
        branches: Branches = values > self.thresholds.take(asked)
        if self.categories is None and (is_missing is None or not is_missing.any()):
            return branches
        branches = branches.astype(np.intp)
        if is_missing is not None and self.missing is not None:
            [missing] = is_missing.nonzero()
            branches[missing] = self.missing[asked[missing]]
        if self.categories:
            [listed] = (self.categories.has_question[asked] & (branches != ALL_BRANCHES)).nonzero()
            codes = np.fmax(values[listed], float(MISSING)).astype(np.intp)
            branches[listed] = self.categories.branches(asked[listed], codes)
        return branches


def branches_of(
    samples: NodeSamples, questions: Sequence[Question], columns: Columns, if_missing: int
) -> Branches:
    """Each sample's branch, with a question for each node, all about one column."""
    values = columns[questions[0].column].values[samples.rows]
    arrays = QuestionArrays.of(questions, [if_missing] * len(questions))
    return arrays.branches(samples.node_of, values, np.isnan(values))
