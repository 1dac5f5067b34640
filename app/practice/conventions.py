"""The conventions that books and libraries differ in, as changes to the settings in force."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from treestep.app.core.text import series
from treestep.app.study import Study, with_original
from treestep.app.tables.identifiers import COUNTER, IDENTIFIER
from treestep.engine import Column, Settings, Table, Trace, grow_table

# Nobody gives more values than this a branch each by hand.
MOST_VALUES = 30

_CRITERIA = {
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
    kept = {name: given[name] for name in ("algorithm", "criterion", "log_base", "branches") if name in given}
    kept |= {name: given[name] for name in ("min_samples_leaf", "holdout", "seed") if name in given}
    # Reduced-error pruning takes rows away from the root, so it has to stay.
    kept |= {"max_depth": 1, "prune": "reduced_error" if settings.prune == "reduced_error" else "none"}
    for reading, table in _readings(study):
        for rules in _rules(settings, table):
            if changes := (*rules, *reading):
                changed = {name: values for change in rules for name, values in change.settings.items()}
                growing = {name: value for name, value in {**kept, **changed}.items() if value != []}
                yield Convention(changes, grow_table(table, growing))


def _rules(settings: Settings, table: Table) -> Iterator[tuple[Change, ...]]:
    is_c45, classes = settings.algorithm == "c45", table.task == "classification"
    # C4.5 allows no other rules, so a change of them is a change of algorithm too.
    leave = {"algorithm": ["id3"]} if is_c45 else {}
    criteria: list[Change | None] = [None]
    for (criterion, base), words in _CRITERIA.items() if classes else ():
        if is_c45 or (criterion, base) != (settings.criterion, settings.log_base):
            own = {"criterion": [criterion], "log_base": [] if base == "2" else [base]}
            plain = " without C4.5's corrections" if is_c45 and criterion == "gain_ratio" else ""
            criteria.append(Change(words + plain, {**leave, **own}))
    branchings: list[Change | None] = [None]
    if any(len(column.categories or ()) > 2 for column in table.features):
        other = "binary" if settings.branches == "multiway" else "multiway"
        branchings.append(Change(_BRANCHES[other], {"branches": [other]}))
    for scoring, branching in product(criteria, branchings):
        if not (is_c45 and branching and not scoring):
            yield tuple(change for change in (scoring, branching) if change)
    if classes and not is_c45:
        unset: dict[str, list[str]] = {name: [] for name in ("criterion", "log_base", "branches")}
        yield (Change("C4.5's gain ratio, with its corrections", {"algorithm": ["c45"], **unset}),)


def _readings(study: Study) -> Iterator[tuple[tuple[Change, ...], Table]]:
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
