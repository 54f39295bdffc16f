import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.experiments.path_fit import PathFit
from pgm_core.experiments.replicates import band
from tests.brute_force import networks, seeds


@given(networks(zeros=True), seeds, st.sampled_from([0, 0.5, 10]))
def test_each_point_is_the_loss_of_its_model(truth, seed, strength):
    curve = pgm.complexity_curve(truth, 30, 20, equivalent_sample_size=strength, rng=seed)
    for step, point in curve.to_frame().iterrows():
        model = curve.model(step)
        assert (point.n_edges, point.n_parameters) == (len(model.dag.edges), model.n_parameters)
        assert point.train_log_loss == approx(pgm.log_loss(model, curve.train))
        assert point.validation_log_loss == approx(pgm.log_loss(model, curve.validation))
        assert point.kl == approx(pgm.kl_divergence(truth, model), abs=1e-12)


@given(networks(min_variables=2, max_variables=4), seeds)
def test_each_step_buys_the_most_likelihood_per_parameter(truth, seed):
    train = truth.sample(40, rng=seed)
    path = pgm.greedy_path(train)

    def value(dag, edge):
        try:
            before, after = (
                pgm.fit(g, train, equivalent_sample_size=0) for g in (dag, pgm.DAG(dag.variables, [*dag.edges, edge]))
            )
        except pgm.InputError:
            return -math.inf
        added = after.n_parameters - before.n_parameters
        return (pgm.log_likelihood(after, train) - pgm.log_likelihood(before, train)) / added if added else -math.inf

    for step, edge in enumerate(path.edges):
        best = max(value(path.dag(step), other) for other in itertools.permutations(train.variables, 2))
        assert value(path.dag(step), edge) == approx(best, abs=1e-7)


@given(networks(zeros=True), seeds)
def test_training_loss_never_rises_and_zero_cells_explain_infinite_risk(truth, seed):
    curve = pgm.complexity_curve(truth, 20, 5, equivalent_sample_size=0, rng=seed)
    assert (np.diff(curve.train_log_loss) <= 1e-12).all()
    cells = PathFit(curve.path, curve.train, equivalent_sample_size=0).zero_cells(truth)
    assert [cell is not None for cell in cells] == np.isinf(curve.kl).tolist()
    for cell in filter(None, cells):
        wanted = {**cell.parent_states, cell.variable: cell.state}
        assert not (curve.train.to_frame()[list(wanted)] == list(wanted.values())).all(axis=1).any()


def test_one_slider_changes_one_thing():
    truth = pgm.load_network("sachs")
    base = pgm.complexity_curve(truth, 100, 50, rng=3)
    assert pgm.complexity_curve(truth, 100, 900, equivalent_sample_size=5, rng=3).path == base.path
    assert pgm.complexity_curve(truth, 300, 50, rng=3).validation.to_frame().equals(base.validation.to_frame())
    assert not base.train.to_frame().head(50).equals(base.validation.to_frame())


def test_the_path_goes_far_past_the_truth_with_bounded_tables():
    curve = pgm.complexity_curve(pgm.load_network("alarm"), 200, 10, rng=0)
    assert len(curve.path.edges) == 3 * 37
    assert curve.path.n_parameters[-1] > 2 * 509
    capped = pgm.fit(pgm.greedy_path(curve.train, max_cells=32).dag(-1), curve.train)
    assert max(table.size for table in capped.tables.values()) == 32


def test_replicates_are_the_same_with_an_executor():
    truth = pgm.load_network("asia")
    with ThreadPoolExecutor(2) as pool:
        shared = pgm.complexity_replicates(truth, 40, 40, n_replicates=4, rng=1, executor=pool).to_frame()
    assert shared.equals(pgm.complexity_replicates(truth, 40, 40, n_replicates=4, rng=1).to_frame())
    assert shared.groupby("replicate").kl.last().nunique() == 4


def test_a_band_counts_infinite_replicates():
    spread = band(np.array([[1.0, math.inf], [2.0, math.inf], [math.inf, 3.0]]))
    assert spread.median.tolist() == [2, math.inf]
    assert spread.n_infinite.tolist() == [1, 2]


@pytest.mark.parametrize("bad", [{"n_train": 0}, {"n_validation": -5}, {"equivalent_sample_size": -1}, {"rng": "x"}])
def test_bad_input_names_its_cause(bad):
    with pytest.raises(pgm.InputError, match=next(iter(bad))):
        pgm.complexity_curve(pgm.load_network("asia"), **{"n_train": 10, "n_validation": 10, **bad})
