"""Making networks and data sets, and comparing one network or graph with another."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyagrum as gum

import pgm_core as pgm
from benchmarks.peers import MANY_STATES, MANY_VARIABLES, agrum_network, published, truth_named
from benchmarks.suites.density import agrum_entropy, agrum_risk, from_cold
from benchmarks.timing import Row, against, seconds


def learned_from(truth: pgm.Network) -> pgm.Network:
    train = truth.sample(1000, rng=0)
    return pgm.fit(pgm.learn_structure(train).dag, train)


def divergence(name: str) -> Row:
    """pyAgrum gets the faster of two ways: family by family, or its own sum over the joint where that is small."""
    truth = truth_named(name)
    model = learned_from(truth)
    peer_truth, peer_model = agrum_network(truth), agrum_network(model)

    def by_families() -> float:
        return agrum_risk(peer_truth, peer_model) - agrum_entropy(peer_truth)

    np.testing.assert_allclose(by_families(), pgm.kl_divergence(truth, model), atol=1e-5)
    times = [seconds(by_families)]
    if peer_truth.log10DomainSize() < 5:
        times.append(seconds(lambda: gum.ExactBNdistance(peer_truth, peer_model).compute()))
    return against(f"Exact KL on {name}", from_cold(partial(pgm.kl_divergence, truth, model)), pyAgrum=min(times))


def graphs(name: str) -> Iterator[Row]:
    """pgmpy's SHD compares DAGs and not their classes, so it is no peer here."""
    truth = truth_named(name)
    model = learned_from(truth)
    peer_truth, peer_model = agrum_network(truth), agrum_network(model)

    def agrum_shd() -> float:
        metrics = gum.StructuralMetrics()
        metrics.compare(gum.EssentialGraph(peer_truth).pdag(), gum.EssentialGraph(peer_model).pdag())
        return metrics.shd()

    assert agrum_shd() == pgm.shd(model.dag, truth.dag)
    yield against(
        f"Equivalence class of {name}",
        seconds(partial(pgm.equivalence_class, truth.dag)),
        pyAgrum=seconds(partial(gum.EssentialGraph, peer_truth)),
    )
    yield against(f"SHD on {name}", seconds(partial(pgm.shd, model.dag, truth.dag)), pyAgrum=seconds(agrum_shd))


def from_frame(name: str, n_rows: int) -> Row:
    truth = published(name)
    frame = truth.sample(n_rows, rng=0).to_frame().astype(str)
    return against(
        f"Load a data frame of text: {name}, {n_rows:,} rows",
        seconds(partial(pgm.Dataset.from_frame, frame, states=truth.states)),
        pyAgrum=seconds(partial(gum.BNLearner, frame, agrum_network(truth))),
    )


def random_network(n_variables: int, n_states: int) -> Row:
    n_edges = n_variables * 6 // 5
    return against(
        f"Draw a network of {n_variables} variables with {n_states} states (the peer's have up to {n_states})",
        seconds(partial(pgm.random_network, n_variables, n_edges, n_states=n_states, rng=0)),
        pyAgrum=seconds(lambda: gum.BNGenerator().generate(n_variables, n_edges, n_states)),
    )


def run() -> Iterator[Row]:
    yield from map(divergence, ["cancer", "asia", "child", "hailfinder", "win95pts", MANY_STATES])
    for name in ("asia", "alarm", "andes", MANY_VARIABLES):
        yield from graphs(name)
    yield from (from_frame(*size) for size in [("child", 100), ("alarm", 10_000), ("survey", 1_000_000)])
    yield from (random_network(*size) for size in [(10, 2), (100, 4)])
