"""Predicting whole data sets, single queries and exact marginals."""

import io
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr
from functools import partial

import numpy as np
import pandas as pd
import pyagrum as gum
from pgmpy.inference import VariableElimination

import pgm_core as pgm
from benchmarks.peers import agrum_network, pgmpy_network, published
from benchmarks.suites.density import from_cold
from benchmarks.timing import Row, against, duration, geometric_mean, seconds
from pgm_core.inference.queries import predict, query

Case = tuple[str, dict[str, str]]  # a target and its evidence


def agrum_rows(
    network: gum.BayesNet, rows: list[dict[str, str]], targets: Sequence[str]
) -> Iterator[gum.LazyPropagation]:
    """One engine for all rows, so that it plans once."""
    inference = gum.LazyPropagation(network)
    inference.setTargets(set(targets))
    inference.setEvidence(rows[0])
    for row in rows:
        inference.updateEvidence(row)
        yield inference


def agrum_predict(network: gum.BayesNet, rows: list[dict[str, str]], targets: Sequence[str]) -> list[list[int]]:
    """With all else observed, the joint MAP is the MPE."""
    best = []
    for inference in agrum_rows(network, rows, targets):
        cell = inference.mpe() if len(targets) > 1 else inference.posterior(targets[0]).argmax()[0][0]
        best.append([cell[name] for name in targets])
    return best


def whole_data_set(targets: list[str]) -> Row:
    alarm = published("alarm")
    data = alarm.sample(10_000, rng=0)
    features = data.to_frame().drop(columns=targets).astype(str)
    agrum = partial(agrum_predict, agrum_network(alarm), features.to_dict("records"), targets)
    ours = predict(alarm, data, targets).apply(lambda column: column.cat.codes)
    assert (ours.to_numpy() == agrum()).mean() > 0.999  # all but ties
    row = against(
        f"Predict {len(targets)} of Alarm's variables from all others, 10,000 rows",
        seconds(partial(predict, alarm, data, targets)),
        pyAgrum=seconds(agrum),
    )
    with redirect_stderr(io.StringIO()):  # its progress bar. All 10,000 rows would take it minutes.
        by_pgmpy = seconds(partial(pgmpy_network(alarm).predict, features.head(100), n_jobs=1))
    return row._replace(peer=f"{row.peer}, pgmpy {duration(by_pgmpy)} for only 100 rows")


def random_cases(network: pgm.Network, n_observed: int) -> list[Case]:
    rng = np.random.default_rng(0)
    cases = []
    for row in network.sample(10, rng=0).to_frame().to_dict("records"):
        target, *observed = rng.choice(network.variables, n_observed + 1, replace=False).tolist()
        cases.append((target, {name: row[name] for name in observed}))
    return cases


def agrum_query(network: gum.BayesNet, target: str, evidence: dict[str, str]) -> gum.Tensor:
    inference = gum.VariableElimination(network)
    inference.setEvidence(evidence)
    inference.addTarget(target)
    return inference.posterior(target)


def single_query(name: str, n_observed: int) -> tuple[Row, Row]:
    """The mean of ten random queries, against both peers and against pgmpy. Nothing is kept between queries."""
    network = published(name)
    cases = random_cases(network, n_observed)
    agrum, pgmpy = agrum_network(network), VariableElimination(pgmpy_network(network))

    def ours() -> list[pd.Series]:
        return [query(network, [target], evidence=evidence) for target, evidence in cases]

    def by_pgmpy() -> list[np.ndarray]:
        return [pgmpy.query([target], evidence, show_progress=False).values for target, evidence in cases]

    np.testing.assert_allclose(np.concatenate(ours()), np.concatenate(by_pgmpy()), atol=1e-9)
    by_agrum = seconds(lambda: [agrum_query(agrum, *case) for case in cases]) / len(cases)
    task = f"One query on {name}, {n_observed} observed"
    own_time, pgmpy_time = seconds(ours) / len(cases), seconds(by_pgmpy) / len(cases)
    return against(task, own_time, pgmpy=pgmpy_time, pyAgrum=by_agrum), against(task, own_time, pgmpy=pgmpy_time)


