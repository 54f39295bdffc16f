"""PGM Lab. Start it with `streamlit run app.py`, which looks for this very assignment."""

import streamlit as st

from pgm_lab.shell import worker
from pgm_lab.shell.assets import routes
from pgm_lab.shell.site import apologise, run_site


def main() -> None:
    run_site()


# With a callable, a deep link to a cold server passes through main() too.
app = st.App(main, routes=routes(), lifespan=lambda _: worker.running(), on_script_error=apologise)
