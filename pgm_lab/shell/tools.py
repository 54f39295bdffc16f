"""The dialogs behind Share and Download."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

import segno
import streamlit as st

import pgm_core as pgm
from pgm_core.formats.export import table_bytes
from pgm_core.formats.files import network_bytes
from pgm_lab.export.numbers import csv_with_units, tables
from pgm_lab.export.offline import offline_page
from pgm_lab.export.script import DATA_FILE, NETWORK_FILE, script
from pgm_lab.network_address import EVERY_INTERFACE, is_local, own_addresses
from pgm_lab.scene import Button, Scene
from pgm_lab.shell.state import visitor
from pgm_lab.views.teaching import PRESENT, REVEALED, SHOW, presenter_button
from pgm_lab.visit import Visit, link_query

DIALOG = "dialog"  # not a setting of any experiment, and so never in a link
SHARE = Button("share", "Share", "A link and a QR code for this view.", {DIALOG: "share"}, keys=("s",))
DOWNLOAD = Button(
    "download", "Download", "The numbers, the sample, the model, a script, or an offline page.", {DIALOG: "download"}
)
LONGEST_QR_CODE = 1200  # characters; a denser code cannot be scanned across a room


def lesson_tools(scene: Scene, visit: Visit) -> Scene:
    return replace(scene, tools=[presenter_button(visit), SHARE], presenting=visit[PRESENT] == "1")


def open_dialog(scene: Scene) -> None:
    """Show the dialog that the visitor has asked for, if any."""
    state = visitor()
    close = partial(state.change, {DIALOG: None})
    match state.texts.get(DIALOG):
        case "share":
            st.dialog("Share this view", width="medium", on_dismiss=close)(_share)(scene, state.visit)
        case "download":
            st.dialog("Download", width="medium", on_dismiss=close)(_download)(scene, state.visit)


def _share(scene: Scene, visit: Visit) -> None:
    state = visitor()
    settings = {name: text for name, text in visit.used.items() if name not in (PRESENT.name, REVEALED.name)}
    options, code = st.columns([0.55, 0.45])
    if options.toggle("Open in presenter mode", visit[PRESENT] == "1"):
        settings[PRESENT.name] = "1"
        if not state.in_lesson and not options.toggle("Hide the result at first", True):
            settings[REVEALED.name] = "1"
    labels = {control.name: control.label for control in [*filter(None, [scene.tabs]), *scene.controls]}
    labels = state.widgets | labels
    if labels and not state.in_lesson:
        visible = options.pills(
            "Controls that stay visible",
            list(labels),
            default=list(labels),
            format_func=labels.__getitem__,
            selection_mode="multi",
            wrap=True,
        )
        if len(visible) < len(labels):
            settings[SHOW.name] = ",".join(visible) or "none"

    address, only_here = _public_address()
    link = f"{address}?{link_query(settings)}"
    st.code(link, language=None, wrap_lines=True)
    if len(link) <= LONGEST_QR_CODE:
        code.image(
            segno.make(link, error="l").png_data_uri(scale=8, border=4), width="stretch", alt="The link as a QR code"
        )
    else:
        code.info("This link is too long for a QR code.")
    if only_here:
        st.warning(
            "This link works on this computer only. To let others in, start the app with `pgm-lab --host 0.0.0.0`."
        )
    if visit.uses_upload:
        st.warning(
            "A link cannot carry your own network or data. Download it and send it too: the link will ask for it."
        )


def _public_address() -> tuple[str, bool]:
    """This page's address as others would type it, and whether it works on this machine only."""
    page = urlsplit(st.context.url or "")
    if not is_local(page.hostname or "localhost"):
        return page.geturl(), False
    if st.get_option("server.address") in EVERY_INTERFACE and (addresses := own_addresses()):
        return page._replace(netloc=f"{addresses[0]}:{st.get_option('server.port')}").geturl(), False
    return page.geturl(), True


def _download(scene: Scene, visit: Visit) -> None:
    """Each file is made only when its button is pressed."""

    def offer(label: str, file_name: str, make: Callable[[], bytes | str]) -> None:
        st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:")

    if tables(visit):
        st.markdown(f"**The numbers**, in {visit.unit.name}, and a script that reproduces them with `pgm_core`")
        with st.container(horizontal=True):
            for name, record in tables(visit).items():
                offer(f"{name}.csv", f"{name}.csv", partial(csv_with_units, record, visit.unit))
            offer("Python script", "experiment.py", partial(script, visit))
    st.markdown("**The rows and the networks**")
    with st.container(horizontal=True):
        for name, rows in scene.samples.items():
            offer(
                f"{name.capitalize()} rows", DATA_FILE if name == "all" else f"{name}.csv", partial(_sample_bytes, rows)
            )
        if model := scene.model:
            offer("Learned network (BIF)", "learned.bif", lambda: network_bytes(model(), ".bif"))
            offer("Learned network (XMLBIF)", "learned.xmlbif", lambda: network_bytes(model(), ".xmlbif"))
        if visit.truth:
            offer("Truth (BIF)", NETWORK_FILE, partial(network_bytes, visit.truth, ".bif"))
    st.markdown("**For slides or a course site**: one file that scrubs and plays with no server")
    offer("Offline page", "pgm-lab.html", partial(offline_page, scene, visit))
    st.caption("To save one figure, point at it and choose SVG or PNG in its corner.")


def _sample_bytes(rows: Callable[[], pgm.Dataset]) -> bytes:
    return table_bytes(rows())
