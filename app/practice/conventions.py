"""The conventions that books and libraries differ in, as changes to the settings in force."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from treestep.app.core.text import series
from treestep.app.study import Study, with_original
from treestep.app.tables import COUNTER, IDENTIFIER
from treestep.engine import Column, Table, Trace, grow_table
from treestep.engine.criteria import CRITERIA, ClassCriterion

# Nobody gives more values than this a branch each by hand.
MOST_VALUES = 30

# By criterion and log base, the likeliest first. Any other criterion follows, under its impurity's name.
_CRITERION_WORDS = {
    ("entropy", "2"): "entropy in bits",
    ("gini", "2"): "Gini impurity",
    ("gain_ratio", "2"): "the gain ratio",
    ("entropy", "e"): "entropy with the natural logarithm",
    ("entropy", "10"): "entropy with the base-10 logarithm",
    ("error", "2"): "the error rate",
}
_BRANCHES = {"multiway": "a branch for each category", "binary": "two-way splits of categories"}


class Change(NamedTuple):
    words: str
    # As in a link: an empty list unsets.
    settings: Mapping[str, list[str]]


class Convention(NamedTuple):
    changes: tuple[Change, ...]
    # Grown only as far as the root's split.
    trace: Trace

    @property
    def words(self) -> str:
        return series([change.words for change in self.changes])

    @property
    def settings(self) -> dict[str, list[str]]:
        return {name: values for change in self.changes for name, values in change.settings.items()}


def conventions(study: Study, given: Mapping[str, object]) -> Iterator[Convention]:
    """Every other combination. `given` holds the growing settings that the user set."""
    settings = study.trace.settings
    names = ("algorithm", "criterion", "log_base", "branches", "min_samples_leaf", "holdout", "seed")
    kept = {name: given[name] for name in names if name in given}
    # Reduced-error pruning takes rows away from the root, so it has to stay.
    kept |= {"max_depth": 1, "prune": "reduced_error" if settings.prune == "reduced_error" else "none"}
    for reading, table in _reading_changes(study):
        for rules in _rule_changes(study.trace, table):
            if changes := (*rules, *reading):
                changed = {name: values for change in rules for name, values in change.settings.items()}
                growing = {name: value for name, value in {**kept, **changed}.items() if value != []}
                yield Convention(changes, grow_table(table, growing))


def _rule_changes(trace: Trace, table: Table) -> Iterator[tuple[Change, ...]]:
    """Each combination of a criterion and a way of branching, including the one in force; then C4.5."""
    has_classes = table.task == "classification"
    criteria = [None, *(_criterion_changes(trace) if has_classes else ())]
    branchings: list[Change | None] = [None]
    if any(len(column.categories or ()) > 2 for column in table.features):
        other = "binary" if trace.settings.branches == "multiway" else "multiway"
        branchings.append(Change(_BRANCHES[other], {"branches": [other]}))
    for criterion, branching in product(criteria, branchings):
        if criterion or not (branching and trace.algorithm.multiway_only):
            yield tuple(change for change in (criterion, branching) if change)
    if has_classes and not trace.algorithm.corrects_gain:
        unset: dict[str, list[str]] = {name: [] for name in ("criterion", "log_base", "branches")}
        yield (Change("C4.5's gain ratio, with its corrections", {"algorithm": ["c45"], **unset}),)


def _criterion_changes(trace: Trace) -> Iterator[Change]:
    known = dict(_CRITERION_WORDS)
    for name, kind in CRITERIA.items():
        if issubclass(kind, ClassCriterion):
            known.setdefault((name, "2"), kind.impurity_name)
    for (name, base), words in known.items():
        settings = {"criterion": [name], "log_base": [] if base == "2" else [base]}
        if trace.algorithm.corrects_gain:
            # The corrections belong to the algorithm, so any plain criterion needs another algorithm.
            suffix = " without C4.5's corrections" if name == trace.criterion.name else ""
            yield Change(words + suffix, {"algorithm": ["id3"], **settings})
        elif (name, base) != (trace.criterion.name, trace.criterion.log_base):
            yield Change(words, settings)


def _reading_changes(study: Study) -> Iterator[tuple[tuple[Change, ...], Table]]:
    source = study.source
    yield (), with_original(source)
    numbers = [c.name for c in source.table.features if c.categories is None and _has_few_values(c)]
    columns = (role.typed.column for role in source.roles if role.reason in (COUNTER, IDENTIFIER))
    identifiers = [column.name for column in columns if _has_few_values(column)]
    for names, words in (
        (numbers, "numbers read as categories"),
        (identifiers, f"{series(identifiers)} kept as a column to split on"),
    ):
        if names:
            categorical = (*source.reading.categorical, *names)
            numeric = tuple(name for name in source.reading.numeric if name not in names)
            reading = replace(source.reading, categorical=categorical, numeric=numeric)
            change = Change(words, {"categorical": list(categorical), "numeric": list(numeric)})
            yield (change,), with_original(source.reread(reading))


def _has_few_values(column: Column) -> bool:
    return len(np.unique(column.values)) <= MOST_VALUES
