"""Drawing the dialogs behind Share and Download."""

from functools import partial
from urllib.parse import urlsplit

import segno
import streamlit as st

from pgm_lab.controller.dialogs import Downloads, Sharing
from pgm_lab.controller.events import Dismiss
from pgm_lab.network_address import EVERY_INTERFACE, is_local, own_addresses
from pgm_lab.shell.session import send
from pgm_lab.shell.widgets import draw_offer

LONGEST_QR_CODE = 1200  # characters; a denser code cannot be scanned across a room


def open_dialog(dialog: Sharing | Downloads) -> None:
    close = partial(send, Dismiss())
    if isinstance(dialog, Sharing):
        st.dialog("Share this view", width="medium", on_dismiss=close)(_share)(dialog)
    else:
        st.dialog("Download", width="medium", on_dismiss=close)(_download)(dialog)


def _share(sharing: Sharing) -> None:
    options, code = st.columns([0.55, 0.45])
    presenting = options.toggle("Open in presenter mode", sharing.is_presenting)
    concealed = presenting and sharing.can_conceal and options.toggle("Hide the result at first", True)
    at_first, visible = sharing.visible_at_first(presenting=presenting), []
    groups = {
        "Controls that stay visible": sharing.on_stage,
        "From the sidebar": [name for name in sharing.controls if name not in sharing.on_stage],
    }
    for label, names in groups.items():
        if names:
            chosen = [name for name in names if name in at_first]
            visible += options.pills(
                label,
                names,
                default=chosen,
                format_func=sharing.controls.__getitem__,
                selection_mode="multi",
                wrap=True,
            )
    address, only_here = _public_address()
    link = f"{address}?{sharing.query(presenting=presenting, concealed=concealed, visible=visible)}"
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
    if sharing.uses_upload:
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


def _download(downloads: Downloads) -> None:
    for heading, offers in downloads.groups.items():
        st.markdown(heading)
        with st.container(horizontal=True):
            for offer in offers:
                draw_offer(offer)
    st.caption("To save one figure, point at it and choose SVG or PNG in its corner.")
