"""Parameter learning: given the graph, estimate its tables (Koller and Friedman, chapter 17).

For a variable with r states whose parents have q configurations u, the BDeu prior of strength α adds a *pseudo-count*
of α / qr to each cell:

    P̃(x | u) = (N(x, u) + α / qr) / (N(u) + α / q)

With α = 0 this is the maximum-likelihood estimate N(x, u) / N(u). The code divides above and below by the number of
rows M. Counts then become the source's probabilities, and beside a truth's infinitely many rows the prior vanishes.
"""

import math

import numpy as np

from pgm_core.arrays import Floats, row_totals
from pgm_core.errors import check_strength, checks_types
from pgm_core.models.dag import DAG
from pgm_core.models.network import Network
from pgm_core.models.source import Source
from pgm_core.models.stacks import Stack, per_table
from pgm_core.models.variables import Family, check_table_sizes


@checks_types
def fit(dag: DAG, source: Source, *, equivalent_sample_size: float = 1.0) -> Network:
    """Estimate each table by itself. Fitted to a truth, the result is the best model that the graph can express."""
    check_strength("equivalent_sample_size", equivalent_sample_size)
    check_table_sizes(source.states, dag.families)
    states = {variable: source.states[variable] for variable in dag.variables}
    tables = {variable: estimate_table(source, dag.family(variable), equivalent_sample_size) for variable in states}
    return Network(dag, states, tables)


def estimate_table(source: Source | Stack, family: Family, equivalent_sample_size: float | Floats) -> Floats:
    """P̃(x | u) = (N(x, u) + a) / (N(u) + r·a), for r states and a pseudo-count a. With a = 0: maximum likelihood.

    N counts the rows in which the variable has the state x, and its parents the states u.
    """
    shares = source.marginal(family)  # N(x, u) / M; dividing by the number of rows M changes no ratio
    n_cells = math.prod(shares.shape[-len(family) :])
    pseudo_count = equivalent_sample_size / n_cells
    return normalised(shares + per_table(pseudo_count / source.n_rows, family))


def normalised(weights: Floats) -> Floats:
    """Scale each row of a table to sum to one. A row with nothing in it becomes uniform."""
    totals = row_totals(weights)
    if not totals.all():
        weights = np.where(totals > 0, weights, 1.0)
        totals = row_totals(weights)
    return weights / totals
