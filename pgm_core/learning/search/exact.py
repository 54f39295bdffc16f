"""The best of all graphs, by dynamic programming over sets of variables (Silander and Myllymäki, 2006).

Every DAG has a *sink*, a variable that is nobody's parent. So the best graph over a set S is the best graph over
S without some sink X, plus X's best parents among the rest:

    best(S) = max over X in S of  best(S - X) + best_family(X, S - X)

Each array here has one entry for each of the 2ⁿ sets, so one more variable doubles the work.
"""

import math

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.errors import TooLargeError
from pgm_core.learning.search.result import HistoryEntry, in_words
from pgm_core.learning.search.space import History, SearchSpace, members

MAX_EXACT_VARIABLES = 16


def check_exact_size(n_variables: int) -> None:
    if n_variables > MAX_EXACT_VARIABLES:
        raise TooLargeError(
            f"Exact search handles at most {MAX_EXACT_VARIABLES} variables, not {n_variables}, since each one doubles "
            "the work. Use the method 'order', or select fewer variables."
        )


def exact(space: SearchSpace) -> list[HistoryEntry]:
    """Find the best graph, and replay it from the first variable to the last sink."""
    check_exact_size(len(space.names))
    scores = _family_scores(space)
    best_family = _best_within_each_set(scores)
    sinks = _best_sinks(best_family, space.tolerance)

    order, rest = [], len(sinks) - 1
    while rest:
        order.append(int(sinks[rest]))
        rest ^= 1 << order[-1]

    history, names = History(space), space.names
    sets, earlier, parents = np.arange(len(sinks)), 0, list(space.required)
    for child in reversed(order):
        as_good = (sets & ~earlier == 0) & (scores[child] >= best_family[child, earlier] - space.tolerance)
        parents[child] = int(as_good.argmax())  # of equal sets, a subset comes first
        chosen = [names[parent] for parent in members(parents[child])]
        verdict = f"it does best with {in_words(chosen)}" if chosen else "it does best with no parent"
        reason = f"{names[child]} comes next in the best of all orders, and of the variables before it, {verdict}."
        history.record("place", reason if earlier else f"{names[child]} comes first in the best order.", parents)
        earlier |= 1 << child
    return history.steps


def _family_scores(space: SearchSpace) -> Floats:
    """Children by sets of parents. A family's fit is the terms of its table minus those of its parents' table."""
    n_cells, as_family, as_parents = _terms_of_each_set(space)
    sets = np.arange(len(n_cells))
    scores = np.full((len(space.names), len(sets)), -math.inf)
    for child, n_states in enumerate(space.counter.sizes):
        required = space.required[child]
        allowed = required | sum(1 << parent for parent in np.flatnonzero(space.may_add[child]).tolist())
        legal = sets[(sets & ~allowed == 0) & (sets & required == required) & ~np.isnan(as_family[sets | 1 << child])]
        fit = as_family[legal | 1 << child] - as_parents[n_states][legal]
        scores[child, legal] = fit - space.penalty * n_cells[legal] * (n_states - 1)
        scores[child, required] = space.family(child, required)  # allowed, however large its table
    return scores


def _terms_of_each_set(space: SearchSpace) -> tuple[Floats, Floats, dict[int, Floats]]:
    """Each set's number of cells, and its table's summed terms: as a family, and as parents of a child of r states.

    A set that is too large to be a family is never counted, and has NaN.
    """
    scorer, sizes = space.scorer, space.counter.sizes
    n_cells, as_family = np.ones(2 ** len(sizes)), np.full(2 ** len(sizes), math.nan)
    # Only under K2 does the pseudo-count of the parents' table depend on the child.
    as_parents = {r: as_family.copy() if scorer.score == "k2" else as_family for r in sizes}

    def visit(variables: int, own: list[int]) -> None:
        table = space.counter.table(own)
        occurring = table[table > 0] if scorer.is_bayesian else table
        n_cells[variables] = len(table)
        as_family[variables] = scorer.terms(occurring, scorer.pseudo_count(len(table))).sum()
        if scorer.score == "k2":
            for r, terms in as_parents.items():
                terms[variables] = scorer.terms(occurring, r).sum()
        if len(own) <= space.max_parents:
            for new in range(variables.bit_length(), len(sizes)):
                if len(table) * sizes[new] <= space.constraints.max_cells:
                    visit(variables | 1 << new, [*own, new])

    visit(0, [])
    return n_cells, as_family, as_parents


def _best_within_each_set(scores: Floats) -> Floats:
    """For each child and set, the best score of any subset: each variable in turn may be left out."""
    best = scores.copy()
    for variable in range(len(scores)):
        halves = best.reshape(len(scores), -1, 2, 1 << variable)  # the third axis: without it, and with it
        np.maximum(halves[:, :, 0], halves[:, :, 1], out=halves[:, :, 1])
    return best


def _best_sinks(best_family: Floats, tolerance: float) -> Integers:
    """The sink of the best graph over each set, from the smallest sets to the largest."""
    n, n_sets = best_family.shape
    sets, variables = np.arange(n_sets), np.arange(n)[:, np.newaxis]
    best, sinks = np.full(n_sets, -math.inf), np.zeros(n_sets, dtype=int)
    best[0] = 0
    for size in range(1, n + 1):
        layer = sets[np.bitwise_count(sets) == size]
        rest = layer ^ 1 << variables  # for a variable outside the set this is a larger set, still at -inf
        options = best[rest] + best_family[variables, rest]
        best[layer] = options.max(axis=0)
        sinks[layer] = np.argmax(options >= best[layer] - tolerance, axis=0)
    return sinks
