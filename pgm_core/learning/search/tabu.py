"""Tabu search: hill climbing that walks on from a local optimum (Koller and Friedman, section 18.4.3).

When no move helps, take the least harmful. Pairs that were changed lately are *tabu*, so that the search does not
simply step back. A tabu move is still allowed if it leads to the best graph so far.
"""

import math
from collections import deque

from pgm_core.learning.search.hill_climb import REASONS, Climber
from pgm_core.learning.search.result import HistoryEntry
from pgm_core.learning.search.space import SearchSpace

MOST_PATIENCE = 100  # moves without a new best graph
EXPLORING = "{action} {{parent}} → {{child}} although it gains nothing: it is the best move that is not tabu."


def tabu(space: SearchSpace) -> list[HistoryEntry]:
    """Find a graph that scores at least as well as hill climbing's."""
    climber = Climber(space)
    patience = min(4 * len(space.names), MOST_PATIENCE)
    recent: deque[tuple[int, int]] = deque(maxlen=patience // 3)
    best, shortfall, n_idle = list(climber.parents), 0.0, 0
    while n_idle < patience:
        move = climber.best_move()
        if move.gain <= shortfall + space.tolerance:
            move = climber.best_move(frozen=recent)
        if move.gain == -math.inf:
            break
        helps = move.gain > space.tolerance
        climber.make(move, REASONS[move.action] if helps else EXPLORING.format(action=move.action.capitalize()))
        shortfall -= move.gain
        if shortfall < -space.tolerance:
            best, shortfall, n_idle = list(climber.parents), 0.0, 0
            recent.clear()
        else:
            n_idle += 1
            recent.append((move.parent, move.child))
    if best != climber.parents:
        climber.history.record("return", "Walking on found nothing better, so go back to the best graph seen.", best)
    return climber.history.steps
