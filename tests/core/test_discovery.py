import math
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from pytest import approx

import pgm_core as pgm
from pgm_core.evaluation.graphs import compare_graphs, shd
from pgm_core.experiments.discovery import penalty_path, search_replay
from pgm_core.experiments.judging import hypothesis_space, judge_graphs
from pgm_core.experiments.recovery import edge_confidence, recovery_curve
from pgm_core.learning.search.learn import METHODS, learn_structure
from tests.brute_force import rows
from tests.core.graphs import all_dags

COMMUTE = pgm.load_network("commute")
THREE = ("Rain", "Roadworks", "Traffic")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("strength", [0, 2])
def test_a_replay_has_the_kl_and_shd_of_each_graph(method, strength):
    replay = search_replay(COMMUTE, 100, method, equivalent_sample_size=strength, rng=0)
    for step, kl, distance in zip(replay.result.history, replay.kl, replay.shd, strict=True):
        if step.graph.undirected:
            arrows = set(map(frozenset, pgm.equivalence_class(COMMUTE.dag).directed))
            n_undecided = len(arrows.intersection(map(frozenset, step.graph.undirected)))
            assert (kl, distance) == (None, shd(step.graph, COMMUTE.dag) - n_undecided)
        else:
            model = pgm.fit(step.graph.to_dag(), replay.train, equivalent_sample_size=strength)
            assert (kl, distance) == (approx(pgm.kl_divergence(COMMUTE, model)), shd(model.dag, COMMUTE.dag))
    assert replay.true_score == approx(pgm.score(COMMUTE.dag, replay.train))


def test_a_search_is_stuck_only_if_the_true_graph_scores_higher():
    child = pgm.load_network("child")
    assert search_replay(child, 10_000, "chow_liu", rng=0).got_stuck
    assert not search_replay(COMMUTE, 100, "exact", rng=0).got_stuck


def test_a_hidden_common_cause_leaves_a_spurious_edge():
    replay = search_replay(COMMUTE, 2000, "exact", hidden="Rain", rng=0)
    edges = compare_graphs(replay.result.dag, replay.true_dag).edges
    assert {"Umbrella", "Traffic"} in [{edge.parent, edge.child} for edge in edges if edge.status == "spurious"]
    assert "Rain" not in replay.result.dag.variables and set(replay.kl) == {None}


def test_one_seed_gives_the_same_rows_everywhere_and_records_can_be_pickled():
    expected = pgm.complexity_curve(COMMUTE, 50, 10, rng=3).train.to_frame()
    for record in (
        search_replay(COMMUTE, 50, hidden="Late", rng=3),
        penalty_path(COMMUTE, 50, rng=3),
        judge_graphs(COMMUTE, [COMMUTE.dag], 50, 20, rng=3),
        hypothesis_space(COMMUTE, 50, 20, variables=THREE, rng=3),
    ):
        assert record.train.to_frame().equals(expected[list(record.train.variables)])
        assert pickle.loads(pickle.dumps(record)).to_frame().equals(record.to_frame())


@pytest.mark.parametrize("n_train", [1, 5, 500])
@pytest.mark.parametrize("method", ["hill_climb", "exact"])
def test_the_penalty_path_runs_from_nothing_through_aic_and_bic_to_no_edges(n_train, method):
    path = penalty_path(COMMUTE, n_train, method, rng=0)
    for step, score in (0, "log_likelihood"), (path.aic_step, "aic"), (path.bic_step, "bic"):
        assert path.dags[step] == learn_structure(path.train, method, score=score).dag
        assert path.kl[step] == approx(pgm.kl_divergence(COMMUTE, pgm.fit(path.dags[step], path.train)))
    assert path.penalties[path.bic_step] == math.log(n_train) / 2
    assert not path.dags[-1].edges
    if method == "exact":
        assert path.to_frame().n_parameters.is_monotonic_decreasing


