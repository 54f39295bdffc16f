"""A graph whose edges change with the main slider, while its variables stay in place."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, Self

from pgm_core import DAG
from pgm_core.evaluation.graphs import ComparedEdge, EdgeJudge, GraphComparison
from pgm_core.models.equivalence import PDAG
from pgm_lab.names import short_names
from pgm_lab.panels.layout import layered
from pgm_lab.scene import Json
from pgm_lab.settings.values import Changes

KINDS = {
    "correct": "The truth has this edge too.",
    "reversed": "The truth has this edge the other way round. Often no data can tell the two apart.",
    "spurious": "The truth has no such edge.",
    "missing": "The truth has this edge, and the model does not.",
}

OF_SEARCHES = {
    "misoriented": "The truth joins this pair too, but its equivalence class directs it differently.",
    "undecided": "The truth has an arrow here, and the search has not directed its line yet.",
}
ABOUT_LINES = "plain lines: data cannot tell their direction"


class Arrow(NamedTuple):
    parent: str
    child: str
    kind: str = "plain"  # or faint, cycle, refused, or a judgement against the truth
    directed: bool = True
    weight: float | None = None  # from 0 to 1, drawn as thickness


class Node(NamedTuple):
    """How a variable differs from the rest, and which settings a click on it changes."""

    tones: Sequence[str] = ("",)  # selected, observed, target or hidden; for each step, or one for all
    tags: Sequence[str] = ("",)  # a state, shown after the name
    changes: Changes | None = None


@dataclass(frozen=True)
class Graph:
    id: str
    title: str
    frame: DAG  # lends its layout
    steps: Sequence[Sequence[Arrow]]  # for each step, or one for all
    nodes: Mapping[str, Node] = field(default_factory=dict)
    scale: str = ""
    legend: Sequence[str] = ()  # kinds of edge to count
    is_truth: bool = False
    pairs: Callable[[int, int], Changes] | None = None  # what picking two variables changes, given their positions
    hint: str = ""  # what a click does; shown only where it does
    opens: str = ""  # the panel that a click on a variable brings up
    height: float = 1

    def changes_for(self, key: str) -> Changes:
        if self.pairs and (pair := re.fullmatch(r"(\d{1,4})-(\d{1,4})", key)):
            return self.pairs(int(pair[1]), int(pair[2]))
        return self.nodes.get(key, Node()).changes or {}

    def inert(self) -> Self:
        """The graph with nothing to click."""
        return replace(self, nodes={name: node._replace(changes=None) for name, node in self.nodes.items()}, hint="")

    def concealed(self) -> Self | None:
        steps = [
            [
                arrow if arrow.kind in ("faint", "cycle", "refused") else arrow._replace(kind="plain")
                for arrow in step
                if arrow.kind != "missing"
            ]
            for step in self.steps
        ]
        return None if self.is_truth else replace(self.inert() if self.opens else self, steps=steps, legend=())

    def payload(self) -> Json:
        counts = [Counter(arrow.kind for arrow in step) for step in self.steps]
        labels = short_names(self.frame.variables)
        return {
            "kind": "graph",
            "id": self.id,
            "title": self.title,
            "scale": self.scale,
            "height": self.height,
            "rows": [
                [
                    {"name": name, "label": labels[name], "x": x, **self.nodes.get(name, Node())._asdict()}
                    for name, x in row
                ]
                for row in layered(self.frame)
            ],
            "arrows": _spans(self.steps),
            "steps": len(self.steps),
            "variables": self.frame.variables,
            "legend": [
                {"kind": kind, "help": (KINDS | OF_SEARCHES)[kind], "counts": [count[kind] for count in counts]}
                for kind in self.legend
            ],
            "pairs": bool(self.pairs),
            "hint": self.hint,
        }


def judged(graphs: Iterable[DAG | PDAG], truth: DAG, *, as_classes: bool = False) -> list[list[Arrow]]:
    """Each graph's edges with their verdicts."""
    return as_arrows(map(EdgeJudge(truth, as_classes=as_classes).compare, graphs), as_classes=as_classes)


def plain_arrows(graph: PDAG) -> list[Arrow]:
    return [*(Arrow(*edge) for edge in graph.directed), *(Arrow(*edge, directed=False) for edge in graph.undirected)]


def as_arrows(comparisons: Iterable[GraphComparison], *, as_classes: bool) -> list[list[Arrow]]:
    """Any difference in direction is one kind of mistake."""
    direction = "misoriented" if as_classes else "reversed"

    @cache
    def arrow(edge: ComparedEdge) -> Arrow:
        kind = direction if edge.status in ("reversed", "misoriented") else edge.status
        return Arrow(edge.parent, edge.child, kind, edge.directed)

    return [list(map(arrow, comparison.edges)) for comparison in comparisons]


def _spans(steps: Sequence[Sequence[Arrow]]) -> list[Json]:
    """Each arrow once for every run of steps in which it is drawn, rather than once a step."""
    spans = []
    since: dict[Arrow, int] = {}
    for step, arrows in enumerate([*steps, []]):
        present = set(arrows)
        spans += [
            {**arrow._asdict(), "first": since.pop(arrow), "last": step - 1}
            for arrow in list(since)
            if arrow not in present
        ]
        since.update({arrow: step for arrow in arrows if arrow not in since})
    return spans
