"""The typed table that a tree is grown on."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Task = Literal["classification", "regression"]

# With `task=auto`, a target of at most this many different whole numbers holds classes.
MOST_WHOLE_NUMBER_CLASSES = 10


class Part(IntEnum):
    """What a row is used for."""

    TRAIN = 0
    VALIDATION = 1
    TEST = 2
    # A training row that one member of a bagged ensemble did not draw.
    OUT_OF_BAG = 3


@dataclass(frozen=True, eq=False)
class Column:
    """One column. `values` holds numbers, or positions in `categories`; NaN is missing."""

    name: str
    values: Floats
    # In sorted order (by value, where every label is a number) unless `declared`.
    categories: tuple[str, ...] | None = None
    # The file listed the categories itself, as ARFF does, so some may have no row.
    declared: bool = False
    # The numbers are days since 1970-01-01.
    dates: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """Features and a target with no missing value. A target with categories holds classes."""

    features: tuple[Column, ...]
    target: Column
    # How many rows each line stands for, never negative; None means one each.
    weights: Floats | None = None
    # A `Part` for each row; None leaves it to `holdout`.
    parts: NDArray[np.int8] | None = None

    def __len__(self) -> int:
        return len(self.target.values)

    @property
    def task(self) -> Task:
        return "regression" if self.target.categories is None else "classification"

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.categories or ()


def holds_classes(numbers: Floats) -> bool:
    """Whether `task=auto` reads a target of these known numbers as classes."""
    return bool(np.all(numbers == np.floor(numbers))) and len(np.unique(numbers)) <= MOST_WHOLE_NUMBER_CLASSES


def sorted_labels(labels: set[str]) -> tuple[str, ...]:
    """Labels in the one order that classes, branches and ties follow."""
    try:
        numbers = {label: float(label) for label in labels}
    except ValueError:
        return tuple(sorted(labels))
    if not np.isfinite(list(numbers.values())).all():
        return tuple(sorted(labels))
    return tuple(sorted(labels, key=lambda label: (numbers[label], label)))
