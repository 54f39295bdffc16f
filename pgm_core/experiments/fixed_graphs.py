"""Graphs to hold fixed while something else varies: one too simple for a truth, and one too dense."""

import math

from pgm_core.arrays import Floats
from pgm_core.errors import checks_types
from pgm_core.learning.limits import MAX_TABLE_CELLS
from pgm_core.learning.parameters import normalised
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.network import Network
from pgm_core.models.variables import free_parameters
from pgm_core.special import xlogy

WEAK = 1 / (2 * 100)  # nats per parameter: by the d/2M law, what a parameter costs at 100 rows


@checks_types
def simpler_graph(truth: Network) -> DAG:
    """The true graph without its weak edges, and at least without its weakest."""
    parents = {variable: list(own) for variable, own in truth.dag.parents.items()}

    def worth_of_edges(child: str) -> dict[Edge, float]:
        """The risk that each edge into the child saves, per parameter that it costs."""
        family = [*parents[child], child]
        joint = truth.marginal(family)
        worth = {}
        for axis, parent in enumerate(parents[child]):
            saved = _conditional_entropy(joint.sum(axis=axis)) - _conditional_entropy(joint)
            cost = free_parameters(truth.states, family) * (1 - 1 / joint.shape[axis])
            worth[parent, child] = round(saved / max(cost, 1), 12)
        return worth

    worth = {edge: value for child in parents for edge, value in worth_of_edges(child).items()}
    while worth and (len(worth) == len(truth.dag.edges) or min(worth.values()) < WEAK):
        parent, child = min(worth, key=worth.__getitem__)
        parents[child].remove(parent)
        del worth[parent, child]
        worth |= worth_of_edges(child)
    return DAG(truth.variables, [edge for edge in truth.dag.edges if edge in worth])


@checks_types
def denser_graph(truth: Network) -> DAG:
    """The true graph with up to two needless parents for each variable: those just before it in the order."""
    order, edges = truth.dag.topological_order, list(truth.dag.edges)
    for position, child in enumerate(order):
        n_cells = truth.tables[child].size
        needless = [name for name in reversed(order[:position]) if name not in truth.dag.parents[child]][:2]
        while needless and n_cells * math.prod(len(truth.states[name]) for name in needless) > MAX_TABLE_CELLS:
            needless.pop()
        edges += [(parent, child) for parent in needless]
    return DAG(truth.variables, edges)


def _conditional_entropy(joint: Floats) -> float:
    """Of the last variable, given the others."""
    return -float(xlogy(joint, normalised(joint)).sum())
