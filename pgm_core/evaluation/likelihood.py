"""Likelihood, loss and risk (Koller and Friedman, section 16.2).

A model's log-probability of a row is a sum with one term per family. So is its average over any source:

    E[-log P̃(ξ)] = Σ_X  Σ_{x,u} P(x, u) · -log P̃(x | u)

where u are the states of X's parents in the model, and P is the source. Only small tables are needed.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pgm_core.arrays import Floats, sum_of_products
from pgm_core.errors import checks_types
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.source import Source, check_is_sample
from pgm_core.models.stacks import Stack
from pgm_core.models.variables import Family, States
from pgm_core.special import log


def family_log_loss(source: Source | Stack, family: Family, log_table: Floats) -> Floats:
    """Σ P(x, u) · -log P̃(x | u), over the states x of one variable and u of its parents."""
    joint = source.marginal(family)
    logs = np.where(joint > 0, log_table, 0)  # a cell that never happens costs nothing, even at probability zero
    return 0.0 - sum_of_products(joint, logs, len(family))  # from 0.0, so that no loss reads -0.0


@checks_types
def log_loss_by_variable(model: Network, source: Source) -> dict[str, float]:
    """Each variable's share of `log_loss`."""
    source = source.with_states(model.states)
    return {
        variable: float(family_log_loss(source, model.dag.family(variable), log(model.tables[variable])))
        for variable in model.variables
    }


@checks_types
def log_loss(model: Network, source: Source) -> float:
    """The average of -log P̃(row): the empirical risk on a data set, the exact risk under a truth.

    It is infinite if the source can produce a row that the model calls impossible.
    """
    return sum(log_loss_by_variable(model, source).values())


@checks_types
def log_likelihood(model: Network, data: Source) -> float:
    """The logarithm of the probability that the model gives to the whole data set: a sum over rows."""
    if not data.n_rows:
        return 0.0
    check_is_sample(data)
    return -data.n_rows * log_loss(model, data)


def row_log_probabilities(model: Network, data: Dataset) -> Floats:
    """log P̃(row) for each row: a product of one cell from each table, and so a sum of their logarithms."""
    data = data.with_states(model.states)
    total = np.zeros(len(data))
    for variable, table in model.tables.items():
        cell_of_each_row = data.cells(model.dag.family(variable))
        total += log(table).take(cell_of_each_row)
    return total


class ZeroCell(NamedTuple):
    """A cell to which the model gives probability zero, although the source produces it."""

    variable: str
    state: str
    parent_states: dict[str, str]
    probability: float  # under the source


def most_probable(cells: Iterable[ZeroCell | None]) -> ZeroCell | None:
    return max(filter(None, cells), key=lambda cell: cell.probability, default=None)


def worst_zero_cell(states: States, family: Sequence[str], joint: Floats, log_table: Floats) -> ZeroCell | None:
    """The cause of a family's infinite loss: the most probable cell that its table rules out, if there is one."""
    ruled_out = np.where(log_table == -np.inf, joint, 0)
    if not ruled_out.any():
        return None
    cell = np.unravel_index(ruled_out.argmax(), ruled_out.shape)
    assignment = {name: states[name][position] for name, position in zip(family, cell, strict=True)}
    return ZeroCell(family[-1], assignment.pop(family[-1]), assignment, float(ruled_out[cell]))