def single_map_query(name: str, n_observed: int) -> Row:
    """The joint MAP of three variables. pyAgrum has no such query, so it takes the largest cell of their joint."""
    network = published(name)
    cases = [
        ([target, *list(seen)[:2]], dict(list(seen.items())[2:]))
        for target, seen in random_cases(network, n_observed + 2)
    ]
    agrum, pgmpy = agrum_network(network), VariableElimination(pgmpy_network(network))

    def ours() -> list[dict[str, str]]:
        return [pgm.map_query(network, targets, evidence=evidence) for targets, evidence in cases]

    def by_agrum() -> list[dict[str, int]]:
        return [agrum_joint(agrum, *case).argmax()[0][0] for case in cases]

    assert ours() == [{name: f"s{state}" for name, state in best.items()} for best in by_agrum()]
    return against(
        f"One MAP query on {name}, 3 targets and {n_observed} observed",
        seconds(ours) / len(cases),
        pyAgrum=seconds(by_agrum) / len(cases),
        pgmpy=seconds(lambda: [pgmpy.map_query(*case, show_progress=False) for case in cases]) / len(cases),
    )


def probabilities(name: str, n_rows: int) -> Row:
    """One variable's posterior in each row, with half of the others observed."""
    network = published(name)
    data, target, features = network.sample(n_rows, rng=0), network.variables[0], network.variables[1::2]
    rows, agrum = data.select(features).to_frame().to_dict("records"), agrum_network(network)
    ours = partial(pgm.predict_probabilities, network, data, [target], features=features)

    def by_agrum() -> list[list[float]]:
        return [inference.posterior(target).tolist() for inference in agrum_rows(agrum, rows, [target])]

    np.testing.assert_allclose(ours(), by_agrum(), atol=1e-6)
    return against(f"Posteriors on {name}, half observed, {n_rows:,} rows", seconds(ours), pyAgrum=seconds(by_agrum))


def agrum_joint(network: gum.BayesNet, variables: Sequence[str], evidence: dict[str, str] | None = None) -> gum.Tensor:
    inference = gum.VariableElimination(network)
    if evidence:
        inference.setEvidence(evidence)
    inference.addJointTarget(set(variables))
    return inference.jointPosterior(set(variables))


def dense_families(name: str) -> Row:
    """What a sweep asks of the truth."""
    truth = published(name)
    dense, peer = pgm.greedy_path(truth.sample(1000, rng=0)).dag(-1), agrum_network(truth)
    families = [dense.family(variable) for variable in truth.variables]
    return against(
        f"The joint of each family of a dense model of {name}",
        from_cold(partial(lambda: [truth.marginal(family) for family in families])),
        pyAgrum=seconds(lambda: [agrum_joint(peer, family) for family in families]),
    )


def run() -> Iterator[Row]:
    yield whole_data_set(["HYPOVOLEMIA"])
    yield whole_data_set(["INTUBATION", "KINKEDTUBE", "VENTLUNG"])
    sizes = [("asia", 2), ("insurance", 5), ("alarm", 0), ("alarm", 5), ("alarm", 30), ("hepar2", 10), ("andes", 20)]
    queries, against_pgmpy = zip(*(single_query(*size) for size in sizes), strict=True)
    yield from queries
    yield geometric_mean("One query: geometric mean", queries)
    yield geometric_mean("One query: geometric mean against pgmpy alone", against_pgmpy)
    yield from (single_map_query(*size) for size in [("child", 3), ("alarm", 5), ("hepar2", 10)])
    yield from (probabilities(*size) for size in [("child", 100), ("win95pts", 2000)])
    yield from map(dense_families, ["asia", "alarm", "hepar2"])
