import itertools
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given

import pgm_core as pgm
from pgm_core.evaluation.graphs import compare_graphs, shd
from pgm_core.models.equivalence import PDAG, Orientation, equivalence_class
from tests.brute_force import random_dag, seeds
from tests.core.graphs import all_dags, graph


def signature(dag):
    """By Verma and Pearl's theorem, equivalent graphs are those with the same pairs and colliders."""
    pairs = frozenset(map(frozenset, dag.edges))
    return pairs, frozenset(
        (frozenset(two), child)
        for child, parents in dag.parents.items()
        for two in itertools.combinations(parents, 2)
        if frozenset(two) not in pairs
    )


def classes_of_four():
    classes = defaultdict(list)
    for dag in all_dags("ABCD"):
        classes[signature(dag)].append(dag)
    return list(classes.values())


def shared_edges(dags):
    return set.intersection(*(set(dag.edges) for dag in dags))


def test_a_class_has_an_arrow_exactly_where_all_its_members_agree():
    classes = classes_of_four()
    assert len(classes) == 185
    for members in classes:
        [found] = {equivalence_class(dag) for dag in members}
        assert set(found.directed) == shared_edges(members)
        assert len(found.directed) + len(found.undirected) == len(members[0].edges)


def test_one_known_arrow_forces_all_that_the_remaining_members_agree_on():
    for members in classes_of_four():
        whole = equivalence_class(members[0])
        for known in [*whole.undirected, *(edge[::-1] for edge in whole.undirected)]:
            partial = Orientation(whole.variables, members[0].edges)
            for edge in (*whole.directed, known):
                partial.orient(*edge)
            for parent, child, _ in partial.forced_arrows():
                partial.orient(parent, child)
            assert set(partial.arrows) == shared_edges([dag for dag in members if known in dag.edges])


@given(seeds)
def test_shd_is_a_metric_on_classes(seed):
    rng = np.random.default_rng(seed)
    a, b, c = (random_dag(list("ABCDEF"), rng) for _ in range(3))
    assert shd(a, b) == shd(b, a) <= shd(a, c) + shd(c, b)
    assert (shd(a, b) == 0) == (signature(a) == signature(b))
    assert shd(a, equivalence_class(a)) == 0


def test_each_edge_is_labelled_as_a_dag_and_as_a_class():
    truth, learned = graph("ABCDE", "AB CB BD DE"), graph("ABCDE", "AB BC BD AE")

    def labels(**options):
        return {e.parent + e.child: e.status for e in compare_graphs(learned, truth, **options).edges}

    rest = {"AE": "spurious", "DE": "missing"}
    assert labels(as_classes=False) == {"AB": "correct", "BC": "reversed", "BD": "correct", **rest}
    assert labels() == {"AB": "misoriented", "BC": "misoriented", "BD": "misoriented", **rest}
    comparison = compare_graphs(graph("ABCDE", "BA AE"), truth)
    assert (comparison.precision, comparison.recall, len(comparison.to_frame())) == (0.5, 0.25, 5)


def test_an_empty_graph_claims_nothing_false_and_finds_nothing():
    comparison = compare_graphs(graph("AB", ""), graph("AB", "AB"))
    assert (comparison.precision, comparison.recall, comparison.shd) == (1, 0, 1)


def test_bad_input_names_the_remedy():
    with pytest.raises(pgm.InputError, match="Only one of the graphs has C"):
        shd(graph("AB", ""), graph("ABC", ""))
    with pytest.raises(pgm.InputError, match=r"pass \.dag"):
        shd(graph("AB", ""), pgm.load_network("commute"))
    with pytest.raises(pgm.InputError, match="no direction"):
        PDAG(("A", "B"), (), (("A", "B"),)).to_dag()
