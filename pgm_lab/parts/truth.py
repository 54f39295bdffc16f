"""Which truth the visitor has picked, and whether it can be worked with exactly."""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pgm_core as pgm
from pgm_core.catalog.random import most_random_edges
from pgm_core.catalog.truths import built_in_network
from pgm_core.evaluation.estimate import REFERENCE_ROWS
from pgm_core.inference.ordering import elimination_order
from pgm_lab.bench import Bench
from pgm_lab.markdown import as_text
from pgm_lab.scene import Scene, View
from pgm_lab.settings.kinds import Choice, Number, Setting
from pgm_lab.sidebar import Caption, Folded, Idle, Item

# These settings name a truth's own variables or steps, so another truth starts them afresh.
BOUND_TO_TRUTH = (
    *("variable", "targets", "target", "evidence", "hidden", "edits"),
    *("step", "move", "classifier_step", "penalty_step"),
)

OWN = "own"
NETWORK = Choice(
    "network",
    "Truth",
    "The network that the rows are drawn from. The learner never sees it, only the rows.",
    default="commute",
    options={name: entry.title for name, entry in pgm.CATALOG.items()} | {OWN: "Your network"},
    resets=BOUND_TO_TRUTH,
)
VARIABLES = Number(
    "n_variables",
    "Variables",
    "How many variables the truth has.",
    default=10,
    stops=range(3, 31),
    resets=BOUND_TO_TRUTH,
)
EDGES = Number(
    "n_edges",
    "Edges",
    "How many edges it has. No variable gets over four parents.",
    default=12,
    stops=(),
    resets=BOUND_TO_TRUTH,
)
STATES = Number(
    "n_states", "States", "How many values each variable can take.", default=2, stops=range(2, 6), resets=BOUND_TO_TRUTH
)
EDGE_STRENGTH = Number(
    "edge_strength",
    "Edge strength",
    "At 0 the edges do nothing. At 1 the parents all but decide the child.",
    default=0.7,
    stops=[step / 10 for step in range(11)],
    resets=BOUND_TO_TRUTH,
)
NETWORK_SEED = Number(
    "network_seed",
    "Network seed",
    "Another seed draws another graph.",
    default=0,
    stops=range(2**32),
    resets=BOUND_TO_TRUTH,
)

NAMING_THE_TRUTH = tuple(each.name for each in (NETWORK, VARIABLES, EDGES, STATES, EDGE_STRENGTH, NETWORK_SEED))
MAX_VARIABLES = 250
MAX_SEARCHED_VARIABLES = 80  # beyond this a search takes minutes, and its graph cannot be read
SMALL_JOINT, SMALL_STEP = 2**18, 2**12  # cells; a question about a learned family can multiply a step by 1,024
NO_NETWORK = (
    "This view uses a network of your own, and the server has none: a link cannot carry one, and an upload does not "
    "outlive a server restart. Upload the file again under Explore, Your network, or pick another truth."
)


