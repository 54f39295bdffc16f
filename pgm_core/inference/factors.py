"""Factors, and the two things that inference does with them: multiply, and remove a variable.

The same steps answer different questions under different *algebras*. Summing gives marginals, and maximising gives
the most probable assignment. With logarithms, which cannot underflow, multiplying is adding.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.special import log

WHOLE = slice(None)
LOWEST = np.finfo(float).min


class Factor(NamedTuple):
    """A table with one axis for each of its variables. One more axis, the last, may run over rows of evidence."""

    variables: tuple[str, ...]
    values: Floats


class Algebra(NamedTuple):
    multiply: np.ufunc
    remove: Callable[[Floats], Floats]  # a table's first axis


def log_sum(values: Floats) -> Floats:
    """Sum out the first axis of a table of logarithms."""
    largest = finite(values.max(axis=0))
    shifted = values - largest
    return log(np.exp(shifted, out=shifted).sum(axis=0)) + largest


SUM_PRODUCT = Algebra(np.multiply, np.add.reduce)
LOG_SUM_PRODUCT = Algebra(np.add, log_sum)
LOG_MAX_PRODUCT = Algebra(np.add, np.maximum.reduce)


def product(factors: Iterable[Factor], scope: Sequence[str], algebra: Algebra = SUM_PRODUCT) -> Floats:
    """Multiply factors whose axes follow the order of `scope`. Small ones go first, while the product is small."""
    total = None
    for names, values in sorted(factors, key=lambda factor: factor.values.size):
        if len(names) < len(scope):
            values = values[tuple([WHOLE if name in names else np.newaxis for name in scope])]
        total = values if total is None else algebra.multiply(total, values, order="C")
    return np.full((), float(algebra.multiply.identity)) if total is None else total


def sum_to(factor: Factor, keep: Collection[str]) -> Floats:
    """Sum out all other variables. Outer axes go first, one at a time: numpy is slow at scattered ones."""
    values, axis = factor.values, 0
    for name in factor.variables:
        if name in keep:
            axis += 1
        else:
            values = np.add.reduce(values, axis)
    return values


def with_axes(factor: Factor, names: tuple[str, ...]) -> Floats:
    """The factor's table, with its variables in another order."""
    variables, values = factor
    if names == variables:
        return values
    return values.transpose([*map(variables.index, names), *range(len(names), values.ndim)])


def sizes_of(factors: Iterable[Factor]) -> dict[str, int]:
    """Each variable's number of states."""
    return {name: size for names, values in factors for name, size in zip(names, values.shape, strict=False)}


def logarithms(factors: Iterable[Factor]) -> list[Factor]:
    return [Factor(names, log(values)) for names, values in factors]


def finite(log_divisor: Floats) -> Floats:
    """The logarithm of a divisor under which zero stays zero, since inf - inf is no number."""
    return np.maximum(log_divisor, LOWEST)
