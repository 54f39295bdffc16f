"""Which truth the visitor has picked."""

from dataclasses import replace
from typing import Any

import pgm_core as pgm
from pgm_core.catalog.random import most_random_edges
from pgm_core.catalog.truths import built_in_network
from pgm_core.evaluation.estimate import REFERENCE_ROWS
from pgm_lab.scene import Scene, View
from pgm_lab.settings import Choice, Number, Setting
from pgm_lab.visit import Visit

NETWORK = Choice(
    "network",
    "Truth",
    "The network that the rows are drawn from. The learner never sees it, only the rows.",
    default="commute",
    options={name: entry.title for name, entry in pgm.CATALOG.items()},
)
VARIABLES = Number("n_variables", "Variables", "How many variables the truth has.", default=10, stops=range(3, 31))
EDGES = Number("n_edges", "Edges", "How many edges it has. No variable gets over four parents.", default=12, stops=())
STATES = Number("n_states", "States", "How many values each variable can take.", default=2, stops=range(2, 6))
EDGE_STRENGTH = Number(
    "edge_strength",
    "Edge strength",
    "At 0 the edges do nothing. At 1 the parents all but decide the child.",
    default=0.7,
    stops=[step / 10 for step in range(11)],
)
NETWORK_SEED = Number(
    "network_seed", "Network seed", "Another seed draws another graph.", default=0, stops=range(2**32)
)

# These settings name a truth's own variables or steps, so another truth starts them afresh.
BOUND_TO_TRUTH = ("step", "variable", "targets", "target", "evidence", "hidden", "edits", "move")


def random_settings(visit: Visit) -> list[Setting[Any]]:
    return [VARIABLES, _edges(visit), STATES, EDGE_STRENGTH, NETWORK_SEED]


def chosen_truth(visit: Visit) -> pgm.Network:
    """The truth, or its stand-in where exact inference has been refused."""
    if visit[NETWORK] == "random":
        shape = {"n_states": visit[STATES], "edge_strength": visit[EDGE_STRENGTH], "rng": visit[NETWORK_SEED]}
        truth = visit.run(pgm.random_network, visit[VARIABLES], visit[_edges(visit)], **shape)
    else:
        truth = built_in_network(visit[NETWORK])
    return visit.run(pgm.SampledTruth, truth) if visit.estimating else truth


def variable_choice(name: str, label: str, help: str, variables: tuple[str, ...], default: str = "") -> Choice:
    """A setting that names one variable, or none if the default is none."""
    return Choice(name, label, help, default, ({} if default else {"": "None"}) | {each: each for each in variables})


def _edges(visit: Visit) -> Number[int]:
    most = most_random_edges(visit[VARIABLES])
    return replace(EDGES, default=min(EDGES.default, most), stops=range(most + 1))


def exact_or_estimated(view: View, visit: Visit) -> Scene:
    """The view's scene with exact numbers or, if the truth is too tangled for that, with labelled estimates."""
    try:
        return view(visit)
    except pgm.TooLargeError:
        visit.estimating = True
        visit.records.clear()
        visit.postponed.clear()
    scene = view(visit)
    note = (
        f"This truth is too tangled for exact inference. Risk and KL are estimates from {REFERENCE_ROWS:,} fresh rows."
    )
    return replace(scene, notes=[note, *scene.notes])
