"""Search over orders of the variables (Teyssier and Koller, 2005).

If parents must come earlier than their children, no cycle can arise, and each variable picks its parents on its
own. Moving one variable in the order can turn many edges at once, and so escapes where hill climbing is stuck.

Each variable moves to its best place until none wants to. Then a few are swapped at random and the search runs
again, round after round, always from the best order so far.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from pgm_core.learning.search.hill_climb import hill_climb
from pgm_core.learning.search.result import HistoryEntry
from pgm_core.learning.search.space import History, SearchSpace, members

ROUNDS_PER_VARIABLE = 3
MOST_ROUNDS = 100
N_SWAPS = 6
WORK_PER_VARIABLE = 10_000  # in cells counted; a score that wants dense graphs would otherwise run for hours
MOST_WORK = 2_000_000


class ChosenParents(NamedTuple):
    """The parents that a variable picks from those before it."""

    score: float
    parents: int
    considered: int  # any other variable can come or go without changing the choice


def order_search(space: SearchSpace, rng: np.random.Generator) -> list[HistoryEntry]:
    """Improve a random order, and return the steps that led to a new best graph."""
    history, names, chooser = History(space), space.names, ParentChooser(space)
    best = Order(chooser, rng.permutation(len(names)).tolist())
    reason = "Put the variables in a random order, and let each pick its parents from those before it."
    history.record("order", reason, best.parents())
    for variable in best.improve():
        reason = f"Move {names[variable]} to its best place in the order, and let each variable pick its parents again."
        history.record("move", reason, best.parents())

    def challenge(sequence: list[int], reason: str) -> Order:
        rival = Order(chooser, sequence)
        list(rival.improve())
        if rival.score() > best.score() + space.tolerance:
            history.record(
                "restart", f"{reason} and search again: from there, a better order is found.", rival.parents()
            )
        # An equal order is a fresh place to start from.
        return rival if rival.score() >= best.score() - space.tolerance else best

    climbed = hill_climb(space)[-1].graph.to_dag().topological_order  # on large graphs it beats a random start
    best = challenge([space.counter.position[name] for name in climbed], "Take the order of hill climbing's graph")
    for _ in range(min(ROUNDS_PER_VARIABLE * len(names), MOST_ROUNDS)):
        if chooser.is_exhausted():
            history.record("stop", "Stop early: the search has counted as many tables as it may.", history.parents)
            break
        sequence = list(best.sequence)
        for one, other in rng.integers(len(names), size=(N_SWAPS, 2)).tolist():
            sequence[one], sequence[other] = sequence[other], sequence[one]
        best = challenge(sequence, "Swap a few variables at random")
    return history.steps


class ParentChooser:
    """Picks parents greedily: add the most helpful until none helps, then drop any that no longer does."""

    def __init__(self, space: SearchSpace) -> None:
        self.space = space
        self._helpful = cache(self._rank_additions)
        self._shrunk = cache(self._shrink)

    def choose(self, child: int, earlier: int) -> ChosenParents:
        parents = considered = self.space.required[child]
        if parents & ~earlier:
            return ChosenParents(-math.inf, parents, considered)
        while True:
            for candidate in self._helpful(child, parents):
                considered |= candidate
                if candidate & earlier:
                    parents |= candidate
                    break
            else:
                return ChosenParents(*self._shrunk(child, parents), considered)

    def is_exhausted(self) -> bool:
        return self.space.cells_counted > min(WORK_PER_VARIABLE * len(self.space.names), MOST_WORK)

    def _rank_additions(self, child: int, parents: int) -> list[int]:
        """Each new parent that would raise the score, as a set of one. The best comes first."""
        gains = self.space.with_each_parent(child, parents) - self.space.family(child, parents)
        helpful = np.flatnonzero(gains > self.space.tolerance)
        return [1 << parent for parent in helpful[np.argsort(-gains[helpful], kind="stable")].tolist()]

    def _shrink(self, child: int, parents: int) -> tuple[float, int]:
        score = self.space.family(child, parents)
        fewer = [parents ^ 1 << parent for parent in members(parents & ~self.space.required[child])]
        best = max(fewer, key=lambda rest: self.space.family(child, rest), default=None)
        if best is not None and self.space.family(child, best) > score - self.space.tolerance:
            return self._shrunk(child, best)
        return score, parents


class Order:
    """A sequence of the variables, and each one's choice of parents."""

    def __init__(self, chooser: ParentChooser, sequence: list[int]) -> None:
        self.chooser = chooser
        self.sequence: list[int] = []
        self.choices: dict[int, ChosenParents] = {}
        self._placed = 0
        for variable in sequence:
            self._append(variable)

    def score(self) -> float:
        return sum(choice.score for choice in self.choices.values())

    def parents(self) -> list[int]:
        return [self.choices[variable].parents for variable in range(len(self.sequence))]

    def improve(self) -> Iterator[int]:
        """Move variables until each is in its best place. Yield each one after it has moved."""
        n_settled, turn, queue = 0, 0, list(self.sequence)
        while n_settled < len(queue) and not self.chooser.is_exhausted():
            variable = queue[turn % len(queue)]
            n_settled, turn = n_settled + 1, turn + 1
            if self._move_to_best_place(variable):
                n_settled = 1
                yield variable

    def _append(self, variable: int) -> None:
        """Put a variable last, after any required parent that is not yet placed."""
        for parent in members(self.chooser.space.required[variable] & ~self._placed):
            self._append(parent)
        if variable not in self.choices:
            self.choices[variable] = self.chooser.choose(variable, self._placed)
            self.sequence.append(variable)
            self._placed |= 1 << variable

    def _move_to_best_place(self, variable: int) -> bool:
        start = self.sequence.index(variable)
        earlier = sum([1 << other for other in self.sequence[:start]])
        best_gain, best_place, best_choices = 0.0, start, {}
        for places in range(start - 1, -1, -1), range(start + 1, len(self.sequence)):
            for gain, place, choices in self._slide(variable, earlier, places):
                if gain > best_gain + self.chooser.space.tolerance:
                    best_gain, best_place, best_choices = gain, place, dict(choices)
        self.sequence.insert(best_place, self.sequence.pop(start))
        self.choices.update(best_choices)
        return best_place != start

    def _slide(
        self, variable: int, earlier: int, places: range
    ) -> Iterator[tuple[float, int, dict[int, ChosenParents]]]:
        """Pass one neighbour after another. Yield the gain so far, and the new choices, wherever they change."""
        choose, itself = self.chooser.choose, 1 << variable
        own, gain, changed = self.choices[variable], 0.0, {}
        for place in places:
            other = self.sequence[place]
            theirs, passed = self.choices[other], 1 << other
            earlier ^= passed
            if not (own.considered & passed or theirs.considered & itself):
                continue
            gain -= own.score + theirs.score
            if own.considered & passed:
                own = changed[variable] = choose(variable, earlier)
            if theirs.considered & itself:
                theirs = changed[other] = choose(other, earlier ^ passed if earlier & passed else earlier | itself)
            gain += own.score + theirs.score
            if gain == -math.inf:
                return  # a required edge allows no further step
            yield gain, place, changed
