import streamlit as st

from pgm_core.catalog.coronary import CREDIT
from pgm_lab.controls import PRIOR, SEED, UNIT
from pgm_lab.shell.frame import current_visit
from pgm_lab.shell.sidebar import controls, folded
from pgm_lab.shell.stage import show_lab
from pgm_lab.shell.uploads import adopt, table_uploader
from pgm_lab.views import own_data
from pgm_lab.views.methods import HELD_OUT, N_FOLDS
from pgm_lab.views.path import AXIS

visit = current_visit()
with st.sidebar:
    table_uploader()
    controls(own_data.TABLE, resets=["step", "variable"])
    if visit[own_data.TABLE] == "coronary":
        st.caption(f"Six risk factors for heart disease in 1,841 men. *{CREDIT}*")
    folded(own_data.TEST_SHARE, HELD_OUT, N_FOLDS, PRIOR, AXIS, UNIT, SEED)

visit[own_data.PART]  # the button below depends on the part, so a change of part reruns the page
model = show_lab(own_data.scene).model
replacing = " It replaces your present network." if visit.uploads.network else ""
if model and st.sidebar.button(
    "Make this model the truth", help=f"The other labs will then sample from it.{replacing}"
):
    adopt(model(), "Learned from your data")
    st.switch_page("pages/overfitting.py")
