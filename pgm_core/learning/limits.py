"""How large a learned table may grow."""

import math

from pgm_core.arrays import MAX_CELLS
from pgm_core.models.dag import DAG
from pgm_core.models.source import Source

MAX_TABLE_CELLS = 1024  # on a path of models; with much smaller tables, some truths never overfit clearly
LARGEST_TABLE = 2**16
LARGEST_FITTED_TABLE = 2**22


def table_bound(data: Source) -> int:
    """The most cells that a search gives one table. With more cells than rows, most would stay empty."""
    return int(min(max(data.n_rows, MAX_TABLE_CELLS), countable_cells(data)))


def countable_cells(data: Source) -> int:
    """The most cells of a table that may be counted against the states of all variables at once."""
    return min(LARGEST_TABLE, MAX_CELLS // sum(map(len, data.states.values())))


def can_be_fitted(dag: DAG, data: Source) -> bool:
    """PC bounds no table, so its graph may have one that no experiment can afford."""
    return largest_table(dag, data) <= LARGEST_FITTED_TABLE


def largest_table(dag: DAG, data: Source) -> int:
    return max(math.prod([len(data.states[name]) for name in family]) for family in dag.families)
