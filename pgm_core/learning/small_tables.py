"""A short cut for a graph whose tables are all small. It changes the time, not the result.

On a table of a dozen cells, calling numpy costs more than the arithmetic. With the cells of every family laid end
to end, one call serves them all.
"""

import math
from itertools import accumulate

import numpy as np
from scipy.special import xlogy

from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import MAX_AXES, Floats, Integers, cell_index, known_variables

FEW_CELLS = 10_000  # in all tables together
FEW_ROWS = 2500  # beyond this, counting each family by itself is the faster way


class SmallTables:
    """The tables of every family, row after row and table after table. Use them only if they `are_small`."""

    def __init__(self, dag: DAG, data: Dataset) -> None:
        self.data, self.families = data, [dag.family(name) for name in dag.variables]
        self.n_states = {name: len(data.states[name]) for name in known_variables(dag.variables, data.states)}
        self.shapes = [[self.n_states[member] for member in family] for family in self.families]
        self.sizes = list(map(math.prod, self.shapes))
        *self.starts, self.n_cells = accumulate(self.sizes, initial=0)
        self.are_small = 0 < self.n_cells <= FEW_CELLS and max(map(len, self.shapes)) <= MAX_AXES

    def penalised_log_likelihood(self, penalty: float) -> float:
        """Σ N(x, u) ln N(x, u) - Σ N(u) ln N(u) - penalty · d"""
        counts = self._counts()
        totals, _ = self._row_totals(counts)
        return float(xlogy(counts, counts).sum() - xlogy(totals, totals).sum() - penalty * (len(counts) - len(totals)))

    def estimates(self, equivalent_sample_size: float) -> list[Floats]:
        """Each table's (N(x, u) + α / qr) / (N(u) + α / q), for α above 0."""
        weights = self._counts() + np.array([equivalent_sample_size / size for size in self.sizes]).repeat(self.sizes)
        totals, lengths = self._row_totals(weights)
        weights /= totals.repeat(lengths)
        tables = zip(self.starts, self.sizes, self.shapes, strict=True)
        return [weights[start : start + size].reshape(shape) for start, size, shape in tables]

    def _counts(self) -> Integers:
        """Every N(x, u)."""
        data = self.data
        if data.n_rows > FEW_ROWS:
            return np.concatenate([data.counts(family) for family in self.families], axis=None)
        within_tables = [
            cell_index([data.codes[name] for name in family], shape, data.n_rows)
            for family, shape in zip(self.families, self.shapes, strict=True)
        ]
        cells = np.array(within_tables) + np.array(self.starts, dtype=np.uint16)[:, np.newaxis]
        return np.bincount(cells.ravel(), minlength=self.n_cells)

    def _row_totals(self, cells: Floats | Integers) -> tuple[Floats, Integers]:
        """The sum and the length of every table's every row."""
        n_rows = [size // shape[-1] for size, shape in zip(self.sizes, self.shapes, strict=True)]
        lengths = np.array(list(self.n_states.values())).repeat(n_rows)
        return np.add.reduceat(cells, lengths.cumsum() - lengths), lengths
