"""A directed acyclic graph over named variables: a model's structure, without its numbers."""

from collections.abc import Iterable
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import networkx as nx

from pgm_core.errors import InputError, check_known, checked_list
from pgm_core.models.variables import Family, distinct_names

Edge = tuple[str, str]


class DAG:
    """Variables and (parent, child) edges. A variable's parents keep the order of its edges.

    >>> DAG(["Rain", "Wet"], [("Rain", "Wet")]).family("Wet")
    ('Rain', 'Wet')
    """

    def __init__(self, variables: Iterable[str], edges: Iterable[Edge] = ()) -> None:
        self.variables = distinct_names("variable", variables)
        for variable in self.variables:
            if not isinstance(variable, str):
                raise InputError(f"A variable's name must be text: write {str(variable)!r}, not {variable!r}.")
        self.edges = tuple(dict.fromkeys(map(_as_edge, checked_list("edges", edges))))
        self.parents: dict[str, tuple[str, ...]] = dict.fromkeys(self.variables, ())
        for parent, child in self.edges:
            check_known("variable", parent, self.parents)
            check_known("variable", child, self.parents)
            self.parents[child] += (parent,)
        try:
            self.topological_order = tuple(TopologicalSorter(self.parents).static_order())
        except CycleError as error:
            raise InputError(f"The edges form a cycle: {' → '.join(error.args[1])}. Remove one of them.") from None

    def family(self, variable: str) -> Family:
        """The variable's parents, then the variable: the axes of its table."""
        return (*self.parents[variable], variable)

    @property
    def families(self) -> list[Family]:
        return [self.family(variable) for variable in self.variables]

    def ancestors(self, variables: Iterable[str]) -> set[str]:
        """The variables themselves, and every variable with a directed path to one of them."""
        return set().union(*nx.bfs_layers(self._upwards, list(variables)))

    def to_networkx(self) -> "nx.DiGraph[str]":
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.variables)
        graph.add_edges_from(self.edges)
        return graph

    @cached_property
    def _upwards(self) -> "nx.DiGraph[str]":
        return self.to_networkx().reverse(copy=False)

    def __reduce__(self) -> tuple[object, ...]:
        return DAG, (self.variables, self.edges)  # without the networkx graph, which is quick to make again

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
