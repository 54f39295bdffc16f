import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.learning.scores import SCORES, FamilyScorer
from tests.brute_force import networks, rival, rows, seeds


@given(networks(), seeds)
def test_penalised_scores_are_likelihood_minus_a_price_per_parameter(truth, seed):
    data, dag = truth.sample(40, rng=seed), rival(truth, seed).dag
    model = pgm.fit(dag, data, equivalent_sample_size=0)
    for name, price in {"log_likelihood": 0, "aic": 1, "bic": math.log(40) / 2}.items():
        assert pgm.score(dag, data, name) == approx(pgm.log_likelihood(model, data) - price * model.n_parameters)


@given(networks(), seeds, st.sampled_from(["bdeu", "k2"]))
def test_a_marginal_likelihood_predicts_each_row_from_those_before(truth, seed, name):
    data, dag = truth.sample(25, rng=seed), rival(truth, seed).dag
    total = 0
    for variable in dag.variables:
        shape = [len(data.states[member]) for member in dag.family(variable)]
        pseudo_count, seen = (1 if name == "k2" else 3 / math.prod(shape)), Counter()
        for cell in zip(*(data.codes[member] for member in dag.family(variable)), strict=True):
            total += math.log((seen[cell] + pseudo_count) / (seen[cell[:-1]] + pseudo_count * shape[-1]))
            seen.update([cell, cell[:-1]])
    assert pgm.score(dag, data, name, equivalent_sample_size=3) == approx(total)


@given(networks(min_variables=3), seeds, st.sampled_from(SCORES), st.sampled_from([1, 50, 140_000]), st.booleans())
def test_scoring_all_new_parents_at_once_equals_scoring_each(truth, seed, name, size, has_scipy):
    scorer = FamilyScorer(truth.sample(size, rng=seed), name, penalty=None if name in ("bdeu", "k2") else 0)
    child, parent, *others = truth.variables
    with pytest.MonkeyPatch.context() as patch:
        if not has_scipy:
            patch.setattr("pgm_core.learning.counting._sparse", lambda: None)
        extended, present = scorer.fit_with_each_parent([1, 0])
    assert extended[2:] == approx([scorer.family((parent, other, child)) for other in others], abs=1e-7)
    assert present == approx(scorer.family((parent, child)), abs=1e-7)


@given(networks(min_variables=3), seeds, st.sampled_from(SCORES))
def test_an_edge_gains_the_same_whatever_the_other_families_are(truth, seed, name):
    data, (parent, child, *others) = truth.sample(50, rng=seed), truth.variables
    elsewhere = [(first, other) for other in others for first in (parent, child)]

    def gain(edges):
        with_edge, without = (pgm.DAG(truth.variables, own) for own in ([*edges, (parent, child)], edges))
        return pgm.score(with_edge, data, name) - pgm.score(without, data, name)

    pair = data.select([parent, child])
    alone = pgm.score(pgm.DAG(pair.variables, [(parent, child)]), pair, name) - pgm.score(
        pgm.DAG(pair.variables), pair, name
    )
    assert [gain([]), gain(elsewhere)] == approx([alone, alone], abs=1e-9)


def test_equivalent_graphs_tie_under_every_score_but_k2():
    data = rows("AB", "0x 0x 0y 1z 1z 1x 0z")
    forward, backward = pgm.DAG(list("AB"), [("A", "B")]), pgm.DAG(list("AB"), [("B", "A")])
    ties = [name for name in SCORES if pgm.score(forward, data, name) == approx(pgm.score(backward, data, name))]
    assert ties == ["log_likelihood", "aic", "bic", "bdeu"]


def test_bad_input_names_the_remedy():
    dag, data = pgm.DAG(["A"]), rows("A", "0 1")
    with pytest.raises(pgm.InputError, match="Use a strength above 0"):
        pgm.score(dag, data, "bdeu", equivalent_sample_size=0)
    with pytest.raises(pgm.InputError, match="Did you mean 'bic'"):
        pgm.score(dag, data, "BIC")


@pytest.mark.parametrize("name", SCORES)
def test_a_table_too_large_is_refused_before_any_other_is_counted(name, monkeypatch):
    *parents, child = (truth := pgm.random_network(30, 0, n_states=2, rng=0)).variables
    data = truth.sample(5, rng=0)
    monkeypatch.setattr(data, "counts", lambda family: pytest.fail(f"{family} was counted"))
    with pytest.raises(pgm.TooLargeError):
        pgm.score(pgm.DAG(truth.variables, [(parent, child) for parent in parents]), data, name)
