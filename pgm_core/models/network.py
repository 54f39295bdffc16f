"""A discrete Bayesian network: a graph, and for each variable the table P(variable | parents).

The joint distribution is the product of those tables (Koller and Friedman, section 3.2).
"""

import hashlib
import math
import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import ArrayLike

from pgm_core.errors import InputError, Seed, TooLargeError, check_known, checks_types
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.elimination import (
    Factor,
    eliminate,
    elimination_order,
    factor_marginals,
    product,
    remove_variables,
    sizes_of,
    with_axes,
)
from pgm_core.models.sampling import forward_sample, ticket_runs
from pgm_core.models.variables import (
    Floats,
    Integers,
    States,
    count_parameters,
    declared_states,
    distinct_names,
    table_shape,
)

ROW_SUM_TOLERANCE = 0.01  # published tables are rounded
ROUNDING = 1e-14
MAX_CELLS_IN_ONE_PASS = 2**21
FEW_CELLS = 2**18  # so many are summed sooner than a better order is found

Definition = tuple[Iterable[str], Sequence[str], ArrayLike]


class Network:
    """A truth or a learned model. Get one from `load_network`, `fit` or `Network.from_tables`.

    `tables[variable]` has one axis for each parent, in the order of `dag.parents[variable]`, then the variable's.
    """

    n_rows = math.inf  # as a source to learn from, a network is infinite data

    def __init__(self, dag: DAG, states: States, tables: Mapping[str, Floats]) -> None:
        self.dag = dag
        self.variables = dag.variables
        self.states = states
        self.tables = tables
        for table in tables.values():
            table.setflags(write=False)  # marginals are cached by content

    @classmethod
    @checks_types
    def from_tables(cls, definitions: Mapping[str, Definition]) -> Self:
        """Build a network from {variable: (states, parents, rows)}, the last parent changing fastest.

        >>> Network.from_tables({
        ...     "Rain": (["no", "yes"], [], [0.7, 0.3]),
        ...     "Wet": (["no", "yes"], ["Rain"], [[0.9, 0.1], [0.2, 0.8]]),
        ... }).marginal(["Wet"])
        array([0.69, 0.31])
        """
        if not definitions:
            raise InputError("The network has no variables. Define at least one.")
        for name, definition in definitions.items():
            if not isinstance(definition, tuple | list) or len(definition) != 3:
                raise InputError(f"Define {name} by three things: (states, parents, rows).")
        states = {name: declared_states(name, own) for name, (own, _, _) in definitions.items()}
        parents = {name: distinct_names(f"parent of {name}", own) for name, (_, own, _) in definitions.items()}
        dag = DAG(states, [(parent, name) for name in states for parent in parents[name]])
        tables = {name: checked_table(states, dag.family(name), rows) for name, (_, _, rows) in definitions.items()}
        return cls(dag, states, tables)

    @property
    def n_parameters(self) -> int:
        """The number of free parameters, d."""
        return count_parameters(self.states, self.dag.parents)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the names, graph and tables: the same for the same content, in any process."""
        digest = hashlib.sha256(repr((self.states, self.dag.parents)).encode())
        for variable in self.variables:
            digest.update(self.tables[variable].tobytes())
        return digest.hexdigest()

    @cached_property
    def variables_with_zeros(self) -> tuple[str, ...]:
        """The variables whose tables call something impossible."""
        return tuple(name for name in self.variables if not self.tables[name].all())

    def sample(self, n_rows: int, *, rng: Seed = None) -> Dataset:
        """Draw independent rows. With the same seed, a larger sample begins with the smaller one."""
        return Dataset(self.states, forward_sample(self.dag, self._ticket_runs, n_rows, rng))

    def factors(self, variables: Iterable[str]) -> list[Factor]:
        """The tables that the joint of `variables` depends on. All others sum to one."""
        relevant = self.dag.ancestors(variables)
        return [factor for name, factor in self._factors.items() if name in relevant]

    def marginal(self, variables: Sequence[str]) -> Floats:
        """The exact joint probabilities of `variables`, one axis each."""
        wanted = distinct_names("variable", variables)
        child = self._factors.get(wanted[-1]) if wanted else None
        if child and child.variables == wanted and (joints := family_marginals(self)):
            return joints[wanted[-1]]
        table_shape(self.states, wanted)
        names = tuple(sorted(wanted))
        return with_axes(Factor(names, cached_marginal(self, names)), wanted)

    def check_family_marginals(self) -> None:
        """Refuse now if any of the network's own families is beyond exact inference, not after all the others."""
        if not family_marginals(self):
            _plan_each_family(self)

    @cached_property
    def _ticket_runs(self) -> dict[str, list[Integers]]:
        return {name: ticket_runs(table) for name, table in self.tables.items()}

    @cached_property
    def _factors(self) -> dict[str, Factor]:
        return {name: Factor(self.dag.family(name), self.tables[name]) for name in self.variables}

    def with_states(self, states: States) -> "Network":
        """The same distribution, with these variables' states listed in another order."""
        for name, wanted in states.items():
            check_known("variable", name, self.states)
            if wanted != self.states[name] and set(wanted) != set(self.states[name]):
                raise InputError(
                    f"{name} has the states {list(self.states[name])} in one distribution and {list(wanted)} in the "
                    "other. Give both the same states, for example with Dataset.from_frame(frame, states=truth.states)."
                )
        reordered = {**self.states, **states}
        if reordered == self.states:
            return self
        positions = {name: [self.states[name].index(state) for state in reordered[name]] for name in reordered}
        tables = {
            name: table[np.ix_(*(positions[member] for member in self.dag.family(name)))]
            for name, table in self.tables.items()
        }
        return Network(self.dag, reordered, tables)

    def __repr__(self) -> str:
        return (
            f"<Network: {len(self.variables)} variables, {len(self.dag.edges)} edges, {self.n_parameters:,} parameters>"
        )


