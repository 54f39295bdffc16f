"""The best graph in which no variable has two parents (Chow and Liu, 1968; Koller and Friedman, section 18.4.1).

An edge then gains the same whatever the other edges are: under the likelihood, M times the pair's mutual
information. It gains the same in both directions, too, so the best graph is a maximum spanning tree, which Prim's
algorithm grows from a root. Where a penalty leaves no edge worth adding, the tree splits into a forest.

Only K2 depends on an edge's direction. Under it the same growth finds a good forest, but not always the best.
"""

import math

import numpy as np

from pgm_core.errors import InputError
from pgm_core.learning.search.result import Step
from pgm_core.learning.search.space import History, SearchSpace


def chow_liu(space: SearchSpace) -> list[Step]:
    """Grow the best forest, with edges that point away from each tree's first variable."""
    if any(space.required) or (space.may_add != space.may_add.T).any():
        raise InputError(
            "chow_liu cannot require an edge, or forbid it in one direction only. "
            "Forbid both directions, or use exact or hill_climb with max_parents=1."
        )
    history, names = History(space), space.names
    parents = [0] * len(names)
    gains = np.array([space.with_each_parent(child, 0) - space.family(child, 0) for child in range(len(names))])
    outside = np.ones(len(names), dtype=bool)
    offer = np.full(len(names), -math.inf)  # for each variable outside, its best gain from a parent inside
    offered_by = np.zeros(len(names), dtype=int)
    for _ in names:
        child = int(np.argmax(offer >= offer.max() - space.tolerance))
        if offer[child] > space.tolerance:
            parent = int(offered_by[child])
            parents[child] = 1 << parent
            reason = f"Add {names[parent]} → {names[child]}: it is the strongest link from the tree to a new variable."
            history.record("add", reason, parents)
        else:
            child = int(outside.argmax())  # the root of a new tree
        outside[child], offer[child] = False, -math.inf
        better = outside & (gains[:, child] > offer + space.tolerance)
        offer[better], offered_by[better] = gains[better, child], child
    return history.steps
