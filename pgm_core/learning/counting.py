"""The counts behind a structure search: one family against every possible new parent, in one pass."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array

from pgm_core.errors import TooLargeError
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import Integers, table_shape

BLOCK = 2**16 - 1  # so many rows can be counted in 16 bits
MAX_INDICATORS = 1_000_000_000


class CandidateCounter:
    """Numbers the states of all variables in one row, and counts any table against all of them at once."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.n_states = np.array([len(data.states[variable]) for variable in data.variables])
        self.first_state = np.cumsum(self.n_states) - self.n_states
        if len(data) * self.n_states.sum() > MAX_INDICATORS:
            raise TooLargeError(
                f"{len(data):,} rows with {self.n_states.sum():,} states in all are too many for a search. "
                f"Keep their product under {MAX_INDICATORS:,}."
            )

    def counts(self, variables: Sequence[str]) -> Integers:
        """The table over `variables` with one more axis, which runs over every state of every variable."""
        shape = table_shape(self.data.states, variables)
        cells = self.data.cells(variables).astype(np.int32)
        total = np.zeros((math.prod(shape), self.n_states.sum()), dtype=np.intp)
        for start, indicators in self._indicators.items():
            # A product of two 0/1 matrices, cells by rows and rows by states, counts the rows that have both.
            n_rows = len(indicators)
            ones, row_starts = np.ones(n_rows, dtype=np.uint16), np.arange(n_rows + 1, dtype=np.int32)
            total += (
                csc_array((ones, cells[start : start + BLOCK], row_starts), shape=(len(total), n_rows)) @ indicators
            )
        return total.reshape(*shape, -1)

    @cached_property
    def _indicators(self) -> dict[int, Integers]:
        """For each block of rows, a matrix of rows by states that says which states each row has."""
        blocks: dict[int, Integers] = {}
        for start in range(0, len(self.data), BLOCK):
            columns = [self.data.codes[variable][start : start + BLOCK] for variable in self.data.variables]
            has_state = [
                column == np.arange(n, dtype=column.dtype)[:, None]
                for column, n in zip(columns, self.n_states, strict=True)
            ]
            blocks[start] = np.concatenate(has_state).T.astype(np.uint16, order="C")
        return blocks
