"""Many sources at once, such as the folds of a data set. One numpy call then serves them all.

A *stack* answers as a source does, with one more axis, the first. Fitting and losses work on the last axes of a
table, so the same code gives a stack of tables and a stack of losses.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.models.counting import count_rows
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import Family, table_shape


@dataclass(frozen=True, eq=False)
class Stack:
    marginal: Callable[[Family], Floats]
    n_rows: Floats | Integers | float


def per_table(values: Floats | Integers | float, family: Sequence[str]) -> Floats:
    """One number for each table of a stack, shaped to go with all its cells."""
    return np.asarray(values)[(..., *[np.newaxis] * len(family))]


class Groups:
    """The rows of a data set, dealt into groups that are numbered from 0. Each table is counted once for all."""

    def __init__(self, data: Dataset, group_of_row: Integers) -> None:
        n_groups = int(group_of_row.max()) + 1
        groups = group_of_row.astype(np.min_scalar_type(n_groups))

        @cache
        def counts(family: Family) -> Integers:
            columns = [groups, *(data.codes[name] for name in family)]
            return count_rows(columns, (n_groups, *table_shape(data.states, family)), len(data))

        self._counts = counts

    def each(self) -> Stack:
        """Each group by itself."""
        return self._pooled(lambda counts: counts)

    def all_but_each(self) -> Stack:
        """For each group, all the others together."""
        return self._pooled(lambda counts: counts.sum(axis=0) - counts)

    def up_to_each(self) -> Stack:
        """Each group together with those before it."""
        return self._pooled(lambda counts: counts.cumsum(axis=0))

    def _pooled(self, pool: Callable[[Integers], Integers]) -> Stack:
        n_rows = pool(self._counts(()))
        return Stack(cache(lambda family: pool(self._counts(family)) / per_table(n_rows, family)), n_rows)
