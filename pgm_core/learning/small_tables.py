"""A short cut for a graph whose tables are all small. It changes the time, not the result.

On a table of a dozen cells, calling numpy costs more than the arithmetic. With the counts of every family laid end
to end, one call serves them all.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from scipy.special import xlogy

from pgm_core.models.variables import Floats, Integers

FEW_CELLS = 10_000  # in all tables together


class SmallTables:
    """`cells` holds every N(x, u), row after row and table after table."""

    def __init__(self, counts: Sequence[Integers]) -> None:
        self.counts = counts
        self.cells = np.concatenate(counts, axis=None, dtype=float)
        self.sizes = [table.size for table in counts]
        n_rows = [table.size // table.shape[-1] for table in counts]
        self.row_lengths = np.array([table.shape[-1] for table in counts]).repeat(n_rows)
        self.row_starts = self.row_lengths.cumsum() - self.row_lengths

    @property
    def n_parameters(self) -> int:
        return len(self.cells) - len(self.row_starts)

    def log_likelihood(self) -> float:
        """Σ N(x, u) ln N(x, u) - Σ N(u) ln N(u)"""
        totals = np.add.reduceat(self.cells, self.row_starts)
        return float(xlogy(self.cells, self.cells).sum() - xlogy(totals, totals).sum())

    def estimates(self, equivalent_sample_size: float) -> list[Floats]:
        """Each table's (N(x, u) + α / qr) / (N(u) + α / q), for α above 0."""
        weights = self.cells + np.array([equivalent_sample_size / size for size in self.sizes]).repeat(self.sizes)
        weights /= np.add.reduceat(weights, self.row_starts).repeat(self.row_lengths)
        ends = zip(self.counts, accumulate(self.sizes), strict=True)
        return [weights[end - table.size : end].reshape(table.shape) for table, end in ends]
