import streamlit as st

from pgm_lab.controls import PRIOR, SEED, UNIT
from pgm_lab.shell.frame import current_visit
from pgm_lab.shell.sidebar import controls, folded, truth_controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import discovery, recovery
from pgm_lab.views.search import CONFIDENCE, MAX_VARIABLES, SCORE, SIGNIFICANCE

with st.sidebar:
    truth = truth_controls(most=MAX_VARIABLES)
    hidden = [discovery.hidden_choice(truth)] if truth else []
    match current_visit()[discovery.PART]:
        case "replay":
            controls(SCORE, *hidden, resets=["move"])
            controls(discovery.AS_CLASSES, CONFIDENCE)
        case "penalty":
            controls(*hidden, discovery.AS_CLASSES)
        case "recovery":
            controls(recovery.METHODS, SCORE)
    folded(discovery.PARENT_BOUND, SIGNIFICANCE, PRIOR, UNIT, SEED)

show_lab(discovery.scene)
