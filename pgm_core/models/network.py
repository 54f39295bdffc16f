"""A discrete Bayesian network: a graph, and for each variable the table P(variable | parents).

The joint distribution is the product of those tables (Koller and Friedman, section 3.2).
"""

import hashlib
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pgm_core.arrays import Floats
from pgm_core.cache import BoundedCache
from pgm_core.errors import InputError, Seed, check_known, check_type
from pgm_core.inference.factors import Factor, sizes_of, with_axes
from pgm_core.inference.marginals import factor_marginals, marginal, whole_order
from pgm_core.inference.ordering import elimination_order
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.sampling import CumulativeTable, forward_sample
from pgm_core.models.variables import (
    Family,
    States,
    check_table_sizes,
    count_parameters,
    declared_states,
    distinct_names,
    known_variables,
    table_shape,
)

ROW_SUM_TOLERANCE = 0.01  # published tables are rounded
ROUNDING = 1e-14

Known = TypeVar("Known")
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
    def from_tables(cls, definitions: Mapping[str, Definition]) -> Self:
        """Build a network from {variable: (states, parents, rows)}, the last parent changing fastest.

        >>> Network.from_tables({
        ...     "Rain": (["no", "yes"], [], [0.7, 0.3]),
        ...     "Wet": (["no", "yes"], ["Rain"], [[0.9, 0.1], [0.2, 0.8]]),
        ... }).marginal(["Wet"])
        array([0.69, 0.31])
        """
        check_type("definitions", definitions, dict, Mapping)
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

    def sample(self, n_rows: int, *, rng: Seed = None) -> Dataset:
        """Draw independent rows. With the same seed, a larger sample begins with the smaller one."""
        return Dataset(self.states, forward_sample(self.dag, self._cumulative_tables, n_rows, rng))

    def factors(self, variables: Iterable[str]) -> list[Factor]:
        """The tables that the joint of `variables` depends on. All others sum to one."""
        relevant = self.dag.ancestors(variables)
        return [factor for name, factor in self._factors.items() if name in relevant]

    def marginal(self, variables: Sequence[str]) -> Floats:
        """The exact joint probabilities of `variables`, one axis each."""
        wanted = known_variables(variables, self.states)
        if wanted and wanted == self.dag.family(wanted[-1]) and (joints := self._family_marginals()):
            return joints[wanted]
        check_table_sizes(self.states, [wanted])
        names = tuple(sorted(wanted))
        joint = self._remembered(names, lambda: _read_only(marginal(self.factors(names), names, self._whole_order())))
        return with_axes(Factor(names, joint), wanted)

    def check_family_marginals(self) -> None:
        """Refuse now if any of the network's own families is beyond exact inference, not after all the others."""

        def plan_each() -> bool:
            for family in map(self.dag.family, reversed(self.dag.topological_order)):  # the hardest tend to be last
                factors = self.factors(family)
                elimination_order([factor.variables for factor in factors], sizes_of(factors), family)
            return True

        if not self._family_marginals():
            self._remembered("each family is within reach", plan_each)

    def _family_marginals(self) -> dict[Family, Floats]:
        """All from one pass. If that would be large there are none, and each is asked of its own ancestors."""

        def in_one_pass() -> dict[Family, Floats]:
            joints = factor_marginals(list(self._factors.values()), self._whole_order())
            return {family: _read_only(joint) for family, joint in joints.items()}

        return self._remembered("families", in_one_pass)

    def _whole_order(self) -> dict[str, int]:
        return self._remembered("order", lambda: whole_order(list(self._factors.values())))

    def _remembered(self, question: Hashable, work_out: Callable[[], Known]) -> Known:
        answer = _ANSWERS.get((self.fingerprint, question))
        if answer is None:
            answer = work_out()
            _ANSWERS.put((self.fingerprint, question), answer, _bytes_held(answer))
        return answer

    @cached_property
    def _cumulative_tables(self) -> dict[str, CumulativeTable]:
        return {name: CumulativeTable(table) for name, table in self.tables.items()}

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


# Every sample from one truth asks it about much the same families.
_ANSWERS: BoundedCache[Any] = BoundedCache(32 * 2**20)


def forget_marginals() -> None:
    _ANSWERS.clear()


def _bytes_held(answer: object) -> int:
    return 500 + (sum(map(_bytes_held, answer.values())) if isinstance(answer, dict) else getattr(answer, "nbytes", 0))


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
