import streamlit as st

from pgm_lab.controls import N_VALIDATION, OTHER_SAMPLES, PRIOR, SEED, UNIT
from pgm_lab.shell.frame import current_visit
from pgm_lab.shell.sidebar import controls, folded, truth_controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import overfitting
from pgm_lab.views.path import AXIS

with st.sidebar:
    truth = truth_controls()
    controls(N_VALIDATION, PRIOR, OTHER_SAMPLES, overfitting.LOSS)
    if truth and current_visit()[overfitting.LOSS] != "log_loss":
        controls(overfitting.targets_choice(current_visit(), truth))
    folded(AXIS, UNIT, SEED)

show_lab(overfitting.scene)
