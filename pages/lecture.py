import streamlit as st

from pgm_lab.paths import ASSETS

st.container(width=900).markdown((ASSETS / "lecture.md").read_text(encoding="utf-8"))
