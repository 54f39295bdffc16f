"""Drawing a step of a lesson: its words beside its picture."""

import streamlit as st

from pgm_lab.controller.events import Reply
from pgm_lab.controller.screens import Asked, BrokenScreen, LessonScreen, Link
from pgm_lab.course.source_code import source_code
from pgm_lab.shell.session import current_screen, send
from pgm_lab.shell.stage import mount
from pgm_lab.shell.widgets import draw_action, draw_field, draw_link, draw_notice, material


def show_lesson() -> None:
    match screen := current_screen():
        case LessonScreen():
            _draw_step(screen)
        case BrokenScreen():
            st.error(screen.problem)
        case _:
            st.container(key="waiting").caption("Opening the lesson…")


def _draw_step(screen: LessonScreen) -> None:
    if screen.warning:
        st.warning(screen.warning)
    shares = [0.36, 0.64] if screen.has_picture else [0.6, 0.4]
    words, picture = st.container(key="lesson").columns(shares, gap="medium")
    with picture, st.container(key="lesson-picture"):
        mount(screen)
    with words:
        st.progress(screen.share_done, screen.position)
        st.subheader(screen.title, anchor=False)
        with st.container(key="lesson-text"):
            _draw_words(screen)
        with st.container(
            key="lesson-buttons", horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
        ):
            draw_action(screen.back, "back")
            if isinstance(screen.onward, Link):
                draw_link(screen.onward, "arrow_forward")
            else:  # Skip and Next are one button of one type, which keeps the keyboard's focus from step to step
                draw_action(screen.onward, "onward", type="primary")


def _draw_words(screen: LessonScreen) -> None:
    if screen.opening:
        st.info(screen.opening)
    if screen.seed:
        draw_field(screen.seed)
    st.markdown(screen.text)
    if screen.question:
        with st.container(key="answered" if screen.question.is_answered else "unanswered", gap="xsmall"):
            _draw_question(screen.question)
    if screen.explanation:
        st.markdown(screen.explanation)
    if screen.details:
        st.expander(screen.details.title).markdown(screen.details.text)
    if screen.functions and st.button("Show the code", key=f"code-{screen.step}", icon=material("code")):
        st.dialog("The code that runs", width="large")(st.code)(source_code(screen.functions), wrap_lines=True)
    if screen.lab:
        draw_link(screen.lab, "science")


def _draw_question(question: Asked) -> None:
    st.markdown(question.text)
    for number, option in enumerate(question.options):
        kind = "primary" if option.is_chosen else "secondary"
        draw_action(option, f"option-{question.step}-{number}", width="stretch", wrap=True, type=kind)
    if question.box_label:
        key = f"typed-{question.step}"
        with st.form(f"form-{question.step}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input(question.box_label, key=key, max_chars=30)
            st.form_submit_button(
                question.box_button, on_click=lambda: send(Reply(question.step, st.session_state[key]))
            )
    for notice in question.feedback:
        draw_notice(notice)
