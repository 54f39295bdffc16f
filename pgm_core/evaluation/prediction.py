"""How well a model predicts k targets y from features x (Koller and Friedman, section 16.2.2).

With h(x) the model's decision, and every expectation taken under the source, never under the model:

    0/1 loss = E[1{h(x) ≠ y}]      Hamming loss = E[(1/k) Σᵢ 1{h(x)ᵢ ≠ yᵢ}]      CLL = E[log P̃(y | x)]

Where the model calls the features impossible it decides nothing: every target is wrong, and the CLL is -inf.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pgm_core.arrays import Floats, Integers
from pgm_core.errors import TooLargeError, check_known, checks_types
from pgm_core.evaluation.weighted_rows import WeightedRows, weighted_rows, weighted_sums
from pgm_core.inference.factors import Factor
from pgm_core.inference.posterior import DECISIONS, Codes, Posterior
from pgm_core.inference.predictor import Predictor
from pgm_core.inference.queries import checked_task, shared_states
from pgm_core.models.network import Network
from pgm_core.models.source import Source

Value = TypeVar("Value")


class Losses(NamedTuple, Generic[Value]):
    """The three measures: a number each for one model, an array each for several."""

    zero_one_loss: Value
    hamming_loss: Value
    conditional_log_likelihood: Value


@checks_types
def zero_one_loss(
    model: Network, source: Source, targets: Iterable[str], *, features: Iterable[str] | None = None
) -> float:
    """How often the joint MAP gets any target wrong. By default all other variables are the features."""
    return prediction_losses(model, source, targets, features=features).zero_one_loss


@checks_types
def hamming_loss(
    model: Network,
    source: Source,
    targets: Iterable[str],
    *,
    features: Iterable[str] | None = None,
    decision: str = "map",
) -> float:
    """The share of targets that are wrong under the joint "map", or under each one's own best state: "marginal"."""
    return prediction_losses(model, source, targets, features=features, decision=decision).hamming_loss


@checks_types
def conditional_log_likelihood(
    model: Network, source: Source, targets: Iterable[str], *, features: Iterable[str] | None = None
) -> float:
    """The average of log P̃(targets | features). Higher is better."""
    return prediction_losses(model, source, targets, features=features).conditional_log_likelihood


@checks_types
def bayes_error(truth: Network, targets: Iterable[str], *, features: Iterable[str] | None = None) -> Losses[float]:
    """The best that any model can do: the truth's own losses, each under the decision that suits it.

    >>> from pgm_core import load_network
    >>> round(bayes_error(load_network("commute"), ["Rain"], features=[]).zero_one_loss, 2)  # P(Rain) is 0.45
    0.45
    """
    return prediction_losses(truth, truth, targets, features=features, decision="marginal")


@checks_types
def prediction_losses(
    model: Network,
    source: Source,
    targets: Iterable[str],
    *,
    features: Iterable[str] | None = None,
    decision: str = "map",
) -> Losses[float]:
    """All three at once: empirical on a data set, exact under a truth. `decision` is for the Hamming loss."""
    targets, features = checked_task(model.states, targets, features)
    states = shared_states(model.states, source, (*targets, *features))
    source = source.with_states(states)
    factors = model.factors([*targets, *features])
    predictor = Predictor.of(factors, targets, features, is_harmless=partial(_never_meets_zeros, source, model))
    means, _ = mean_losses([predictor], weighted_rows(source, [predictor]), decision)
    return only(means)


def mean_losses(
    predictors: Sequence[Predictor], rows: WeightedRows, decision: str = "map"
) -> tuple[Losses[Floats], Losses[Floats]]:
    """Each predictor's losses, and their standard errors."""
    check_known("decision", decision, DECISIONS)
    [moments] = weighted_sums(predictors, rows, [partial(loss_moments, decision=decision)])
    return means_and_errors(moments, rows.n_rows)


def zero_one_by_row(decided: Integers, labels: Integers) -> NDArray[np.bool_]:
    """1{h(x) ≠ y}: one wrong target spoils the whole prediction. Both arrays are indexed [target, row]."""
    wrong = decided != labels
    return np.any(wrong, axis=0)


def hamming_by_row(decided: Integers, labels: Integers) -> Floats:
    """(1/k) Σᵢ 1{h(x)ᵢ ≠ yᵢ}: each of the k targets counts by itself. Both arrays are indexed [target, row]."""
    wrong = decided != labels
    k = labels.shape[0]
    return np.sum(wrong, axis=0) / k


def row_losses(posterior: Posterior, labels: Codes, decision: str = "map") -> Floats:
    """The three measures in each row."""

    def by_target(states: Codes) -> Integers:
        return np.array([states[target] for target in labels])

    y = by_target(labels)
    zero_one = zero_one_by_row(by_target(posterior.decide("map")), y)
    hamming = hamming_by_row(by_target(posterior.decide(decision)), y)
    return np.array([zero_one, hamming, posterior.log_probability(labels)])


def loss_moments(posterior: Posterior, labels: Codes, weights: Floats, decision: str = "map") -> Floats:
    return moments_of(row_losses(posterior, labels, decision), weights)


def moments_of(losses: Floats, weights: Floats) -> Floats:
    """The weighted sums of the three losses, and of their squares."""
    return np.array([np.einsum("lr,r", losses, weights), np.einsum("lr,lr,r->l", losses, losses, weights)])


def means_and_errors(moments: Floats, n_rows: float) -> tuple[Losses[Floats], Losses[Floats]]:
    """An enumeration has no standard error. Nor has an infinite loss: one impossible row proves it."""
    means, squares = moments.transpose(1, 2, 0)
    variances = np.subtract(squares, means**2, out=np.zeros(means.shape), where=np.isfinite(means))
    return Losses(*np.minimum(means, 1)), Losses(*np.sqrt(np.maximum(variances, 0) / max(n_rows - 1, 1)))


def only(losses: Losses[Floats]) -> Losses[float]:
    """The losses of a single predictor, as plain numbers."""
    return Losses(*(values.item() for values in losses))


def _never_meets_zeros(source: Source, model: Network, table: Factor) -> bool:
    """Whether the source never produces a cell that a table rules out. Its family then need not be enumerated."""
    if source is model:
        return True
    if any(source.states.get(member) != model.states[member] for member in table.variables):
        return False
    try:
        return not source.marginal(table.variables)[table.values == 0].any()
    except TooLargeError:
        return False
