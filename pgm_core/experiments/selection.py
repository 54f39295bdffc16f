"""Choosing how many edges to keep, without knowing the truth (Koller and Friedman, section 16.3.1).

Every method gets the same rows, and ends with a model from the same path, fitted to all of them. Scores judge that
path directly. A validation set and cross-validation grow a path of their own on their own training rows, since the
full path has seen the rows that they hold out. They carry over only the number of edges.
"""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pgm_core.errors import InputError, Seed, check_count, check_strength, checks_types, generator
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.path_fit import PathFit, extended, path_scores
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.cross_validation import assign_folds
from pgm_core.learning.path import ModelPath, first_best, greedy_path
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.variables import Floats, Integers


@dataclass(frozen=True)
class Rules:
    """The settings of the methods."""

    equivalent_sample_size: float = 1.0
    max_parents: int = 2
    validation_share: float = 0.25
    n_splits: int = 5


@dataclass(frozen=True, eq=False)
class Selection:
    """What each method sees along the path, as a loss per row in nats, and the step that it picks."""

    path: ModelPath
    criteria: Mapping[str, Floats]
    picks: Mapping[str, int]
    refused: Mapping[str, str]  # methods that cannot work with these rules, each with the remedy
    n_validation: int
    folds: Integers

    def to_frame(self) -> pd.DataFrame:
        """A row per step, and a column per method."""
        criteria = {f"{method}_loss": values for method, values in self.criteria.items()}
        return pd.DataFrame({"n_edges": range(len(self.path)), "n_parameters": self.path.n_parameters, **criteria})


@checks_types
def select_model(data: Dataset, rules: Rules | None = None, *, rng: Seed = None) -> Selection:
    """Let every method pick a number of edges."""
    rules = rules or Rules()
    check_strength("equivalent_sample_size", rules.equivalent_sample_size)
    check_count("max_parents", rules.max_parents)
    split_rng, fold_rng = generator(rng).spawn(2)
    folds = assign_folds(len(data), rules.n_splits, fold_rng)
    is_validation = held_out_rows(len(data), rules.validation_share, split_rng)
    path = greedy_path(data)

    criteria, refused = {}, {}
    for score in ("log_likelihood", "aic", "bic", "bdeu"):
        try:
            scorer = FamilyScorer(data, score, equivalent_sample_size=rules.equivalent_sample_size)
        except InputError as remedy:
            refused[score] = str(remedy)
        else:
            criteria[score] = -path_scores(path, scorer) / len(data)

    def held_out_loss(held_out: NDArray[np.bool_]) -> Floats:
        train = data.take(~held_out)
        models = PathFit(greedy_path(train), train, equivalent_sample_size=rules.equivalent_sample_size)
        return extended(models.log_loss(data.take(held_out)), len(path))

    criteria["validation"] = held_out_loss(is_validation)
    by_fold = [held_out_loss(folds == fold) for fold in range(rules.n_splits)]
    criteria["cross_validation"] = np.average(by_fold, axis=0, weights=np.bincount(folds))
    picks = {method: first_best(-values) for method, values in criteria.items()}
    picks["parent_bound"] = _last_step_within(path, rules.max_parents)
    return Selection(path, criteria, picks, refused, int(is_validation.sum()), folds)


def held_out_rows(n_rows: int, share: float, rng: Seed) -> NDArray[np.bool_]:
    """Mark a random share of the rows, leaving some on either side."""
    check_strength("The share of rows to hold out", share)
    n_held_out = round(share * n_rows)
    if not 0 < n_held_out < n_rows:
        raise InputError(
            f"Holding out {share:.0%} of {n_rows:,} rows leaves one side of the split empty. Use a share nearer a "
            "half, or more rows."
        )
    return generator(rng).permutation(n_rows) < n_held_out


def _last_step_within(path: ModelPath, max_parents: int) -> int:
    """A bound keeps training likelihood as its guide, but stops before any variable has too many parents."""
    too_wide = [
        step for name in path.states for step, family in path.families(name).items() if len(family) > max_parents + 1
    ]
    return min(too_wide, default=len(path)) - 1


@dataclass(frozen=True, eq=False)
class SelectionTrial:
    """A selection, with what only a sealed test set and the truth can say about each step."""

    selection: Selection
    data: Dataset
    test_log_loss: Floats
    kl: Floats

    @cached_property
    def best_by_truth(self) -> int:
        return first_best(-self.kl)

    def regret(self, step: int) -> float:
        """How much further from the truth a step's model is than the path's best. It is infinite if its KL is."""
        return float(self.kl[step] if np.isinf(self.kl[step]) else self.kl[step] - self.kl.min())

    def to_frame(self) -> pd.DataFrame:
        """A row per method."""
        picks = self.selection.picks
        return pd.DataFrame(
            [
                {"method": method, "n_edges": step, "kl": self.kl[step], "regret": self.regret(step)}
                for method, step in picks.items()
            ]
        )


@checks_types
def selection_trial(
    truth: Network, n_train: int, rules: Rules | None = None, *, n_test: int = 200, rng: Seed = None
) -> SelectionTrial:
    """Sample the truth, let the methods choose from `n_train` rows, and then judge every step."""
    rules, streams = rules or Rules(), generator(rng)
    check_count("n_test", n_test, least=1)
    data, test = draw_samples(truth, n_train, n_test, streams)
    selection = select_model(data, rules, rng=streams)
    models = PathFit(selection.path, data, equivalent_sample_size=rules.equivalent_sample_size)
    return SelectionTrial(selection, data, models.log_loss(test), models.kl(truth))


@dataclass(frozen=True, eq=False)
class SelectionReplicates:
    """Each method's regret on independent samples."""

    frame: pd.DataFrame

    def regrets(self, method: str) -> Floats:
        return self.frame.regret[self.frame.method == method].to_numpy()

    def to_frame(self) -> pd.DataFrame:
        """A row per replicate and method."""
        return self.frame.copy()


@checks_types
def selection_replicates(
    truth: Network,
    n_train: int,
    rules: Rules | None = None,
    *,
    n_replicates: int = 20,
    rng: Seed = None,
    executor: Executor | None = None,
) -> SelectionReplicates:
    """Repeat `selection_trial` on other samples."""
    frames = replicate(partial(_trial_frame, truth, n_train, rules), n_replicates, rng, executor)
    return SelectionReplicates(
        pd.concat([frame.assign(replicate=i) for i, frame in enumerate(frames)], ignore_index=True)
    )


def _trial_frame(truth: Network, n_train: int, rules: Rules | None, seed: int) -> pd.DataFrame:
    return selection_trial(truth, n_train, rules, n_test=1, rng=seed).to_frame()
