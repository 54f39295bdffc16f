import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from tests.brute_force import joint, networks


@given(networks(min_variables=2))
def test_new_parents_change_nothing_until_the_table_is_edited(network):
    *others, last = network.dag.topological_order
    wider = pgm.with_parents(network, last, others)
    assert set(wider.dag.parents[last]) == set(others)
    assert joint(wider) == approx(joint(network))
    assert joint(pgm.with_parents(wider, last, network.dag.parents[last])) == approx(joint(network))


@given(networks(), st.integers(1, 5))
def test_the_top_of_a_network_keeps_its_joint(network, size):
    top = pgm.top_of(network, size)
    assert joint(top) == approx(network.marginal(top.variables))


def test_an_edit_that_cannot_work_names_its_cause():
    commute = pgm.load_network("commute")
    assert pgm.with_table(commute, "Winter", [0.9, 0.1]).marginal(["Rain"])[1] == approx(0.25)
    with pytest.raises(pgm.InputError, match="cycle"):
        pgm.with_parents(commute, "Winter", ["Late"])
    with pytest.raises(pgm.InputError, match="Rain given Winter = yes"):
        pgm.with_table(commute, "Rain", [[0.5, 0.5], [0.5, 0.9]])
