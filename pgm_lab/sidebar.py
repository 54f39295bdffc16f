"""What a lab's sidebar can hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pgm_lab.bench import Bench
from pgm_lab.settings.kinds import Choice, Setting


@dataclass(frozen=True)
class Caption:
    markdown: str


@dataclass(frozen=True)
class Folded:
    """Settings that are rarely used."""

    settings: Sequence[Setting[Any]]
    label: str = "More"
    is_open: bool = False


@dataclass(frozen=True)
class Uploader:
    kind: Literal["network", "table"]
    help: str
    reading: Choice | None = None  # the sheet or separator by which the present file was read, and the others


@dataclass(frozen=True)
class Adoption:
    """A button that makes the scene's model the visitor's own network, and the truth of every lab."""

    label: str
    help: str
    network_name: str
    then_go_to: str | None = None


@dataclass(frozen=True)
class Idle:
    """Settings that have no effect at present. They get no control, and keep their place in the link."""

    settings: Sequence[Setting[Any]]


Item = Setting[Any] | Caption | Folded | Idle | Uploader | Adoption
Entry = Item | Callable[[Bench], Sequence[Item]]  # a function gives items that depend on other settings


def with_idle(items: Sequence[Item], idle: Sequence[Setting[Any]]) -> list[Item]:
    """The items, with no controls for some of their settings."""
    names = {setting.name for setting in idle}
    kept = [
        replace(item, settings=[each for each in item.settings if each.name not in names])
        if isinstance(item, Folded)
        else item
        for item in items
        if not (isinstance(item, Setting) and item.name in names)
    ]
    return [*kept, Idle(idle)]