def test_judged_graphs_agree_with_fitting_each():
    dags = [pgm.DAG(COMMUTE.variables[::-1]), COMMUTE.dag]
    judged = judge_graphs(COMMUTE, dags, 80, 200, rng=0)
    for dag, row in zip(dags, judged.to_frame().itertuples(), strict=True):
        model = pgm.fit(dag, judged.train)
        assert row.train_log_loss == approx(pgm.log_loss(model, judged.train))
        assert row.validation_log_loss == approx(pgm.log_loss(model, judged.validation))
        assert (row.bic, row.kl) == approx((pgm.score(dag, judged.train), pgm.kl_divergence(COMMUTE, model)))
        assert (row.n_parameters, row.shd) == (model.n_parameters, shd(dag, COMMUTE.dag))


def test_the_hypothesis_space_has_25_graphs_in_11_classes_that_tie():
    space = hypothesis_space(COMMUTE, 5000, 500, variables=THREE, rng=0)
    frame = space.to_frame()
    assert len(space.dags) == 25 and set(space.dags) == set(all_dags(THREE))
    spread = frame.groupby("equivalence_class")[["log_likelihood", "aic", "bic", "bdeu", "kl"]].std(ddof=0)
    assert len(spread) == 11 and spread.max(axis=None) < 1e-8
    assert set(space.dags[frame.bic.idxmax()].edges) == {("Rain", "Traffic"), ("Roadworks", "Traffic")}
    assert frame.n_edges[frame.log_likelihood.idxmax()] == 3 and frame.kl.min() < 0.002


def test_more_rows_recover_more_of_the_graph():
    curve = recovery_curve(COMMUTE, [30, 5000], ["exact", "pc"], n_replicates=5, rng=0)
    for method in curve.methods:
        few, many = curve.values(method).mean(axis=0)
        assert many < few / 2
    frame = curve.to_frame()
    assert list(frame.query("method == 'pc' and n_train == 30").recall) == list(curve.values("pc", "recall")[:, 0])


def test_strong_edges_return_in_every_resample():
    confidence = edge_confidence(COMMUTE.sample(500, rng=0), n_replicates=20, rng=0)
    assert confidence.of("Umbrella", "Rain") == 1 and 0 <= confidence.of("Winter", "Overslept") < 0.8
    frame = confidence.to_frame()
    assert list(frame.confidence) == approx(list(frame.forward + frame.backward + frame.undirected))
    assert 0 < frame.confidence.min() < 1
    assert edge_confidence(rows("AB", "00"), max_parents=1).to_frame().empty


def test_an_executor_changes_no_number():
    data = COMMUTE.sample(100, rng=0)

    def run(executor):
        curve = recovery_curve(COMMUTE, [50], n_replicates=2, rng=0, executor=executor)
        return curve.measures.tolist(), edge_confidence(data, n_replicates=3, rng=0, executor=executor)

    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert run(executor) == run(None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: search_replay(COMMUTE, 10, hidden="rain"), "Did you mean 'Rain'"),
        (lambda: search_replay(COMMUTE, 0), "n_train must be"),
        (lambda: penalty_path(COMMUTE, 10, "pc"), "no penalty"),
        (lambda: judge_graphs(COMMUTE, COMMUTE.dag, 10, 10), r"dags must be of the type list"),
        (lambda: judge_graphs(COMMUTE, [pgm.DAG(THREE)], 10, 10), "same variables"),
        (lambda: hypothesis_space(COMMUTE, 10, 10), "Name three"),
        (lambda: recovery_curve(COMMUTE, []), "train_sizes must"),
        (lambda: recovery_curve(pgm.load_network("alarm"), [10], ["order", "exact"]), "at most 16 variables"),
        (lambda: edge_confidence(COMMUTE), "data must be of the type Dataset"),
    ],
)
def test_bad_input_names_the_remedy(call, message):
    with pytest.raises(pgm.InputError, match=message):
        call()
