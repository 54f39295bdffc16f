"""The glossary's file."""

from functools import cache

from msgspec import Struct

from pgm_lab.course.lesson import read_toml
from pgm_lab.paths import ASSETS


class Term(Struct, forbid_unknown_fields=True):
    name: str
    formula: str
    meaning: str
    lesson: int


class Glossary(Struct, forbid_unknown_fields=True):
    notation: str
    term: list[Term]

    def find(self, words: str) -> list[Term]:
        """The terms that have all the words, however those are joined."""
        wanted = words.lower().replace("-", " ").split()
        return [term for term in self.term if all(word in f"{term.name} {term.meaning}".lower() for word in wanted)]


@cache
def glossary() -> Glossary:
    return read_toml(ASSETS / "glossary.toml", Glossary)
