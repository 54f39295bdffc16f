"""Several sources often have the same rows. Pooled, each distinct row is predicted once, which halves the work."""

from collections.abc import Sequence

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.evaluation.prediction import Losses, row_losses
from pgm_core.inference.posterior import Codes
from pgm_core.inference.predictor import Predictor, batches
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import States


class RowPool:
    """`parts` says, for each row of each source, which of the pool's distinct rows it is."""

    def __init__(self, states: States, sources: Sequence[Codes]) -> None:
        together = Dataset(states, {name: np.concatenate([codes[name] for codes in sources]) for name in states})
        examples, kinds = together.distinct_rows()
        self.distinct = together.take(examples)
        self.parts = np.split(kinds, np.cumsum([len(Dataset(states, codes)) for codes in sources[:-1]]))

    def losses(self, predictors: Sequence[Predictor], parts: Sequence[Integers]) -> list[Floats]:
        """For each list of the pool's rows, an array with the axes predictor, loss and row."""
        is_needed = np.bincount(np.concatenate(parts), minlength=len(self.distinct)) > 0
        needed, place = self.distinct.take(np.flatnonzero(is_needed)), is_needed.cumsum() - 1
        losses = np.empty((len(predictors), len(Losses._fields), len(needed)))
        for batch, evidence in batches(predictors, needed.codes, len(needed)):
            labels = {name: needed.codes[name][batch] for name in predictors[0].targets}
            losses[..., batch] = [row_losses(predictor.posterior(evidence), labels) for predictor in predictors]
        return [losses.take(place[part], axis=-1) for part in parts]
