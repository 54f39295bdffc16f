import streamlit as st

from pgm_lab.controls import N_VALIDATION, OTHER_SAMPLES, PRIOR, SEED, UNIT
from pgm_lab.shell.sidebar import controls, truth_controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import overfitting
from pgm_lab.views.path import AXIS

with st.sidebar:
    truth_controls()
    controls(N_VALIDATION, PRIOR, OTHER_SAMPLES)
    with st.expander("More"):
        controls(AXIS, UNIT, SEED)

show_lab(overfitting.scene)
