"""PGM Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from pgm_lab import worker
from pgm_lab.paths import ASSETS
from pgm_lab.shell.assets import routes
from pgm_lab.shell.frame import apologise, lesson_pages, run_site


def main() -> None:
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=264)
    st.logo(ASSETS / "logo.svg", size="large")
    lessons = lesson_pages()
    sections = {
        "Explore": [
            st.Page("pages/overfitting.py", title="Overfitting", default=True),
            st.Page("pages/priors.py", title="Priors"),
            st.Page("pages/sample_size.py", title="Sample size", url_path="sample-size"),
            st.Page("pages/model_selection.py", title="Model selection", url_path="model-selection"),
            st.Page("pages/discovery.py", title="Discovery"),
            st.Page("pages/build.py", title="Build a model"),
            st.Page("pages/classification.py", title="Classification"),
            st.Page("pages/segmentation.py", title="Segmentation"),
            st.Page("pages/your_data.py", title="Your data", url_path="your-data"),
            st.Page("pages/your_network.py", title="Your network", url_path="your-network"),
        ],
        "Learn": [
            st.Page("pages/course.py", title="Course overview"),
            *lessons,
            st.Page("pages/worksheet.py", title="Worksheet"),
            st.Page("pages/glossary.py", title="Glossary"),
        ],
        "Teach": [st.Page("pages/lecture.py", title="Lecturer's guide")],
    }
    run_site(sections, lessons)


# With a callable, a deep link to a cold server passes through main() too.
app = st.App(main, routes=routes(), lifespan=lambda _: worker.running(), on_script_error=apologise)
