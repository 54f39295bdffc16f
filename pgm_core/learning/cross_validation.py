"""k-fold cross-validation: each fold in turn is scored by a model fitted to all the others."""

import math
from collections.abc import Iterator

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.errors import InputError, Seed, check_count, check_strength, checks_types, generator
from pgm_core.learning.table_fit import TableFit
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.stacks import Groups
from pgm_core.models.variables import table_shape

CELLS_AT_ONCE = 2**19


def assign_folds(n_rows: int, n_splits: int, rng: Seed) -> Integers:
    """Each row's fold, at random. Sizes differ by one at most."""
    check_count("The number of folds, n_splits,", n_splits, least=2)
    if n_splits > n_rows:
        raise InputError(
            f"{n_splits:,} folds need at least {n_splits:,} rows, and there are {n_rows:,}. Use fewer folds or more "
            "rows."
        )
    return generator(rng).permutation(np.arange(n_rows) % n_splits)


@checks_types
def cross_validate(
    dag: DAG, data: Dataset, n_splits: int = 5, *, equivalent_sample_size: float = 1.0, rng: Seed = None
) -> Floats:
    """Each fold's log-loss per row. Only the tables are refitted, so the graph must not come from this data."""
    check_strength("equivalent_sample_size", equivalent_sample_size)
    fold_of_row = assign_folds(len(data), n_splits, rng)
    losses = []
    for folds, n_folds in _in_batches(dag, data, fold_of_row, n_splits):
        fitted = TableFit(folds.all_but_each(), equivalent_sample_size)
        losses.append(fitted.log_loss(dag.families, folds.each())[:n_folds])
    return np.concatenate(losses)


def _in_batches(dag: DAG, data: Dataset, fold_of_row: Integers, n_splits: int) -> Iterator[tuple[Groups, int]]:
    """Leave-one-out has too many folds to hold at once. The folds outside a batch make one last group."""
    n_cells = sum(math.prod(table_shape(data.states, family)) for family in dag.families)
    size = max(1, CELLS_AT_ONCE // max(n_cells, 1))
    for first in range(0, n_splits, size):
        n_folds = min(size, n_splits - first)
        yield Groups(data, np.minimum(np.roll(np.arange(n_splits), first), n_folds).take(fold_of_row)), n_folds
