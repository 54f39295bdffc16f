"""Tables as numpy arrays: one axis for each variable."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

MAX_CELLS = 2**25  # 256 MB of probabilities
MAX_AXES = 60  # numpy allows 64, even of length one
TIE = 1e-9


def as_rows(table: NDArray[Any]) -> NDArray[Any]:
    """A family's table with one row for each configuration of the parents."""
    return table.reshape(-1, table.shape[-1])


def row_totals(table: Floats) -> Floats:
    """Sum over the last axis, and keep it. On such short rows, einsum is several times faster than `sum`."""
    return np.einsum("...r->...", table)[..., np.newaxis]


def sum_of_products(one: Floats, other: Floats, n_axes: int) -> Floats:
    """Multiply two tables cell by cell, and sum over their last `n_axes` axes."""
    return np.vecdot(one.reshape(*one.shape[:-n_axes], -1), other.reshape(*other.shape[:-n_axes], -1))


def cell_index(columns: Sequence[Integers], shape: Sequence[int], n_rows: int) -> Integers:
    """Number the cell of a table that each row falls in, the last column counting fastest."""
    if not columns:
        return np.zeros(n_rows, dtype=np.uint8)
    index = columns[0]
    if len(columns) > 1:
        index = index.astype(np.min_scalar_type(math.prod(shape)))  # narrow integers are faster
        for at in range(1, len(columns)):
            index *= shape[at]
            np.add(index, columns[at], out=index, casting="unsafe")
    return index


def first_best(values: Floats) -> int:
    """The flat index of the first largest value. Values that differ only by rounding count as equal."""
    best = values.item(values.argmax())
    return int((values >= (best - TIE * max(1, abs(best)) if math.isfinite(best) else best)).argmax())
