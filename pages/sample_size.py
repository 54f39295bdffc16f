import streamlit as st

from pgm_lab.controls import OTHER_SAMPLES, PRIOR, SEED, UNIT
from pgm_lab.shell.frame import current_visit
from pgm_lab.shell.sidebar import controls, folded, truth_controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import sample_size

with st.sidebar:
    truth_controls()
    match current_visit()[sample_size.PART]:
        case "graphs":
            controls(PRIOR, sample_size.EMPIRICAL)
        case "map":
            controls(PRIOR, OTHER_SAMPLES)
    folded(UNIT, SEED)

show_lab(sample_size.scene)
