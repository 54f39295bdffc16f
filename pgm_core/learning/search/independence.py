"""The G-test of "X and Y are independent given U" (Koller and Friedman, section 18.2.2).

G is twice the log-likelihood gained by letting X depend on Y as well as on U. Under independence it follows a χ²
law. Each configuration of U adds (r - 1)(c - 1) degrees of freedom, where r and c count the states of X and Y that
occur with it. With no degrees of freedom the data cannot speak against independence, and the p-value is 1.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, starmap

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.learning.counting import Counts, counter_for
from pgm_core.learning.limits import table_bound
from pgm_core.learning.scores import n_log_n
from pgm_core.models.source import Source
from pgm_core.special import chi_square_tail

BATCH_CELLS = 2**20
REMEMBERED_CELLS = 2**24
MOST_STATES_IN_PAIRS = 1500  # in all variables together; beyond that, the tables of all pairs need too much memory


@lru_cache(maxsize=1024)
def critical_value(freedom: int, significance: float) -> float:
    """Any larger G rejects independence, at this many degrees of freedom or fewer. It is found by narrowing down."""
    freedom, surprise = max(freedom, 1), -math.log(significance)
    low, high = 0.0, freedom + 2 * math.sqrt(freedom * surprise) + 2 * surprise  # Laurent and Massart's bound
    while high - low > 1e-7:
        middle = (low + high) / 2
        rejects = chi_square_tail(np.array([middle]), np.array([freedom])) < significance
        low, high = (low, middle) if rejects else (middle, high)
    return high


class GTest:
    """Tests on one data set. A question is the variables (*U, X, Y), by their position in `names`."""

    def __init__(self, data: Source, names: Sequence[str]) -> None:
        self.counter = counter_for(data, names)
        self._counted = lru_cache(REMEMBERED_CELLS // max(table_bound(data), 1))(self._count)
        few_states = sum(self.counter.sizes) <= MOST_STATES_IN_PAIRS
        self._pairs = [self.counter.against_all([x]) for x in range(len(data.variables))] if few_states else []
        self._states = list(starmap(slice, pairwise(self.counter.first_state.tolist())))

    def __call__(self, questions: Sequence[Sequence[int]]) -> tuple[Floats, Floats]:
        """G and the p-value for each question. Tables of one shape share their arithmetic."""
        sizes = self.counter.sizes
        by_shape: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, question in enumerate(questions):
            by_shape[sizes[question[-2]], sizes[question[-1]]].append(index)
        g, freedom = np.empty((2, len(questions)))
        for shape, waiting in by_shape.items():
            while waiting:
                batch, tables, n_cells = [], [], 0
                while waiting and n_cells < BATCH_CELLS:
                    batch.append(waiting.pop())
                    tables.append(self._table(questions[batch[-1]]))
                    n_cells += len(tables[-1])
                g[batch], freedom[batch] = self._statistics(tables, shape)
        return g, np.where(freedom > 0, chi_square_tail(g, np.maximum(freedom, 1).astype(np.intp)), 1.0)

    def _table(self, question: Sequence[int]) -> Counts:
        """The flattened table. The edges around one variable ask about the same variables in different roles."""
        if len(question) == 2 and self._pairs:
            return self._pairs[question[0]][:, self._states[question[1]]].ravel()
        members = tuple(sorted(question))
        return self._counted(members).transpose([*map(members.index, question)]).ravel()

    def _count(self, members: tuple[int, ...]) -> Counts:
        return self.counter.table(members).reshape([self.counter.sizes[member] for member in members])

    def _statistics(self, tables: list[Counts], shape: tuple[int, int]) -> tuple[Floats, Integers]:
        joint = np.concatenate(tables).reshape(-1, *shape).transpose(1, 2, 0).copy()  # x, y, configuration
        of_x, of_y, of_none = (joint.sum(axis=axes, dtype=joint.dtype) for axes in (1, 0, (0, 1)))
        gain = (
            n_log_n(joint).sum(axis=(0, 1)) - n_log_n(of_x).sum(axis=0) - n_log_n(of_y).sum(axis=0) + n_log_n(of_none)
        )
        freedom = np.maximum((of_x > 0).sum(axis=0) - 1, 0) * ((of_y > 0).sum(axis=0) - 1)
        starts = np.cumsum([0, *map(len, tables[:-1])]) // (shape[0] * shape[1])
        return np.maximum(2 * np.add.reduceat(gain, starts), 0), np.add.reduceat(freedom, starts)
