"""Hill climbing: add, delete or reverse whichever edge raises the score most, until none does.

A move changes one family, or two for a reversal, so only those are scored again (Koller and Friedman, section 18.4.3).
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pgm_core.learning.ancestry import Ancestry
from pgm_core.learning.search.result import HistoryEntry
from pgm_core.learning.search.space import History, SearchSpace, members

REASONS = {
    "add": "Add {parent} → {child}: knowing {parent} helps to predict {child}, and no allowed move gains more.",
    "delete": "Delete {parent} → {child}: the edge no longer pays for its parameters.",
    "reverse": "Turn {parent} → {child} round: the two tables score better with {child} as the parent.",
}


class Move(NamedTuple):
    """What to do to the edge from `parent` to `child`."""

    action: str
    parent: int
    child: int
    gain: float


def hill_climb(space: SearchSpace) -> list[HistoryEntry]:
    """Climb from the required edges to a local optimum."""
    climber = Climber(space)
    while (move := climber.best_move()).gain > space.tolerance:
        climber.make(move, REASONS[move.action])
    return climber.history.steps


class Climber:
    """A graph, with the gain of every move from it. Each matrix is indexed [parent, child]."""

    def __init__(self, space: SearchSpace) -> None:
        self.space = space
        self.history = History(space)
        self.parents = list(space.required)
        n = len(self.parents)
        self.addition = np.empty((n, n))
        self.deletion: dict[tuple[int, int], float] = {}  # for each edge that is not required
        self.ancestry = Ancestry(n)
        for name in space.constraints.required.topological_order:
            child = space.counter.position[name]
            for parent in members(self.parents[child]):
                self.ancestry.add_edge(parent, child)
            self._rescore(child)

    def best_move(self, frozen: Iterable[tuple[int, int]] = ()) -> Move:
        """The legal move that gains most and touches no frozen pair. Of equal moves, additions come first."""
        tolerance = self.space.tolerance
        untouchable = {pair for one, other in frozen for pair in [(one, other), (other, one)]}
        gains = np.where(self.ancestry.closes_cycle, -math.inf, self.addition)
        for pair in untouchable:
            gains[pair] = -math.inf
        top = gains.item(gains.argmax())
        best = Move("add", *divmod(int((gains >= top - tolerance).argmax()), len(gains)), top)
        to_beat, gain_of_adding = top + tolerance, self.addition.item
        for (parent, child), gain in self.deletion.items():
            if gain > to_beat and (parent, child) not in untouchable:
                best, to_beat = Move("delete", parent, child, gain), gain + tolerance
            gain += gain_of_adding(child, parent)
            if gain > to_beat and (parent, child) not in untouchable and not self._has_detour(parent, child):
                best, to_beat = Move("reverse", parent, child, gain), gain + tolerance
        return best

    def make(self, move: Move, reason: str) -> None:
        """Make a move. `reason` may mention {parent} and {child}."""
        action, parent, child, _ = move
        self.parents[child] ^= 1 << parent
        if action == "add":
            self.ancestry.add_edge(parent, child)
        else:
            del self.deletion[parent, child]
            self.ancestry.lose_parent(child, lambda variable: members(self.parents[variable]))
        if action == "reverse":
            self.parents[parent] |= 1 << child
            self.ancestry.add_edge(child, parent)
            self._rescore(parent)
        self._rescore(child)
        names = self.space.names
        self.history.record(action, reason.format(parent=names[parent], child=names[child]), self.parents)

    def _rescore(self, child: int) -> None:
        space, parents = self.space, self.parents[child]
        extended, present = space.with_each_parent(child, parents), space.family(child, parents)
        self.addition[:, child] = extended - present
        for parent in members(parents & ~space.required[child]):
            self.deletion[parent, child] = space.family(child, parents ^ 1 << parent) - present

    def _has_detour(self, parent: int, child: int) -> bool:
        """Whether a longer path joins the edge's ends, so that reversing it would close a cycle."""
        return any(self.ancestry.closes_cycle[other, parent] for other in members(self.parents[child] ^ 1 << parent))
