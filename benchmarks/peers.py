"""The same networks and the same rows, in the form that each peer wants. Converting is never timed."""

import gzip
import logging
import os
import warnings
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import pandas as pd
import pyagrum as gum

import pgm_core as pgm
from benchmarks.timing import seconds
from pgm_core.formats.bif import read_bif
from pgm_core.models.network import forget_marginals

os.environ["TQDM_DISABLE"] = "1"
logging.getLogger("pgmpy").disabled = True
warnings.simplefilter("ignore", FutureWarning)

MANY_STATES, MANY_VARIABLES = "12 random variables of 12 states", "300 random variables of 2 states"


def published_text(name: str) -> str:
    """The BIF text of a network that pgmpy ships, such as hepar2, win95pts or andes."""
    return gzip.decompress((files("pgmpy") / "utils" / "example_models" / f"{name}.bif.gz").read_bytes()).decode()


@cache
def published(name: str) -> pgm.Network:
    """A published network, with plain states."""
    return with_plain_states(read_bif(published_text(name)))


@cache
def random_truth(n_variables: int, n_states: int) -> pgm.Network:
    return with_plain_states(pgm.random_network(n_variables, n_variables * 4 // 3, n_states=n_states, rng=0))


def truth_named(name: str) -> pgm.Network:
    """A published network, or one such as "30 random variables of 8 states"."""
    numbers = [int(word) for word in name.split() if word.isdigit()]
    return random_truth(*numbers) if numbers else published(name)


def with_plain_states(network: pgm.Network) -> pgm.Network:
    """Rename the states s0, s1, ..., so that no peer takes them for numbers."""
    states = {variable: tuple(f"s{i}" for i in range(len(own))) for variable, own in network.states.items()}
    return pgm.Network(network.dag, states, network.tables)


def cold(data: pgm.Dataset) -> pgm.Dataset:
    """The same rows, with nothing remembered about them or about any truth."""
    forget_marginals()
    return pgm.Dataset(data.states, data.codes)


def agrum_network(network: pgm.Network) -> gum.BayesNet:
    converted = gum.BayesNet()
    for name in network.variables:
        converted.add(gum.LabelizedVariable(name, name, list(network.states[name])))
    for name, parents in network.dag.parents.items():
        for parent in reversed(parents):  # pyAgrum's first parent changes fastest
            converted.addArc(parent, name)
        converted.cpt(name).fillWith(network.tables[name].ravel().tolist())
    return converted


def pgmpy_network(network: pgm.Network) -> object:
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    converted = DiscreteBayesianNetwork()
    converted.add_nodes_from(network.variables)
    converted.add_edges_from(network.dag.edges)
    for name, table in network.tables.items():
        *parent_sizes, n_states = table.shape
        states = {member: list(network.states[member]) for member in network.dag.family(name)}
        parents = list(network.dag.parents[name]) or None
        columns = table.reshape(-1, n_states).T
        converted.add_cpds(TabularCPD(name, n_states, columns, parents, parent_sizes or None, state_names=states))
    return converted


def agrum_seconds(
    work: Callable[..., object], *, setup: Callable[[], object] | None = None, budget: float = 0.5
) -> float:
    """The better of one thread and pyAgrum's default of one per core."""
    times = []
    for n_threads in (1, gum.getNumberOfThreads()):
        gum.setNumberOfThreads(n_threads)
        times.append(seconds(work, setup=setup, budget=budget))
    return min(times)


def agrum_learner(frame: pd.DataFrame, network: pgm.Network) -> gum.BNLearner:
    """A learner that has loaded the rows, and knows every state even if the rows lack it."""
    return gum.BNLearner(frame, agrum_network(network))
