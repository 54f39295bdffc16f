import streamlit as st

from pgm_lab.controls import N_VALIDATION, SEED, UNIT
from pgm_lab.shell.sidebar import controls, folded, truth_controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import priors

with st.sidebar:
    truth_controls()
    controls(N_VALIDATION)
    folded(UNIT, SEED)

show_lab(priors.scene)
