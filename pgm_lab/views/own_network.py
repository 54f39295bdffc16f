"""A truth to look at and edit."""

import pgm_core as pgm
from pgm_lab.panels.graph import Arrow, Graph, Node
from pgm_lab.scene import Column, Scene
from pgm_lab.settings import Choice
from pgm_lab.units import counted
from pgm_lab.views.truth import variable_choice

MAX_DRAWN = 80


def edited_choice(network: pgm.Network) -> Choice:
    return variable_choice(
        "variable",
        "Variable",
        "The variable to edit. A click on the graph picks one too.",
        network.variables,
        network.variables[0],
    )


def network_scene(network: pgm.Network, name: str, selected: str) -> Scene:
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
    return Scene("Your network", "", [Column([graph])], [f"The truth in every lab: it has {sizes}."])
