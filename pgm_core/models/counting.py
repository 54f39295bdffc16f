"""Counting the rows in each cell of a table.

The plain way visits every row. A small table over many rows is counted several times faster by intersecting sets of
rows, which are kept as one bit per row: a machine word then handles 64 rows at once.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pgm_core.arrays import Integers, cell_index

RowSets = NDArray[np.uint64]  # sets by words


def count_rows(columns: Sequence[Integers], shape: Sequence[int], n_rows: int) -> Integers:
    """The table that has an axis for each column."""
    return np.bincount(cell_index(columns, shape, n_rows), minlength=math.prod(shape)).reshape(shape)


def rows_by_state(column: Integers, n_states: int) -> RowSets:
    """For each state, the set of rows that have it."""
    bits = np.zeros((n_states, 8 * math.ceil(len(column) / 64)), dtype=np.uint8)
    bits[:, : math.ceil(len(column) / 8)] = np.packbits(has_state(column, n_states), axis=1)
    return bits.view(np.uint64)


def has_state(column: Integers, n_states: int) -> NDArray[np.bool_]:
    """States by rows."""
    return column == np.arange(n_states, dtype=column.dtype)[:, np.newaxis]


def intersections(ones: RowSets, others: RowSets) -> RowSets:
    """Each set of one list with each set of the other, the other changing faster."""
    return (ones[:, np.newaxis] & others).reshape(-1, ones.shape[1])


def set_sizes(sets: RowSets, count_type: DTypeLike = np.uint32) -> Integers:
    """The narrower the type, the faster the sum."""
    return np.add.reduce(np.bitwise_count(sets), axis=-1, dtype=count_type)
