"""Variable elimination (Koller and Friedman, chapters 9, 10 and 13).

A network's joint distribution is a product of small tables, the *factors*. To be rid of a variable, multiply
only the factors that mention it, and sum it out of that product. The full joint is never built.

Maximising instead of summing finds the most probable assignment. With logarithms, multiplying is adding.
Walking back over the same steps gives every variable's marginal, or every variable's best state.
"""

import heapq
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from pgm_core.errors import TooLargeError
from pgm_core.models.variables import MAX_AXES, MAX_CELLS, Floats

Reduction = Callable[[Floats], Floats]  # removes a table's first axis

SMALLEST = np.finfo(float).smallest_normal
_N_CELLS = attrgetter("values.size")


class Factor(NamedTuple):
    """A table with one axis for each of its variables. One more axis, the last, may run over rows of evidence."""

    variables: tuple[str, ...]
    values: Floats


class Step(NamedTuple):
    """The removal of `variables[0]`: the product of the factors that mention it, and what is left of that."""

    variables: tuple[str, ...]
    product: Floats
    message: Floats


def eliminate(factors: Iterable[Factor], keep: Sequence[str], *, reduce: Reduction = np.add.reduce) -> Floats:
    """Multiply the factors and remove every variable but `keep`, which become the axes of the result.

    `reduce` removes a table's first axis: by summing for a marginal, by maximising for a MAP value.
    """
    factors = list(factors)
    order = elimination_order([factor.variables for factor in factors], sizes_of(factors), keep)
    return product(remove_variables(factors, order, keep, reduce=reduce), keep)


def remove_variables(
    factors: Iterable[Factor],
    order: Collection[str],
    keep: Sequence[str] = (),
    *,
    reduce: Reduction = np.add.reduce,
    multiply: np.ufunc = np.multiply,
    steps: list[Step] | None = None,
) -> list[Factor]:
    """Remove the variables in `order`, and return the factors that are left, with axes in the order of `keep`.

    Each step is appended to `steps`, for a caller who will walk back.
    """
    position = {name: index for index, name in enumerate([*order, *keep])}.__getitem__
    last = len(order)

    # A factor waits in the bucket of its first variable to go. The last bucket is the answer.
    buckets: list[list[Factor]] = [[] for _ in range(last + 1)]

    def file(factor: Factor) -> None:
        buckets[min(position(factor.variables[0]), last) if factor.variables else last].append(factor)

    for factor in factors:
        names = tuple(sorted(factor.variables, key=position))
        file(factor if names == factor.variables else Factor(names, with_axes(factor, names)))
    for bucket in buckets[:-1]:
        if len(bucket) == 1:
            scope, table = bucket[0]
        else:
            scope = tuple(sorted({name for names, _ in bucket for name in names}, key=position))
            table = product(bucket, scope, multiply)
        bucket.clear()
        file(Factor(scope[1:], message := reduce(table)))
        if steps is not None:
            steps.append(Step(scope, table, message))
    return buckets[-1]


def elimination_order(
    scopes: Iterable[Sequence[str]], sizes: dict[str, int], keep: Collection[str] = (), *, last: Collection[str] = ()
) -> dict[str, int]:
    """Plan the elimination: the variables in order, each with the cells of its step. Refuse a step too large.

    Removing a variable leaves one table over all its neighbours. Next is always the variable that makes
    the fewest new links between them (the min-fill rule) per neighbour, then the one with the smallest table.
    The variables in `last` go after all others, and those in `keep` do not go.
    """
    graph = _Neighbourhoods(sizes)
    for scope in scopes:
        if len(scope) > 1:
            graph.connect(scope)

    def cost(name: str) -> tuple[bool, float, int, str]:
        return name in last, graph.missing_links[name] / (len(graph.neighbours[name]) or 1), graph.n_cells[name], name

    waiting = {name: cost(name) for name in sizes if name not in keep}
    queue = sorted(waiting.values())
    order = {}
    while waiting:
        _, _, n_cells, name = entry = heapq.heappop(queue)
        if waiting.get(name) is not entry:
            continue  # its cost has changed since it was queued
        if n_cells > MAX_CELLS or len(graph.neighbours[name]) >= MAX_AXES:
            raise TooLargeError(
                f"Exact inference would need a table of {n_cells:,} cells over {len(graph.neighbours[name]) + 1} "
                f"variables to sum out {name}, and the limit is {MAX_CELLS:,} cells and {MAX_AXES} variables. Use a "
                "sparser network, or estimate from a large sample."
            )
        order[name] = n_cells
        del waiting[name]
        for other in graph.remove(name):
            if other in waiting:
                waiting[other] = cost(other)
                heapq.heappush(queue, waiting[other])
    return order


