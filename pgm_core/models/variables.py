"""Variables and their states, and the size of a table over them.

A table over some variables is an array with one axis per variable. A *family* is a variable's parents
followed by the variable itself, so the last axis of a family's table is always the child.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pgm_core.arrays import MAX_AXES, MAX_CELLS, Integers
from pgm_core.errors import InputError, TooLargeError, check_known

States = Mapping[str, tuple[str, ...]]
Family = tuple[str, ...]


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


def recoded(name: str, codes: Integers, found: Sequence[str], wanted: Sequence[str]) -> Integers:
    """Turn positions in `found` into positions in `wanted`, refusing a state that occurs and is not wanted."""
    position = {state: index for index, state in enumerate(wanted)}
    for index, state in enumerate(found):
        if state not in position and (codes == index).any():
            check_known(f"state of {name}:", state, wanted)
    return np.array([position.get(state, 0) for state in found], dtype=np.min_scalar_type(len(wanted) - 1)).take(codes)
