"""Variable elimination (Koller and Friedman, chapter 9).

A network's joint distribution is a product of small tables, the *factors*. To be rid of a variable, multiply
only the factors that mention it, and sum it out of that product. The full joint is never built.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pgm_core.errors import TooLargeError
from pgm_core.models.variables import MAX_CELLS, Floats


class Factor(NamedTuple):
    """A table with one axis for each of its variables."""

    variables: tuple[str, ...]
    values: Floats


def eliminate(
    factors: Iterable[Factor], keep: Sequence[str], *, reduce: Callable[[Floats], Floats] = np.add.reduce
) -> Floats:
    """Multiply the factors and remove every variable but `keep`, which become the axes of the result.

    `reduce` removes a table's first axis: by summing for a marginal, by maximising for a MAP value.
    """
    factors = list(factors)
    sizes = {name: size for names, values in factors for name, size in zip(names, values.shape, strict=True)}
    order = elimination_order([factor.variables for factor in factors], sizes, keep)
    position = {name: index for index, name in enumerate([*order, *keep])}

    # A factor waits in the bucket of its first variable to go. The last bucket is the answer.
    buckets: list[list[Factor]] = [[] for _ in range(len(order) + 1)]

    def file(factor: Factor) -> None:
        first = position[factor.variables[0]] if factor.variables else len(order)
        buckets[min(first, len(order))].append(factor)

    for factor in factors:
        file(_with_axes_in_order(factor, position))
    for bucket in buckets[:-1]:
        scope = sorted({name for factor in bucket for name in factor.variables}, key=position.__getitem__)
        file(Factor(tuple(scope[1:]), reduce(_product(bucket, scope, sizes))))
        bucket.clear()
    return _product(buckets[-1], keep, sizes)


def elimination_order(scopes: Iterable[Sequence[str]], sizes: dict[str, int], keep: Sequence[str]) -> list[str]:
    """Plan the elimination, and refuse it before it starts if a table would be too large.

    Removing a variable leaves one table over all its neighbours. Next is always the variable that makes
    the fewest of them neighbours for the first time (the min-fill rule), then the one with the smallest table.
    """
    neighbours: dict[str, set[str]] = {name: set() for name in sizes}  # a variable is its own neighbour
    for scope in scopes:
        for name in scope:
            neighbours[name].update(scope)

    def cost(name: str) -> tuple[int, int, str]:
        around = neighbours[name]
        return (
            sum([len(around - neighbours[other]) for other in around]),
            math.prod(map(sizes.__getitem__, around)),
            name,
        )

    costs = {name: cost(name) for name in sizes if name not in keep}
    queue = sorted(costs.values())
    order = []
    while costs:
        _, n_cells, name = entry = heapq.heappop(queue)
        if costs.get(name) != entry:
            continue  # its cost has changed since it was queued
        if n_cells > MAX_CELLS:
            raise TooLargeError(
                f"Exact inference would need a table of {n_cells:,} cells to sum out {name}, and the limit is "
                f"{MAX_CELLS:,}. Use a sparser network, or estimate from a large sample."
            )
        order.append(name)
        del costs[name]
        around = neighbours.pop(name) - {name}
        for other in around:
            neighbours[other] |= around
            neighbours[other].remove(name)
        for other in around & costs.keys():
            costs[other] = cost(other)
            heapq.heappush(queue, costs[other])
    return order


def _with_axes_in_order(factor: Factor, position: dict[str, int]) -> Factor:
    names = tuple(sorted(factor.variables, key=position.__getitem__))
    return Factor(names, factor.values.transpose([factor.variables.index(name) for name in names]))


def _product(factors: Iterable[Factor], scope: Sequence[str], sizes: dict[str, int]) -> Floats:
    """Multiply factors whose axes follow the order of `scope`. Small ones go first, while the product is small."""
    product = None
    for names, values in sorted(factors, key=lambda factor: factor.values.size):
        aligned = values.reshape([sizes[name] if name in names else 1 for name in scope])
        product = aligned if product is None else np.multiply(product, aligned, order="C")
    return np.ones(()) if product is None else product
