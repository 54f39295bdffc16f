"""Sampling, exact entropy and KL, and the complexity sweep."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyagrum as gum
from scipy.special import xlogy

import pgm_core as pgm
from benchmarks.peers import (
    MANY_STATES,
    MANY_VARIABLES,
    agrum_network,
    agrum_seconds,
    pgmpy_network,
    published,
    truth_named,
)
from benchmarks.timing import Row, against, seconds
from pgm_core.models.network import forget_marginals


def agrum_sample(truth: gum.BayesNet, n_rows: int) -> gum.BNDatabaseGenerator:
    generator = gum.BNDatabaseGenerator(truth)
    generator.drawSamples(n_rows)
    return generator


def agrum_risk(truth: gum.BayesNet, model: gum.BayesNet) -> float:
    """The exact risk, family by family. pyAgrum's own exact distance enumerates the joint."""
    risk = 0.0
    for name in model.names():
        table, inference = model.cpt(name), gum.VariableElimination(truth)
        inference.addJointTarget(set(table.names))
        joint = inference.jointPosterior(set(table.names)).reorganize(list(table.names))
        risk -= xlogy(joint.toarray(), table.toarray()).sum()
    return risk


def agrum_entropy(truth: gum.BayesNet) -> float:
    """The truth's own families all lie in one junction tree."""
    inference = gum.LazyPropagation(truth)
    tables = [truth.cpt(name) for name in truth.names()]
    joints = [inference.jointPosterior(set(table.names)).reorganize(list(table.names)) for table in tables]
    return -sum(xlogy(joint.toarray(), table.toarray()).sum() for joint, table in zip(joints, tables, strict=True))


def agrum_whole_job(truth: gum.BayesNet, n_rows: int) -> float:
    learner = gum.BNLearner(agrum_sample(truth, n_rows).to_pandas(), truth)
    learner.useGreedyHillClimbing()
    learner.useScoreBIC()
    learner.useNoPrior()
    dag = learner.learnDAG()
    learner.useBDeuPrior(1.0)
    return agrum_risk(truth, learner.learnParameters(dag))


def from_cold(work: partial[object], budget: float = 1.0) -> float:
    return seconds(lambda _: work(), setup=forget_marginals, budget=budget)


def run() -> Iterator[Row]:
    for name, n_rows in [
        ("alarm", 10_000),
        ("alarm", 100),
        ("hepar2", 100_000),
        ("asia", 1_000_000),
        (MANY_STATES, 10_000),
        (MANY_VARIABLES, 1000),
    ]:
        truth = truth_named(name)
        yield against(
            f"Sample {name}, {n_rows:,} rows",
            seconds(partial(truth.sample, n_rows, rng=0)),
            pyAgrum=seconds(partial(agrum_sample, agrum_network(truth), n_rows)),
        )
    alarm = published("alarm")
    yield against(
        "Sample alarm, 10,000 rows, as a data frame",
        seconds(lambda: alarm.sample(10_000, rng=0).to_frame()),
        pgmpy=seconds(partial(pgmpy_network(alarm).simulate, 10_000, show_progress=False)),
    )
    for name in ("asia", "alarm", "hepar2", "andes", MANY_STATES):
        truth = truth_named(name)
        peer = agrum_network(truth)
        np.testing.assert_allclose(pgm.entropy(truth), agrum_entropy(peer), rtol=1e-6)
        yield against(
            f"Exact entropy of {name}",
            from_cold(partial(pgm.entropy, truth)),
            pyAgrum=seconds(partial(agrum_entropy, peer)),
        )
    sweep = partial(pgm.complexity_curve, alarm, 10_000, 1000, rng=0)
    yield against(
        f"Alarm, 10,000 rows: a sweep of {len(sweep().path)} models with exact KL, against the peer's one model",
        from_cold(sweep),
        pyAgrum=agrum_seconds(partial(agrum_whole_job, agrum_network(alarm), 10_000), budget=2),
    )
