"""Density estimation, prediction and knowledge discovery judge the same models differently.

For a density, a needless edge is cheap and a missing one is dear. For discovery, each is one mistake. For
predicting one variable, only the edges around it matter.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pgm_core.catalog.greenhouse import CANDIDATES, TARGET, greenhouse_network
from pgm_core.errors import Seed, checks_types, generator
from pgm_core.evaluation.divergence import kl_divergence
from pgm_core.evaluation.graphs import shd
from pgm_core.evaluation.likelihood import log_loss
from pgm_core.evaluation.prediction import conditional_log_likelihood
from pgm_core.learning.cross_validation import assign_folds
from pgm_core.learning.parameters import fit
from pgm_core.models.dataset import Dataset

N_FOLDS = 5


@dataclass(frozen=True, eq=False)
class ThreeGoals:
    """For each candidate: what cross-validation says, and what only the truth can say. Lower is better throughout."""

    data: Dataset
    frame: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """A row per candidate."""
        return self.frame.copy()


@checks_types
def three_goals(n_rows: int = 400, *, rng: Seed = None) -> ThreeGoals:
    """Fit the four candidates to one sample of the greenhouse, and judge them by each goal."""
    truth, streams = greenhouse_network(), generator(rng)
    data = truth.sample(n_rows, rng=streams)
    folds = assign_folds(n_rows, N_FOLDS, streams)
    rows = {}
    for name, dag in CANDIDATES.items():
        model = fit(dag, data)
        held_out = [(fit(dag, data.take(folds != fold)), data.take(folds == fold)) for fold in range(N_FOLDS)]
        rows[name] = {
            "held_out_log_loss": np.mean([log_loss(*pair) for pair in held_out]),
            "held_out_target_log_loss": -np.mean([conditional_log_likelihood(*pair, [TARGET]) for pair in held_out]),
            "kl": kl_divergence(truth, model),
            "target_log_loss": -conditional_log_likelihood(model, truth, [TARGET]),
            "shd": shd(dag, truth.dag),
        }
    return ThreeGoals(data, pd.DataFrame.from_dict(rows, orient="index").rename_axis("candidate"))
