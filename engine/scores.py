"""Every column's best split at every node of a batch, kept as arrays."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Literal, overload

import numpy as np

from treestep.engine.categories import MOST_CATEGORIES_TRIED_IN_FULL
from treestep.engine.cuts import NO_MISSING, Found
from treestep.engine.nodes import Candidate, Question, Unusable
from treestep.engine.rules import Rules, midpoint
from treestep.engine.table import Floats, Ints


class Standing(IntEnum):
    """Where a column stands at a node. The first three have a candidate."""

    IN_THE_RUNNING = 0
    BELOW_AVERAGE = 1
    PENALISED = 2
    CONSTANT = 3
    TOO_FEW_ROWS = 4
    NOT_DRAWN = 5


_EXCLUDED: dict[int, Literal["penalty", "below average"]] = {
    Standing.BELOW_AVERAGE: "below average",
    Standing.PENALISED: "penalty",
}
_UNUSABLE: dict[int, Unusable] = {
    Standing.CONSTANT: "constant",
    Standing.TOO_FEW_ROWS: "too few rows",
    Standing.NOT_DRAWN: "not drawn",
}


def number_question(rules: Rules, column: int, low: int, high: int, missing: int) -> Question:
    """The question that cuts between two ranks."""
    if high == len(rules.coding.levels[column]):
        return Question("missing", column, None, (), 1)
    side = None if missing == NO_MISSING else missing
    return Question("threshold", column, rules.threshold(column, low, high), (), side)


class Scores:
    """A row for each node and a column for each column."""

    def __init__(self, rules: Rules, nodes: int) -> None:
        self.rules = rules
        shape = (nodes, len(rules.names))
        self.standing = np.full(shape, Standing.NOT_DRAWN, dtype=np.int8)
        self.gain, self.weighted = np.zeros((2, *shape))
        self.split_entropy = np.ones(shape) if rules.by_ratio else None
        self.unknown = np.zeros(shape) if rules.is_c45 else None
        self.cuts, self.ties, self.low, self.high, self.source = np.zeros((5, *shape), dtype=np.int32)
        self.missing = np.zeros(shape, dtype=np.int8)
        # The gain that C4.5 asks of a split; NaN where there is nothing to average.
        self.average: Floats | None = None
        self._sources: list[tuple[Ints, np.ndarray | None]] = []

    def record(self, cells: Ints, found: Found) -> None:
        """Take in a job's segments, which belong in these cells of the flattened arrays."""
        unusable = np.where(found.varied, Standing.TOO_FEW_ROWS.value, Standing.CONSTANT.value)
        self.standing.put(cells, np.where(found.cuts > 0, Standing.IN_THE_RUNNING.value, unusable))
        for name in ("gain", "weighted", "cuts", "ties", "low", "high", "missing"):
            getattr(self, name).put(cells, getattr(found, name))
        if self.split_entropy is not None:
            self.split_entropy.put(cells, found.split_entropy)
        if self.unknown is not None:
            self.unknown.put(cells, found.unknown)
        if found.ranks is not None:
            self.source.put(cells, len(self._sources))
            self._sources.append((found.ranks, found.goes_left))

    def ranking(self) -> Floats:
        """What the columns are ranked by: the gain, or the gain ratio."""
        if self.split_entropy is None:
            return self.gain
        ratio = np.zeros_like(self.gain)
        return np.divide(self.gain, self.split_entropy, out=ratio, where=self.split_entropy > 0)

    def questions(self, nodes: Ints, columns: Ints) -> list[Question]:
        """The question of a column at each of these nodes."""
        rules, categorical = self.rules, self.rules.branch_values
        cells = (figures[nodes, columns].tolist() for figures in (self.low, self.high, self.missing))
        return [
            self._category_question(node, column, low, high)
            if column in categorical
            else number_question(rules, column, low, high, missing)
            for node, column, low, high, missing in zip(nodes.tolist(), columns.tolist(), *cells, strict=True)
        ]

    def _category_question(self, node: int, column: int, low: int, high: int) -> Question:
        rules = self.rules
        ranks, goes_left = self._sources[self.source.item(node, column)]
        present: list[int] = ranks[low:high].tolist()
        if goes_left is None:
            return Question("categories", column, None, rules.category_groups(column, present))
        codes, sides = rules.branch_values[column], goes_left[low:high].tolist()
        left = tuple(codes[rank] for rank, is_left in zip(present, sides, strict=True) if is_left)
        right = tuple(codes[rank] for rank, is_left in zip(present, sides, strict=True) if not is_left)
        return Question("subset", column, None, (left, right))

    def candidate(self, node: int, question: Question) -> Candidate:
        rules, column = self.rules, question.column
        gain, standing = self.gain.item(node, column), self.standing.item(node, column)
        entropy = None if self.split_entropy is None else self.split_entropy.item(node, column)
        middle = None
        if rules.is_c45 and question.kind == "threshold":
            levels = rules.coding.levels[column]
            middle = midpoint(
                levels.item(self.low.item(node, column)), levels.item(self.high.item(node, column))
            )
        return Candidate(
            feature=rules.names[column],
            question=question,
            gain=gain,
            weighted=self.weighted.item(node, column),
            split_entropy=entropy,
            ratio=None if entropy is None else gain / entropy if entropy > 0 else 0.0,
            excluded=_EXCLUDED.get(standing),
            heuristic=question.kind == "subset"
            and len(rules.classes) > 2
            and sum(map(len, question.groups)) > MOST_CATEGORIES_TRIED_IN_FULL,
            cuts=self.cuts.item(node, column),
            tied_cuts=self.ties.item(node, column),
            averaged=rules.is_c45 and standing != Standing.PENALISED and bool(rules.averaged[column]),
            unknown=0.0 if self.unknown is None else self.unknown.item(node, column),
            midpoint=middle,
        )


class Candidates(Sequence[Candidate]):
    """One node's row of `Scores`, made into records when first read."""

    __slots__ = ("_records", "node", "scores")

    def __init__(self, scores: Scores, node: int) -> None:
        self.scores, self.node = scores, node
        self._records: list[Candidate] | None = None

    @property
    def columns(self) -> list[int]:
        standings = self.scores.standing[self.node].tolist()
        return [column for column, standing in enumerate(standings) if standing not in _UNUSABLE]

    @property
    def unusable(self) -> dict[int, Unusable]:
        standings = self.scores.standing[self.node].tolist()
        return {
            column: _UNUSABLE[standing] for column, standing in enumerate(standings) if standing in _UNUSABLE
        }

    @property
    def average(self) -> float | None:
        average = self.scores.average
        return None if average is None or np.isnan(average[self.node]) else float(average[self.node])

    def _list(self) -> list[Candidate]:
        if self._records is None:
            columns = np.array(self.columns, dtype=np.intp)
            questions = self.scores.questions(np.full_like(columns, self.node), columns)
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
