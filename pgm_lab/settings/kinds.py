"""The kinds of setting. Each setting is declared once; its widget, its slider and its place in a link follow.

A setting travels as text: in the link, in the visitor's state and in the stage's events.
"""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Generic, TypeVar

Value = TypeVar("Value")
Numeric = TypeVar("Numeric", int, float)

LONGEST_TEXT = 4000


@dataclass(frozen=True)
class Setting(ABC, Generic[Value]):
    name: str
    label: str
    help: str
    default: Value
    _: KW_ONLY
    resets: tuple[str, ...] = ()  # a change sends these settings back to their defaults
    only_shows: bool = False  # it changes how a run is shown, and not the run

    @abstractmethod
    def parse(self, text: str) -> Value:
        """Read a value, or raise ValueError with what is expected."""

    def text(self, value: Value) -> str:
        """The value as it stands in a link."""
        return str(value)

    def show(self, value: Value) -> str:
        """The value as a person reads it."""
        return self.text(value)


@dataclass(frozen=True)
class Choice(Setting[str]):
    """One of a few named options."""

    options: Mapping[str, str]  # each with its label
    in_view: bool = False  # show all options side by side, not in a drop-down list

    def parse(self, text: str) -> str:
        for spelling in (text, text.strip().lower()):
            if spelling in self.options:
                return spelling
        shown = [option for option in self.options if option]
        raise ValueError(f"one of {', '.join(shown[:14])}{', …' if len(shown) > 14 else ''}")

    def show(self, value: str) -> str:
        return self.options[value]


@dataclass(frozen=True)
class Number(Setting[Numeric]):
    """A number. Its slider halts at `stops`, and a link may give any value in their range."""

    stops: Sequence[Numeric]
    named: Mapping[float, str] = field(default_factory=dict)  # stops that are shown as words
    counts_rows: bool = False  # a presenter's keys multiply and divide it by ten

    def parse(self, text: str) -> Numeric:
        whole = isinstance(self.default, int)
        expected = f"a {'whole ' if whole else ''}number from {self.stops[0]:,} to {self.stops[-1]:,}"
        try:
            value = type(self.default)(text)
        except ValueError:
            raise ValueError(expected) from None
        if not self.stops[0] <= value <= self.stops[-1]:
            raise ValueError(expected)
        return value

    def text(self, value: Numeric) -> str:
        return str(value).removesuffix(".0")

    def show(self, value: Numeric) -> str:
        return self.named.get(value) or f"{value:,}".removesuffix(".0")

    def stops_with(self, value: Numeric) -> list[Numeric]:
        return sorted(set(self.stops) | {value})


@dataclass(frozen=True)
class Position(Number[int]):
    """A place in a sequence whose length varies. Its last place is "end", whatever the length."""

    def parse(self, text: str) -> int:
        return self.stops[-1] if text == "end" else super().parse(text)

    def text(self, value: int) -> str:
        return "end" if value == self.stops[-1] else str(value)


@dataclass(frozen=True)
class Switch(Setting[bool]):
    """On or off."""

    draws_new_sample: bool = False  # whenever it is switched

    def parse(self, text: str) -> bool:
        if text.lower() not in ("0", "1", "false", "true"):
            raise ValueError("0 or 1")
        return text.lower() in ("1", "true")

    def text(self, value: bool) -> str:
        return str(int(value))

    def show(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Several(Setting[tuple[str, ...]]):
    """A few of the named options."""

    options: Mapping[str, str]
    most: int

    def parse(self, text: str) -> tuple[str, ...]:
        chosen = tuple(dict.fromkeys(split_list(text)))
        if len(chosen) > self.most or not self.options.keys() >= set(chosen):
            raise ValueError(f"at most {self.most} of {', '.join(list(self.options)[:14])}, with commas between")
        return chosen

    def text(self, value: tuple[str, ...]) -> str:
        return join_list(value)


@dataclass(frozen=True)
class Text(Setting[str]):
    """What the stage has noted down, in a form that its view reads. It has no widget."""

    pattern: str

    def parse(self, text: str) -> str:
        if len(text) > LONGEST_TEXT or not re.fullmatch(self.pattern, text):
            raise ValueError("as the app wrote it")
        return text


def join_list(items: Iterable[str]) -> str:
    """Items with commas between, quoted where they hold a comma themselves."""
    line = io.StringIO()
    csv.writer(line).writerow(items)
    return line.getvalue().removesuffix("\r\n")


def split_list(text: str) -> list[str]:
    try:
        return next(csv.reader([text]), [])
    except csv.Error:
        raise ValueError("a list with commas between") from None
