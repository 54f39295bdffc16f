"""One browser's connection: its controller, and what is needed to talk to it."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

import streamlit as st

from pgm_lab.controller.controller import Controller
from pgm_lab.controller.events import Event, OnStage
from pgm_lab.controller.screens import Redirect, Screen, Sidebar
from pgm_lab.running.runner import RIGHT_HERE, Scheduler
from pgm_lab.shell import locker


@dataclass
class Session:
    locker_key: str
    controller: Controller
    token: str = field(default_factory=secrets.token_hex)  # tells the browser when the server has forgotten it
    address: str | None = None
    n_arrivals: int = 0
    answered: int = 0  # the number of the browser's last action that has been passed on

    # Of the present rerun
    pages: Mapping[str, st.Page] = field(default_factory=dict)  # by address
    scheduler: Scheduler = RIGHT_HERE
    drawn_sidebar: Sidebar | None = None  # None until the lab under it has been drawn too


def session() -> Session:
    if "session" not in st.session_state:
        key, uploads = locker.claim(st.context.cookies.get(locker.COOKIE))
        st.session_state.session = Session(key, Controller(uploads))
    return st.session_state.session


def send(event: Event) -> None:
    session().controller.send(event)


def current_screen() -> Screen:
    screen = session().controller.screen(session().scheduler)
    if isinstance(screen, Redirect):
        st.switch_page(session().pages[screen.address])
    return screen


def hear(component: str) -> None:
    """Pass on the browser's actions, in order. It repeats each until it is answered, so some are known already."""
    current = session()
    for message in (st.session_state[component].event or {}).get("actions", ()):
        if message["number"] > current.answered:
            current.answered = message["number"]
            send(OnStage.from_browser(message))
