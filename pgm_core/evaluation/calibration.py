"""Where a classifier goes wrong, and whether it knows.

Its *confidence* in a row is the probability that it gives to its own decision. It is *calibrated* if, of the
rows where its confidence is c, it gets a share c right. Rows whose features it calls impossible have no decision,
so they fall in no cell and no bin.
"""

from typing import NamedTuple

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.inference.posterior import NO_DECISION, Codes, Posterior

N_BINS = 10


class Calibration(NamedTuple):
    """Rows sorted into ten equal bins of confidence, the last axis. An empty bin has NaN confidence and accuracy."""

    share: Floats
    confidence: Floats
    accuracy: Floats

    @classmethod
    def from_sums(cls, sums: Floats) -> "Calibration":
        """From each model's `calibration_sums`."""
        share, confidence, correct = sums.swapaxes(0, 1)
        divisor = np.where(share > 0, share, np.nan)
        return cls(share, confidence / divisor, correct / divisor)

    @property
    def overconfidence(self) -> Floats:
        """Mean confidence minus accuracy. It is 0 for the truth itself."""
        return np.nansum(self.share * (self.confidence - self.accuracy), axis=-1)


def calibration_sums(posterior: Posterior, labels: Codes, weights: Floats) -> Floats:
    """For each bin: the weight of its rows, their weighted confidence, and the weight of those that are right."""
    [(target, decided)] = posterior.decide("map").items()
    confidence = np.nan_to_num(posterior.marginals[target].max(axis=0))
    bins = np.minimum((confidence * N_BINS + 1e-9).astype(np.intp), N_BINS - 1)  # rounding must not move 0.5
    weights = weights * (decided != NO_DECISION)
    terms = (weights, weights * confidence, weights * (decided == labels[target]))
    return np.array([np.bincount(bins, term, N_BINS) for term in terms])


def confusion_sums(posterior: Posterior, labels: Codes, weights: Floats) -> Floats:
    """The weight of the rows with each true state (the first axis) and each predicted state (the second)."""
    [(target, decided)] = posterior.decide("map").items()
    n_states = len(posterior.marginals[target])
    cells = labels[target].astype(np.intp) * n_states + np.maximum(decided, 0)
    return np.bincount(cells, weights * (decided != NO_DECISION), n_states**2).reshape(n_states, n_states).astype(float)
