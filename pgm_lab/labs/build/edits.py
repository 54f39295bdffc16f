"""A graph drawn by hand, kept as the list of clicks that made it: that gives the link, the trail and undo at once.

An edit is two variables, by position. It adds the edge from the first to the second, removes it if it is there,
and reverses it if it runs the other way. The edit "x" removes every edge.
"""

import itertools
import math
from dataclasses import dataclass, field
from typing import Self

import networkx as nx

import pgm_core as pgm
from pgm_core.models.dag import Edge
from pgm_core.models.variables import States
from pgm_lab.settings.kinds import Text
from pgm_lab.settings.values import Changes

CLEAR = "x"
_EDIT = rf"{CLEAR}|\d{{1,4}}-\d{{1,4}}"
EDITS = Text("edits", "Edits", "The clicks that drew the graph.", "", rf"(({_EDIT})(,({_EDIT}))*)?")
MAX_CELLS = 4096
MAX_EDGES = 300
UNDOABLE = 100  # older edits are merged, so that the link stays short


@dataclass
class Drawing:
    states: States
    graphs: list[tuple[Edge, ...]] = field(default_factory=lambda: [()])  # after each accepted edit
    edits: list[Edge | None] = field(default_factory=list)  # None clears
    refusal: str = ""  # of the last edit, if it was refused
    cycle: list[Edge] = field(default_factory=list)  # that edit, then the path that it would close

    @classmethod
    def replay(cls, text: str, states: States) -> Self:
        drawing, names = cls(states), list(states)
        for edit in filter(None, text.split(",")):
            if edit == CLEAR:
                drawing.clear()
                continue
            first, second = map(int, edit.split("-"))
            if first != second and max(first, second) < len(names):
                drawing.apply(names[first], names[second])
            else:
                drawing.refusal, drawing.cycle = "the link names a pair of variables that this truth does not have", []
        return drawing

    def clear(self) -> None:
        self.refusal, self.cycle = "", []
        self.graphs.append(())
        self.edits.append(None)

    def apply(self, parent: str, child: str) -> None:
        before = self.graphs[-1]
        others = tuple(edge for edge in before if {*edge} != {parent, child})
        after = others if (parent, child) in before else (*others, (parent, child))
        n_cells = math.prod(len(self.states[name]) for name in [child, *(a for a, b in after if b == child)])
        way_back = _path(others, child, parent) if after is not others else []
        self.refusal, self.cycle = "", []
        if way_back:
            self.cycle = [(parent, child), *way_back]
            self.refusal = (
                f"{' → '.join([parent, child, *(b for _, b in way_back)])} would be a cycle, so remove one of its "
                "other edges first"
            )
        elif after is not others and n_cells > MAX_CELLS:
            self.refusal = f"the table of {child} would have {n_cells:,} cells, and the limit here is {MAX_CELLS:,}"
        elif len(after) > MAX_EDGES:
            self.refusal = f"a graph here may have at most {MAX_EDGES} edges"
        else:
            self.graphs.append(after)
            self.edits.append((parent, child))

    def text(self, *, undone: int = 0) -> str:
        """The accepted edits, without the last few."""
        end = len(self.edits) - undone
        start = max(0, end - UNDOABLE)
        position = {name: index for index, name in enumerate(self.states)}
        edits = [*self.graphs[start], *self.edits[start:end]]
        return ",".join(f"{position[edit[0]]}-{position[edit[1]]}" if edit else CLEAR for edit in edits)

    def then(self, edit: str) -> Changes:
        return {EDITS.name: f"{self.text()},{edit}".removeprefix(",")}

    def undo(self) -> Changes:
        """Take back the last edit. If that was refused, only its message goes."""
        return {EDITS.name: self.text(undone=0 if self.refusal else 1)} if self.edits or self.refusal else {}

    def dags(self, last: int) -> list[pgm.DAG]:
        return [pgm.DAG(self.states, edges) for edges in self.graphs[-last:]]

    def last_change(self) -> str:
        if not self.edits[-1]:
            return "Removed every edge"
        parent, child = self.edits[-1]
        verb = {1: "Added", 0: "Reversed to", -1: "Removed"}[len(self.graphs[-1]) - len(self.graphs[-2])]
        return f"{verb} {parent} → {child}"


def _path(edges: tuple[Edge, ...], start: str, goal: str) -> list[Edge]:
    """The edges of a shortest directed path, or none."""
    graph = nx.DiGraph(list(edges))
    routes = nx.single_source_shortest_path(graph, start) if start in graph else {}
    return list(itertools.pairwise(routes.get(goal, [])))
