"""The browser's local storage, which holds a student's progress. The server keeps none of it."""

from dataclasses import dataclass, field

from pgm_lab.course.progress import Progress


@dataclass
class Storage:
    """A copy of what the browser holds. Only changes are sent back, so two tabs do not undo each other."""

    entries: dict[str, str] | None = None  # None until the browser has reported
    changes: dict[str, tuple[int, str | None]] = field(default_factory=dict)  # each with its serial number
    serial: int = 0
    unsaved: dict[str, Progress] = field(default_factory=dict)  # for lessons whose stored progress is unreadable

    def get(self, key: str) -> str | None:
        return (self.entries or {}).get(key)

    def put(self, key: str, text: str | None) -> None:
        """Store a text, or with None remove it."""
        if self.entries is None or self.get(key) == text:
            return
        self.entries = {name: old for name, old in self.entries.items() if name != key} | ({key: text} if text else {})
        self.serial += 1
        self.changes[key] = self.serial, text
