"""The PC algorithm: build the graph from independence tests (Spirtes, Glymour and Scheines, 2000).

1. Join every pair, and remove each edge whose ends some set of variables separates (see `skeleton`).
2. Where A – C – B, and A and B were separated without C, only the collider A → C ← B explains it.
3. Add the arrows that Meek's rules force. The result is an equivalence class.
4. Pick one DAG of that class.

Tests on a finite sample can contradict each other. Colliders are taken in order of falling p-value, then by name.
One that would turn an arrow round or close a cycle is left out, and reported as a conflict.
"""

import math
from itertools import combinations, groupby

import networkx as nx

from pgm_core.errors import InputError, TooLargeError
from pgm_core.learning.scores import FamilyScorer
from pgm_core.learning.search.constraints import Constraints
from pgm_core.learning.search.result import HistoryEntry, SearchResult, in_words
from pgm_core.learning.search.skeleton import Separation, Skeleton
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.equivalence import PDAG, Orientation

AVOIDED_BY_RULE = {1: "a new collider", 2: "a cycle", 3: "a cycle or a new collider", 4: "a cycle or a new collider"}
REMOVAL_STEPS = 60  # per size of separating set; beyond that, a step removes several edges


def pc(scorer: FamilyScorer, constraints: Constraints, significance: float) -> SearchResult:
    """Run PC. The scorer only scores the final graph."""
    if constraints.max_parents is not None:
        raise InputError("pc cannot bound the number of parents. Leave max_parents out, or use a score-based method.")
    names = scorer.data.variables
    skeleton = Skeleton(scorer.data, constraints, significance)
    skeleton.thin()
    removals = _removal_steps(names, skeleton.start, skeleton.separations)
    orienter = Orienter(names, removals[-1].graph.undirected, constraints)
    orienter.add_colliders(skeleton.separations)
    orienter.add_forced_arrows()
    dag = orienter.pick_dag()
    try:
        score = scorer.graph(dag)
    except TooLargeError:
        score = None
    steps = [*removals, *orienter.steps]
    steps[-1] = steps[-1]._replace(score=score)
    return SearchResult("pc", dag, tuple(steps), tuple(orienter.conflicts))


def _removal_steps(names: tuple[str, ...], start: list[Edge], separations: list[Separation]) -> list[HistoryEntry]:
    lines = dict.fromkeys(start)
    steps = [
        HistoryEntry(
            "start", (), "Start with a line between every pair that may be joined.", PDAG(names, (), (*lines,))
        )
    ]
    for _, group in groupby(separations, key=lambda separation: len(separation.given)):
        found = list(group)
        per_step = math.ceil(len(found) / REMOVAL_STEPS)
        for index in range(0, len(found), per_step):
            (one, other), given, p_value = found[index]
            removed = tuple(separation.pair for separation in found[index : index + per_step])
            for pair in removed:
                del lines[pair]
            condition = f" given {in_words(given)}" if given else ""
            more = f", and {len(removed) - 1} more for a like reason" if removed[1:] else ""
            reason = f"Remove {one} – {other}, as a test finds no dependence between them{condition}{more}."
            steps.append(HistoryEntry("remove", removed, reason, PDAG(names, (), (*lines,)), p_value=p_value))
    return steps


class Orienter:
    """Turns a skeleton's lines into arrows, never closing a cycle, and notes each step and conflict."""

    def __init__(self, names: tuple[str, ...], lines: tuple[Edge, ...], constraints: Constraints) -> None:
        self.graph = Orientation(names, lines)
        self.arrows = DAG(names).to_networkx()
        self.steps: list[HistoryEntry] = []
        self.conflicts: list[str] = []
        for parent, child in constraints.required.edges:
            self._point(parent, child)
        for child, parent in constraints.forbidden:
            if self.graph.is_line(parent, child):
                if self._leads_to(child, parent):
                    self.graph.remove_line(parent, child)
                    self.conflicts.append(f"{parent} – {child} was removed: its one allowed direction closes a cycle.")
                else:
                    self._point(parent, child)
        if self.graph.arrows:
            self._note("constrain", (*self.graph.arrows,), "Point the edges that the constraints decide.")

    def add_colliders(self, separations: list[Separation]) -> None:
        graph = self.graph
        colliders = [
            (-round(p_value, 9), one, other, child, p_value)
            for (one, other), given, p_value in separations
            for child in graph.adjacent[one] & graph.adjacent[other]
            if child not in given
        ]
        for _, one, other, child, p_value in sorted(colliders):
            collider = f"{one} → {child} ← {other}"
            if self._leads_to(child, one) or self._leads_to(child, other):
                self.conflicts.append(f"The collider {collider} was left out: it contradicts earlier arrows.")
            elif new := tuple((parent, child) for parent in (one, other) if graph.is_line(parent, child)):
                reason = f"Point {collider}: the two were separated without {child}, so it is their common effect."
                self._orient("collider", new, reason, p_value)

    def add_forced_arrows(self) -> None:
        for parent, child, rule in self.graph.forced_arrows():
            if not self._leads_to(child, parent):
                avoided = AVOIDED_BY_RULE[rule]
                reason = f"Point {parent} → {child} by Meek's rule {rule}: the other direction would make {avoided}."
                self._orient("orient", ((parent, child),), reason)

    def pick_dag(self) -> DAG:
        """Take away one sink after another, with its lines pointing in (Dor and Tarsi, 1992)."""
        graph, left = self.graph, set(self.graph.variables)

        def new_colliders(sink: str) -> list[Edge]:
            return [
                (one, other)
                for one, other in combinations(sorted(graph.adjacent[sink] & left), 2)
                if other not in graph.adjacent[one] and (graph.is_line(one, sink) or graph.is_line(other, sink))
            ]

        chosen: list[Edge] = []
        while graph.lines:
            sinks = sorted((name for name in left if not graph.children[name] & left), reverse=True)
            sink = next((name for name in sinks if not new_colliders(name)), sinks[0])
            self.conflicts += [
                f"{one} → {sink} ← {other} is a collider that no test asked for: no DAG fits all the tests."
                for one, other in new_colliders(sink)
            ]
            left.remove(sink)
            for parent in sorted(graph.adjacent[sink]):
                if graph.is_line(parent, sink):
                    graph.orient(parent, sink)
                    chosen.append((parent, sink))
        if chosen:
            self._note("pick", (*chosen,), "The tests cannot orient the remaining edges, so pick one DAG that fits.")
        return graph.freeze().to_dag()

    def _leads_to(self, start: str, goal: str) -> bool:
        return nx.has_path(self.arrows, start, goal)

    def _point(self, parent: str, child: str) -> None:
        self.graph.orient(parent, child)
        self.arrows.add_edge(parent, child)

    def _orient(self, action: str, arrows: tuple[Edge, ...], reason: str, p_value: float | None = None) -> None:
        for parent, child in arrows:
            self._point(parent, child)
        self._note(action, arrows, reason, p_value)

    def _note(self, action: str, edges: tuple[Edge, ...], reason: str, p_value: float | None = None) -> None:
        self.steps.append(HistoryEntry(action, edges, reason, self.graph.freeze(), p_value=p_value))
