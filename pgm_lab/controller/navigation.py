"""The app's pages, in the order of its menus."""

from pathlib import Path
from typing import NamedTuple

from pgm_core import InputError
from pgm_lab.course.lesson import lesson_files, load_lesson
from pgm_lab.labs import labs_by_folder


class MenuEntry(NamedTuple):
    address: str
    title: str
    page: str  # its file in pages/
    section: str


def menu() -> dict[str, MenuEntry]:
    """By address. The first is the home page."""
    labs = [MenuEntry(lab.address, lab.title, folder, lab.section) for folder, lab in labs_by_folder().items()]
    every = [
        *(entry for entry in labs if entry.section != "Learn"),
        MenuEntry("course", "Course overview", "course", "Learn"),
        *(MenuEntry(name, _title(name, path), "lesson", "Learn") for name, path in lesson_files().items()),
        *(entry for entry in labs if entry.section == "Learn"),
        MenuEntry("glossary", "Glossary", "glossary", "Learn"),
        MenuEntry("lecture", "Lecturer's guide", "lecture", "Teach"),
    ]
    return {entry.address: entry for entry in every}


def _title(name: str, path: Path) -> str:
    """A broken lesson keeps its page, which says what is wrong."""
    try:
        return load_lesson(path).title
    except InputError:
        return name
