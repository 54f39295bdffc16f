"""The maximum spanning forest, which gives both the Chow-Liu tree and the tree of a TAN classifier."""

import networkx as nx
import numpy as np
from networkx.algorithms.tree.mst import prim_mst_edges

from pgm_core.arrays import Floats, Integers


def spanning_forest(gains: Floats, tolerance: float) -> list[tuple[int, int]]:
    """Grow trees by Prim's algorithm, each from its first variable. Return their (parent, child) edges in that order.

    `gains[parent, child]` is -inf where there may be no edge. Gains within `tolerance` of each other are equal. Of
    equal edges, that to the earlier variable wins, and then that from the parent that joined the tree first.
    """
    parents, children = np.nonzero(gains > -np.inf)
    costs = _places(gains[parents, children], tolerance) * len(gains) + children
    graph: nx.DiGraph[int] = nx.DiGraph()  # directed, since the cost of a tie depends on which end is the child
    graph.add_nodes_from(range(len(gains)))
    graph.add_weighted_edges_from(zip(parents.tolist(), children.tolist(), costs.tolist(), strict=True))
    return list(prim_mst_edges(graph, minimum=True, data=False))


def _places(gains: Floats, tolerance: float) -> Integers:
    """0 for the largest gains, 1 for the next, and so on."""
    best_first = np.argsort(-gains)
    places = np.zeros(len(gains), dtype=np.int64)
    places[best_first[1:]] = np.cumsum(-np.diff(gains[best_first]) > tolerance)
    return places
