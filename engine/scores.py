"""Every column's best split at every node of a batch, kept as arrays."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from treestep.engine import found as standings
from treestep.engine.categories import MOST_CATEGORIES_TRIED_IN_FULL
from treestep.engine.crowd import SHARED, STOPS, ranges
from treestep.engine.found import NO_MISSING, Found
from treestep.engine.nodes import Candidate, Question, Unusable
from treestep.engine.questions import Listing, Questions
from treestep.engine.rules import TIE, Rules, midpoint
from treestep.engine.table import Floats, Ints

_EXCLUDED: dict[int, Literal["penalty", "below average"]] = {
    standings.BELOW_AVERAGE: "below average",
    standings.PENALISED: "penalty",
}
_UNUSABLE: dict[int, Unusable] = {
    standings.CONSTANT: "constant",
    standings.TOO_FEW_ROWS: "too few rows",
    standings.NOT_DRAWN: "not drawn",
}
# Some segments' cells in the flattened grid of nodes and columns, and what was found there. None stands
# for every cell, column by column.
Finding = tuple[Ints | None, Found]


def number_question(rules: Rules, column: int, low: int, high: int, missing: int) -> Question:
    """The question that cuts between two ranks."""
    if high == len(rules.coding.levels[column]):
        return Question("missing", column, None, (), 1)
    side = None if missing == NO_MISSING else missing
    return Question("threshold", column, rules.threshold(column, low, high), (), side)


class Scores:
    """`standing` and `slots` have a row for each node and a column for each column."""

    __slots__ = ("average", "found", "impurity", "rules", "slots", "standing")

    def __init__(self, rules: Rules, impurity: Floats, parts: Sequence[Finding]) -> None:
        self.rules, self.impurity, shape = rules, impurity, (len(impurity), len(rules.names))
        self.found = found = Found.join([found for _, found in parts])
        self.standing = np.zeros(shape, dtype=np.int8)
        # Each cell's place in `found`.
        self.slots: Ints = np.arange(len(found.gain))
        is_drawn = None
        if parts[0][0] is None:
            self.slots = self.slots.reshape(shape[::-1]).T
        else:
            slots: NDArray[Any] = np.full(shape, -1, dtype=np.int32)
            slots.put(np.concatenate([cells for cells, _ in parts if cells is not None]), self.slots)
            self.slots, is_drawn = slots, slots >= 0
        if found.varied is not None:
            reasons = np.where(found.varied, standings.TOO_FEW_ROWS, standings.CONSTANT)
            self.standing[...] = (reasons * (found.cuts == 0)).take(self.slots)
        if is_drawn is not None:
            self.standing[~is_drawn] = standings.NOT_DRAWN
        # The gain that C4.5 asks of a split; NaN where there is nothing to average.
        self.average: Floats | None = None

    def in_ranks(self, slots: Ints, columns: Ints) -> Questions:
        """The questions of these candidates, for the ranks of their nodes' own rows."""
        rules, found = self.rules, self.found
        low, widths = found.low[slots], np.empty(len(slots), dtype=np.intp)
        widths.fill(2)
        missing = None if found.missing is None else found.missing[slots]
        if rules.is_c45:
            missing = np.full(len(slots), SHARED)
        if found.ranks is None or not len(listed := rules.is_categorical[columns].nonzero()[0]):
            return Questions(columns, low, widths, missing)
        present = found.high[slots[listed]].astype(np.intp) - low[listed]
        groups = ranges(low[listed], present)
        ranks = found.ranks[groups]
        if found.goes_left is not None:
            branches = np.where(found.goes_left[groups], 0, 1)
        else:
            has_all = rules.has_every_branch(columns[listed], present)
            widths[listed] = np.where(has_all, rules.branch_counts[columns[listed]], present + 1)
            branches = np.where(has_all.repeat(present), ranks, groups - low[listed].repeat(present))
        listing = Listing(listed.repeat(present), ranks, branches, np.full(len(slots), STOPS))
        return Questions(columns, low, widths, missing, listing)

    def questions(self, slots: Ints, columns: Ints) -> list[Question]:
        rules, found, categorical = self.rules, self.found, self.rules.branch_values
        missing = [NO_MISSING] * len(slots) if found.missing is None else found.missing[slots].tolist()
        cuts = zip(
            columns.tolist(), found.low[slots].tolist(), found.high[slots].tolist(), missing, strict=True
        )
        return [
            self._category_question(column, low, high)
            if column in categorical
            else number_question(rules, column, low, high, side)
            for column, low, high, side in cuts
        ]

    def _category_question(self, column: int, low: int, high: int) -> Question:
        rules, found = self.rules, self.found
        assert found.ranks is not None
        present: list[int] = found.ranks[low:high].tolist()
        if found.goes_left is None:
            return Question("categories", column, None, rules.category_groups(column, present))
        codes, sides = rules.branch_values[column], found.goes_left[low:high].tolist()
        left = [codes[rank] for rank, is_left in zip(present, sides, strict=True) if is_left]
        right = [codes[rank] for rank, is_left in zip(present, sides, strict=True) if not is_left]
        return Question("subset", column, None, (tuple(left), tuple(right)))

    def _weighted(self, node: int, slot: int) -> float:
        if self.found.weighted is not None:
            return self.found.weighted.item(slot)
        impurity = self.impurity.item(node)
        left = impurity - self.found.gain.item(slot)
        return left if left > TIE * impurity else 0.0

    def candidate(self, node: int, question: Question) -> Candidate:
        rules, found, column = self.rules, self.found, question.column
        slot, standing = self.slots.item(node, column), self.standing.item(node, column)
        gain = found.gain.item(slot)
        entropy = None if found.split_entropy is None else found.split_entropy.item(slot)
        middle = None
        if rules.is_c45 and question.kind == "threshold":
            levels = rules.coding.levels[column]
            middle = midpoint(levels.item(found.low.item(slot)), levels.item(found.high.item(slot)))
        return Candidate(
            feature=rules.names[column],
            question=question,
            gain=gain,
            weighted=self._weighted(node, slot),
            split_entropy=entropy,
            ratio=None if entropy is None else gain / entropy if entropy > 0 else 0.0,
            excluded=_EXCLUDED.get(standing),
            heuristic=question.kind == "subset"
            and len(rules.subset_orders) > 1
            and sum(map(len, question.groups)) > MOST_CATEGORIES_TRIED_IN_FULL,
            cuts=found.cuts.item(slot),
            tied_cuts=found.ties.item(slot),
            averaged=rules.is_c45 and standing != standings.PENALISED and bool(rules.averaged[column]),
            unknown=0.0 if found.unknown is None else float(found.unknown.item(slot)),
            midpoint=middle,
        )


