import streamlit as st

from pgm_lab.controls import PRIOR, SEED, UNIT
from pgm_lab.shell.frame import current_visit
from pgm_lab.shell.sidebar import controls, folded, truth_controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import selection
from pgm_lab.views.methods import HELD_OUT, MAX_PARENTS, N_FOLDS
from pgm_lab.views.path import AXIS

comparing = current_visit()[selection.PART] == "methods"
with st.sidebar:
    truth_controls()
    if comparing:
        controls(selection.HIDE_TRUTH, resets=["step", "committed"])
        controls(N_FOLDS, HELD_OUT, MAX_PARENTS)
        folded(selection.MANY, selection.N_TEST, PRIOR, AXIS, UNIT, SEED)
    else:
        folded(PRIOR, UNIT, SEED)

show_lab(selection.scene)
