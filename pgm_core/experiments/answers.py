"""One query, put to several models."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pgm_core.arrays import Floats, first_best
from pgm_core.errors import InputError
from pgm_core.inference.queries import checked_case, conditional_distribution
from pgm_core.models.network import Network
from pgm_core.records import Columns, Record, every_combination


@dataclass(frozen=True, eq=False)
class Answers(Record):
    """Each model's P(target | evidence), or why it has none."""

    states: tuple[str, ...]
    chances: Mapping[str, Floats]
    refusals: Mapping[str, InputError]

    def best(self, model: str) -> int:
        """The position of the model's most probable state. Of equal ones, the first."""
        return first_best(self.chances[model])

    def table(self) -> Columns:
        """A row per model and state."""
        return {
            **every_combination(model=list(self.chances), state=self.states),
            "probability": np.ravel(list(self.chances.values())),
        }


def ask_models(models: Mapping[str, Network], target: str, evidence: Mapping[str, str]) -> Answers:
    """The models must list the target's states in one order."""
    chances, refusals = {}, {}
    for name, model in models.items():
        targets, observed = checked_case(model, [target], evidence)
        try:
            chances[name] = conditional_distribution(model, targets, observed)
        except InputError as refusal:
            refusals[name] = refusal.with_traceback(None)
    return Answers(model.states[target], chances, refusals)
