"""The experiments behind one screen. Its downloads and its script are made from them."""

from dataclasses import dataclass, field
from typing import Any

from pgm_lab.running import runner
from pgm_lab.running.calls import Call, Result
from pgm_lab.running.runner import RIGHT_HERE, Scheduler


@dataclass
class Logbook:
    scheduler: Scheduler = RIGHT_HERE
    with_extras: bool = True
    entries: list[tuple[Call[Any], Any]] = field(default_factory=list)  # each with its result
    postponed: list[Call[Any]] = field(default_factory=list)
    file_names: dict[int, str] = field(default_factory=dict)  # by a result's id

    def run(self, call: Call[Result]) -> Result:
        result = runner.run(call, self.scheduler)
        self.entries.append((call, result))
        return result

    def run_extra(self, call: Call[Result]) -> Result | None:
        if not self.with_extras:
            return None
        if self.scheduler.postpones_extras and not runner.is_cached(call):
            self.postponed.append(call)
            return None
        return self.run(call)

    def blank(self) -> "Logbook":
        return Logbook(self.scheduler, self.with_extras)
