import streamlit as st

from pgm_lab.controls import N_VALIDATION, PRIOR, SEED, UNIT
from pgm_lab.shell.frame import current_visit
from pgm_lab.shell.sidebar import controls, folded, truth_controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import classification
from pgm_lab.views.classifiers import TRUTH, target_choice

with st.sidebar:
    if truth_controls(TRUTH):
        controls(target_choice(current_visit()), resets=["evidence"])
    folded(N_VALIDATION, PRIOR, UNIT, SEED)

show_lab(classification.scene)
