"""Fitting, scoring and cross-validating a fixed graph. Data is loaded beforehand, and no counts are cached."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyagrum as gum
from pgmpy.estimators import BayesianEstimator
from pgmpy.structure_score import BIC

import pgm_core as pgm
from benchmarks.peers import agrum_learner, agrum_network, cold, pgmpy_network, published
from benchmarks.timing import Row, against, geometric_mean, seconds

N_FOLDS = 10


def agrum_fit(dag: gum.DAG, learner: gum.BNLearner) -> gum.BayesNet:
    learner.useBDeuPrior(1.0)
    return learner.learnParameters(dag, False)


def agrum_score(dag: pgm.DAG, learner: gum.BNLearner) -> float:
    learner.useScoreBIC()
    learner.useNoPrior()
    return sum(learner.score(name, list(parents)) for name, parents in dag.parents.items())


def agrum_cross_validate(dag: gum.DAG, loaded: list[tuple[gum.BNLearner, gum.BNLearner]]) -> list[float]:
    """Each fold's two parts are already loaded. The held-out loss comes from pyAgrum's counts."""
    losses = []
    for train, held_out in loaded:
        model = agrum_fit(dag, train)
        tables = [model.cpt(name) for name in model.names()]
        losses.append(
            -sum(
                np.dot(held_out.rawPseudoCount(list(table.names)), np.log(table.toarray().ravel())) for table in tables
            )
        )
    return losses


def pgmpy_fit(model: object, frame: pd.DataFrame) -> list[object]:
    return BayesianEstimator(model, frame).get_parameters(prior_type="BDeu", equivalent_sample_size=1)


def pgmpy_cross_validate(model: object, splits: list[tuple[pd.DataFrame, pd.DataFrame]]) -> list[float]:
    """pgmpy's fit, with the held-out rows looked up in its tables by numpy."""
    return [
        -sum(
            np.log(cpd.values[tuple(held_out[name].cat.codes for name in cpd.variables)]).sum()
            for cpd in pgmpy_fit(model, train)
        )
        for train, held_out in splits
    ]


def compare(name: str, n_rows: int) -> dict[str, Row]:
    truth = published(name)
    data, dag, agrum_dag = truth.sample(n_rows, rng=11), truth.dag, agrum_network(truth).dag()
    frame, model, ours = data.to_frame(), pgmpy_network(truth), partial(cold, data)
    fold_of = np.arange(n_rows) % N_FOLDS
    splits = [(frame[fold_of != fold], frame[fold_of == fold]) for fold in range(N_FOLDS)]
    learner = partial(agrum_learner, frame, truth)
    where = f"{name}, {n_rows:,} rows"
    return {
        "Fit": against(
            f"Fit {where}",
            seconds(partial(pgm.fit, dag), setup=ours),
            pyAgrum=seconds(partial(agrum_fit, agrum_dag), setup=learner, budget=3),
            pgmpy=seconds(partial(pgmpy_fit, model, frame)),
        ),
        "BIC": against(
            f"BIC {where}",
            seconds(partial(pgm.score, dag), setup=ours),
            pyAgrum=seconds(partial(agrum_score, dag), setup=learner, budget=3),
            pgmpy=seconds(lambda scorer: scorer.score(model), setup=partial(BIC, frame)),
        ),
        "10-fold CV": against(
            f"10-fold CV {where}",
            seconds(lambda rows: pgm.cross_validate(dag, rows, N_FOLDS, rng=0), setup=ours),
            pyAgrum=seconds(
                partial(agrum_cross_validate, agrum_dag),
                setup=lambda: [tuple(agrum_learner(part, truth) for part in split) for split in splits],
            ),
            pgmpy=seconds(partial(pgmpy_cross_validate, model, splits)),
        ),
    }


def run() -> Iterator[Row]:
    for n_rows in (100_000, 1000):
        by_network = [compare(name, n_rows) for name in ("asia", "alarm", "hepar2")]
        for task in by_network[0]:
            rows = [results[task] for results in by_network]
            yield from rows
            yield geometric_mean(f"{task}, {n_rows:,} rows: geometric mean", rows)
