"""The only code that knows Streamlit. It draws the controller's screens, forwards events, and decides nothing."""
