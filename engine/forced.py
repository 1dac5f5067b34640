"""Splits and leaves chosen by hand.

A choice is `PATH:leaf` or `PATH:HOW:COLUMN`. PATH is `root`, then a dot and a branch number (from 0) for each
level. HOW is `best` (the column's own best split), a threshold, `missing` (known against missing numbers),
or a JSON list of the categories on one side, with null for the missing value.
"""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from treestep.engine.choose import CODE, Reasons
from treestep.engine.crowd import Crowd
from treestep.engine.errors import SettingError
from treestep.engine.nodes import MISSING, Candidate, Question, Split
from treestep.engine.rules import Rules
from treestep.engine.table import Ints
from treestep.engine.trial import Trial, present_categories, work_out

if TYPE_CHECKING:
    from treestep.engine.trace import Trace

Path = tuple[int, ...]

_JSON_TEXT = r'"(?:[^"\\]|\\.)*"'
_CHOICE = re.compile(
    rf"root(?P<path>(?:\.[0-9]{{1,6}})*):(?:leaf|(?P<how>\[(?:{_JSON_TEXT}|[^]\"])*\]|[^:\[]+):(?P<column>.+))",
    re.DOTALL,
)


def node_path(trace: "Trace", node: int) -> Path:
    """The branches that lead from the root to a node."""
    return tuple(step.branch for step in trace.lineage(node)[1:])


def write_path(path: Path) -> str:
    return ".".join(["root", *map(str, path)])


def write_choice(trace: "Trace", node: int, question: Question | None) -> str:
    """The value of `forced` that asks this question at a node, or makes it a leaf."""
    path = write_path(node_path(trace, node))
    if question is None:
        return f"{path}:leaf"
    column = trace.table.features[question.column]
    if question.kind == "subset":
        labels = [None if code == MISSING else (column.categories or ())[code] for code in question.groups[0]]
        how = json.dumps(labels, ensure_ascii=False, separators=(",", ":"))
    else:
        how = {"threshold": repr(question.threshold), "missing": "missing", "categories": "best"}[
            question.kind
        ]
    return f"{path}:{how}:{column.name}"


@dataclass(frozen=True)
class Choice:
    text: str
    path: Path
    # Both None for a leaf.
    how: str | None
    column: int | None

    @classmethod
    def parse(cls, text: str, names: list[str]) -> "Choice":
        match = _CHOICE.fullmatch(text)
        if not match:
            raise SettingError(
                f"forced=“{text}” is not a choice. Write root.0:leaf, root:best:Wind or root:2.5:Age."
            )
        path = tuple(map(int, match["path"].split(".")[1:]))
        choice = cls(
            text, path, match["how"], names.index(match["column"]) if match["column"] in names else None
        )
        if choice.how and choice.column is None:
            raise choice.refusal(f"“{match['column']}” is not one of the columns to split on")
        return choice

    def refusal(self, cause: str) -> SettingError:
        return SettingError(f"forced=“{self.text}” cannot apply: {cause}.")

    def split(self, candidates: Sequence[Candidate], impurity: float, crowd: Crowd, rules: Rules) -> Split:
        """The chosen split, at a node with these candidates and rows."""
        assert self.column is not None
        candidate = next((c for c in candidates if c.question.column == self.column), None)
        if self.how != "best":
            questions = self._questions(self.column, crowd, rules)
        elif candidate:
            questions = [candidate.question]
        else:
            raise self.refusal(f"{rules.names[self.column]} offers no split at that node")
        trials = work_out(crowd, questions, rules, candidate.cuts if candidate else 1)
        trials = [trial for trial in trials if sum(branch.samples > 0 for branch in trial.branches) > 1]
        if not trials:
            raise self.refusal("every row of that node would take the same branch")
        best: Trial = trials[0]
        if trials[-1].score > best.score + rules.tolerance(np.array(impurity)):
            best = trials[-1]
        return Split(rules.names[self.column], best.question, best.gain, best.ratio, by_hand=True)

    def _questions(self, index: int, crowd: Crowd, rules: Rules) -> list[Question]:
        """The question as written: twice where missing numbers could take either side."""
        assert self.how
        column = rules.table.features[index]
        if column.categories is not None:
            return [self._subset(index, column.categories, present_categories(crowd, column), rules)]
        has_missing = not rules.is_c45 and bool(np.isnan(column.values[crowd.rows]).any())
        if self.how == "missing" and not rules.is_c45:
            return [Question("missing", index, missing=1)]
        try:
            threshold = float(self.how)
        except ValueError:
            threshold = math.nan
        if not math.isfinite(threshold):
            raise self.refusal(f"{column.name} holds numbers, so it needs a threshold or “best”")
        return [
            Question("threshold", index, threshold, (), side) for side in ((1, 0) if has_missing else (None,))
        ]

    def _subset(self, index: int, categories: Sequence[str], present: list[int], rules: Rules) -> Question:
        try:
            labels = json.loads(self.how or "")
        except ValueError:
            labels = None
        if not isinstance(labels, list) or rules.is_c45:
            wanted = "“best”" if rules.is_c45 else "“best” or a list of them"
            raise self.refusal(f"{rules.names[index]} holds categories, so it needs {wanted}")
        for label in labels:
            if label is not None and label not in categories:
                raise self.refusal(f"{rules.names[index]} has no category “{label}”")
        named = {MISSING if label is None else categories.index(label) for label in labels}
        left = tuple(code for code in present if (code in named) == (present[0] in named))
        return Question("subset", index, None, (left, tuple(code for code in present if code not in left)))


class HandMade:
    """The choices for one tree, handed out as the grower reaches their nodes."""

    def __init__(self, texts: Sequence[str], names: list[str]) -> None:
        self._unused: dict[Path, Choice] = {}
        for choice in (Choice.parse(text, names) for text in texts):
            if self._unused.setdefault(choice.path, choice) != choice:
                raise choice.refusal("that node already has another choice")
        self._deepest = max(map(len, self._unused), default=0)
        self._paths: dict[int, Path] = {}

    def claim(self, ids: Ints, parents: Ints, stops: Reasons) -> dict[int, Choice]:
        """The choices for these new nodes, by id. A split by hand overrules their `stops`."""
        claimed, eldest = {}, dict[int, int]()
        for position, (node, parent) in enumerate(zip(ids.tolist(), parents.tolist(), strict=True)):
            if parent >= 0 and parent not in self._paths:
                continue
            path = () if parent < 0 else (*self._paths[parent], node - eldest.setdefault(parent, node))
            if len(path) < self._deepest:
                self._paths[node] = path
            if choice := self._unused.pop(path, None):
                claimed[node] = choice
                if choice.column is not None:
                    if stops[position] == CODE["empty branch"]:
                        raise choice.refusal("no row reaches that node")
                    stops[position] = 0
        return claimed

    def check_all_used(self) -> None:
        if self._unused:
            choice = next(iter(self._unused.values()))
            raise choice.refusal("this tree has no such node")
