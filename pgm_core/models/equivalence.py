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
    """The class of a DAG (its CPDAG): keep the colliders' arrows, then add those that Meek's rules force.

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

    def forced_arrows(self) -> Iterator[tuple[str, str, int]]:
        """Yield (parent, child, the number of Meek's rule), until orienting them forces no more."""
        n_lines = None
        while n_lines != len(self.lines):
            n_lines = len(self.lines)
            for one, other in list(self.lines):
                for parent, child in (one, other), (other, one):
                    if self.is_line(parent, child) and (rule := meeks_rule(self, parent, child)):
                        yield parent, child, rule

    def freeze(self) -> PDAG:
        return PDAG(self.variables, tuple(self.arrows), tuple(self.lines))


def meeks_rule(graph: Orientation, a: str, b: str) -> int | None:
    """The first of Meek's four rules (1995) that turns the line a – b into a → b."""
    parents, children, adjacent = graph.parents, graph.children, graph.adjacent
    if parents[a] - adjacent[b]:
        return 1  # c → a – b, with c and b unjoined
    if children[a] & parents[b]:
        return 2  # a → c → b
    lines = adjacent[a] - parents[a] - children[a] - {b} if parents[b] else set()
    if any(d not in adjacent[c] for c, d in combinations(lines & parents[b], 2)):
        return 3  # a – c → b and a – d → b, with c and d unjoined
    if any(children[c] & parents[b] & adjacent[a] for c in lines - adjacent[b]):
        return 4  # a – c → d → b, with c and b unjoined, and a and d joined
    return None
