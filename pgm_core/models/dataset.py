"""Rows of discrete observations, and the counts that all learning starts from."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pgm_core.errors import InputError, check_known, checks_types
from pgm_core.models.variables import (
    Floats,
    Integers,
    States,
    cell_index,
    declared_states,
    distinct_names,
    known_variables,
    table_shape,
)


class Dataset:
    """M rows over named variables. Get one from `Dataset.from_frame` or `Network.sample`.

    `codes[variable]` is that variable's column, each cell the position of its state in `states[variable]`.
    """

    def __init__(self, states: States, codes: Mapping[str, Integers]) -> None:
        self.states = states
        self.variables = tuple(states)
        self.codes = codes
        self.n_rows = len(next(iter(codes.values()), ()))

    @classmethod
    @checks_types
    def from_frame(cls, frame: pd.DataFrame, *, states: Mapping[str, Iterable[object]] | None = None) -> Self:
        """Read one variable per column, every cell as text.

        A column's states are those in `states`, or else its categories, or else its values in sorted order.
        """
        if frame.columns.empty:
            raise InputError("A data set needs at least one column. Add one to the data frame.")
        names = distinct_names("column", map(str, frame.columns))
        columns = {
            name: _encode(name, column, (states or {}).get(name))
            for name, (_, column) in zip(names, frame.items(), strict=True)
        }
        return cls({name: columns[name][0] for name in names}, {name: columns[name][1] for name in names})

    def to_frame(self) -> pd.DataFrame:
        """One categorical column per variable."""
        return pd.DataFrame(
            {name: pd.Categorical.from_codes(self.codes[name], pd.Index(self.states[name])) for name in self.variables}
        )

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

    def check_has_rows(self) -> None:
        if not self.n_rows:
            raise InputError("The data set has no rows. Give it at least one.")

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
        recoded = {
            name: _recode(name, self.codes[name], self.states[name], wanted)
            for name, wanted in states.items()
            if wanted != self.states[name]
        }
        return type(self)({**self.states, **states}, {**self.codes, **recoded}) if recoded else self

    def cells(self, variables: Sequence[str]) -> Integers:
        """For each row, the cell that it falls in within the flattened table over `variables`."""
        return cell_index([self.codes[name] for name in variables], table_shape(self.states, variables), self.n_rows)

    def counts(self, variables: Sequence[str]) -> Integers:
        """How many rows fall in each cell of the table over `variables`."""
        shape = table_shape(self.states, variables)
        if not variables or math.prod(shape) > min(64, self.n_rows // 500):
            cells = cell_index([self.codes[name] for name in variables], shape, self.n_rows)
            return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
        # A small table over many rows: intersecting sets of rows handles 64 rows per machine word.
        rows = self.row_sets(variables[0])
        for name in variables[1:]:
            rows = rows[..., np.newaxis, :] & self.row_sets(name)
        return np.bitwise_count(rows).sum(axis=-1, dtype=np.uint32).astype(np.intp)

    def counts_by_group(self, family: Sequence[str], groups: Integers, n_groups: int) -> Integers:
        """A family's counts within each group of rows, such as a fold. The axes are group, parents and child."""
        shape = table_shape(self.states, family)
        cells = cell_index([groups, *(self.codes[name] for name in family)], (n_groups, *shape), self.n_rows)
        return np.bincount(cells, minlength=n_groups * math.prod(shape)).reshape(n_groups, -1, shape[-1])

    def distinct_rows(self) -> tuple[Integers, Integers]:
        """Where each distinct row first occurs, and for every row which distinct row it is."""
        kinds, n_kinds = np.zeros(self.n_rows, dtype=np.int64), 1
        for name, column in self.codes.items():
            if n_kinds * len(self.states[name]) >= 2**63:
                kinds, n_kinds = pd.factorize(kinds)[0], self.n_rows
            kinds *= len(self.states[name])
            kinds += column
            n_kinds *= len(self.states[name])
        kinds = pd.factorize(kinds)[0]  # numbered in order of first appearance
        return np.flatnonzero(np.diff(np.maximum.accumulate(kinds), prepend=-1)), kinds

    def marginal(self, variables: Sequence[str]) -> Floats:
        """The empirical distribution of `variables`: the share of rows in each cell."""
        self.check_has_rows()
        return self.counts(variables) / self.n_rows

    def row_sets(self, variable: str) -> NDArray[np.uint64]:
        """For each state of the variable, the set of rows that have it, as one bit per row."""
        if variable not in self._row_sets:
            column = self.codes[variable]
            states = np.arange(len(self.states[variable]), dtype=column.dtype)
            bits = np.zeros((len(states), 8 * math.ceil(self.n_rows / 64)), dtype=np.uint8)
            bits[:, : math.ceil(self.n_rows / 8)] = np.packbits(column == states[:, np.newaxis], axis=1)
            self._row_sets[variable] = bits.view(np.uint64)
        return self._row_sets[variable]

    @cached_property
    def _row_sets(self) -> dict[str, NDArray[np.uint64]]:
        return {}


def _encode(name: str, column: "pd.Series[Any]", states: Iterable[object] | None) -> tuple[tuple[str, ...], Integers]:
    if states is None or isinstance(column.dtype, pd.CategoricalDtype):
        categorical = pd.Categorical(column)
        codes, values = categorical.codes, categorical.categories.array
    else:  # the order is given, and pandas is slow to sort
        codes, values = column.array.factorize()
    if (codes < 0).any():
        raise InputError(
            f"Column {name} has an empty cell in row {np.argmin(codes) + 1}. Fill it with a state such as "
            "'missing'. If pandas read a state such as None or NA as empty, pass it keep_default_na=False."
        )
    found = tuple(map(str, values.tolist()))
    declared = declared_states(name, dict.fromkeys(found) if states is None else states)
    return declared, _recode(name, codes, found, declared)


def _recode(name: str, codes: Integers, found: Sequence[str], wanted: Sequence[str]) -> Integers:
    """Turn positions in `found` into positions in `wanted`, refusing a state that occurs and is not wanted."""
    position = {state: index for index, state in enumerate(wanted)}
    for index, state in enumerate(found):
        if state not in position and (codes == index).any():
            check_known(f"state of {name}:", state, wanted)
    return np.array([position.get(state, 0) for state in found], dtype=np.min_scalar_type(len(wanted) - 1)).take(codes)
