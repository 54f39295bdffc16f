"""Density estimation, prediction and knowledge discovery judge the same models differently.

For a density, a needless edge is cheap and a missing one is dear. For discovery, each is one mistake. For
predicting one variable, only the edges around it matter.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from pgm_core.catalog.greenhouse import CANDIDATES, TARGET, greenhouse_network
from pgm_core.errors import Seed, generator
from pgm_core.evaluation.divergence import kl_divergence
from pgm_core.evaluation.graphs import shd
from pgm_core.evaluation.likelihood import log_loss
from pgm_core.evaluation.prediction import conditional_log_likelihood
from pgm_core.learning.cross_validation import assign_folds
from pgm_core.learning.parameters import fit
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.records import Columns, Nats, Record

N_FOLDS = 5


class Goals(NamedTuple):
    """How badly a model does by each goal."""

    density: float
    prediction: float
    discovery: int


def judge_by_goals(truth: Network, model: Network, target: str) -> Goals:
    """Each goal has its own loss. Lower is better for all three."""
    return Goals(
        density=kl_divergence(truth, model),  # of whole rows
        prediction=-conditional_log_likelihood(model, truth, [target]),  # of one variable, given the rest
        discovery=shd(model.dag, truth.dag),  # of the graph alone
    )


@dataclass(frozen=True, eq=False)
class ThreeGoals(Record):
    """For each candidate: what cross-validation says, and what only the truth can say. Lower is better throughout."""

    data: Dataset
    held_out_log_loss: Mapping[str, float]
    held_out_target_log_loss: Mapping[str, float]
    goals: Mapping[str, Goals]

    row_names = ("candidate",)

    def table(self) -> Columns:
        """A row per candidate."""
        kl, target_log_loss, wrong_edges = zip(*self.goals.values(), strict=True)
        return {
            "candidate": list(self.goals),
            "held_out_log_loss": Nats(list(self.held_out_log_loss.values())),
            "held_out_target_log_loss": Nats(list(self.held_out_target_log_loss.values())),
            "kl": Nats(kl),
            "target_log_loss": Nats(target_log_loss),
            "shd": wrong_edges,
        }


def three_goals(n_rows: int = 400, *, rng: Seed = None) -> ThreeGoals:
    """Fit the four candidates to one sample of the greenhouse, and judge them by each goal."""
    truth, streams = greenhouse_network(), generator(rng)
    data = truth.sample(n_rows, rng=streams)
    folds = assign_folds(n_rows, N_FOLDS, streams)
    whole_rows, target_alone, goals = {}, {}, {}
    for name, dag in CANDIDATES.items():
        held_out = [(fit(dag, data.take(folds != fold)), data.take(folds == fold)) for fold in range(N_FOLDS)]
        whole_rows[name] = fmean(log_loss(*pair) for pair in held_out)
        target_alone[name] = -fmean(conditional_log_likelihood(*pair, [TARGET]) for pair in held_out)
        goals[name] = judge_by_goals(truth, fit(dag, data), TARGET)
    return ThreeGoals(data, whole_rows, target_alone, goals)
