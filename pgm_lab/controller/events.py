"""What a visitor can do. An event that means nothing on the present page is dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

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
class Press:
    """Click a button, or a part of a panel. What that changes is decided when its turn comes, so none is lost."""

    key: str
    panel: str = ""
    cursor: str = ""  # where the main slider stood


@dataclass(frozen=True)
class OnStage:
    """An action, with what the stage showed when it was made. On a slow line that may have gone since."""

    action: Change | Press
    place: str
    subject: Mapping[str, str]

    @classmethod
    def from_browser(cls, message: Mapping[str, Any]) -> Self:
        action = Change(message["changes"]) if "changes" in message else Press(**message["press"])
        return cls(action, **message["aim"])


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
class DraftTable:
    """Cells that have been typed but not saved. None discards them."""

    variable: str
    rows: ArrayLike | None


@dataclass(frozen=True)
class UndoEdit:
    pass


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


EditEvent = SetParents | SetTable | DraftTable | UndoEdit
FileEvent = SendFile | ReadTableAgain | EditEvent
Event = (
    Arrive
    | Change
    | Press
    | OnStage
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