class _Neighbourhoods:
    """Which variables share a factor, with what it would cost to remove each one kept up to date."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.sizes = sizes
        self.neighbours: dict[str, set[str]] = {name: set() for name in sizes}
        self.missing_links = dict.fromkeys(sizes, 0)  # pairs of a variable's neighbours that are not neighbours
        self.n_cells = dict(sizes)  # of the table over a variable and its neighbours

    def connect(self, scope: Iterable[str]) -> set[str]:
        """Make the variables all neighbours of each other. Return those whose missing links this supplies."""
        neighbours, missing_links = self.neighbours, self.missing_links
        witnesses: set[str] = set()
        for one, other in combinations(scope, 2):
            if other not in neighbours[one]:
                witnesses |= (common := neighbours[one] & neighbours[other])
                for name in common:
                    missing_links[name] -= 1
                for name, newcomer in (one, other), (other, one):
                    missing_links[name] += len(neighbours[name]) - len(common)
                    neighbours[name].add(newcomer)
                    self.n_cells[name] *= self.sizes[newcomer]
        return witnesses

    def remove(self, name: str) -> set[str]:
        """Connect the variable's neighbours and drop it. Return the variables whose cost has changed."""
        around = self.neighbours[name]
        changed = around | self.connect(around) if self.missing_links[name] else around
        for other in around:
            self.missing_links[other] -= len(self.neighbours[other]) - len(around)
            self.neighbours[other].remove(name)
            self.n_cells[other] //= self.sizes[name]
        return changed


def step_marginals(steps: list[Step]) -> dict[str, Factor]:
    """Walk back over a complete elimination by summing. For each variable, the joint of its step's variables.

    A step's product over its message is P(variable | the step's others).
    Those others all occur in the step of the first of them to go, and the walk has passed that step already.
    The walk uses up `steps`, so that their memory serves again.
    """
    joints: dict[str, Factor] = {}
    while steps:
        scope, table, message = steps.pop()
        name, *others = scope
        of_others = sum_to(joints[others[0]], others) if others else 1.0
        joints[name] = Factor(scope, table * (of_others / np.maximum(message, SMALLEST)))  # 0 / 0 counts as 0
    return joints


def factor_marginals(factors: Sequence[Factor], order: Collection[str]) -> list[Factor]:
    """The joint of each factor's variables, all from one elimination and the walk back."""
    steps: list[Step] = []
    remove_variables(factors, order, steps=steps)
    joints = step_marginals(steps)
    position = {name: index for index, name in enumerate(order)}.__getitem__
    scopes = [tuple(sorted(factor.variables, key=position)) for factor in factors]
    return [Factor(scope, sum_to(joints[scope[0]], scope)) for scope in scopes]


def sum_to(factor: Factor, keep: Collection[str]) -> Floats:
    """Sum out all other variables. Outer axes go first, one at a time: numpy is slow at scattered ones."""
    values, axis = factor.values, 0
    for name in factor.variables:
        if name in keep:
            axis += 1
        else:
            values = np.add.reduce(values, axis)
    return values


def log_sum(values: Floats) -> Floats:
    """Sum out the first axis of a table of logarithms, without underflow."""
    if values.size < 500:
        return np.logaddexp.reduce(values)
    largest = finite(values.max(axis=0))
    shifted = values - largest
    with np.errstate(divide="ignore"):
        return np.log(np.exp(shifted, out=shifted).sum(axis=0)) + largest


def finite(log_divisor: Floats) -> Floats:
    """The logarithm of a divisor under which zero stays zero, since inf - inf is no number."""
    return np.where(log_divisor > -np.inf, log_divisor, 0.0)


def product(factors: Iterable[Factor], scope: Sequence[str], multiply: np.ufunc = np.multiply) -> Floats:
    """Multiply factors whose axes follow the order of `scope`. Small ones go first, while the product is small."""
    total, whole = None, slice(None)
    for names, values in sorted(factors, key=_N_CELLS):
        if len(names) < len(scope):
            values = values[tuple([whole if name in names else None for name in scope])]  # None adds an axis
        total = values if total is None else multiply(total, values, order="C")
    return np.full((), float(multiply.identity)) if total is None else total


def with_axes(factor: Factor, names: tuple[str, ...]) -> Floats:
    """The factor's table, with its variables in another order."""
    variables, values = factor
    if names == variables:
        return values
    return values.transpose([*map(variables.index, names), *range(len(names), values.ndim)])


def sizes_of(factors: Iterable[Factor]) -> dict[str, int]:
    """Each variable's number of states."""
    return {name: size for names, values in factors for name, size in zip(names, values.shape, strict=False)}
