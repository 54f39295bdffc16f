"""Predicting one label: naive Bayes, TAN and a general network, against complexity and against sample size.

Naive Bayes counts correlated features as independent witnesses, so it is overconfident. But it has few
parameters, and with few rows that matters more.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.errors import (
    InputError,
    Seed,
    TooLargeError,
    check_count,
    check_strength,
    checked_list,
    checked_sizes,
    checks_types,
)
from pgm_core.evaluation.calibration import Calibration, calibration_sums, confusion_sums
from pgm_core.evaluation.prediction import Losses, loss_moments, mean_losses, means_and_errors, moments_of
from pgm_core.evaluation.row_pool import RowPool
from pgm_core.evaluation.weighted_rows import WeightedRows, weighted_rows, weighted_sums
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.path_fit import PathFit
from pgm_core.experiments.prediction_curve import (
    PredictionLosses,
    path_predictors,
    rows_and_floor,
    with_proven_infinities,
)
from pgm_core.experiments.replicates import replicate
from pgm_core.inference.factors import Factor, logarithms
from pgm_core.inference.predictor import Predictor
from pgm_core.inference.queries import checked_task
from pgm_core.learning.classifiers import CLASSIFIERS, classifier_path, learn_classifier
from pgm_core.learning.parameters import fit
from pgm_core.learning.path import ModelPath
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.records import Columns, Record, columns_of, every_combination

TRAIN_SIZES = (20, 50, 150, 500, 2000, 10_000)
MAX_CONFUSION_CELLS = 2**22
EXPONENTS = tuple(2 ** (half / 2) for half in range(-6, 9))  # from 1/8 to 16


@dataclass(frozen=True, eq=False)
class ClassificationCurve(Record):
    """Classifiers of rising complexity. Step 0 is naive Bayes, and each step adds an edge between features."""

    target: str
    train: Dataset
    validation: Dataset
    path: ModelPath
    equivalent_sample_size: float
    n_edges: Integers
    kinds: dict[str, int]  # the step of each of the three kinds
    losses: PredictionLosses
    confusion: Floats  # under the truth: [step, true state, predicted state]
    calibration: Calibration  # under the truth: [step, bin]

    @property
    def n_parameters(self) -> Integers:
        return self.path.n_parameters[self.n_edges]

    def dag(self, step: int) -> DAG:
        """The graph at a step. As in a list, -1 is the last."""
        check_count("step", step, least=-len(self.n_edges))
        if step >= len(self.n_edges):
            raise InputError(f"The curve has no step {step}. Choose one from 0 to {len(self.n_edges) - 1}.")
        return self.path.dag(int(self.n_edges[step]))

    def model(self, step: int) -> Network:
        """The fitted network at a step."""
        return fit(self.dag(step), self.train, equivalent_sample_size=self.equivalent_sample_size)

    def table(self) -> Columns:
        """A row per step. `parent` and `child` name the edge that the step adds."""
        kind_at = {step: kind for kind, step in reversed(self.kinds.items())}
        return {
            "n_edges": self.n_edges,
            "n_parameters": self.n_parameters,
            "kind": [kind_at.get(step, "") for step in range(len(self.n_edges))],
            **self.losses.table(),
            "overconfidence": self.calibration.overconfidence,
            **columns_of([("", ""), *self.path.edges[self.n_edges[0] :]], ["parent", "child"]),
        }


@checks_types
def classification_curve(
    truth: Network,
    target: str,
    n_train: int,
    n_validation: int,
    *,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
) -> ClassificationCurve:
    """Sample the truth, grow naive Bayes through TAN into a general network, and judge every step."""
    train, validation = draw_samples(truth, n_train, n_validation, rng)
    grown = classifier_path(train, target)
    n_edges = np.arange(grown.n_edges[0], len(grown.path))
    models = PathFit(grown.path, train, equivalent_sample_size=equivalent_sample_size)
    predictors, _ = path_predictors(models, [target], n_edges.tolist())  # all distinct: every family has the target
    kinds = {kind: grown.n_edges[n_parents] - grown.n_edges[0] for kind, n_parents in CLASSIFIERS.items()}
    judged = _judge(predictors, truth, train, validation)
    return ClassificationCurve(target, train, validation, grown.path, equivalent_sample_size, n_edges, kinds, *judged)


@dataclass(frozen=True, eq=False)
class Sharpening(Record):
    """One classifier, with its posteriors raised to each exponent and normalised again."""

    target: str
    model: Network
    exponents: Floats
    losses: PredictionLosses
    calibration: Calibration  # under the truth: [exponent, bin]

    @property
    def accuracy(self) -> Floats:
        """Under the truth. It is worked out for each exponent, and is the same for all."""
        return 1 - self.losses.true.zero_one_loss

    def table(self) -> Columns:
        """A row per exponent."""
        about = {"exponent": self.exponents, "accuracy": self.accuracy}
        return {**about, **self.losses.table(), "overconfidence": self.calibration.overconfidence}


@checks_types
def sharpening_curve(
    truth: Network,
    target: str,
    n_train: int,
    n_validation: int,
    *,
    kind: str = "tan",
    exponents: Iterable[float] = EXPONENTS,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
) -> Sharpening:
    """Make a classifier bolder (an exponent above 1) or more timid. Its most probable state stays the same."""
    exponents = checked_list("exponents", exponents)
    for exponent in exponents:
        check_strength("An exponent", exponent)
    if not exponents or not 0.001 <= min(exponents) <= max(exponents) <= 1000:
        raise InputError(f"Give at least one exponent, each from 0.001 to 1,000, not {list(exponents)}.")
    train, validation = draw_samples(truth, n_train, n_validation, rng)
    model = learn_classifier(train, target, kind, equivalent_sample_size=equivalent_sample_size)
    targets, features = checked_task(model.states, [target])
    log_tables = logarithms(model.factors(model.variables))
    predictors = [  # with nothing hidden, the power of a posterior is the posterior of the tables' powers
        Predictor([Factor(names, exponent * values) for names, values in log_tables], targets, features)
        for exponent in exponents
    ]
    losses, _, calibration = _judge(predictors, truth, train, validation)
    return Sharpening(target, model, np.array(exponents, dtype=float), losses, calibration)


def _judge(
    predictors: Sequence[Predictor], truth: Network, train: Dataset, validation: Dataset
) -> tuple[PredictionLosses, Floats, Calibration]:
    [target] = predictors[0].targets
    if (n_cells := len(predictors) * len(truth.states[target]) ** 2) > MAX_CONFUSION_CELLS:
        raise TooLargeError(
            f"Judging {len(predictors)} classifiers of {target} would take {n_cells:,} cells, and the limit is "
            f"{MAX_CONFUSION_CELLS:,}. Choose a target with fewer states."
        )
    rows, floor, floor_error = rows_and_floor(truth, predictors)
    moments, confusion, bins = weighted_sums(predictors, rows, [loss_moments, confusion_sums, calibration_sums])
    on_train, on_validation = (
        mean_losses(predictors, weighted_rows(data, predictors))[0] for data in (train, validation)
    )
    true, error = with_proven_infinities(*means_and_errors(moments, rows.n_rows), predictors, truth, rows)
    losses = PredictionLosses(on_train, on_validation, true, error, floor, floor_error, rows.is_sample)
    return losses, confusion, Calibration.from_sums(bins)


@dataclass(frozen=True, eq=False)
class ClassifierLearningCurves(Record):
    """The three kinds against sample size. Each array of losses has the axes [replicate, size, kind]."""

    target: str
    train_sizes: tuple[int, ...]
    kinds: tuple[str, ...]
    losses: PredictionLosses

    def table(self) -> Columns:
        """A row per replicate, size and kind."""
        replicates = range(len(self.losses.true.zero_one_loss))
        cases = every_combination(replicate=replicates, n_train=self.train_sizes, kind=self.kinds)
        return {**cases, **self.losses.table()}


@checks_types
def classifier_learning_curves(
    truth: Network,
    target: str,
    train_sizes: Iterable[int] = TRAIN_SIZES,
    n_validation: int = 1000,
    *,
    n_replicates: int = 10,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
    executor: Executor | None = None,
) -> ClassifierLearningCurves:
    """Learn the three kinds from ever longer beginnings of one sample, and repeat on other samples."""
    sizes = checked_sizes("train_sizes", train_sizes)
    targets, features = checked_task(truth.states, [target])
    everything = Predictor(logarithms(truth.factors(truth.variables)), targets, features)  # as a classifier looks
    rows, floor, floor_error = rows_and_floor(truth, [everything])
    trial = partial(_replicate_losses, truth, rows, target, sizes, n_validation, equivalent_sample_size)
    results = np.stack(replicate(trial, n_replicates, rng, executor), axis=2)
    train, validation, true, error = (Losses(*part) for part in results)
    losses = PredictionLosses(train, validation, true, error, floor, floor_error, rows.is_sample)
    return ClassifierLearningCurves(target, sizes, tuple(CLASSIFIERS), losses)


def _replicate_losses(
    truth: Network, rows: WeightedRows, target: str, sizes: Sequence[int], n_validation: int, strength: float, seed: int
) -> Floats:
    """The axes are [training, validation, true or standard error; loss; size; kind]."""
    longest, validation = draw_samples(truth, max(sizes), n_validation, seed)
    pool = RowPool(truth.states, [rows.codes, validation.codes, longest.codes])
    of_truth, of_validation, of_longest = pool.parts
    by_size = []
    for size in sizes:
        predictors, of_kind = _three_kinds(longest.take(slice(size)), target, strength)
        on_train, on_validation, on_truth = pool.losses(predictors, [of_longest[:size], of_validation, of_truth])
        true = means_and_errors(np.array([moments_of(own, rows.weights) for own in on_truth]), rows.n_rows)
        true = with_proven_infinities(*true, predictors, truth, rows)
        by_size.append(np.array([on_train.mean(axis=-1).T, on_validation.mean(axis=-1).T, *true])[..., of_kind])
    return np.stack(by_size, axis=2)


def _three_kinds(train: Dataset, target: str, strength: float) -> tuple[list[Predictor], Integers]:
    """The distinct predictors among the kinds of classifier, and which of them each kind is."""
    grown = classifier_path(train, target)
    steps = [grown.n_edges[n_parents] for n_parents in CLASSIFIERS.values()]
    return path_predictors(PathFit(grown.path, train, equivalent_sample_size=strength), [target], steps)