@dataclass(frozen=True)
class TruthMenu:
    """The truths that a lab offers. Of a larger one it uses the first `most` variables."""

    choice: Choice = NETWORK
    most: int = MAX_VARIABLES
    is_needed: Callable[[Bench], bool] = lambda bench: True

    def items(self, bench: Bench) -> list[Item]:
        """The menu, with the chosen truth's story and credit."""
        if not self.is_needed(bench):
            return [Idle([self.choice, *(_shape_settings(bench) if bench[self.choice] == "random" else [])])]
        items: list[Item] = [self.choice]
        if entry := pgm.CATALOG.get(bench[self.choice]):
            items.append(Caption(f"{entry.story} *{entry.credit}*"))
        elif bench.uploads.network:
            items.append(Caption(as_text(bench.uploads.network_name)))
        if bench[self.choice] == "random":
            items.append(Folded(_shape_settings(bench), "Shape of the truth", is_open=True))
        return items

    def identity(self, bench: Bench) -> Hashable:
        """Differs from one truth to the next."""
        name = bench[self.choice]
        shape = [bench[setting] for setting in _shape_settings(bench)] if name == "random" else []
        return name, *shape, bench.uploads.n_networks if name == OWN else 0

    def whole(self, bench: Bench) -> pgm.Network:
        """The network as it was picked, whatever its size."""
        if bench[self.choice] == "random":
            shape = {"n_states": bench[STATES], "edge_strength": bench[EDGE_STRENGTH], "rng": bench[NETWORK_SEED]}
            return bench.run(pgm.random_network, bench[VARIABLES], bench[_edges(bench)], **shape)
        if bench[self.choice] != OWN:
            return built_in_network(bench[self.choice])
        if bench.uploads.network is None:
            raise pgm.InputError(NO_NETWORK)
        return bench.uploads.network

    def network(self, bench: Bench) -> pgm.Network:
        whole = self.whole(bench)
        return whole if len(whole.variables) <= self.most else bench.run(pgm.top_of, whole, self.most)

    def draw(self, view: View, bench: Bench) -> tuple[Scene, Bench]:
        """The view's scene with exact numbers or, if the truth is too tangled for that, with labelled estimates."""
        if not self.is_needed(bench):
            return view(bench), bench
        exact = replace(bench, logbook=bench.logbook.blank())
        truth = self.network(exact)
        if bench[self.choice] not in ("random", OWN) or not bench.remembered(_is_tangled, truth):
            with suppress(pgm.TooLargeError):
                return self._with_notes(view, replace(exact, given_truth=truth))
        return self._with_notes(view, replace(bench, given_truth=bench.run(pgm.SampledTruth, self.network(bench))))

    def _with_notes(self, view: View, bench: Bench) -> tuple[Scene, Bench]:
        scene, notes = view(bench), []
        if (n_variables := len(self.whole(bench).variables)) > self.most:
            notes.append(
                f"This lab handles {self.most} variables, and the network has {n_variables:,}. It uses the top "
                f"{self.most}, whose joint distribution is unchanged."
            )
        if isinstance(truth := bench.truth, pgm.SampledTruth):
            note = "This truth is too tangled for exact work. "
            note += f"Risk and KL are estimates from {REFERENCE_ROWS:,} fresh rows"
            model = scene.model and scene.model()
            if model and model.variables == truth.variables and (error := truth.kl_standard_error(model)):
                note += f", with a standard error of {bench.unit.say(error)} at the cursor"
            notes.append(f"{note}.")
        return replace(scene, notes=[*notes, *scene.notes]), bench


TRUTHS = TruthMenu()
SEARCHABLE_TRUTHS = TruthMenu(most=MAX_SEARCHED_VARIABLES)


def natural_target(name: str, truth: pgm.Network) -> str:
    return truth.dag.topological_order[-1] if name in ("random", OWN) else pgm.CATALOG[name].target


def variable_choice(name: str, label: str, help: str, variables: tuple[str, ...], default: str = "") -> Choice:
    """A setting that names one variable, or none if the default is none."""
    return Choice(name, label, help, default, ({} if default else {"": "None"}) | {each: each for each in variables})


def _shape_settings(bench: Bench) -> list[Setting[Any]]:
    return [VARIABLES, _edges(bench), STATES, EDGE_STRENGTH, NETWORK_SEED]


def _edges(bench: Bench) -> Number[int]:
    most = most_random_edges(bench[VARIABLES])
    return replace(EDGES, default=min(EDGES.default, most), stops=range(most + 1))


def _is_tangled(truth: pgm.Network) -> bool:
    """The library would go on to tables of hundreds of megabytes, which a shared server cannot afford."""
    sizes = {name: len(states) for name, states in truth.states.items()}
    try:
        steps = elimination_order(map(truth.dag.family, truth.variables), sizes)
    except pgm.TooLargeError:
        return True
    return math.prod(sizes.values()) > SMALL_JOINT and max(steps.values()) > SMALL_STEP
