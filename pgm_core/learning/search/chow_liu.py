"""The best graph in which no variable has two parents (Chow and Liu, 1968; Koller and Friedman, section 18.4.1).

An edge then gains the same whatever the other edges are: under the likelihood, M times the pair's mutual
information. It gains the same in both directions, too, so the best graph is a maximum spanning tree, which Prim's
algorithm grows from a root. Where a penalty leaves no edge worth adding, the tree splits into a forest.

Only K2 depends on an edge's direction. Under it the same growth finds a good forest, but not always the best.
"""

import numpy as np

from pgm_core.errors import InputError
from pgm_core.learning.search.result import HistoryEntry
from pgm_core.learning.search.space import History, SearchSpace
from pgm_core.learning.spanning import spanning_forest


def chow_liu(space: SearchSpace) -> list[HistoryEntry]:
    """Grow the best forest, with edges that point away from each tree's first variable."""
    if any(space.required) or (space.may_add != space.may_add.T).any():
        raise InputError(
            "chow_liu cannot require an edge, or forbid it in one direction only. "
            "Forbid both directions, or use exact or hill_climb with max_parents=1."
        )
    history, names, parents = History(space), space.names, [0] * len(space.names)
    gains = np.column_stack([space.with_each_parent(child, 0) - space.family(child, 0) for child in range(len(names))])
    for parent, child in spanning_forest(np.where(gains > space.tolerance, gains, -np.inf), space.tolerance):
        parents[child] = 1 << parent
        reason = f"Add {names[parent]} → {names[child]}: it is the strongest link from the tree to a new variable."
        history.record("add", reason, parents)
    return history.steps
