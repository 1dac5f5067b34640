"""The working of the splits at one node, as it would earn full marks in an exam."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from treestep.app.explain import impurity, names, numbers, phrases, ratio
from treestep.app.explain.arithmetic import Block, Term, Working, equation, number, share, symbol, total, word
from treestep.app.explain.impurity import MOST_LISTED_ROWS, MOST_TERMS, Listed, rows_symbol
from treestep.app.explain.measure import Measure
from treestep.app.explain.numbers import WORKING_PLACES, count
from treestep.app.explain.text import bold, capital, rich
from treestep.engine.crowd import Crowd, answer
from treestep.engine.nodes import Candidate, Question
from treestep.engine.route import node_crowd, rows_of
from treestep.engine.table import Bools
from treestep.engine.trace import Trace
from treestep.engine.trial import Tally, Trial, candidate_of, work_out

_GIVEN = symbol(r"S \mid A", "S|A")
_SYNONYMS = {
    True: (
        "H(S|A) is also called the conditional entropy, or the remainder.",
        "The gain is also called the mutual information of the column A and the class.",
    ),
    False: ("Each branch counts by its share of the rows.", ""),
}


class Bench:
    """One node, with its rows at hand."""

    def __init__(self, trace: Trace, node: int) -> None:
        self.trace, self.node = trace, trace.nodes[node]
        self.measure = Measure.of(trace.settings)
        self._worked: dict[int, Working] = {}

    @cached_property
    def crowd(self) -> Crowd:
        return node_crowd(self.trace, self.node.id)

    @cached_property
    def ranking(self) -> list[Candidate]:
        return phrases.ranked(self.node)

    @cached_property
    def trials(self) -> dict[int, Trial]:
        """Each column's best split."""
        return {
            candidate.question.column: work_out(
                self.crowd, [candidate.question], self.trace.rules, candidate.cuts
            )[0]
            for candidate in self.node.candidates
        }

    def work_out(self, questions: Sequence[Question]) -> list[Trial]:
        """Splits on one column."""
        candidate = candidate_of(self.trace, self.node.id, questions[0].column)
        return work_out(self.crowd, questions, self.trace.rules, candidate.cuts if candidate else 1)

    def impurity(self) -> Block:
        """The node's own impurity, as the answer."""
        node = self.node
        mean = None if isinstance(node.prediction, str) else node.prediction
        tally = Tally(node.samples, node.counts, node.impurity, mean)
        block = self._tally(
            "", f"{capital(self.measure.impurity)} of the node's rows, S", tally, WORKING_PLACES, strong=True
        )
        meaning = (
            "Each p is a class's share of the rows."
            if self.trace.classes
            else f"y is {self.trace.table.target.name}, ȳ its mean and n the number of rows."
        )
        return block._replace(key=True, note=f"{meaning} {block.note}".rstrip())

    def candidate_working(self, column: int) -> Working:
        if column not in self._worked:
            self._worked[column] = self.working(self.trials[column])
        return self._worked[column]

    def working(self, trial: Trial) -> Working:
        places = _places(trial)
        column = phrases.column_of(self.trace, trial.question)
        before = "Before the split, S" + (f" (rows with a value of {column.name})" if trial.unknown else "")
        blocks = [self._tally("", before, trial.known, places)]
        shown, lumped = impurity.largest([branch.samples for branch in trial.branches])
        for position, branch in enumerate(shown, 1):
            title = (
                f"{rows_symbol(str(position)).text}, {bold(names.condition(column, trial.question, branch))}"
            )
            blocks.append(
                self._tally(str(position), title, trial.branches[branch], places, (trial.question, branch))
            )
        blocks.append(self._weighted(trial, shown, lumped, places))
        blocks.extend(self._gain(trial, places))
        if trial.ratio is not None:
            blocks.extend(ratio.working(self.measure, trial, places))
        blocks[-1] = blocks[-1]._replace(key=True)
        return blocks

    def _tally(
        self,
        index: str,
        title: str,
        tally: Tally,
        places: int,
        part: tuple[Question, int] | None = None,
        *,
        strong: bool = False,
    ) -> Block:
        classes = self.trace.classes
        if not classes:
            listed = self._listed(tally, part)
            weighted = self.trace.root_crowd.weights is not None
            equations = impurity.from_values(index, tally, places, listed, weighted=weighted, strong=strong)
            note = "w is a row's weight." if weighted and not index else ""
            return Block(rich(f"{title}: {count(tally.samples, 'row')}"), equations, note)
        line = impurity.from_counts(
            self.measure, index, tuple(tally.counts), tally.impurity, places, strong=strong
        )
        present = sum(weight > 0 for weight in tally.counts)
        note = ""
        if present > MOST_TERMS and self.measure.criterion != "error":
            note = f"The last term adds up the {present - MOST_TERMS + 1} smallest classes."
        elif present < len(classes) and self.measure.is_entropy and not index:
            note = "A class with no rows adds nothing: 0 log 0 counts as 0."
        return Block(
            rich(f"{title}: {phrases.class_counts(classes, tally.counts, MOST_TERMS)}"), (line,), note
        )

    def _listed(self, tally: Tally, part: tuple[Question, int] | None) -> Listed | None:
        """The rows of the node, or of one branch, if they are few."""
        crowd = self.crowd
        if crowd.weights is None and tally.samples > MOST_LISTED_ROWS:
            return None
        inside: Bools = np.ones(len(crowd.rows), dtype=np.bool_)
        if part:
            inside = answer(crowd, [part[0]], self.trace.table.features, [1]) == part[1]
        if inside.sum() > MOST_LISTED_ROWS:
            return None
        assert crowd.target is not None
        return list(zip(crowd.target[inside].tolist(), rows_of(crowd).weights[inside].tolist(), strict=True))

    def _weighted(self, trial: Trial, shown: list[int], lumped: list[int], places: int) -> Block:
        measure, rows = self.measure, trial.known.samples
        branches, bottom = [trial.branches[at] for at in shown], number(rows, places)
        rest = sum(trial.branches[at].samples * trial.branches[at].impurity for at in lumped) / rows
        last = [number(rest, places)] if lumped else []
        each = measure.of_set(rows_symbol("i"))
        line = equation(
            measure.of_set(_GIVEN),
            Term(
                rf"\textstyle\sum_i \tfrac{{|S_i|}}{{|S|}} {each.tex}",
                f"Σ |Sᵢ|/|S| × {each.text}",
                np.nan,
                each.width + 8,
            ),
            total(
                [
                    *(
                        share(number(b.samples, places), bottom) * number(b.impurity, places)
                        for b in branches
                    ),
                    *last,
                ]
            ),
            total([*(number(b.samples / rows * b.impurity, places) for b in branches), *last]),
            value=trial.weighted,
            unit=measure.unit(trial.weighted),
            places=places,
        )
        empty = len(trial.branches) - len(shown) - len(lumped)
        notes = (
            _SYNONYMS[measure.is_entropy][0],
            f"The last term adds up the {len(lumped):,} smallest branches." if lumped else "",
            "A branch with no rows adds nothing." if empty else "",
        )
        return Block(
            rich(f"Weighted {measure.impurity} after the split"), (line,), " ".join(filter(None, notes))
        )

    def _gain(self, trial: Trial, places: int) -> Working:
        measure = self.measure
        drop = max(trial.known.impurity - trial.weighted, 0) if trial.gain + trial.penalty else 0.0
        corrected = bool(trial.unknown or trial.penalty)
        value = drop if corrected else trial.gain
        line = equation(
            word("Gain"),
            measure.of_set(rows_symbol("")) - measure.of_set(_GIVEN),
            number(trial.known.impurity, places) - number(trial.weighted, places),
            value=value,
            unit=measure.unit(value),
            strong=trial.ratio is None,
        )
        title = rich(f"{capital(measure.gain)} of {bold(phrases.split_name(self.trace, trial.question))}")
        block = Block(title, (line,), _SYNONYMS[measure.is_entropy][1])
        return [block, *(ratio.corrections(measure, trial, drop) if corrected else ())]


def _places(trial: Trial) -> int:
    """More digits where a tiny gain would vanish in the rounding of the two impurities."""
    gain, before = trial.gain + trial.penalty, trial.known.impurity
    if gain <= 0:
        return WORKING_PLACES
    wanted = numbers.decimals(gain, WORKING_PLACES) - numbers.decimals(before, WORKING_PLACES)
    return WORKING_PLACES + (min(wanted, 10) if gain < 0.002 * before else 0)
