"""Fitting, scoring and cross-validating a fixed graph. Data is loaded beforehand, and we cache no counts.

Each peer's numbers are checked against ours before they are timed.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyagrum as gum
from numpy.testing import assert_allclose
from pgmpy.parameter_estimator import DiscreteBayesianEstimator
from pgmpy.structure_score import BIC

import pgm_core as pgm
from benchmarks.peers import (
    MANY_STATES,
    MANY_VARIABLES,
    agrum_learner,
    agrum_network,
    agrum_seconds,
    cold,
    pgmpy_network,
    truth_named,
)
from benchmarks.timing import Row, against, geometric_mean, seconds
from pgm_core.learning.cross_validation import assign_folds

N_FOLDS = 10


def agrum_fit(dag: gum.DAG, learner: gum.BNLearner) -> gum.BayesNet:
    learner.useBDeuPrior(1.0)
    return learner.learnParameters(dag, False)


def agrum_score(dag: pgm.DAG, learner: gum.BNLearner) -> float:
    learner.useScoreBIC()
    learner.useNoPrior()
    return math.log(2) * sum(learner.score(name, list(parents)) for name, parents in dag.parents.items())


def agrum_log_likelihood(model: gum.BayesNet, rows: gum.BNLearner) -> float:
    """From pyAgrum's counts: it has no call that scores a given model on loaded rows."""
    tables = map(model.cpt, model.names())
    return sum(np.dot(rows.rawPseudoCount(list(table.names)), np.log(table.toarray().ravel())) for table in tables)


def pgmpy_fit(model: object, frame: pd.DataFrame) -> list[object]:
    states = {name: list(column.cat.categories) for name, column in frame.items()}
    return DiscreteBayesianEstimator(states, "BDeu", equivalent_sample_size=1).fit(model, frame).parameters_


def pgmpy_log_likelihood(tables: list[object], frame: pd.DataFrame) -> float:
    """The rows are looked up in pgmpy's tables by numpy."""
    return sum(np.log(cpd.values[tuple(frame[name].cat.codes for name in cpd.variables)]).sum() for cpd in tables)


class Task:
    """One graph and one sample, in each library's form."""

    def __init__(self, name: str, n_rows: int) -> None:
        self.where, self.truth = f"{name}, {n_rows:,} rows", truth_named(name)
        self.data, self.dag = self.truth.sample(n_rows, rng=11), self.truth.dag
        self.frame, self.cold = self.data.to_frame(), partial(cold, self.data)
        self.agrum_dag, self.learner = agrum_network(self.truth).dag(), agrum_learner(self.frame, self.truth)
        self.pgmpy_graph = pgmpy_network(self.truth)

    def fit(self) -> Row:
        agrum, pgmpy = (
            partial(agrum_fit, self.agrum_dag, self.learner),
            partial(pgmpy_fit, self.pgmpy_graph, self.frame),
        )
        ours = pgm.log_likelihood(pgm.fit(self.dag, self.data), self.data)
        assert_allclose(agrum_log_likelihood(agrum(), agrum_learner(self.frame, self.truth)), ours)
        assert_allclose(pgmpy_log_likelihood(pgmpy(), self.frame), ours)
        return against(
            f"Fit {self.where}",
            seconds(partial(pgm.fit, self.dag), setup=self.cold),
            pyAgrum=agrum_seconds(agrum),
            pgmpy=seconds(pgmpy, budget=0.3),
        )

    def score(self) -> Row:
        agrum, scorer = partial(agrum_score, self.dag, self.learner), partial(BIC, self.frame, self.truth.states)
        assert_allclose([agrum(), scorer().score(self.pgmpy_graph)], pgm.score(self.dag, self.data))
        return against(
            f"BIC {self.where}",
            seconds(partial(pgm.score, self.dag), setup=self.cold),
            pyAgrum=agrum_seconds(agrum),
            pgmpy=seconds(lambda fresh: fresh.score(self.pgmpy_graph), setup=scorer, budget=0.3),
        )

    def log_likelihood(self) -> Row:
        model = pgm.fit(self.dag, self.data)
        self.learner.useNoPrior()
        agrum = partial(agrum_log_likelihood, agrum_network(model), self.learner)
        pgmpy = partial(pgmpy_log_likelihood, pgmpy_network(model).get_cpds(), self.frame)
        assert_allclose([agrum(), pgmpy()], pgm.log_likelihood(model, self.data))
        return against(
            f"Log-likelihood {self.where}",
            seconds(partial(pgm.log_likelihood, model), setup=self.cold, budget=0.5),
            pyAgrum=agrum_seconds(agrum),
            pgmpy=seconds(pgmpy, budget=0.3),
        )

    def cross_validate(self) -> Row:
        """The peers get their fold already split and loaded."""
        is_held_out = assign_folds(len(self.data), N_FOLDS, 0) == 0
        train, held_out = self.frame[~is_held_out], self.frame[is_held_out]
        loaded = [agrum_learner(part, self.truth) for part in (train, held_out)]

        def ours(rows: pgm.Dataset) -> np.ndarray:
            return pgm.cross_validate(self.dag, rows, N_FOLDS, rng=0)

        def agrum() -> float:
            return agrum_log_likelihood(agrum_fit(self.agrum_dag, loaded[0]), loaded[1])

        def pgmpy() -> float:
            return pgmpy_log_likelihood(pgmpy_fit(self.pgmpy_graph, train), held_out)

        assert_allclose([agrum(), pgmpy()], -len(held_out) * ours(self.data)[0])
        return against(
            f"10-fold CV {self.where} (peers: ten times one fold)",
            seconds(ours, setup=self.cold),
            pyAgrum=N_FOLDS * agrum_seconds(agrum),
            pgmpy=N_FOLDS * seconds(pgmpy, budget=0.3),
        )


def run() -> Iterator[Row]:
    for n_rows in (100_000, 1000):
        tasks = [Task(name, n_rows) for name in ("asia", "alarm", "hepar2")]
        for title, measure in {"Fit": Task.fit, "BIC": Task.score, "10-fold CV": Task.cross_validate}.items():
            rows = list(map(measure, tasks))
            yield from rows
            yield geometric_mean(f"{title}, {n_rows:,} rows: geometric mean", rows)
    for name, n_rows in [("child", 100), ("survey", 1_000_000), (MANY_STATES, 20_000), (MANY_VARIABLES, 2000)]:
        task = Task(name, n_rows)
        yield from (task.fit(), task.score(), task.log_likelihood())
