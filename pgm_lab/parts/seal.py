"""The sealed test set and the student's commitment. Both belong to one experiment, and lapse when it changes."""

import hashlib
from dataclasses import dataclass
from typing import Self

from pgm_core.arrays import Floats
from pgm_lab.bench import Bench
from pgm_lab.panels.plot import Mark
from pgm_lab.scene import Button
from pgm_lab.settings.kinds import Text
from pgm_lab.units import Unit, counted

SEALED = Text("sealed", "", "The experiment that the peeks and the commitment belong to.", "", r"[0-9a-f]*")
EARLIER_PEEKS = Text("peeked", "", "The steps whose test loss was looked at.", "", r"(\d{1,4}(,\d{1,4})*)?")
LAST_PEEK = Text("peek", "", "The step whose test loss was looked at last.", "", r"\d{0,4}")
COMMITTED = Text("committed", "", "The step that the student committed to.", "", r"\d{0,4}")


@dataclass(frozen=True)
class Seal:
    experiment: str
    peeks: tuple[int, ...]
    committed: int | None

    @classmethod
    def of(cls, bench: Bench, experiment: object, n_steps: int) -> Self:
        name = hashlib.sha256(repr(experiment).encode()).hexdigest()[:6]
        if bench[SEALED] != name:
            return cls(name, (), None)

        def steps(*texts: str) -> list[int]:
            return [int(step) for step in ",".join(texts).split(",") if step and int(step) < n_steps]

        return cls(
            name, tuple(steps(bench[EARLIER_PEEKS], bench[LAST_PEEK])), next(iter(steps(bench[COMMITTED])), None)
        )

    def peek_button(self) -> Button:
        help = "Open the sealed test set for the model at the cursor. Every look is counted."
        return Button("peek", f"Peek ({len(self.peeks)})", help, self._noted(), with_scrubber=LAST_PEEK.name)

    def commit_button(self) -> Button:
        help = "Choose the model at the cursor for good, and see the truth."
        return Button("commit", "Commit", help, self._noted(), with_scrubber=COMMITTED.name)

    def marks(self, x: Floats, test_loss: Floats) -> list[Mark]:
        return [
            Mark("test" if step == self.peeks[-1] else "", "test", x[step], test_loss[step], "square")
            for step in set(self.peeks)
        ]

    def status(self, test_loss: Floats, unit: Unit) -> str:
        if not self.peeks:
            return "No peeks yet."
        last = f"Test loss {unit.say(test_loss[self.peeks[-1]])} at {counted(self.peeks[-1], 'edge')}."
        if len(set(self.peeks)) == 1:
            return f"{last} One model seen: an honest estimate."
        return f"{last} After {len(self.peeks)} peeks, choosing by it makes it a validation set."

    def _noted(self) -> dict[str, str | None]:
        return {
            SEALED.name: self.experiment,
            EARLIER_PEEKS.name: ",".join(map(str, self.peeks)),
            LAST_PEEK.name: None,
            COMMITTED.name: None if self.committed is None else str(self.committed),
        }
