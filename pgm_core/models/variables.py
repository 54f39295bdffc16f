"""Variables and their states, and the size of a table over them.

A table over some variables is an array with one axis per variable. A *family* is a variable's parents
followed by the variable itself, so the last axis of a family's table is always the child.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgm_core.errors import InputError, TooLargeError, check_known

States = Mapping[str, tuple[str, ...]]
Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

MAX_CELLS = 2**25  # 256 MB of probabilities
MAX_AXES = 60  # numpy allows 64, even of length one


def distinct_names(kind: str, names: Iterable[str]) -> tuple[str, ...]:
    """Return the names as a tuple, refusing any that occurs twice."""
    if isinstance(names, str):
        raise InputError(f"Give each {kind} as an item of a list, such as [{names!r}], not as one string.")
    try:
        names = tuple(names)
        n_distinct = len(set(names))
    except TypeError:
        raise InputError(f"Give each {kind} by its name, as an item of one flat list.") from None
    if n_distinct < len(names):
        [(repeated, _)] = Counter(names).most_common(1)
        raise InputError(f"The {kind} {repeated!r} occurs twice. Name each one once.")
    return names


def known_variables(variables: Iterable[str], states: States) -> tuple[str, ...]:
    """Return the names as a tuple, refusing any that occurs twice or has no states."""
    names = distinct_names("variable", variables)
    for name in names:
        if name not in states:
            check_known("variable", name, states)
    return names


def declared_states(variable: str, states: Iterable[object]) -> tuple[str, ...]:
    """Return a variable's states as distinct pieces of text."""
    names = distinct_names(f"state of {variable}", states if isinstance(states, str) else map(str, states))
    if not names:
        raise InputError(f"{variable} has no states. Give it at least one.")
    return names


def table_shape(states: States, variables: Sequence[str]) -> tuple[int, ...]:
    """Return the shape of the table over `variables`, or refuse a table too large to hold."""
    shape = tuple([len(states[name]) for name in known_variables(variables, states)])
    if math.prod(shape) > MAX_CELLS or len(shape) > MAX_AXES:
        raise TooLargeError(
            f"The table over {variables[-1]} and {len(variables) - 1} other variables is too large for exact work "
            f"(the limit is {MAX_CELLS:,} cells and {MAX_AXES} variables). Use fewer parents or fewer states."
        )
    return shape


def check_table_sizes(states: States, families: Iterable[Sequence[str]]) -> None:
    """Refuse a table too large before any of the others is counted."""
    for family in families:
        table_shape(states, family)


def free_parameters(states: States, family: Sequence[str]) -> int:
    """Count q(r - 1): each of a table's q rows has r entries, and they sum to one."""
    return math.prod([len(states[parent]) for parent in family[:-1]]) * (len(states[family[-1]]) - 1)


def count_parameters(states: States, parents: Mapping[str, Sequence[str]]) -> int:
    """The number of free parameters, d, of the graph that gives each variable these parents."""
    return sum(free_parameters(states, (*own, child)) for child, own in parents.items())


def as_rows(table: NDArray[Any]) -> NDArray[Any]:
    """A family's table with one row for each configuration of the parents."""
    return table.reshape(-1, table.shape[-1])


def cell_index(columns: Sequence[Integers], shape: Sequence[int], n_rows: int) -> Integers:
    """Number the cell of a table that each row falls in, the last column counting fastest."""
    if not columns:
        return np.zeros(n_rows, dtype=np.uint8)
    index = columns[0]
    if len(columns) > 1:
        index = index.astype(np.min_scalar_type(math.prod(shape)))  # narrow integers are faster
        for at in range(1, len(columns)):
            index *= shape[at]
            index += columns[at]
    return index
