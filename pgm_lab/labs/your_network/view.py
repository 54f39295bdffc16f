"""A truth to look at and edit."""

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.editor import NetworkEditor
from pgm_lab.panels.graph import Arrow, Graph, Node
from pgm_lab.parts.truth import NETWORK, OWN, TRUTHS, variable_choice
from pgm_lab.scene import Column, Scene
from pgm_lab.settings.kinds import Choice
from pgm_lab.sidebar import Adoption
from pgm_lab.units import counted

MAX_DRAWN = 80
NOTHING_YET = (
    "You have no network of your own here yet: an upload does not outlive a server restart. Upload a file in the "
    "sidebar, or pick a built-in truth and edit a copy."
)


def _edited_choice(network: pgm.Network) -> Choice:
    return variable_choice(
        "variable",
        "Variable",
        "The variable to edit. A click on the graph picks one too.",
        network.variables,
        network.variables[0],
    )


def scene(bench: Bench) -> Scene:
    network, name = _network(bench)
    selected = bench[_edited_choice(network)]
    drawn = pgm.top_of(network, MAX_DRAWN)
    nodes = {
        each: Node(["selected" if each == selected else ""], changes={"variable": each}) for each in drawn.variables
    }
    part = f"the top {MAX_DRAWN} variables" if len(network.variables) > MAX_DRAWN else ""
    graph = Graph("graph", name, drawn.dag, [[Arrow(*edge) for edge in drawn.dag.edges]], nodes, scale=part)
    sizes = (
        f"{counted(len(network.variables), 'variable')}, {counted(len(network.dag.edges), 'edge')} and "
        f"{counted(network.n_parameters, 'free parameter')}"
    )
    return Scene([Column([graph])], [f"The truth in every lab: it has {sizes}."], model=lambda: network)


def editor(bench: Bench) -> NetworkEditor:
    network, name = _network(bench)
    label = "Edit a copy, in place of your network" if bench.uploads.network else "Edit a copy"
    copy = (
        None
        if bench[NETWORK] == OWN
        else Adoption(label, "The copy becomes the truth in every lab.", f"{name}, edited")
    )
    choice = _edited_choice(network)
    drafts = {} if copy else bench.uploads.drafts
    return NetworkEditor(network, choice, bench[choice], copy, drafts, can_undo=bool(bench.uploads.versions))


def _network(bench: Bench) -> tuple[pgm.Network, str]:
    """The chosen truth at its full size, and its name."""
    if bench[NETWORK] != OWN:
        return TRUTHS.whole(bench), NETWORK.options[bench[NETWORK]]
    if not bench.uploads.network:
        raise pgm.InputError(NOTHING_YET)
    return bench.uploads.network, bench.uploads.network_name
