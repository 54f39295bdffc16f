"""A visitor's settings, as one screen reads them."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from pgm_lab.settings.kinds import Setting, Value

Changes = Mapping[str, str | None]  # by name; None goes back to the default


class Settings:
    """Turns texts into values, and notes what was read: the screen's link is made of exactly that."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = dict(texts)
        self.read: dict[str, Setting[Any]] = {}
        self.used: dict[str, str] = {}  # the value of each, as text
        self.rejected: dict[str, str] = {}  # each with what was expected instead

    def __getitem__(self, setting: Setting[Value]) -> Value:
        """The visitor's value if it is valid, and otherwise the default."""
        value = setting.default
        if setting.name in self._texts:
            try:
                value = setting.parse(self._texts[setting.name])
            except ValueError as expected:
                self.rejected[setting.name] = str(expected)
        self.read[setting.name], self.used[setting.name] = setting, setting.text(value)
        return value

    def is_default(self, name: str) -> bool:
        return self.used[name] == self.read[name].text(self.read[name].default)

    def for_link(self) -> dict[str, str]:
        """Defaults are written out too, so that a link means the same if a later release changes them."""
        return {name: text for name, text in self.used.items() if text or not self.is_default(name)}


def changed(texts: Mapping[str, str], changes: Changes) -> dict[str, str]:
    return {name: text for name, text in {**texts, **changes}.items() if text is not None}


def query_of(texts: Mapping[str, str]) -> str:
    return urlencode(texts, safe=",:")
