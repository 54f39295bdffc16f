from hypothesis import given
from hypothesis import strategies as st

import pgm_core as pgm
from pgm_lab.labs.build.edits import EDITS, Drawing

STATES = dict.fromkeys("ABCDE", ("0", "1"))


def test_a_pair_adds_reverses_and_removes():
    assert Drawing.replay("0-1,1-0,1-0", STATES).graphs == [(), (("A", "B"),), (("B", "A"),), ()]


def test_a_cycle_is_refused_and_traced():
    drawing = Drawing.replay("0-1,1-2,2-0", STATES)
    assert drawing.cycle == [("C", "A"), ("A", "B"), ("B", "C")]
    assert (drawing.text(), drawing.text(undone=1)) == ("0-1,1-2", "0-1")


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=40), st.sampled_from([1, 30]))
def test_any_clicks_give_a_dag_that_its_link_keeps(pairs, repeats):
    drawing = Drawing.replay(",".join(f"{a}-{b}" for a, b in pairs * repeats), STATES)
    assert Drawing.replay(EDITS.parse(drawing.text()), STATES).dags(1) == [pgm.DAG(STATES, drawing.graphs[-1])]
