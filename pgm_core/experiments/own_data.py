"""The same experiments on data with no known truth. A sealed test set takes the truth's place."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgm_core.arrays import Floats
from pgm_core.errors import InputError, Seed, check_count, check_known, checks_types, generator
from pgm_core.evaluation.prediction import Losses, prediction_losses
from pgm_core.experiments.path_fit import PathFit
from pgm_core.experiments.selection import Rules, Selection, checked_rules, held_out_rows, select_model
from pgm_core.inference.queries import predictor_for
from pgm_core.learning.classifiers import CLASSIFIERS, learn_classifier
from pgm_core.learning.parameters import fit
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.records import Columns, Nats, Record
from pgm_core.special import fair_coin_cdf


@dataclass(frozen=True, eq=False)
class Split:
    """Rows to work with, and rows to keep sealed."""

    open: Dataset
    test: Dataset


@checks_types
def split_rows(data: Dataset, test_share: float = 0.2, *, max_rows: int | None = None, rng: Seed = None) -> Split:
    """Seal a random share of the rows. Of the others, keep at most `max_rows`, also at random."""
    streams = generator(rng)
    sealed = held_out_rows(len(data), test_share, streams)
    if max_rows is not None:
        check_count("max_rows", max_rows, least=1)
    return Split(data.take(streams.permutation(np.flatnonzero(~sealed))[:max_rows]), data.take(sealed))


@dataclass(frozen=True, eq=False)
class DataCurve(Record):
    """What each method of selection sees along the path, and each step's loss on the sealed rows."""

    selection: Selection
    test_log_loss: Floats

    def table(self) -> Columns:
        """A row per step. The test loss stays sealed."""
        return self.selection.table()


@checks_types
def data_curve(train: Dataset, test: Dataset, rules: Rules | None = None, *, rng: Seed = None) -> DataCurve:
    """Grow a path of models on the training rows, and let every method choose among them."""
    rules = checked_rules(rules)
    selection = select_model(train, rules, rng=rng)
    return DataCurve(
        selection, PathFit(selection.path, train, equivalent_sample_size=rules.equivalent_sample_size).log_loss(test)
    )


@dataclass(frozen=True, eq=False)
class ColumnPrediction(Record):
    """Each classifier's losses on its training rows and on held-out rows. The first ignores the features."""

    train: Mapping[str, Losses[float]]
    validation: Mapping[str, Losses[float]]
    errs: Mapping[str, NDArray[np.bool_]]  # in each validation row

    row_names = ("classifier",)

    @property
    def best(self) -> str:
        """Of the classifiers that use the features, the one with the fewest validation errors."""
        return min(CLASSIFIERS, key=lambda kind: self.errs[kind].sum())

    def standard_error(self, kind: str) -> float:
        """Of the validation 0/1 loss."""
        return float(self.errs[kind].std() / np.sqrt(max(len(self.errs[kind]) - 1, 1)))

    def clearly_beats(self, kind: str, other: str) -> bool:
        """The sign test: were they equally good, each row on which just one errs would be a toss of a fair coin.

        The 5% level is shared among the classifiers, since the best of several flatters itself.
        """
        differ = self.errs[kind] != self.errs[other]
        return bool(fair_coin_cdf(int(differ.sum()))[self.errs[kind][differ].sum()] < 0.05 / len(CLASSIFIERS))

    def table(self) -> Columns:
        """A row per classifier. With one target, the Hamming loss would repeat the 0/1 loss."""
        table: dict[str, ArrayLike | Nats] = {"classifier": list(self.train)}
        for name, by_kind in {"train": self.train, "validation": self.validation}.items():
            errors, _, likelihoods = zip(*by_kind.values(), strict=True)
            table |= {f"{name}_zero_one_loss": errors, f"{name}_conditional_log_likelihood": Nats(likelihoods)}
        return table | {"validation_zero_one_loss_standard_error": list(map(self.standard_error, self.train))}


@checks_types
def predict_column(
    data: Dataset, target: str, *, validation_share: float = 0.25, equivalent_sample_size: float = 1.0, rng: Seed = None
) -> ColumnPrediction:
    """Predict one column from all the others, with each kind of classifier."""
    check_known("column", target, data.states)
    if len(data.variables) < 2:
        raise InputError(f"{target} is the only column, so there is nothing to predict it from. Keep another column.")
    held_out = held_out_rows(len(data), validation_share, rng)
    train, validation = data.take(~held_out), data.take(held_out)
    prior = {"equivalent_sample_size": equivalent_sample_size}
    models = {"commonest": fit(DAG([target]), train, **prior)}
    models |= {kind: learn_classifier(train, target, kind, **prior) for kind in CLASSIFIERS}
    on_train, on_validation = (
        {kind: prediction_losses(model, rows, [target]) for kind, model in models.items()}
        for rows in (train, validation)
    )
    errs = {kind: _errs(model, validation, target) for kind, model in models.items()}
    return ColumnPrediction(on_train, on_validation, errs)


def _errs(model: Network, data: Dataset, target: str) -> NDArray[np.bool_]:
    predictor = predictor_for(model, [target], set(model.variables) - {target})
    decided = [posterior.decide("map")[target] for posterior in predictor.posteriors(data.codes, len(data))]
    return np.not_equal(np.concatenate(decided), data.codes[target])
