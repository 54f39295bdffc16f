import streamlit as st

from pgm_lab.controls import PRIOR, SEED
from pgm_lab.shell.sidebar import controls, folded
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import segmentation

with st.sidebar:
    st.caption(
        "Each image has 6 × 6 hidden labels (sky, road or car) and a noisy pixel for each. In truth a label tends to "
        "match those above it and to its left.\n\n**Independent** ignores neighbours. **Row chains** use the left one. "
        "**Grid** uses both."
    )
    controls(segmentation.N_TEST)
    folded(PRIOR, SEED)

show_lab(segmentation.scene)
