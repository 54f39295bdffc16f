"""What a view works with: the visitor's settings, a way to run experiments, and the truth that they are about."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pgm_core as pgm
from pgm_lab.running import runner
from pgm_lab.running.calls import Call, Result
from pgm_lab.running.logbook import Logbook
from pgm_lab.settings.kinds import Setting, Value
from pgm_lab.settings.shared import UNIT
from pgm_lab.settings.values import Settings
from pgm_lab.units import UNITS, Unit
from pgm_lab.uploads import Uploads


@dataclass(frozen=True)
class Bench:
    settings: Settings
    logbook: Logbook = field(default_factory=Logbook)
    uploads: Uploads = field(default_factory=Uploads)
    concealing: bool = False  # the result is held back, so no default may give it away
    given_truth: pgm.Network | None = None

    def __getitem__(self, setting: Setting[Value]) -> Value:
        return self.settings[setting]

    @property
    def unit(self) -> Unit:
        return UNITS[self[UNIT]]

    @property
    def truth(self) -> pgm.Network:
        assert self.given_truth, "A part whose view needs a truth declares a menu of truths."
        return self.given_truth

    @property
    def is_estimate(self) -> bool:
        """Whether exact inference was refused, so that a large sample stands in for the truth."""
        return isinstance(self.given_truth, pgm.SampledTruth)

    def run(self, experiment: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        return self.logbook.run(Call(experiment, args, kwargs))

    def later(self, experiment: Callable[..., Result], *args: Any, **kwargs: Any) -> Result | None:
        """Like `run`, for a slow extra: the page is drawn first with None, and again when the result is ready."""
        return self.logbook.run_extra(Call(experiment, args, kwargs))

    def name_download(self, record: object, name: str) -> None:
        """A record's file is named after its experiment, which is not enough if a screen runs that twice."""
        self.logbook.file_names[id(record)] = name

    def remembered(self, work: Callable[..., Result], *args: Any) -> Result:
        """A costly step of the presentation. It is no part of the experiment."""
        return runner.run(Call(work, args, {}), self.logbook.scheduler)
