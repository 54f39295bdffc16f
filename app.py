"""PGM Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from pgm_lab.paths import ASSETS
from pgm_lab.shell.assets import routes
from pgm_lab.shell.frame import run_page


def main() -> None:
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=264)
    st.logo(ASSETS / "logo.svg", size="large")
    explore = [
        st.Page("pages/overfitting.py", title="Overfitting", default=True),
        st.Page("pages/priors.py", title="Priors"),
        st.Page("pages/sample_size.py", title="Sample size", url_path="sample-size"),
        st.Page("pages/model_selection.py", title="Model selection", url_path="model-selection"),
    ]
    run_page(st.navigation({"Explore": explore}, position="top"))


# With a callable, a deep link to a cold server passes through main() too.
app = st.App(main, routes=routes())
