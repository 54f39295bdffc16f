import streamlit as st

from pgm_lab.controls import UNIT
from pgm_lab.shell.sidebar import controls
from pgm_lab.shell.stage import show_lab
from pgm_lab.views import worksheet

with st.sidebar:
    st.caption("In truth it rains on 40% of days. The street is wet on 75% of rainy days, and on 25% of dry ones.")
    st.caption(r"$P^*$ is that truth, and $\tilde P$ the model fitted to the ten rows.")
    controls(UNIT)

show_lab(worksheet.scene)
