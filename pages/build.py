import streamlit as st

from pgm_lab.controls import N_VALIDATION, PRIOR, SEED, UNIT
from pgm_lab.shell.sidebar import controls, folded, truth_controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import build

with st.sidebar:
    truth_controls()
    controls(build.MARK_EDGES)
    folded(N_VALIDATION, PRIOR, UNIT, SEED)

show_lab(build.scene)
