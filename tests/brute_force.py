"""Small random networks, and slow but obvious ways to compute with them."""

import itertools
import math

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import pgm_core as pgm

seeds = st.integers(0, 2**32)


def random_dag(variables, rng, density=0.5):
    order = [str(name) for name in rng.permutation(variables)]
    edges = [edge for edge in itertools.combinations(order, 2) if rng.random() < density]
    return pgm.DAG(variables, [edges[index] for index in rng.permutation(len(edges))])


def random_tables(dag, states, rng, zeros=False):
    definitions = {}
    for name in dag.variables:
        n_rows = math.prod(len(states[parent]) for parent in dag.parents[name])
        rows = rng.dirichlet(np.ones(len(states[name])), size=n_rows)
        if zeros:
            rows[(rng.random(rows.shape) < 0.3) & (rows < rows.max(axis=1, keepdims=True))] = 0
        definitions[name] = (states[name], dag.parents[name], rows / rows.sum(axis=1, keepdims=True))
    return pgm.Network.from_tables(definitions)


@st.composite
def networks(draw, min_variables=1, max_variables=5, zeros=False):
    """Networks with unequal numbers of states, declared in no topological order."""
    rng = np.random.default_rng(draw(seeds))
    variables = list("ABCDEFGH"[: draw(st.integers(min_variables, max_variables))])
    states = {name: [f"{name.lower()}{i}" for i in range(rng.choice([1, 2, 2, 3, 3, 4]))] for name in variables}
    return random_tables(random_dag(variables, rng), states, rng, zeros)


def rival(network, seed, zeros=False):
    """Another network over the same variables and states."""
    rng = np.random.default_rng(seed)
    return random_tables(random_dag(network.variables, rng), network.states, rng, zeros)


def joint(network):
    """The full joint table, one cell at a time, with axes in the order of the variables."""
    table = np.empty([len(network.states[name]) for name in network.variables])
    for cell in np.ndindex(table.shape):
        at = dict(zip(network.variables, cell, strict=True))
        table[cell] = math.prod(
            network.tables[name][tuple(at[member] for member in network.dag.family(name))] for name in network.variables
        )
    return table


def cross_entropy(p, q):
    return sum(-a * math.log(b) if b > 0 else math.inf for a, b in zip(p.flat, q.flat, strict=True) if a > 0)


def rows(columns, text, states=None):
    """A data set from one character per cell: rows("AB", "0x 1y")."""
    return pgm.Dataset.from_frame(
        pd.DataFrame([list(row) for row in text.split()], columns=list(columns)), states=states
    )
