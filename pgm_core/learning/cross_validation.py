"""k-fold cross-validation: each fold in turn is scored by a model fitted to all the others."""

import math

import numpy as np

from pgm_core.errors import InputError, Seed, check_count, check_strength, checks_types, generator
from pgm_core.evaluation.likelihood import stacked_log_loss
from pgm_core.learning.parameters import estimate_rows
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import Floats, Integers, as_rows, table_shape

CELLS_AT_ONCE = 2**21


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
    """Each fold's log-loss per row. Only the tables are refitted, so the graph must not come from this data.

    Rows are counted once: the other folds' counts are the total minus the fold's own.
    """
    check_strength("equivalent_sample_size", equivalent_sample_size)
    folds = assign_folds(len(data), n_splits, rng)
    fold_of_row = folds.astype(np.min_scalar_type(n_splits))  # narrow integers are faster
    losses = np.zeros(n_splits)
    for family in map(dag.family, dag.variables):
        n_cells = math.prod(table_shape(data.states, family))
        if n_cells * n_splits <= CELLS_AT_ONCE:
            held_out = data.counts_by_group(family, fold_of_row, n_splits)
            losses += _held_out_losses(held_out, held_out.sum(axis=0), equivalent_sample_size)
            continue
        # Leave-one-out has too many folds to count all at once.
        columns, total, batch = data.select(family), as_rows(data.counts(family)), max(1, CELLS_AT_ONCE // n_cells)
        for first in range(0, n_splits, batch):
            rows = (first <= folds) & (folds < first + batch)
            held_out = columns.take(rows).counts_by_group(family, folds[rows] - first, min(batch, n_splits - first))
            losses[first : first + batch] += _held_out_losses(held_out, total, equivalent_sample_size)
    return losses / np.bincount(folds)


def _held_out_losses(held_out: Integers, total: Integers, equivalent_sample_size: float) -> Floats:
    """One family's loss on each fold's counts, with its table fitted to all other rows."""
    return stacked_log_loss(held_out, estimate_rows(total - held_out, equivalent_sample_size / total.size))
