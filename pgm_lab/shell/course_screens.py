"""Drawing the course overview, the glossary and the lecturer's guide."""

import streamlit as st

from pgm_lab.controller.events import EraseProgress, FindTerm, NameStudent
from pgm_lab.controller.screens import Action, CourseScreen, GlossaryScreen, TextScreen
from pgm_lab.shell.session import current_screen, send, session
from pgm_lab.shell.widgets import draw_action, draw_link, draw_offer, show_in_widget

ACROSS = 4


def show_overview() -> None:
    screen = current_screen()
    assert isinstance(screen, CourseScreen)
    for problem in screen.problems:
        st.error(problem)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("The course", anchor=False, width="content")
        st.markdown("Ten minutes a lesson. You predict, the experiment runs, and then we explain.", width="stretch")
        if screen.start and st.button(screen.start.label, type="primary"):
            st.switch_page(session().pages[screen.start.address])
        with st.popover("Hand in"):
            st.caption("Your progress is kept in this browser only. The summary lists every question and your answer.")
            show_in_widget("student", screen.student)
            st.text_input(
                "Your name", key="student", max_chars=100, on_change=lambda: send(NameStudent(st.session_state.student))
            )
            draw_offer(screen.summary, icon="")
        with st.popover("Reset"):
            st.caption("This erases your progress and answers in every lesson, and cannot be undone.")
            draw_action(Action("Erase my progress", EraseProgress()), "erase")
    for start in range(0, len(screen.cards), ACROSS):
        for column, card in zip(st.columns(ACROSS), screen.cards[start : start + ACROSS], strict=False):
            with column.container(
                border=True,
                height="stretch",
                gap="xxsmall",
                key=f"card-{card.link.address}",
                vertical_alignment="distribute",
            ):
                draw_link(card.link._replace(label=f"**{card.link.label}**"))
                st.caption(card.question)
                st.progress(card.share_done, card.status)


def show_glossary() -> None:
    screen = current_screen()
    assert isinstance(screen, GlossaryScreen)
    st.subheader("Glossary", anchor=False)
    st.markdown(screen.notation)
    st.text_input("Find a term", key="words", width=320, on_change=lambda: send(FindTerm(st.session_state.words)))
    for term, link in screen.terms:
        meaning, formula, lesson = st.container(border=True).columns([0.44, 0.46, 0.1], vertical_alignment="center")
        meaning.markdown(f"**{term.name}**  \n{term.meaning}")
        formula.latex(term.formula)
        with lesson:
            draw_link(link, "school")
    if not screen.terms:
        st.info("No term matches. Try a shorter word.")


def show_text() -> None:
    screen = current_screen()
    assert isinstance(screen, TextScreen)
    st.container(width=900).markdown(screen.text)
