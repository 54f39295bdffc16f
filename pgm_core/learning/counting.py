"""The counts behind a structure search, which asks one source for thousands of small tables.

`CandidateCounter` says what is counted, and works on any source. `RowCounter` gives the same counts faster, where
the rows are in hand. Variables are given by their position in a list of names.
"""

import importlib
import math
from collections.abc import Sequence
from functools import cache, cached_property, partial, reduce
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgm_core.arrays import Integers, cell_index
from pgm_core.errors import TooLargeError
from pgm_core.models.counting import RowSets, count_rows, has_state, rows_by_state, set_sizes
from pgm_core.models.dataset import Dataset
from pgm_core.models.source import Source, counts

Counts = NDArray[Any]  # whole numbers from rows, and perhaps fractions from another source

MAX_INDICATORS = 1_000_000_000
BLOCK = 2**16 - 1  # so many rows can be counted in 16 bits
WORDS = 2048  # of 64 rows each: so many of every set stay in the processor's cache
FEW_CELLS = 6  # up to here, sets of rows beat the sparse product
FEW_CELLS_WITHOUT_SCIPY = 64  # and up to here, a pass over the rows for each candidate


class CandidateCounter:
    """The *candidates* are the states of all variables in one row, and then one more that every row has."""

    def __init__(self, data: Source, names: Sequence[str]) -> None:
        self.data = data
        self.names = names
        self.position = {name: index for index, name in enumerate(names)}
        self.sizes = [len(data.states[name]) for name in names]
        self.n_states = np.array(self.sizes)
        self.first_state = np.array([*accumulate(self.sizes, initial=0)])
        self._fitting: dict[int, NDArray[np.bool_]] = {}

    def n_cells(self, members: Sequence[int]) -> int:
        return math.prod([self.sizes[member] for member in members])

    def fitting(self, room: int) -> NDArray[np.bool_]:
        """The variables that could join a table which may grow `room` times. One with a single state never does."""
        if room not in self._fitting:
            self._fitting[room] = (self.n_states > 1) & (self.n_states <= room)
        return self._fitting[room]

    def may_join(self, members: Sequence[int], max_cells: int) -> NDArray[np.bool_]:
        """The other variables that the table over `members` has room for."""
        allowed = self.fitting(max_cells // self.n_cells(members)).copy()
        for member in members:
            allowed[member] = False
        return allowed

    def table(self, members: Sequence[int]) -> Counts:
        """The flattened table over `members`."""
        return counts(self.data, self._names(members)).ravel()

    def against_all(self, members: Sequence[int]) -> Counts:
        """Cells by candidates: the table over `members`, among the rows with each candidate state.

        The columns of the members' own states mean nothing.
        """
        alone = self.table(members)[:, np.newaxis]
        return np.hstack(
            [
                *(
                    alone.repeat(size, axis=1) if other in members else self.table([*members, other]).reshape(-1, size)
                    for other, size in enumerate(self.sizes)
                ),
                alone,
            ]
        )

    def _names(self, members: Sequence[int]) -> list[str]:
        return [self.names[member] for member in members]


class RowCounter(CandidateCounter):
    """Whole numbers, in as few bits as the rows allow."""

    data: Dataset

    def __init__(self, data: Dataset, names: Sequence[str]) -> None:
        super().__init__(data, names)
        if len(data) * sum(self.sizes) > MAX_INDICATORS:
            raise TooLargeError(
                f"{len(data):,} rows with {sum(self.sizes):,} states in all are too many for a search. "
                f"Keep their product under {MAX_INDICATORS:,}."
            )
        self._columns = [data.codes[variable] for variable in names]
        self._count_type = np.uint16 if len(data) <= BLOCK else np.uint32
        self._memberships: dict[tuple[int, int], Any] = {}
        self._latest: dict[int, tuple[Sequence[int], Integers]] = {}  # for each number of members

    def table(self, members: Sequence[int]) -> Counts:
        n_cells = self.n_cells(members)
        if members and self.data.is_counted_by_sets(n_cells):
            return set_sizes(self.data.rows_by_cell(self._names(members)), self._count_type)
        return count_rows([self._cells(members)], [n_cells], self.data.n_rows).astype(self._count_type)

    def against_all(self, members: Sequence[int]) -> Counts:
        if members and self.n_cells(members) <= (FEW_CELLS if _sparse() else FEW_CELLS_WITHOUT_SCIPY):
            return self._by_sets(members)
        return self._by_sparse_product(members) if _sparse() else super().against_all(members)

    def _by_sets(self, members: Sequence[int]) -> Counts:
        cells, candidates = self.data.rows_by_cell(self._names(members)), self._rows_by_candidate
        blocks = [
            set_sizes(
                cells[:, np.newaxis, start : start + WORDS] & candidates[:, start : start + WORDS], self._count_type
            )
            for start in range(0, cells.shape[1], WORDS)
        ]
        return reduce(np.add, blocks)

    def _by_sparse_product(self, members: Sequence[int]) -> Counts:
        """A product of two 0/1 matrices, cells by rows and rows by candidates, counts the rows that have both."""
        cells, n_cells = self._cells(members), self.n_cells(members)
        blocks = [
            (self._membership(cells[start : start + BLOCK], n_cells) @ indicators)[:n_cells]
            for start, indicators in self._indicators.items()
        ]
        return reduce(partial(np.add, dtype=self._count_type), blocks)

    def _cells(self, members: Sequence[int]) -> Integers:
        """Each row's cell. A question is often an earlier one with one more member, and then goes on from there."""
        begun, cells = self._latest.get(len(members) - 1, (None, None))
        if cells is not None and begun == members[:-1] and begun:
            columns, shape = [cells, self._columns[members[-1]]], [self.n_cells(begun), self.sizes[members[-1]]]
        else:
            columns, shape = [self._columns[m] for m in members], [self.sizes[m] for m in members]
        self._latest[len(members)] = members, cell_index(columns, shape, self.data.n_rows)
        return self._latest[len(members)][1]

    def _membership(self, cells: Integers, n_cells: int) -> Any:
        """Cells by rows, with a 1 in each row's cell. A new matrix costs as much as 4,000 rows, so they are reused."""
        shape = 64 * math.ceil(n_cells / 64), len(cells)
        if shape not in self._memberships:
            ones, starts = np.ones(len(cells), dtype=np.uint16), np.arange(len(cells) + 1, dtype=np.int32)
            self._memberships[shape] = _sparse().csc_array((ones, cells, starts), shape)
        self._memberships[shape].indices = cells.astype(np.int32)
        return self._memberships[shape]

    @cached_property
    def _rows_by_candidate(self) -> RowSets:
        everyone = rows_by_state(np.zeros(len(self.data), dtype=np.uint8), 1)
        return np.concatenate([*(self.data.rows_by_cell([name]) for name in self.names), everyone])

    @cached_property
    def _indicators(self) -> dict[int, Integers]:
        """For each block of rows, a matrix of rows by candidates that says which of them each row has."""
        everyone = np.ones((1, self.data.n_rows), dtype=bool)
        has = np.concatenate([*map(has_state, self._columns, self.sizes), everyone]).T
        return {start: has[start : start + BLOCK].astype(np.uint16, order="C") for start in range(0, len(has), BLOCK)}


def counter_for(data: Source, names: Sequence[str]) -> CandidateCounter:
    return RowCounter(data, names) if isinstance(data, Dataset) else CandidateCounter(data, names)


@cache
def _sparse() -> Any:
    """scipy's sparse matrices, if they are installed. They speed a search up by about half."""
    try:
        return importlib.import_module("scipy.sparse")
    except ImportError:
        return None
