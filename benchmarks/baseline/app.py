"""The baseline: a default Streamlit page with one slider, four plotly charts and no computation."""

import plotly.graph_objects as go
import streamlit as st

value = st.slider("Value", 0, 100, 50)
for row in range(2):
    for column, place in enumerate(st.columns(2)):
        figure = go.Figure(go.Scatter(y=[value + step * (row + 2 * column) for step in range(25)]))
        place.plotly_chart(figure, height=300, key=f"chart-{row}-{column}")
