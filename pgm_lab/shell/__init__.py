"""Everything that knows Streamlit: the visitor's state, the sidebar's widgets and the stage's mount."""
