"""Prediction looks at too many variables for one small table, so a source also gives *weighted rows*.

Any source can give every possible row, each with its probability. Where the rows are in hand, the distinct ones
serve, however many variables they have. An average over the source is then a weighted sum over rows.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import TooLargeError
from pgm_core.evaluation.estimate import REFERENCE_SEED, SampledTruth
from pgm_core.inference.posterior import Codes, Posterior
from pgm_core.inference.predictor import Predictor, batches
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.source import Source, check_is_sample

MAX_ENUMERATED_ROWS = 2**22
MAX_ENUMERATED_CELLS = 2**30  # rows times the cells that inference visits for each

# An experiment judges many models while a student waits, so it turns to a sample sooner.
MAX_QUICK_ROWS = 2**15
ESTIMATE_ROWS = 20_000

Measure = Callable[[Posterior, Codes, Floats], Floats]  # a weighted sum, from the posterior, labels and weights


class WeightedRows(NamedTuple):
    """Rows, their weights, which are positive and sum to one, and the size of the sample that they stand for."""

    codes: Codes
    weights: Floats
    n_rows: float  # infinite for a truth

    @property
    def is_sample(self) -> bool:
        return self.n_rows < math.inf


def weighted_rows(
    source: Source, predictors: Sequence[Predictor], *, max_rows: int = MAX_ENUMERATED_ROWS
) -> WeightedRows:
    """The source's rows, over only the variables that the predictors look at."""
    wanted = {name for predictor in predictors for name in (*predictor.targets, *predictor.features)}
    variables = [name for name in source.variables if name in wanted]
    if isinstance(source, SampledTruth):
        source = source.reference
    if isinstance(source, Dataset):
        return observed_rows(source.select(variables))
    most = min(max_rows, MAX_ENUMERATED_CELLS // max(predictor.cells_per_row for predictor in predictors))
    if math.prod(len(source.states[name]) for name in variables) > most:
        raise TooLargeError(
            f"The exact risk would go through every combination of {len(variables)} variables, and the limit here "
            f"is {most:,} combinations. Estimate it: pass SampledTruth(truth) or a large sample as the source."
        )
    return enumerated_rows(source, variables)


def rows_or_sample(truth: Network, predictors: Sequence[Predictor]) -> WeightedRows:
    """The truth's enumeration if that is quick, or else a large sample that no model was trained on."""
    try:
        return weighted_rows(truth, predictors, max_rows=MAX_QUICK_ROWS)
    except TooLargeError:
        return weighted_rows(truth.sample(ESTIMATE_ROWS, rng=REFERENCE_SEED), predictors)


def enumerated_rows(source: Source, variables: Sequence[str]) -> WeightedRows:
    joint = source.marginal(variables)
    possible = joint > 0
    states = np.indices(joint.shape, dtype=np.min_scalar_type(max(joint.shape) - 1), sparse=True)
    codes = {name: np.broadcast_to(own, joint.shape)[possible] for name, own in zip(variables, states, strict=True)}
    return WeightedRows(codes, joint[possible], source.n_rows)


def observed_rows(data: Dataset) -> WeightedRows:
    check_is_sample(data)
    examples, kinds = data.distinct_rows()
    return WeightedRows(data.take(examples).codes, np.bincount(kinds) / len(data), len(data))


def weighted_sums(predictors: Sequence[Predictor], rows: WeightedRows, measures: Iterable[Measure]) -> list[Floats]:
    """Each measure's total over all rows, with the predictors as its first axis."""
    totals: dict[Measure, Floats] = dict.fromkeys(measures, np.zeros(()))
    for batch, evidence in batches(predictors, rows.codes, len(rows.weights)):
        labels = {name: rows.codes[name][batch] for name in predictors[0].targets}
        posteriors = (predictor.posterior(evidence) for predictor in predictors)
        parts = [[measure(posterior, labels, rows.weights[batch]) for measure in totals] for posterior in posteriors]
        for measure, part in zip(totals, zip(*parts, strict=True), strict=True):
            totals[measure] = totals[measure] + np.array(part)
    return list(totals.values())
