import itertools
import math
import os
import pickle
import subprocess
import sys
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.evaluation.graphs import shd
from pgm_core.learning.limits import table_bound
from pgm_core.learning.scores import SCORES, FamilyScorer
from pgm_core.learning.search.learn import METHODS, learn_structure
from tests.brute_force import networks, random_dag, rows, seeds
from tests.core.graphs import all_dags, neighbours

scores = st.sampled_from(SCORES)
sizes = st.sampled_from([5, 60, 400])


def graph_scorer(data, score):
    family = cache(FamilyScorer(data, score).family)
    return lambda dag: sum(family((*sorted(own), child)) for child, own in dag.parents.items())


def random_constraints(variables, seed):
    rng = np.random.default_rng(seed)
    required = random_dag(variables, rng, density=0.2)
    forbidden = [e for e in itertools.permutations(variables, 2) if e not in required.edges and rng.random() < 0.25]
    most = max(map(len, required.parents.values())) + int(rng.integers(3))
    return {"required": required.edges, "forbidden": forbidden, "max_parents": most}


def obeys(dag, required, forbidden, max_parents=None):
    few_parents = max_parents is None or max(map(len, dag.parents.values())) <= max_parents
    return few_parents and set(required) <= set(dag.edges) and not set(forbidden) & set(dag.edges)


@given(networks(min_variables=2), seeds, scores, sizes, st.sampled_from(["hill_climb", "tabu"]))
def test_no_allowed_move_improves_on_a_local_search(truth, seed, score, size, method):
    data, constraints = truth.sample(size, rng=seed), random_constraints(truth.variables, seed)
    result, score_of = learn_structure(data, method, score=score, **constraints), graph_scorer(data, score)
    assert all(score_of(dag) <= result.score + 1e-6 for dag in neighbours(result.dag) if obeys(dag, **constraints))
    assert result.score >= learn_structure(data, score=score, **constraints).score - 1e-6


@given(networks(min_variables=3), seeds, scores)
def test_each_step_of_hill_climbing_is_the_best_move(truth, seed, score):
    data = truth.sample(200, rng=seed)
    score_of = graph_scorer(data, score)
    for before, after in itertools.pairwise(learn_structure(data, score=score).history):
        assert after.score == approx(max(map(score_of, neighbours(before.graph.to_dag()))))


@given(networks(max_variables=4), seeds, scores, sizes, st.booleans())
def test_exact_search_finds_the_best_of_all_allowed_graphs(truth, seed, score, size, constrained):
    data = truth.sample(size, rng=seed)
    constraints = random_constraints(truth.variables, seed) if constrained else {"required": [], "forbidden": []}
    best = max(map(graph_scorer(data, score), [dag for dag in all_dags(truth.variables) if obeys(dag, **constraints)]))
    assert learn_structure(data, "exact", score=score, **constraints).score == approx(best)


@given(networks(min_variables=2, max_variables=7), seeds, st.sampled_from(["log_likelihood", "aic", "bic", "bdeu"]))
def test_chow_liu_finds_the_best_graph_with_one_parent_each(truth, seed, score):
    data = truth.sample(100, rng=seed)
    tree = learn_structure(data, "chow_liu", score=score)
    assert obeys(tree.dag, [], [], 1)
    assert tree.score == approx(learn_structure(data, "exact", score=score, max_parents=1).score)


def test_chow_liu_under_the_likelihood_spans_all_variables():
    tree = learn_structure(pgm.load_network("alarm").sample(500, rng=0), "chow_liu", score="log_likelihood").dag
    assert len(tree.edges) == 36 and nx.is_tree(nx.Graph(tree.edges))


@pytest.mark.parametrize("method", ["hill_climb", "tabu", "order", "exact"])
@given(networks(min_variables=2, max_variables=6), seeds, scores)
def test_every_step_obeys_the_constraints_and_has_its_true_score(method, truth, seed, score):
    data, constraints = truth.sample(80, rng=seed), random_constraints(truth.variables, seed)
    result, score_of = learn_structure(data, method, score=score, rng=seed, **constraints), graph_scorer(data, score)
    for step in result.history:
        assert obeys(step.graph.to_dag(), **constraints)
        assert step.score == approx(score_of(step.graph.to_dag()))
    for before, after in itertools.pairwise(result.history):
        assert after.gain == approx(after.score - before.score)
        changed = set(before.graph.directed) ^ set(after.graph.directed)
        assert set(map(frozenset, after.edges)) == set(map(frozenset, changed))
    assert result.history[-1].graph.to_dag() == result.dag


