"""The counts behind a structure search, which asks one data set for thousands of small tables.

A table with few cells is counted by intersecting sets of rows, 64 rows to a machine word. A larger one is counted
by visiting each row once. Variables are given by their position in the data.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from pgm_core.errors import TooLargeError
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import Integers, cell_index

BLOCK = 2**16 - 1  # so many rows can be counted in 16 bits
MAX_INDICATORS = 1_000_000_000
FEW_CELLS_ALONE = 64  # up to here, sets of rows are the faster way to count one table
FEW_CELLS_AGAINST_ALL = 6  # and up to here, to count it against every state
WORDS = 2048  # of 64 rows each, in a block
FEW_WORDS = 2**16  # so many stay in the processor's cache


class CandidateCounter:
    """Numbers the states of all variables in one row, and counts any table against all of them at once."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.position = {variable: index for index, variable in enumerate(data.variables)}
        self.sizes = [len(data.states[variable]) for variable in data.variables]
        self.n_states = np.array(self.sizes)
        self.first_state = np.cumsum(self.n_states) - self.n_states
        if len(data) * sum(self.sizes) > MAX_INDICATORS:
            raise TooLargeError(
                f"{len(data):,} rows with {sum(self.sizes):,} states in all are too many for a search. "
                f"Keep their product under {MAX_INDICATORS:,}."
            )
        self._columns = [data.codes[variable] for variable in data.variables]
        self._count_type = np.min_scalar_type(len(data))  # narrow integers are faster to add
        self._memberships: dict[tuple[int, int], csc_array] = {}

    def n_cells(self, members: Sequence[int]) -> int:
        return math.prod([self.sizes[member] for member in members])

    def table(self, members: Sequence[int]) -> Integers:
        """The flattened table over `members`."""
        n_cells = self.n_cells(members)
        if n_cells > FEW_CELLS_ALONE:
            return np.bincount(self._cells(members), minlength=n_cells)
        return self._sizes_of(self._rows_by_cell(members))

    def against_all(self, members: Sequence[int]) -> Integers:
        """Cells by states: the flattened table over `members`, among the rows with each state of each variable."""
        n_cells = self.n_cells(members)
        if members and n_cells <= FEW_CELLS_AGAINST_ALL:
            return self._overlaps_with_states(self._rows_by_cell(members))
        cells = self._cells(members)
        # A product of two 0/1 matrices, cells by rows and rows by states, counts the rows that have both.
        first, *others = (
            (self._membership(cells[start : start + BLOCK], n_cells) @ indicators)[:n_cells]
            for start, indicators in self._indicators.items()
        )
        return sum(others, start=first.astype(np.intp))

    def all_pairs(self) -> Integers:
        """States by states: how many rows have both."""
        if self._rows_by_state.size * len(self._rows_by_state) <= FEW_WORDS:
            return self._overlaps_with_states(self._rows_by_state)
        return np.concatenate([self.against_all([variable]) for variable in range(len(self.sizes))])

    def _cells(self, members: Sequence[int]) -> Integers:
        return cell_index([self._columns[m] for m in members], [self.sizes[m] for m in members], len(self.data))

    def _rows_by_cell(self, members: Sequence[int]) -> NDArray[np.uint64]:
        rows = self._row_sets[members[0]]
        for member in members[1:]:
            rows = (rows[:, np.newaxis] & self._row_sets[member]).reshape(-1, rows.shape[1])
        return rows

    def _overlaps_with_states(self, row_sets: NDArray[np.uint64]) -> Integers:
        """Sets by states: how many rows are in both. Many rows go a block at a time, to stay in the cache."""
        first, *others = (
            self._sizes_of(row_sets[:, np.newaxis, block] & self._rows_by_state[:, block])
            for block in (slice(start, start + WORDS) for start in range(0, row_sets.shape[1], WORDS))
        )
        return sum(others, start=first)

    def _sizes_of(self, row_sets: NDArray[np.uint64]) -> Integers:
        return np.add.reduce(np.bitwise_count(row_sets), axis=-1, dtype=self._count_type).astype(np.intp)

    def _membership(self, cells: Integers, n_cells: int) -> csc_array:
        """Cells by rows, with a 1 in each row's cell. A new matrix costs as much as 4,000 rows, so they are reused."""
        shape = 64 * math.ceil(n_cells / 64), len(cells)
        if shape not in self._memberships:
            ones, starts = self._ones_and_starts
            self._memberships[shape] = csc_array((ones[: len(cells)], cells, starts[: len(cells) + 1]), shape)
        self._memberships[shape].indices = cells.astype(np.int32)
        return self._memberships[shape]

    @cached_property
    def _ones_and_starts(self) -> tuple[Integers, Integers]:
        n_rows = min(len(self.data), BLOCK)
        return np.ones(n_rows, dtype=np.uint16), np.arange(n_rows + 1, dtype=np.int32)

    @cached_property
    def _row_sets(self) -> list[NDArray[np.uint64]]:
        return [self.data.row_sets(variable) for variable in self.data.variables]

    @cached_property
    def _rows_by_state(self) -> NDArray[np.uint64]:
        return np.concatenate(self._row_sets)

    @cached_property
    def _indicators(self) -> dict[int, Integers]:
        """For each block of rows, a matrix of rows by states that says which states each row has."""
        blocks: dict[int, Integers] = {}
        for start in range(0, len(self.data), BLOCK):
            has_state = [
                column[start : start + BLOCK] == np.arange(n, dtype=column.dtype)[:, None]
                for column, n in zip(self._columns, self.sizes, strict=True)
            ]
            blocks[start] = np.concatenate(has_state).T.astype(np.uint16, order="C")
        return blocks
