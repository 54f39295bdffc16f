"""Likelihood, loss and risk (Koller and Friedman, section 16.2).

A model's log-probability of a row is a sum with one term per family. So is its average over any source:

    E[-log P̃(ξ)] = Σ_X  Σ_{x,u} P(x, u) · -log P̃(x | u)

where u are the states of X's parents in the model, and P is the source. Only small tables are needed.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from pgm_core.errors import checks_types
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.source import Source
from pgm_core.models.variables import Floats, Integers, States


def family_log_loss(joint: Floats, table: Floats) -> float:
    """One family's share of the log-loss. A cell that never happens costs nothing, even at probability zero."""
    return 0.0 - float(xlogy(joint, table).sum())


def stacked_log_loss(weights: Floats | Integers, tables: Floats) -> Floats:
    """`family_log_loss` for a stack of tables, each given as rows. Counts as weights give a sum over rows of data."""
    return 0.0 - xlogy(weights, tables).sum(axis=(-2, -1))


@checks_types
def log_loss_by_variable(model: Network, source: Source) -> dict[str, float]:
    """Each variable's share of `log_loss`."""
    source = source.with_states(model.states)
    return {
        variable: family_log_loss(source.marginal(model.dag.family(variable)), model.tables[variable])
        for variable in model.variables
    }


@checks_types
def log_loss(model: Network, source: Source) -> float:
    """The average of -log P̃(row): the empirical risk on a data set, the exact risk under a truth.

    It is infinite if the source can produce a row that the model calls impossible.
    """
    return sum(log_loss_by_variable(model, source).values())


@checks_types
def log_likelihood(model: Network, data: Dataset) -> float:
    """The logarithm of the probability that the model gives to the whole data set: a sum over rows."""
    return -len(data) * log_loss(model, data) if len(data) else 0.0


def row_log_probabilities(model: Network, data: Dataset) -> Floats:
    """log P̃(row) for each row."""
    data = data.with_states(model.states)
    total = np.zeros(len(data))
    with np.errstate(divide="ignore"):
        for variable, table in model.tables.items():
            total += np.log(table).take(data.cells(model.dag.family(variable)))
    return total


class ZeroCell(NamedTuple):
    """A cell to which the model gives probability zero, although the source produces it."""

    variable: str
    state: str
    parent_states: dict[str, str]
    probability: float  # under the source


def most_probable(cells: Iterable[ZeroCell | None]) -> ZeroCell | None:
    return max(filter(None, cells), key=lambda cell: cell.probability, default=None)


def worst_zero_cell(states: States, family: Sequence[str], joint: Floats, table: Floats) -> ZeroCell | None:
    """The cause of a family's infinite loss: the most probable cell that its table rules out, if there is one."""
    ruled_out = np.where(table == 0, joint, 0)
    if not ruled_out.any():
        return None
    cell = np.unravel_index(ruled_out.argmax(), ruled_out.shape)
    assignment = {name: states[name][position] for name, position in zip(family, cell, strict=True)}
    return ZeroCell(family[-1], assignment.pop(family[-1]), assignment, float(ruled_out[cell]))
