"""The marginals of one distribution that is asked about again and again, as a truth is by every sample of it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import TooLargeError
from pgm_core.inference.elimination import Removal, eliminate, remove_variables, walk_back
from pgm_core.inference.factors import Factor, product, sizes_of, sum_to, with_axes
from pgm_core.inference.ordering import elimination_order

MAX_CELLS_IN_ONE_PASS = 2**21
FEW_CELLS = 2**18  # so many are summed sooner than a better order is found

Scope = tuple[str, ...]


def whole_order(factors: Sequence[Factor]) -> dict[str, int]:
    """The plan to eliminate every variable, or nothing if that is beyond exact inference."""
    try:
        return elimination_order([factor.variables for factor in factors], sizes_of(factors))
    except TooLargeError:
        return {}


def marginal(factors: Sequence[Factor], variables: Scope, order: Mapping[str, int]) -> Floats:
    """The joint of some variables. Planning takes as long as summing, so the `whole_order` serves where it is cheap."""
    sizes = sizes_of(factors)
    others = {name: n_cells for name, n_cells in order.items() if name in sizes and name not in variables}
    if order and sum(others.values()) * math.prod(sizes[name] for name in variables) <= FEW_CELLS:
        return product(remove_variables(factors, others, variables), variables)
    return eliminate(factors, variables)


def factor_marginals(factors: Sequence[Factor], order: Mapping[str, int]) -> dict[Scope, Floats]:
    """The joint of each factor's own variables, from one elimination and the walk back. Nothing, if that is large."""
    if not order or sum(order.values()) + sum(factor.values.size for factor in factors) > MAX_CELLS_IN_ONE_PASS:
        return {}
    removals: list[Removal] = []
    remove_variables(factors, order, removals=removals)
    joints = walk_back(removals, _divide)
    turn = {name: index for index, name in enumerate(order)}.__getitem__

    def joint_of(scope: Scope) -> Floats:
        names = tuple(sorted(scope, key=turn))
        return with_axes(Factor(names, sum_to(joints[names[0]], names)), scope)

    return {scope: joint_of(scope) for scope, _ in factors if scope}


def _divide(product: Floats, message: Floats) -> Floats:
    return product / np.maximum(message, np.finfo(float).smallest_normal)  # 0 / 0 counts as 0
