"""What a view is given: the visitor's settings, and a way to run experiments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import pgm_core as pgm
from pgm_core.formats.cells import RawTable
from pgm_lab import runner
from pgm_lab.controls import UNIT
from pgm_lab.runner import Call
from pgm_lab.settings import Setting, Value
from pgm_lab.units import UNITS, Unit
from pgm_lab.worker import Progress, Result


@dataclass
class Uploads:
    """What a visitor has brought. It lives in the server's memory, for them alone, and in no link."""

    network: pgm.Network | None = None
    network_name: str = ""
    table: RawTable | None = None
    reading: Any = None  # the table under the visitor's latest decisions

    @property
    def nbytes(self) -> int:
        tables = self.network.tables.values() if self.network else ()
        return sum(table.nbytes + 1000 for table in tables) + (2 * self.table.nbytes if self.table else 0)


@dataclass
class Visit:
    """One drawing of one page. It notes what the view reads and runs, and the page's link is made from that."""

    texts: Mapping[str, str]
    progress: Progress | None = None
    uploads: Uploads = field(default_factory=Uploads)
    with_extras: bool = True  # False skips the slow extras that `later` is for
    drawn: bool = False  # a lab has used this visit, so its next rerun needs a new one
    uses_upload: bool = False
    truth: pgm.Network | None = None
    concealing: bool = False  # the result is held back, so no default may give it away
    estimating: bool = False  # exact inference was refused, so a large sample stands in for the truth
    used: dict[str, str] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)  # for the scene, each once
    at_default: set[str] = field(default_factory=set)
    labels: dict[str, str] = field(default_factory=dict)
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
        self.labels[setting.name] = setting.label
        if value == setting.default:
            self.at_default.add(setting.name)
        return value

    @property
    def unit(self) -> Unit:
        return UNITS[self[UNIT]]

    def run(self, experiment: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        """Run an experiment now."""
        return self._run(Call(experiment, args, kwargs), long=False)

    def run_long(self, experiment: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        """Like `run`, for an experiment that takes long even on few rows."""
        return self._run(Call(experiment, args, kwargs), long=True)

    def cached(self, work: Callable[..., Result], *args: Any) -> Result:
        """Remember a costly step of the presentation. It is no part of the experiment."""
        return runner.run(Call(work, args, {}), self.progress)

    def _run(self, call: Call[Result], *, long: bool) -> Result:
        record = runner.run(call, self.progress, long=long)
        self.records.append((call, record))
        return record

    def later(self, experiment: Callable[..., Result], *args: Any, **kwargs: Any) -> Result | None:
        """Like `run`, for a slow extra: the page is drawn first with None, and again when the record is ready."""
        call = Call(experiment, args, kwargs)
        if not self.with_extras:
            return None
        if self.progress and not runner.is_cached(call):
            self.postponed.append(call)
            return None
        return self.run(experiment, *args, **kwargs)


def link_query(settings: Mapping[str, str]) -> str:
    """Defaults are written out too, so that a link means the same if a later release changes them."""
    return urlencode({name: text for name, text in settings.items() if text}, safe=",:")
