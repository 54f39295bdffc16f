"""Which truth the visitor has picked, and whether it can be worked with exactly."""

import math
from dataclasses import replace
from typing import Any

import pgm_core as pgm
from pgm_core.catalog.random import most_random_edges
from pgm_core.catalog.truths import built_in_network
from pgm_core.evaluation.estimate import REFERENCE_ROWS
from pgm_core.inference.ordering import elimination_order
from pgm_lab.scene import Scene, View
from pgm_lab.settings import Choice, Number, Setting
from pgm_lab.visit import Visit

OWN = "own"
NETWORK = Choice(
    "network",
    "Truth",
    "The network that the rows are drawn from. The learner never sees it, only the rows.",
    default="commute",
    options={name: entry.title for name, entry in pgm.CATALOG.items()} | {OWN: "Your network"},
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
BOUND_TO_TRUTH = ("step", "variable", "targets", "target", "evidence", "hidden", "edits", "move", "classifier_step")
MAX_VARIABLES = 250
SMALL_JOINT, SMALL_STEP = 2**18, 2**12  # cells; a question about a learned family can multiply a step by 1,024
NO_NETWORK = (
    "This view uses a network of your own, and the server has none: a link cannot carry one, and an upload does not "
    "outlive a server restart. Upload the file again under Explore, Your network, or pick another truth."
)


def random_settings(visit: Visit) -> list[Setting[Any]]:
    return [VARIABLES, _edges(visit), STATES, EDGE_STRENGTH, NETWORK_SEED]


def whole_truth(visit: Visit, choice: Choice = NETWORK) -> pgm.Network:
    """The network as it was picked, whatever its size."""
    if visit[choice] == "random":
        shape = {"n_states": visit[STATES], "edge_strength": visit[EDGE_STRENGTH], "rng": visit[NETWORK_SEED]}
        return visit.run(pgm.random_network, visit[VARIABLES], visit[_edges(visit)], **shape)
    if visit[choice] != OWN:
        return built_in_network(visit[choice])
    visit.uses_upload = True
    if visit.uploads.network is None:
        raise pgm.InputError(NO_NETWORK)
    return visit.uploads.network


def chosen_truth(visit: Visit, most: int = MAX_VARIABLES, choice: Choice = NETWORK) -> pgm.Network:
    """The truth as a lab can use it: with at most `most` variables, and sampled if exact work would be too heavy."""
    truth = whole_truth(visit, choice)
    if len(truth.variables) > most:
        visit.notes[
            f"This lab handles {most} variables, and the network has {len(truth.variables):,}. It uses the top "
            f"{most}, whose joint distribution is unchanged."
        ] = None
        truth = visit.run(pgm.top_of, truth, most)
    visit.estimating |= visit[choice] in ("random", OWN) and visit.cached(_is_tangled, truth)
    visit.truth = visit.run(pgm.SampledTruth, truth) if visit.estimating else truth
    return visit.truth


def exact_or_estimated(view: View, visit: Visit) -> Scene:
    """The view's scene with exact numbers or, if the truth is too tangled for that, with labelled estimates."""
    try:
        scene = view(visit)
    except pgm.TooLargeError:
        if visit.estimating or not visit.truth:
            raise
        visit.estimating = True
        visit.records.clear()
        visit.postponed.clear()
        scene = view(visit)
    if isinstance(visit.truth, pgm.SampledTruth):
        note = f"This truth is too tangled for exact work. Risk and KL are estimates from {REFERENCE_ROWS:,} fresh rows"
        if scene.model and (model := scene.model()).variables == visit.truth.variables:
            note += f", with a standard error of {visit.unit.say(visit.truth.kl_standard_error(model))} at the cursor"
        visit.notes[f"{note}."] = None
    return replace(scene, notes=[*visit.notes, *scene.notes])


def natural_target(name: str, truth: pgm.Network) -> str:
    return truth.dag.topological_order[-1] if name in ("random", OWN) else pgm.CATALOG[name].target


def variable_choice(name: str, label: str, help: str, variables: tuple[str, ...], default: str = "") -> Choice:
    """A setting that names one variable, or none if the default is none."""
    return Choice(name, label, help, default, ({} if default else {"": "None"}) | {each: each for each in variables})


def _edges(visit: Visit) -> Number[int]:
    most = most_random_edges(visit[VARIABLES])
    return replace(EDGES, default=min(EDGES.default, most), stops=range(most + 1))


def _is_tangled(truth: pgm.Network) -> bool:
    """The library would go on to tables of hundreds of megabytes, which a shared server cannot afford."""
    sizes = {name: len(states) for name, states in truth.states.items()}
    try:
        steps = elimination_order(map(truth.dag.family, truth.variables), sizes)
    except pgm.TooLargeError:
        return True
    return math.prod(sizes.values()) > SMALL_JOINT and max(steps.values()) > SMALL_STEP
