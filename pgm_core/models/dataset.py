"""Rows of discrete observations, and the counts that all learning starts from."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from pgm_core.arrays import Floats, Integers, cell_index
from pgm_core.errors import check_known
from pgm_core.models.counting import RowSets, count_rows, intersections, rows_by_state, set_sizes
from pgm_core.models.source import check_is_sample
from pgm_core.models.variables import States, known_variables, recoded, table_shape

if TYPE_CHECKING:
    import pandas as pd


class Dataset:
    """M rows over named variables. Get one from `Dataset.from_frame` or `Network.sample`.

    `codes[variable]` is that variable's column, each cell the position of its state in `states[variable]`.
    """

    def __init__(self, states: States, codes: Mapping[str, Integers]) -> None:
        self.states = states
        self.variables = tuple(states)
        self.codes = codes
        self.n_rows = len(next(iter(codes.values()), ()))
        self._row_sets: dict[str, RowSets] = {}

    @classmethod
    def from_frame(cls, frame: "pd.DataFrame", *, states: Mapping[str, Iterable[object]] | None = None) -> Self:
        """Read one variable per column, every cell as text.

        A column's states are those in `states`, or else its categories, or else its values in sorted order.
        """
        from pgm_core.models.frames import read_frame

        return cls(*read_frame(frame, states))

    def to_frame(self) -> "pd.DataFrame":
        """One categorical column per variable."""
        from pgm_core.models.frames import categorical_frame

        return categorical_frame(self.states, self.codes)

    def __len__(self) -> int:
        return self.n_rows

    def __repr__(self) -> str:
        return f"<Dataset: {self.n_rows:,} rows of {len(self.variables)} variables>"

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the names and rows: the same for the same content, in any process."""
        digest = hashlib.sha256(repr(self.states).encode())
        for variable in self.variables:
            digest.update(self.codes[variable].tobytes())
        return digest.hexdigest()

    def take(self, rows: slice | Integers | NDArray[np.bool_]) -> Self:
        """Some of the rows. The states stay, whether or not they still occur."""
        return type(self)(self.states, {name: column[rows] for name, column in self.codes.items()})

    def select(self, variables: Iterable[str]) -> Self:
        """Some of the columns."""
        names = known_variables(variables, self.states)
        return type(self)({name: self.states[name] for name in names}, {name: self.codes[name] for name in names})

    def with_states(self, states: States) -> Self:
        """The same rows, with these variables' states matched by name and listed in this order."""
        for name in states:
            check_known("column", name, self.states)
        changed = {
            name: recoded(name, self.codes[name], self.states[name], wanted)
            for name, wanted in states.items()
            if wanted != self.states[name]
        }
        return type(self)({**self.states, **states}, {**self.codes, **changed}) if changed else self

    def cells(self, variables: Sequence[str]) -> Integers:
        """For each row, the cell that it falls in within the flattened table over `variables`."""
        return cell_index([self.codes[name] for name in variables], table_shape(self.states, variables), self.n_rows)

    def counts(self, variables: Sequence[str]) -> Integers:
        """How many rows fall in each cell of the table over `variables`."""
        shape = table_shape(self.states, variables)
        if variables and self.is_counted_by_sets(math.prod(shape)):
            return set_sizes(self.rows_by_cell(variables)).astype(np.intp).reshape(shape)
        return count_rows([self.codes[name] for name in variables], shape, self.n_rows)

    def is_counted_by_sets(self, n_cells: int) -> bool:
        """Whether a table is so small, and the rows so many, that sets of rows are the faster way to count it."""
        return n_cells <= min(64, self.n_rows // 500)

    def distinct_rows(self) -> tuple[Integers, Integers]:
        """One row of each kind, and for every row which kind it is."""
        kinds: NDArray[np.int64] = np.zeros(self.n_rows, dtype=np.int64)
        n_kinds = 1
        for name, column in self.codes.items():
            if n_kinds * len(self.states[name]) >= 2**63:
                kinds, n_kinds = _numbered(kinds, n_kinds), self.n_rows
            kinds *= len(self.states[name])
            kinds += column
            n_kinds *= len(self.states[name])
        kinds = _numbered(kinds, n_kinds)
        examples = np.empty(kinds.max(initial=-1) + 1, dtype=np.intp)
        examples[kinds] = np.arange(self.n_rows)
        return examples, kinds

    def marginal(self, variables: Sequence[str]) -> Floats:
        """The empirical distribution of `variables`: the share of rows in each cell."""
        check_is_sample(self)
        return self.counts(variables) / self.n_rows

    def rows_by_cell(self, variables: Sequence[str]) -> RowSets:
        """For each cell of the flattened table over `variables`, the set of rows that fall in it."""
        for name in variables:
            if name not in self._row_sets:
                self._row_sets[name] = rows_by_state(self.codes[name], len(self.states[name]))
        return reduce(intersections, [self._row_sets[name] for name in variables])


def _numbered(values: Integers, bound: int) -> NDArray[np.int64]:
    """Each value's rank among those that occur. All lie below `bound`, and if that is small no sorting is needed."""
    if bound > 4 * len(values):
        return np.unique(values, return_inverse=True)[1].astype(np.int64)
    return (np.bincount(values) > 0).cumsum(dtype=np.int64).take(values) - 1
