"""The models of a complexity curve, judged by how well they predict some targets from all other variables.

The model that is nearest the truth as a density need not be the best predictor (Koller and Friedman, section 16.2).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pgm_core.arrays import Floats, Integers
from pgm_core.errors import TooLargeError, check_known, checks_types
from pgm_core.evaluation.estimate import Support
from pgm_core.evaluation.prediction import Losses, mean_losses, only
from pgm_core.evaluation.weighted_rows import WeightedRows, rows_or_sample, weighted_rows
from pgm_core.experiments.complexity import ComplexityCurve
from pgm_core.experiments.path_fit import PathFit
from pgm_core.inference.factors import Factor
from pgm_core.inference.posterior import DECISIONS
from pgm_core.inference.predictor import Predictor
from pgm_core.inference.queries import checked_task, shared_states
from pgm_core.models.network import Network
from pgm_core.records import Columns, Nats, Record

MAX_CURVE_CELLS = 2**29  # that inference visits, over all models and rows: a few seconds of work


@dataclass(frozen=True, eq=False)
class PredictionLosses(Record):
    """The losses of several models on three sources. The conditional log-likelihood is in nats per row.

    If `is_estimate`, then `true` and `floor` come from one large fresh sample. Otherwise their errors are 0.
    """

    train: Losses[Floats]
    validation: Losses[Floats]
    true: Losses[Floats]
    true_standard_error: Losses[Floats]
    floor: Losses[float]
    floor_standard_error: Losses[float]
    is_estimate: bool

    def table(self) -> Columns:
        """A row per model, with columns such as `validation_hamming_loss`."""
        table: dict[str, ArrayLike | Nats] = {}
        for loss in Losses._fields:
            sources = {f"{name}_{loss}": getattr(self, name) for name in ("train", "validation", "true", "floor")}
            for name, losses in (sources | {f"true_{loss}_standard_error": self.true_standard_error}).items():
                values = getattr(losses, loss)
                table[name] = Nats(values) if loss == "conditional_log_likelihood" else values
        return table


@checks_types
def prediction_curve(
    truth: Network, curve: ComplexityCurve, targets: Iterable[str], *, decision: str = "map"
) -> PredictionLosses:
    """The losses of each step's model, with all other variables observed. `decision` is for the Hamming loss."""
    check_known("decision", decision, DECISIONS)
    targets, _ = checked_task(curve.path.states, targets)
    truth = truth.with_states(shared_states(curve.path.states, truth, curve.path.states))
    models = PathFit(curve.path, curve.train, equivalent_sample_size=curve.equivalent_sample_size)
    predictors, at_step = path_predictors(models, targets)
    truth_rows, floor, floor_error = rows_and_floor(truth, predictors)
    samples = [weighted_rows(data, predictors) for data in (curve.train, curve.validation)]
    n_rows = sum(len(rows.weights) for rows in (*samples, truth_rows))
    if n_rows * sum(predictor.cells_per_row for predictor in predictors) > MAX_CURVE_CELLS:
        raise TooLargeError(
            f"Predicting {len(targets)} target(s) with {len(predictors)} models on {n_rows:,} distinct rows would "
            "take too long. Choose fewer targets, or smaller samples."
        )
    train, validation = (mean_losses(predictors, rows, decision)[0] for rows in samples)
    on_truth = with_proven_infinities(*mean_losses(predictors, truth_rows, decision), predictors, truth, truth_rows)
    distinct = (train, validation, *on_truth)
    train, validation, true, error = (Losses(*(values[at_step] for values in losses)) for losses in distinct)
    return PredictionLosses(train, validation, true, error, floor, floor_error, truth_rows.is_sample)


def path_predictors(
    models: PathFit, targets: Sequence[str], steps: Iterable[int] | None = None
) -> tuple[list[Predictor], Integers]:
    """The distinct predictors at these steps of a path, by default all, and which of them each step has.

    With all else observed, a table matters only if it mentions a target, or has a zero that may rule a row out.
    Most edges change no such table.
    """
    path = models.path
    changes: dict[int, dict[str, Factor | None]] = {step: {} for step in range(len(path))}
    for variable in path.states:
        for step, factor in models.log_tables(variable).items():
            matters = any(name in targets for name in factor.variables) or factor.values.min() == -np.inf
            changes[step][variable] = factor if matters else None

    features = set(path.states) - set(targets)
    wanted = list(changes if steps is None else steps)
    current: dict[str, Factor | None] = {}
    predictors: list[Predictor] = []
    index, changed = {}, False
    for step, change in changes.items():
        changed = changed or any(current.get(variable) is not table for variable, table in change.items())
        current.update(change)
        if changed and step in wanted:
            predictors.append(Predictor(list(filter(None, current.values())), targets, features))
            changed = False
        index[step] = len(predictors) - 1
    return predictors, np.array([index[step] for step in wanted])


def rows_and_floor(
    truth: Network, predictors: Sequence[Predictor]
) -> tuple[WeightedRows, Losses[float], Losses[float]]:
    """Rows that stand for the truth, and the truth's own losses on those same rows, with their standard errors."""
    targets, features = checked_task(truth.states, predictors[0].targets)
    best = Predictor.of(truth.factors(truth.variables), targets, features, is_harmless=lambda factor: True)
    rows = rows_or_sample(truth, [best, *predictors])
    floor, error = mean_losses([best], rows, "marginal")
    return rows, only(floor), only(error)


def with_proven_infinities(
    true: Losses[Floats], error: Losses[Floats], predictors: Sequence[Predictor], truth: Network, rows: WeightedRows
) -> tuple[Losses[Floats], Losses[Floats]]:
    """A sample may lack the rare row that a model calls impossible. The log-likelihood is -inf all the same."""
    support = Support(truth)
    is_infinite = [rows.is_sample and support.meets_zeros(predictor.log_factors) for predictor in predictors]
    return (
        true._replace(conditional_log_likelihood=np.where(is_infinite, -np.inf, true.conditional_log_likelihood)),
        error._replace(conditional_log_likelihood=np.where(is_infinite, 0.0, error.conditional_log_likelihood)),
    )
