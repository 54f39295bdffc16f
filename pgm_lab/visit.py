"""What a view is given: the visitor's settings, and a way to run experiments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pgm_lab import runner
from pgm_lab.controls import UNIT
from pgm_lab.runner import Call, Progress, Record
from pgm_lab.settings import Setting, Value
from pgm_lab.units import UNITS, Unit


@dataclass
class Visit:
    """One drawing of one page. It notes what the view reads and runs, and the page's link is made from that."""

    texts: Mapping[str, str]
    progress: Progress | None = None
    estimating: bool = False  # exact inference was refused, so a large sample stands in for the truth
    used: dict[str, str] = field(default_factory=dict)
    rejected: dict[str, str] = field(default_factory=dict)  # each with what was expected instead
    records: list[tuple[Call[Any], Any]] = field(default_factory=list)
    postponed: list[Call[Any]] = field(default_factory=list)

    def __getitem__(self, setting: Setting[Value]) -> Value:
        """The setting's value: the visitor's if it is valid, and otherwise the default."""
        value = setting.default
        if setting.name in self.texts:
            try:
                value = setting.parse(self.texts[setting.name])
            except ValueError as expected:
                self.rejected[setting.name] = str(expected)
        self.used[setting.name] = setting.text(value)
        return value

    @property
    def unit(self) -> Unit:
        return UNITS[self[UNIT]]

    def run(self, experiment: Callable[..., Record], *args: Any, **kwargs: Any) -> Record:
        """Run an experiment now."""
        return self._run(Call(experiment, args, kwargs), long=False)

    def run_long(self, experiment: Callable[..., Record], *args: Any, **kwargs: Any) -> Record:
        """Like `run`, for an experiment that takes long even on few rows."""
        return self._run(Call(experiment, args, kwargs), long=True)

    def _run(self, call: Call[Record], *, long: bool) -> Record:
        record = runner.run(call, self.progress, long=long)
        self.records.append((call, record))
        return record

    def later(self, experiment: Callable[..., Record], *args: Any, **kwargs: Any) -> Record | None:
        """Like `run`, for a slow extra: the page is drawn first with None, and again when the record is ready."""
        call = Call(experiment, args, kwargs)
        if self.progress and not runner.is_cached(call):
            self.postponed.append(call)
            return None
        return self.run(experiment, *args, **kwargs)