def test_order_search_escapes_where_hill_climbing_is_stuck():
    truth = pgm.load_network("child")
    data = truth.sample(10_000, rng=1)
    order, tabu, climb = (learn_structure(data, method) for method in ("order", "tabu", "hill_climb"))
    assert min(order.score, tabu.score) > climb.score + 1
    assert shd(order.dag, truth.dag) <= 2 < shd(climb.dag, truth.dag)


def test_a_penalty_replaces_the_price_of_aic_or_bic():
    data = pgm.load_network("commute").sample(2000, rng=0)
    assert learn_structure(data, penalty=1).dag == learn_structure(data, score="aic").dag
    assert learn_structure(data, score="aic", penalty=math.log(2000) / 2).dag == learn_structure(data).dag
    assert len(learn_structure(data, penalty=0).dag.edges) == 28
    assert not learn_structure(data, penalty=1e6).dag.edges


@pytest.mark.parametrize("method", ["hill_climb", "tabu", "order"])
def test_the_likelihood_alone_stays_within_the_table_bound(method):
    data = pgm.load_network("child").sample(1500, rng=0)
    model = pgm.fit(learn_structure(data, method, score="log_likelihood").dag, data)
    assert 500 < max(table.size for table in model.tables.values()) <= table_bound(data) == 1500


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("score", SCORES)
def test_degenerate_data_gives_a_valid_graph(method, score):
    for data in rows("ABC", "0x1"), rows("A", "0 1"), rows("ABCD", "00x1 11x0 " * 20):
        result = learn_structure(data, method, score=score)
        assert result.dag.variables == data.variables
        assert not [edge for edge in result.dag.edges if "C" in edge]  # C never varies
        assert result.score == approx(pgm.score(result.dag, data, score))
        assert len(result.to_frame()) == len(result.history)
        assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("method", METHODS)
def test_a_column_of_row_numbers_is_left_unjoined(method):
    frame = pd.DataFrame({"row": range(3000), "A": [0, 1] * 1500, "B": ["x", "y"] * 1500})
    dag = learn_structure(pgm.Dataset.from_frame(frame), method).dag
    assert [set(edge) for edge in dag.edges] == [{"A", "B"}]


def test_names_with_braces_stay_text():
    data = rows(["{x}", "{}"], "00 11 " * 9)
    assert all("{x}" in learn_structure(data, method).history[1].reason for method in ("hill_climb", "tabu"))


def test_results_are_the_same_in_every_process():
    program = """
import pgm_core as pgm
from pgm_core.experiments.recovery import edge_confidence
from pgm_core.learning.search.learn import METHODS, learn_structure
data = pgm.load_network("insurance").sample(500, rng=0)
data = data.select(data.variables[:12])
banned = {(a, b) for a in data.variables[:3] for b in data.variables[5:]}
print([learn_structure(data, method, forbidden=banned | {e[::-1] for e in banned}) for method in METHODS])
print(learn_structure(data, "pc", forbidden=banned), edge_confidence(data, n_replicates=5, rng=0))
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "hillclimb"}, "Did you mean 'hill_climb'"),
        ({"required": [("A", "B")], "forbidden": [("A", "B")]}, "both required and forbidden"),
        ({"required": [("A", "B"), ("B", "A")]}, "cycle"),
        ({"required": [("A", "C"), ("B", "C")], "max_parents": 1}, "Raise the bound"),
        ({"required": ("A", "B")}, "list of .parent, child. pairs"),
        ({"forbidden": [("A", "Z")]}, "Unknown variable 'Z'"),
        ({"max_parents": -1}, "max_parents must be"),
        ({"penalty": math.nan}, "penalty must be"),
        ({"penalty": 1, "score": "bdeu"}, "no price per parameter"),
        ({"method": "pc", "significance": 5}, "between 0 and 1"),
        ({"method": "pc", "max_parents": 2}, "pc cannot bound"),
        ({"method": "chow_liu", "required": [("A", "B")]}, "chow_liu cannot"),
        ({"method": "chow_liu", "forbidden": [("A", "B")]}, "chow_liu cannot"),
    ],
)
def test_bad_input_names_the_remedy(options, message):
    with pytest.raises(pgm.InputError, match=message):
        learn_structure(rows("ABC", "000 111"), **options)


def test_exact_search_refuses_too_many_variables():
    with pytest.raises(pgm.TooLargeError, match="Use the method 'order'"):
        learn_structure(pgm.load_network("alarm").sample(10, rng=0), "exact")
