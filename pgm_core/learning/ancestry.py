"""Which edges would close a cycle. A search asks that of every pair after every move, so it is kept as a matrix."""

from collections.abc import Callable

import numpy as np


class Ancestry:
    """`closes_cycle[parent, child]` says that the child is the parent, or one of its ancestors."""

    def __init__(self, n_variables: int) -> None:
        self.closes_cycle = np.eye(n_variables, dtype=bool)

    def add_edge(self, parent: int, child: int) -> None:
        self.closes_cycle |= self.closes_cycle[:, child, np.newaxis] & self.closes_cycle[parent]

    def lose_parent(self, child: int, parents_of: Callable[[int], list[int]]) -> None:
        """Find the ancestors of the child and its descendants again, from the top down."""
        below = np.flatnonzero(self.closes_cycle[:, child])
        for variable in below[self.closes_cycle[below].sum(axis=1).argsort()].tolist():
            self.closes_cycle[variable] = self.closes_cycle[parents_of(variable)].any(axis=0)
            self.closes_cycle[variable, variable] = True
