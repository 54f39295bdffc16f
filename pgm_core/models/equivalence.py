"""Graphs that no data can tell apart (Koller and Friedman, section 3.3.4).

A → B → C and A ← B → C state the same independences, and A → B ← C does not. Two DAGs are *equivalent* when they
join the same pairs and have the same *colliders*: two unjoined parents of one child. Their class is drawn as one
partly directed graph, with an arrow where all members agree and a plain line where they differ.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from pgm_core.errors import InputError, checks_types
from pgm_core.models.dag import DAG, Edge


@dataclass(frozen=True, eq=False)
class PDAG:
    """A partly directed graph: (parent, child) arrows, and lines whose two ends come in no particular order."""

    variables: tuple[str, ...]
    directed: tuple[Edge, ...] = ()
    undirected: tuple[Edge, ...] = ()

    def to_dag(self) -> DAG:
        """The same graph as a DAG, if it has arrows only."""
        if self.undirected:
            raise InputError(f"The edge {' – '.join(self.undirected[0])} has no direction, so this is not yet a DAG.")
        return DAG(self.variables, self.directed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PDAG) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def _content(self) -> object:
        return frozenset(self.variables), frozenset(self.directed), frozenset(map(frozenset, self.undirected))


@checks_types
def equivalence_class(dag: DAG) -> PDAG:
    """The class of a DAG (its CPDAG): keep the colliders' arrows, then add every arrow that they force.

    >>> equivalence_class(DAG(["A", "B", "C", "D"], [("A", "B"), ("B", "D"), ("C", "D")]))
    PDAG(variables=('A', 'B', 'C', 'D'), directed=(('B', 'D'), ('C', 'D')), undirected=(('A', 'B'),))
    """
    graph = Orientation(dag.variables, dag.edges)
    for child, parents in dag.parents.items():
        for one, other in combinations(parents, 2):
            if other not in graph.adjacent[one]:
                graph.orient(one, child)
                graph.orient(other, child)
    for parent, child, _ in graph.forced_arrows():
        graph.orient(parent, child)
    return graph.freeze()


class Orientation:
    """A graph whose lines are turned into arrows one at a time."""

    def __init__(self, variables: Iterable[str], lines: Iterable[Edge]) -> None:
        self.variables = tuple(variables)
        self.lines = dict.fromkeys(lines)  # unlike a set, a dict has the same order in every process
        self.arrows: dict[Edge, None] = {}
        self.parents: dict[str, set[str]] = {name: set() for name in self.variables}
        self.children: dict[str, set[str]] = {name: set() for name in self.variables}
        self.adjacent: dict[str, set[str]] = {name: set() for name in self.variables}
        for one, other in self.lines:
            self.adjacent[one].add(other)
            self.adjacent[other].add(one)

    def is_line(self, one: str, other: str) -> bool:
        return (one, other) in self.lines or (other, one) in self.lines

    def orient(self, parent: str, child: str) -> None:
        self.lines.pop((parent, child), None)
        self.lines.pop((child, parent), None)
        self.arrows[parent, child] = None
        self.parents[child].add(parent)
        self.children[parent].add(child)

    def remove_line(self, one: str, other: str) -> None:
        del self.lines[(one, other) if (one, other) in self.lines else (other, one)]
        self.adjacent[one].remove(other)
        self.adjacent[other].remove(one)

    def leads_to(self, start: str, goal: str) -> bool:
        """Whether a path of arrows runs from `start` to `goal`."""
        seen, frontier = {start}, {start}
        while frontier and goal not in seen:
            frontier = {child for name in frontier for child in self.children[name]} - seen
            seen |= frontier
        return goal in seen

    def forced_arrows(self) -> Iterator[tuple[str, str, str]]:
        """Yield (parent, child, what the opposite arrow would make), until orienting them forces no more."""
        n_lines = None
        while n_lines != len(self.lines):
            n_lines = len(self.lines)
            for one, other in list(self.lines):
                for parent, child in (one, other), (other, one):
                    if self.is_line(parent, child) and (harm := self._harm_of_opposite(parent, child)):
                        yield parent, child, harm

    def freeze(self) -> PDAG:
        return PDAG(self.variables, tuple(self.arrows), tuple(self.lines))

    def _harm_of_opposite(self, parent: str, child: str) -> str | None:
        """Meek's four rules, in order."""
        if self.parents[parent] - self.adjacent[child]:
            return "a new collider"
        if self.children[parent] & self.parents[child]:
            return "a cycle"
        if not self.parents[child]:
            return None
        neighbours = self.adjacent[parent] - self.parents[parent] - self.children[parent] - {child}
        if any(b not in self.adjacent[a] for a, b in combinations(neighbours & self.parents[child], 2)) or any(
            self.children[far] & self.parents[child] & self.adjacent[parent]
            for far in neighbours - self.adjacent[child]
        ):
            return "a cycle or a new collider"
        return None