@lru_cache(maxsize=256)
def _usable(standing: bytes) -> tuple[int, ...]:
    return tuple([column for column, code in enumerate(standing) if code not in _UNUSABLE])


class Candidates(Sequence[Candidate]):
    """One node's row of `Scores`, made into records when first read."""

    __slots__ = ("_records", "node", "scores")

    def __init__(self, scores: Scores, node: int) -> None:
        self.scores, self.node = scores, node
        self._records: list[Candidate] | None = None

    @property
    def columns(self) -> tuple[int, ...]:
        return _usable(self.scores.standing[self.node].tobytes())

    @property
    def unusable(self) -> dict[int, Unusable]:
        row = self.scores.standing[self.node].tolist()
        return {column: _UNUSABLE[standing] for column, standing in enumerate(row) if standing in _UNUSABLE}

    @property
    def average(self) -> float | None:
        average = self.scores.average
        return None if average is None or np.isnan(average[self.node]) else float(average[self.node])

    def _list(self) -> list[Candidate]:
        if self._records is None:
            columns = np.array(self.columns, dtype=np.intp)
            questions = self.scores.questions(self.scores.slots[self.node, columns], columns)
            self._records = [self.scores.candidate(self.node, question) for question in questions]
        return self._records

    @overload
    def __getitem__(self, index: int) -> Candidate: ...
    @overload
    def __getitem__(self, index: slice) -> list[Candidate]: ...
    def __getitem__(self, index: int | slice) -> Candidate | list[Candidate]:
        return self._list()[index]

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self._list())

    def __len__(self) -> int:
        return len(self.columns if self._records is None else self._records)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._list() == list(other)

    def __repr__(self) -> str:
        return repr(self._list())
