"""Views: each reads settings, runs experiments and returns a scene. None of them knows Streamlit."""
