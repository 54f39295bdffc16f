"""The sealed test set and the student's commitment. What has been seen stays seen for as long as the test rows last."""

import hashlib
from dataclasses import dataclass
from typing import Self

from pgm_core.arrays import Floats
from pgm_lab.bench import Bench
from pgm_lab.panels.plot import Mark
from pgm_lab.scene import Button
from pgm_lab.settings.kinds import Text
from pgm_lab.units import Unit, counted

SEALED = Text("sealed", "", "Names the test rows, and then the models that were tried on them.", "", r"[0-9a-f]*")
EARLIER_PEEKS = Text("peeked", "", "The steps whose test loss was looked at.", "", r"(\d{1,4}(,\d{1,4})*)?")
LAST_PEEK = Text("peek", "", "The step whose test loss was looked at last.", "", r"\d{0,4}")
OTHER_PEEKS = Text("other_peeks", "", "How many models of other paths were tried on these test rows.", "", r"\d{0,4}")
COMMITTED = Text("committed", "", "The step that the student committed to.", "", r"\d{0,4}")
SEAL_SETTINGS = tuple(setting.name for setting in (SEALED, EARLIER_PEEKS, LAST_PEEK, OTHER_PEEKS, COMMITTED))


@dataclass(frozen=True)
class Seal:
    name: str
    peeks: tuple[int, ...] = ()  # at steps of the present path
    n_other_peeks: int = 0
    committed: int | None = None

    @classmethod
    def of(cls, bench: Bench, n_steps: int, *, test_rows: object, models: object, in_format_1: object) -> Self:
        """The keywords tell these test rows and models from others. Links of format 1 name both at once."""
        name, noted = _digest(test_rows) + _digest(models), bench[SEALED]
        noted = name if noted == _digest(in_format_1) else noted
        if not noted.startswith(_digest(test_rows)):
            return cls(name)
        peeks = tuple(int(step) for step in f"{bench[EARLIER_PEEKS]},{bench[LAST_PEEK]}".split(",") if step)
        n_others = int(bench[OTHER_PEEKS] or 0)
        committed = min(int(bench[COMMITTED]), n_steps - 1) if bench[COMMITTED] else None
        if noted != name:
            return cls(name, (), n_others + len(set(peeks)), committed)
        return cls(name, tuple(step for step in peeks if step < n_steps), n_others, committed)

    def peek_button(self) -> Button:
        help = "Open the sealed test set for the model at the cursor. Every model that you try is counted."
        return Button("peek", "Peek at the test set", help, self._noted(), LAST_PEEK.name, keys=("t",))

    def commit_button(self) -> Button:
        help = "Choose the model at the cursor for good, and see the truth."
        changes = self._noted() if self.committed is None else {}
        return Button("commit", "Commit", help, changes, COMMITTED.name, keys=("c",))

    def marks(self, x: Floats, test_loss: Floats) -> list[Mark]:
        return [
            Mark("test" if step == self.peeks[-1] else "", "test", x[step], test_loss[step], "square")
            for step in set(self.peeks)
        ]

    def status(self, test_loss: Floats, unit: Unit) -> str:
        n_seen = self.n_other_peeks + len(set(self.peeks))
        if not self.peeks:
            return f"These test rows have already judged {counted(n_seen, 'model')}." if n_seen else "No peeks yet."
        last = f"Test loss {unit.say(test_loss[self.peeks[-1]])} at {counted(self.peeks[-1], 'edge')}."
        if n_seen == 1:
            return f"{last} One model seen: an honest estimate."
        return f"{last} These rows have judged {n_seen} models: choose by them, and they are a validation set."

    def _noted(self) -> dict[str, str | None]:
        return {
            SEALED.name: self.name,
            EARLIER_PEEKS.name: ",".join(map(str, self.peeks)),
            LAST_PEEK.name: None,
            OTHER_PEEKS.name: str(self.n_other_peeks or ""),
            COMMITTED.name: None if self.committed is None else str(self.committed),
        }


def _digest(anything: object) -> str:
    return hashlib.sha256(repr(anything).encode()).hexdigest()[:6]
