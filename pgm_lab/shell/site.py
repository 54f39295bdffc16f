"""What happens around every page: the navigation before it, and the talk with the browser after."""

from collections import defaultdict

import streamlit as st

from pgm_lab.controller.events import Arrive, StorageReport
from pgm_lab.controller.navigation import menu
from pgm_lab.paths import ASSETS
from pgm_lab.shell import internals, locker
from pgm_lab.shell.assets import component
from pgm_lab.shell.session import Session, hear, send, session
from pgm_lab.shell.waiting import catch_up, progress_bar
from pgm_lab.shell.worker import SharedServer

STREAMLITS_OWN = ("embed", "embed_options")


def run_site() -> None:
    internals.skip_garbage_collection()
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=264)
    st.logo(ASSETS / "logo.svg", size="large")
    current = session()
    page, address = _navigate(current)
    if address != current.address:  # from then on, the browser's address follows the settings
        current.address, current.n_arrivals = address, current.n_arrivals + 1
        send(Arrive(address, {name: text for name, text in st.query_params.items() if name not in STREAMLITS_OWN}))
    current.scheduler, current.drawn_sidebar = SharedServer(progress_bar(st.empty())), None
    page.run()
    with st.container(key="address"):
        _talk_to_browser(current)
    catch_up()


def _navigate(current: Session) -> tuple[st.Page, str]:
    every, sections = menu(), defaultdict(list)
    home = next(iter(every))
    current.pages = {
        address: st.Page(f"pages/{entry.page}.py", title=entry.title, url_path=address, default=address == home)
        for address, entry in every.items()
    }
    for address, entry in every.items():
        sections[entry.section].append(current.pages[address])
    page = st.navigation(sections, position="top")
    return page, page.url_path or home


def _talk_to_browser(current: Session) -> None:
    controller = current.controller
    if controller.page.uses_storage:
        data = {"changes": controller.storage.changes, "wanted": controller.storage.entries is None}
        component("storage")(key="storage", data=data, on_entries_change=_hear_storage)
    about = {"visitor": current.token}
    if controller.uploads.nbytes:
        locker.keep(current.locker_key, controller.uploads)
        about["cookie"] = f"{locker.COOKIE}={current.locker_key}"
    component("page")(key="page", data=about, on_event_change=lambda: hear("page"))


def _hear_storage() -> None:
    if (entries := st.session_state.storage.entries) is not None:
        send(StorageReport(entries))


def apologise(error: Exception) -> bool:
    """A student sees no traceback and no path. Streamlit has already written both to the server's log."""
    st.error("Something went wrong on our side, and the server's log has the details. Reload the page to carry on.")
    return True