def _bytes_held(answer: object) -> int:
    return 500 + (sum(map(_bytes_held, answer.values())) if isinstance(answer, dict) else getattr(answer, "nbytes", 0))


# Every sample from one truth asks it about much the same families.
_MARGINALS: LRUCache[object, Any] = LRUCache(maxsize=32 * 2**20, getsizeof=_bytes_held)
_LOCK = threading.Lock()


@cached(_MARGINALS, key=lambda network, variables: (network.fingerprint, variables), lock=_LOCK)
def cached_marginal(network: Network, variables: tuple[str, ...]) -> Floats:
    factors, order = network.factors(variables), _whole_order(network)
    sizes = sizes_of(factors)
    steps = {name: n_cells for name, n_cells in order.items() if name in sizes and name not in variables}
    # In the whole network's order, a step grows by the kept variables at most. If that is small, skip the planning.
    if order and sum(steps.values()) * math.prod(sizes[name] for name in variables) <= FEW_CELLS:
        return _read_only(product(remove_variables(factors, steps, variables), variables))
    return _read_only(eliminate(factors, variables))


@cached(_MARGINALS, key=lambda network: network.fingerprint, lock=_LOCK)
def family_marginals(network: Network) -> dict[str, Floats]:
    """The joint of each of the network's own families, or nothing if one pass over them all would be large.

    Then they are better asked one by one, since each needs only its own ancestors.
    """
    factors, order = network.factors(network.variables), _whole_order(network)
    if not order or sum(order.values()) + sum(factor.values.size for factor in factors) > MAX_CELLS_IN_ONE_PASS:
        return {}
    joints = zip(factors, factor_marginals(factors, order), strict=True)
    return {family[-1]: _read_only(with_axes(joint, family)) for (family, _), joint in joints}


@cached(_MARGINALS, key=lambda network: (network.fingerprint,), lock=_LOCK)
def _whole_order(network: Network) -> dict[str, int]:
    """The plan to eliminate every variable, or nothing if that is beyond exact inference."""
    factors = network.factors(network.variables)
    try:
        return elimination_order([factor.variables for factor in factors], sizes_of(factors))
    except TooLargeError:
        return {}


@cached(LRUCache(maxsize=64), key=lambda network: network.fingerprint, lock=_LOCK)
def _plan_each_family(network: Network) -> None:
    for family in map(network.dag.family, reversed(network.dag.topological_order)):  # the hardest tend to be last
        factors = network.factors(family)
        elimination_order([factor.variables for factor in factors], sizes_of(factors), family)


def _read_only(values: Floats) -> Floats:
    table = np.array(values, order="C")
    table.setflags(write=False)
    return table


def describe_row(states: States, parents: Sequence[str], row: int) -> str:
    """Name a row of a table by its parents' states, such as 'Rain = yes, Winter = no'."""
    positions = np.unravel_index(row, [len(states[parent]) for parent in parents])
    return ", ".join(f"{parent} = {states[parent][at]}" for parent, at in zip(parents, positions, strict=True))


def checked_table(states: States, family: tuple[str, ...], numbers: ArrayLike) -> Floats:
    *parents, child = family
    shape = table_shape(states, family)
    try:
        given = np.array(numbers, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"The table of {child} must be rows of numbers, all of one length.") from None
    if given.size != math.prod(shape) or (given.ndim > 1 and given.shape[-1] != shape[-1]):
        raise InputError(
            f"The table of {child} has the shape {given.shape}, but needs {math.prod(shape[:-1])} "
            f"row(s) of {shape[-1]} probabilities."
        )
    rows = given.reshape(-1, shape[-1])
    totals = np.add.reduce(rows, axis=1, keepdims=True)
    error = np.abs(totals - 1)
    # A row that is right to rounding stays as it is, so that saving and loading changes nothing.
    if error.max() <= ROUNDING and rows.min() >= 0:
        return rows.reshape(shape)
    valid = (error <= ROW_SUM_TOLERANCE + 1e-12) & (rows >= 0)
    if not valid.all():
        row = int(np.argmin(valid.all(axis=1)))
        where = f" given {describe_row(states, parents, row)}" if parents else ""
        raise InputError(
            f"The probabilities of {child}{where} are {rows[row].tolist()}, which sum to {totals[row, 0]:g}. "
            "Make them sum to 1, with none below 0."
        )
    return np.where(error > ROUNDING, rows / totals, rows).reshape(shape)
