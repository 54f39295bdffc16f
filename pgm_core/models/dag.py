"""A directed acyclic graph over named variables: a model's structure, without its numbers."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from pgm_core.errors import InputError, check_known, checks_types
from pgm_core.models.variables import distinct_names

Edge = tuple[str, str]


class DAG:
    """Variables and (parent, child) edges. A variable's parents keep the order of its edges.

    >>> DAG(["Rain", "Wet"], [("Rain", "Wet")]).family("Wet")
    ('Rain', 'Wet')
    """

    @checks_types
    def __init__(self, variables: Iterable[str], edges: Iterable[Edge] = ()) -> None:
        self.variables = distinct_names("variable", variables)
        for variable in self.variables:
            if not isinstance(variable, str):
                raise InputError(f"A variable's name must be text: write {str(variable)!r}, not {variable!r}.")
        self.edges = tuple(dict.fromkeys(map(_as_edge, edges)))
        self.parents: dict[str, tuple[str, ...]] = dict.fromkeys(self.variables, ())
        for parent, child in self.edges:
            check_known("variable", parent, self.parents)
            check_known("variable", child, self.parents)
            self.parents[child] += (parent,)
        try:
            self.topological_order = tuple(TopologicalSorter(self.parents).static_order())
        except CycleError as error:
            raise InputError(f"The edges form a cycle: {' → '.join(error.args[1])}. Remove one of them.") from None

    def family(self, variable: str) -> tuple[str, ...]:
        """The variable's parents, then the variable: the axes of its table."""
        return (*self.parents[variable], variable)

    def ancestors(self, variables: Iterable[str]) -> set[str]:
        """The variables themselves, and every variable with a directed path to one of them."""
        found = set(variables)
        frontier = list(found)
        while frontier:
            for parent in self.parents[frontier.pop()]:
                if parent not in found:
                    found.add(parent)
                    frontier.append(parent)
        return found

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DAG) and (set(self.variables), set(self.edges)) == (
            set(other.variables),
            set(other.edges),
        )

    def __hash__(self) -> int:
        return hash((frozenset(self.variables), frozenset(self.edges)))

    def __repr__(self) -> str:
        return f"DAG({list(self.variables)}, {list(self.edges)})"


def _as_edge(pair: Iterable[str]) -> Edge:
    match tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else None:
        case (str(parent), str(child)):
            return parent, child
    raise InputError(f"An edge must be a (parent, child) pair of names, not {pair!r}.")
