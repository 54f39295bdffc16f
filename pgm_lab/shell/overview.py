"""The course overview: the path through the lessons, and how far the student has come."""

import streamlit as st

from pgm_core import InputError
from pgm_core.formats.export import table_bytes
from pgm_lab.course.lesson import Lesson, lesson_files, load_lesson
from pgm_lab.course.progress import Progress, read_progress, status, summary
from pgm_lab.shell.sidebar import as_text
from pgm_lab.shell.state import visitor

ACROSS = 4
STUDENT = "student name"  # its key in the browser's storage, which no lesson's address can equal


def show_overview() -> None:
    state = visitor()
    lessons: dict[str, tuple[Lesson, Progress]] = {}
    for name, path in lesson_files().items():
        try:
            lessons[name] = load_lesson(path), read_progress(state.storage.get(name)) or Progress()
        except InputError as error:
            st.error(f"A lesson's file needs mending. {as_text(str(error))}")

    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("The course", anchor=False, width="content")
        st.markdown("Ten minutes a lesson. You predict, the experiment runs, and then we explain.", width="stretch")
        upcoming = next((name for name, (_, progress) in lessons.items() if not progress.finished), None)
        if upcoming and st.button(
            "Continue" if any(progress.at for _, progress in lessons.values()) else "Start", type="primary"
        ):
            st.switch_page(state.pages[upcoming])
        _hand_in(lessons)
        _reset(list(lessons))

    names = list(lessons)
    for start in range(0, len(names), ACROSS):
        for column, name in zip(st.columns(ACROSS), names[start : start + ACROSS], strict=False):
            with column.container(
                border=True, height="stretch", gap="xxsmall", key=f"card-{name}", vertical_alignment="distribute"
            ):
                lesson, progress = lessons[name]
                st.page_link(state.pages[name], label=f"**{lesson.title}**")
                st.caption(lesson.question)
                st.progress(*status(lesson, progress))


def _hand_in(lessons: dict[str, tuple[Lesson, Progress]]) -> None:
    storage = visitor().storage
    with st.popover("Hand in"):
        st.caption("Your progress is kept in this browser only. The summary lists every question and your answer.")
        saved = storage.get(STUDENT) or ""
        student = st.text_input("Your name", saved, max_chars=100)
        storage.put(STUDENT, student or None)
        st.download_button(
            "Download the summary", table_bytes(summary(student, lessons)), "pgm-lab-summary.csv", on_click="ignore"
        )


def _reset(names: list[str]) -> None:
    state = visitor()

    def forget() -> None:
        state.unsaved.clear()
        for name in names:
            state.storage.put(name, None)

    with st.popover("Reset"):
        st.caption("This erases your progress and answers in every lesson, and cannot be undone.")
        st.button("Erase my progress", on_click=forget)
