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
from numpy.typing import NDArray

from pgm_core.arrays import Floats, Integers, first_best
from pgm_core.errors import InputError, Seed, check_count, check_strength, check_type, checks_types, generator
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.path_fit import PathFit, extended, path_scores
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.cross_validation import assign_folds
from pgm_core.learning.limits import table_bound
from pgm_core.learning.path import ModelPath, greedy_path
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.records import Columns, Nats, Record, one_below_another


@dataclass(frozen=True)
class Rules:
    """The settings of the methods."""

    equivalent_sample_size: float = 1.0
    max_parents: int = 2
    validation_share: float = 0.25
    n_splits: int = 5


def checked_rules(rules: Rules | None) -> Rules:
    rules = Rules() if rules is None else rules
    check_type("rules", rules, Rules)
    check_strength("equivalent_sample_size", rules.equivalent_sample_size)
    check_count("max_parents", rules.max_parents)
    return rules


@dataclass(frozen=True, eq=False)
class Selection(Record):
    """What each method sees along the path, as a loss per row in nats, and the step that it picks."""

    path: ModelPath
    criteria: Mapping[str, Floats]
    picks: Mapping[str, int]
    refused: Mapping[str, str]  # methods that cannot work with these rules, each with the remedy
    n_validation: int
    folds: Integers

    def table(self) -> Columns:
        """A row per step, and a column per method."""
        criteria = {f"{method}_loss": Nats(values) for method, values in self.criteria.items()}
        return {"n_edges": range(len(self.path)), "n_parameters": self.path.n_parameters, **criteria}


@checks_types
def select_model(data: Dataset, rules: Rules | None = None, *, rng: Seed = None) -> Selection:
    """Let every method pick a number of edges."""
    rules = checked_rules(rules)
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

    strength = rules.equivalent_sample_size
    criteria["validation"] = held_out_loss(data, is_validation, strength, len(path))
    criteria["cross_validation"] = cross_validated_loss(data, folds, strength, len(path))
    picks = {method: first_best(-values) for method, values in criteria.items()}
    picks["parent_bound"] = _last_step_within(path, rules.max_parents)
    return Selection(path, criteria, picks, refused, int(is_validation.sum()), folds)


def held_out_loss(data: Dataset, held_out: NDArray[np.bool_], strength: float, n_steps: int) -> Floats:
    """Learn everything from the other rows, the edges too. Then judge each step's model on the rows held out."""
    train, validation = data.take(~held_out), data.take(held_out)
    path = greedy_path(train, max_pair_cells=table_bound(data))  # the same edges are allowed as with all the rows
    models = PathFit(path, train, equivalent_sample_size=strength)
    return extended(models.log_loss(validation), n_steps)


def cross_validated_loss(data: Dataset, fold_of_row: Integers, strength: float, n_steps: int) -> Floats:
    """Hold out each fold in turn, and average the losses. Every row is then judged exactly once."""
    fold_sizes = np.bincount(fold_of_row)
    losses = [held_out_loss(data, fold_of_row == fold, strength, n_steps) for fold in range(len(fold_sizes))]
    return np.average(losses, axis=0, weights=fold_sizes)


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
class SelectionTrial(Record):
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

    def table(self) -> Columns:
        """A row per method."""
        methods, steps = list(self.selection.picks), list(self.selection.picks.values())
        regrets = [self.regret(step) for step in steps]
        return {"method": methods, "n_edges": steps, "kl": Nats(self.kl[steps]), "regret": Nats(regrets)}


@checks_types
def selection_trial(
    truth: Network, n_train: int, rules: Rules | None = None, *, n_test: int = 200, rng: Seed = None
) -> SelectionTrial:
    """Sample the truth, let the methods choose from `n_train` rows, and then judge every step."""
    rules, streams = checked_rules(rules), generator(rng)
    check_count("n_test", n_test, least=1)
    data, test = draw_samples(truth, n_train, n_test, streams)
    selection = select_model(data, rules, rng=streams)
    models = PathFit(selection.path, data, equivalent_sample_size=rules.equivalent_sample_size)
    return SelectionTrial(selection, data, models.log_loss(test), models.kl(truth))


@dataclass(frozen=True, eq=False)
class SelectionReplicates(Record):
    """Each method's regret on independent samples."""

    tables: tuple[Columns, ...]

    def regrets(self, method: str) -> Floats:
        return self.columns["regret"][self.columns["method"] == method]

    def table(self) -> Columns:
        """A row per replicate and method."""
        return one_below_another(self.tables, "replicate", range(len(self.tables)))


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
    return SelectionReplicates(
        tuple(replicate(partial(_trial_table, truth, n_train, rules), n_replicates, rng, executor))
    )


def _trial_table(truth: Network, n_train: int, rules: Rules | None, seed: int) -> Columns:
    return selection_trial(truth, n_train, rules, n_test=1, rng=seed).table()
