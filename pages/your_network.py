import streamlit as st

from pgm_core import InputError
from pgm_lab.shell.editor import download_buttons, edit_variable, table_frame
from pgm_lab.shell.sidebar import controls, truth_controls
from pgm_lab.shell.stage import mount
from pgm_lab.shell.state import visitor
from pgm_lab.shell.uploads import adopt, network_uploader
from pgm_lab.views.own_network import edited_choice, network_scene
from pgm_lab.views.truth import NETWORK, OWN, whole_truth

visit, uploads = visitor().visit, visitor().uploads
with st.sidebar:
    network_uploader()
    truth_controls()

try:
    network = whole_truth(visit)
except InputError:
    st.info(
        "You have no network of your own here yet: an upload does not outlive a server restart. Upload a file "
        "in the sidebar, or pick a built-in truth and edit a copy."
    )
else:
    is_own, choice = visit[NETWORK] == OWN, edited_choice(network)
    name = uploads.network_name if is_own else NETWORK.options[visit[NETWORK]]
    picture, editor = st.columns(2, gap="medium")
    with picture:
        mount(network_scene(network, name, visit[choice]), visit)
    with editor:
        if is_own:
            controls(choice)
            edit_variable(network, visit[choice])
            st.caption("The server keeps your network for a few hours at most. Download it to keep it for good.")
        else:
            st.markdown(
                "Upload a BIF, XMLBIF, Hugin NET or GeNIe XDSL file in the sidebar, or change this network's edges "
                "and tables."
            )
            replacing = ", in place of your network" if uploads.network else ""
            st.button(f"Edit a copy{replacing}", type="primary", on_click=adopt, args=(network, f"{name}, edited"))
            st.markdown(f"The table of **{visit[choice]}**. Click another variable to see its own.")
            st.dataframe(table_frame(network, visit[choice]), hide_index=True)
        download_buttons(network)
