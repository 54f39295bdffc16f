import numpy as np
from distributed import Client
from hypothesis import given
from pytest import approx

import pgm_core as pgm
from tests.brute_force import networks, rival, seeds


@given(networks(zeros=True), seeds)
def test_the_terms_of_an_outcome_table_sum_to_entropy_risk_and_kl(truth, seed):
    model = rival(truth, seed, zeros=True)
    totals = pgm.outcome_terms(truth, model).to_frame()[["entropy_term", "risk_term", "kl_term"]].sum().tolist()
    assert totals == approx([pgm.entropy(truth), pgm.log_loss(model, truth), pgm.kl_divergence(truth, model)], abs=1e-9)


def test_a_split_loses_no_row_and_the_test_rows_have_no_say():
    data = pgm.coronary_data()
    split = pgm.split_rows(data, 0.2, rng=0)
    assert np.array_equal(
        split.open.counts(data.variables) + split.test.counts(data.variables), data.counts(data.variables)
    )
    curve, other = (pgm.data_curve(split.open, test, rng=0) for test in (split.test, split.open))
    assert curve.to_frame().equals(other.to_frame())
    assert curve.test_log_loss[5] == approx(pgm.log_loss(pgm.fit(curve.selection.path.dag(5), split.open), split.test))


def test_a_column_that_others_explain_is_predicted_better_than_by_its_commonest_state():
    errors = (
        pgm.predict_column(pgm.load_network("commute").sample(2000, rng=0), "Rain", rng=0)
        .to_frame()
        .validation_zero_one_loss
    )
    assert errors["commonest"] == approx(0.45, abs=0.06)
    assert errors.drop("commonest").max() < 0.2


def test_a_dask_cluster_gives_the_same_numbers():
    truth = pgm.load_network("asia")
    experiments = [
        lambda **more: pgm.complexity_replicates(truth, 50, 50, n_replicates=3, rng=1, **more),
        lambda **more: pgm.learning_curve(truth, truth.dag, [20, 200], n_replicates=3, rng=1, **more),
        lambda **more: pgm.selection_replicates(truth, 50, n_replicates=3, rng=1, **more),
        lambda **more: pgm.edge_confidence(truth.sample(99, rng=0), n_replicates=3, rng=1, **more),
    ]
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
        for experiment in experiments:
            assert experiment(executor=client.get_executor()).to_frame().equals(experiment().to_frame())
