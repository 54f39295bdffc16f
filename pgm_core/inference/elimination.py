"""Variable elimination (Koller and Friedman, chapters 9, 10 and 13).

A joint distribution is a product of small tables, the *factors*. To be rid of a variable, multiply only the factors
that mention it, and sum it out of that product. The full joint is never built.

Walking back over the same removals gives every variable's marginal, or every variable's best state.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from pgm_core.arrays import Floats
from pgm_core.inference.factors import SUM_PRODUCT, Algebra, Factor, product, sizes_of, sum_to, with_axes
from pgm_core.inference.ordering import elimination_order


class Removal(NamedTuple):
    """The end of `variables[0]`: the product of the factors that mention it, and what is left of that."""

    variables: tuple[str, ...]
    product: Floats
    message: Floats


def eliminate(factors: Sequence[Factor], keep: Sequence[str], algebra: Algebra = SUM_PRODUCT) -> Floats:
    """Multiply the factors and remove every variable but `keep`, which become the axes of the result."""
    order = elimination_order([factor.variables for factor in factors], sizes_of(factors), keep)
    return product(remove_variables(factors, order, keep, algebra), keep, algebra)


def remove_variables(
    factors: Iterable[Factor],
    order: Collection[str],
    keep: Sequence[str] = (),
    algebra: Algebra = SUM_PRODUCT,
    removals: list[Removal] | None = None,
) -> list[Factor]:
    """The factors that are left, with axes in the order of `keep`. Pass `removals` to be able to walk back."""
    buckets = _Buckets(factors, order, keep)
    for variable in order:
        mentioning, scope = buckets.take(variable)
        joined = product(mentioning, scope, algebra)
        message = algebra.remove(joined)
        buckets.put(Factor(scope[1:], message))
        if removals is not None:
            removals.append(Removal(scope, joined, message))
    return buckets.left


class _Buckets:
    """Each factor waits with the first of its variables to go, and has its axes in the order of their going."""

    def __init__(self, factors: Iterable[Factor], order: Collection[str], keep: Sequence[str]) -> None:
        self.turn = {name: index for index, name in enumerate([*order, *keep])}.__getitem__
        self.waiting: dict[str, list[Factor]] = {name: [] for name in order}
        self.left: list[Factor] = []
        for factor in factors:
            names = tuple(sorted(factor.variables, key=self.turn))
            self.put(factor if names == factor.variables else Factor(names, with_axes(factor, names)))

    def put(self, factor: Factor) -> None:
        bucket = self.waiting.get(factor.variables[0], self.left) if factor.variables else self.left
        bucket.append(factor)

    def take(self, variable: str) -> tuple[list[Factor], tuple[str, ...]]:
        """The variable's factors, and all the variables that they mention."""
        bucket = self.waiting.pop(variable)
        return bucket, tuple(sorted({name for names, _ in bucket for name in names}, key=self.turn))


def walk_back(removals: list[Removal], conditional: Callable[[Floats, Floats], Floats]) -> dict[str, Factor]:
    """After summing every variable out: for each one, the joint of the variables in its removal.

    `conditional` divides a product by its message, which gives P(variable | the others). Those others all occur in
    the removal of the first of them to go, and the walk has passed that one already. It uses up `removals`, so that
    their memory serves again.
    """
    joints: dict[str, Factor] = {}
    while removals:
        scope, joined, message = removals.pop()
        variable, *others = scope
        of_others = sum_to(joints[others[0]], others) if others else 1.0
        joints[variable] = Factor(scope, conditional(joined, message) * of_others)
    return joints
