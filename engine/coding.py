"""Every column as whole-number ranks. Sorting the values happens here, once."""

import numpy as np

from treestep.engine.parallel import map_jobs
from treestep.engine.table import Floats, Ints, Table


class Coding:
    """Ranks among the training rows' distinct values, with missing values ranked last."""

    def __init__(self, table: Table, training: Ints) -> None:
        self._table = table
        self._training = slice(None) if len(training) == len(table) else training
        self.ranks = np.zeros((len(table.features), len(table)), dtype=np.uint32)
        # For each column, the value behind each rank.
        self.levels = map_jobs(self._rank, range(len(table.features)), self.ranks.size)
        self.missing_rank = np.array([len(levels) for levels in self.levels], dtype=np.intp)
        self.has_missing = self.ranks.max(axis=1, initial=0) == self.missing_rank

    def _rank(self, column: int) -> Floats:
        values = self._table.features[column].values[self._training]
        # NaN would turn off NumPy's vectorised sort; tables hold no infinity of their own.
        values = np.fmin(values, np.inf)
        order = values.argsort()
        ordered = values.take(order)
        is_new = np.ones(len(ordered), dtype=np.bool_)
        np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
        if not isinstance(self._training, slice):
            order = self._training[order]
        levels: Floats
        if is_new.all():
            self.ranks[column][order], levels = np.arange(len(order), dtype=np.uint32), ordered
        else:
            self.ranks[column][order], levels = is_new.cumsum(dtype=np.uint32) - 1, ordered.compress(is_new)
        return levels[:-1] if levels[-1] == np.inf else levels
