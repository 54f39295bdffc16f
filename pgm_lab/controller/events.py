"""What a visitor can do. An event that means nothing on the present page is dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from pgm_lab.settings.values import Changes


@dataclass(frozen=True)
class Arrive:
    """Open a page: by the navigation, with no link, or by its address, as Back does."""

    address: str
    link: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Change:
    changes: Changes


@dataclass(frozen=True)
class Dismiss:
    """Close the dialog, or the message about a file or an edit."""


@dataclass(frozen=True)
class SendFile:
    kind: Literal["network", "table"]
    file_name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class ReadTableAgain:
    options: Mapping[str, str]  # another sheet or separator


@dataclass(frozen=True)
class Adopt:
    """Press the screen's `Adoption` button."""


@dataclass(frozen=True)
class SetParents:
    variable: str
    parents: Sequence[str]


@dataclass(frozen=True)
class SetTable:
    variable: str
    rows: ArrayLike


@dataclass(frozen=True)
class GoToStep:
    step: str


@dataclass(frozen=True)
class Reply:
    """Answer a step's question or, with None, skip it."""

    step: str
    given: str | None


@dataclass(frozen=True)
class StorageReport:
    """What the browser keeps for this app: at first, and again when another tab has changed it."""

    entries: Mapping[str, str]


@dataclass(frozen=True)
class NameStudent:
    name: str


@dataclass(frozen=True)
class EraseProgress:
    pass


@dataclass(frozen=True)
class FindTerm:
    words: str


FileEvent = SendFile | ReadTableAgain | SetParents | SetTable
Event = (
    Arrive
    | Change
    | Dismiss
    | FileEvent
    | Adopt
    | GoToStep
    | Reply
    | StorageReport
    | NameStudent
    | EraseProgress
    | FindTerm
)
