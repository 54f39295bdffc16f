"""Parameter learning: given the graph, estimate its tables (Koller and Friedman, chapter 17).

For a variable with r states whose parents have q configurations u, the BDeu prior adds α imaginary rows,
spread evenly over the table:

    P̃(x | u) = (N(x, u) + α / qr) / (N(u) + α / q)

With α = 0 this is the maximum-likelihood estimate N(x, u) / N(u).
"""

import numpy as np

from pgm_core.errors import check_strength, checks_types
from pgm_core.learning.small_tables import SmallTables
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.source import Source
from pgm_core.models.variables import Floats, Integers, check_table_sizes


@checks_types
def fit(dag: DAG, source: Source, *, equivalent_sample_size: float = 1.0) -> Network:
    """Estimate every table of the graph. A strength of 0 gives maximum likelihood.

    A truth as the source is infinite data: the result is the best model that the graph can express.
    """
    check_strength("equivalent_sample_size", equivalent_sample_size)
    tables = _estimate_tables(dag, source, equivalent_sample_size)
    states = {variable: source.states[variable] for variable in dag.variables}
    return Network(dag, states, dict(zip(dag.variables, tables, strict=True)))


def _estimate_tables(dag: DAG, source: Source, strength: float) -> list[Floats]:
    if isinstance(source, Dataset):
        source.check_has_rows()
        if (tables := SmallTables(dag, source)).are_small and strength / tables.n_cells > 0:
            return tables.estimates(strength)
    families = [dag.family(variable) for variable in dag.variables]
    check_table_sizes(source.states, families)
    if isinstance(source, Network):  # beside infinitely many rows, the prior has no weight
        return [estimate_table(source.marginal(family), 0) for family in families]
    return [estimate_table(source.counts(family), strength) for family in families]


def estimate_table(counts: Floats | Integers, prior_weight: float) -> Floats:
    """Turn N(parents, child) into P̃(child | parents). The prior's weight is α, or α / M for shares of rows."""
    return estimate_rows(counts, prior_weight / counts.size)


def estimate_rows(counts: Floats | Integers, imaginary: float | Floats) -> Floats:
    """Add the imaginary count to each cell, and scale each row to sum to one. A row with nothing in it is uniform."""
    weights = counts + imaginary
    totals = np.add.reduce(weights, axis=-1, keepdims=True)
    if isinstance(imaginary, float) and imaginary > 0:
        weights /= totals
        return weights
    return np.divide(weights, totals, out=np.full(weights.shape, 1 / weights.shape[-1]), where=totals > 0)
