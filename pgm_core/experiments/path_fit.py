"""Fitting and scoring every model of a path at once.

One edge changes one family, so a path of a hundred models has only about a hundred more tables than one model.
A variable's families are nested, too. A table with fewer parents is one with all of them, in which the later ones make
no difference. So a source is asked only about each variable's last family, and its tables form one stack.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np

from pgm_core.arrays import Floats, as_rows
from pgm_core.errors import check_strength
from pgm_core.evaluation.divergence import entropy, kl_from_risk
from pgm_core.evaluation.estimate import SampledTruth, standard_error
from pgm_core.evaluation.likelihood import ZeroCell, most_probable, row_log_probabilities, worst_zero_cell
from pgm_core.inference.factors import Factor
from pgm_core.learning.path import ModelPath
from pgm_core.learning.scores import FamilyScorer
from pgm_core.learning.table_fit import TableFit
from pgm_core.models.network import Network
from pgm_core.models.source import Source
from pgm_core.models.stacks import Stack
from pgm_core.models.variables import Family


class PathFit:
    """The tables of every model on a path, fitted to one source."""

    def __init__(self, path: ModelPath, train: Source, *, equivalent_sample_size: float = 1.0) -> None:
        check_strength("equivalent_sample_size", equivalent_sample_size)
        self.path = path
        self._fitted = TableFit(Stack(partial(_stacked_joints, train), train.n_rows), equivalent_sample_size)

    def log_loss(self, source: Source) -> Floats:
        """The log-loss of each step's model."""
        source, path = source.with_states(self.path.states), self.path
        shares = [self._fitted.family_loss(path.last_family(variable), source) for variable in path.states]
        return _sum_at_each_step(path, shares)

    def kl(self, truth: Network) -> Floats:
        floor = entropy(truth)
        return kl_from_risk(self.log_loss(truth), floor)

    def log_tables(self, variable: str) -> dict[int, Factor]:
        """The logarithms of the variable's table at step 0, and at each step that gives it a parent."""
        stack = self._fitted.log_table(self.path.last_family(variable))
        return {
            step: Factor(family, table[..., *[0] * (table.ndim - len(family)), :])
            for (step, family), table in zip(self.path.families(variable).items(), stack, strict=True)
        }

    def zero_cells(self, source: Source) -> list[ZeroCell | None]:
        """For each step, the most probable cell that makes its loss infinite, or None where the loss is finite."""
        source, path = source.with_states(self.path.states), self.path
        worst: list[list[ZeroCell | None]] = [[None] * len(path)]
        for variable in path.states:
            last = path.last_family(variable)
            if self._fitted.family_loss(last, source).max() < np.inf:
                continue
            cells, joints = list(worst[0]), _nested_joints(source, last)
            for (step, (family, table)), joint in zip(self.log_tables(variable).items(), joints, strict=True):
                cells[step:] = [worst_zero_cell(path.states, family, joint, table)] * (len(path) - step)
            worst.append(cells)
        return [most_probable(cells) for cells in zip(*worst, strict=True)]

    def kl_standard_error(self, truth: SampledTruth) -> Floats:
        """For each step, the standard error of KL as estimated from the truth's reference rows."""
        rows = truth.reference.with_states(self.path.states)
        log_ratios = row_log_probabilities(truth, rows)
        changes = [(step, table) for variable in self.path.states for step, table in self.log_tables(variable).items()]
        terms: dict[str, Floats | float] = dict.fromkeys(self.path.states, 0.0)
        errors = np.empty(len(self.path))
        for step, (family, table) in sorted(changes, key=lambda change: change[0]):
            term = np.where(table > -np.inf, table, 0).take(rows.cells(family))
            log_ratios += terms[family[-1]] - term
            terms[family[-1]] = term
            errors[step] = standard_error(log_ratios)
        return np.where(np.isinf(self.log_loss(truth)), 0, errors)  # one impossible row proves KL infinite


def path_scores(path: ModelPath, scorer: FamilyScorer) -> Floats:
    """The score of each step's graph."""
    return _sum_at_each_step(path, [map(scorer.family, path.families(name).values()) for name in path.states])


def extended(values: Floats, n_steps: int) -> Floats:
    """A path's values for exactly `n_steps` steps. A path that ends early keeps its last model."""
    return values[np.minimum(np.arange(n_steps), len(values) - 1)]


def _nested_joints(source: Source, family: Family) -> list[Floats]:
    """The joint tables of the child with no parent, with its first, with its first two, and so on."""
    joints = [source.marginal(family)]
    while joints[0].ndim > 1:
        joints.insert(0, np.einsum("...pc->...c", joints[0]))  # sum out the newest parent
    return joints


def _stacked_joints(source: Source, family: Family) -> Floats:
    """The nested joints in one shape: each is spread evenly over the parents that it lacks."""
    joints = _nested_joints(source, family)
    largest = joints[-1]
    spread = [
        as_rows(joint * (joint.size / largest.size)).repeat(largest.size // joint.size, axis=0) for joint in joints
    ]
    return np.array(spread).reshape(len(joints), *largest.shape)


def _sum_at_each_step(path: ModelPath, shares: Iterable[Iterable[float]]) -> Floats:
    """Add up a share for each family of each variable. Each step is added anew, since inf - inf is no number."""
    at_step = np.empty((len(path.states), len(path)))
    for row, families, own in zip(at_step, map(path.families, path.states), shares, strict=True):
        for first_step, share in zip(families, own, strict=True):
            row[first_step:] = share
    return at_step.sum(axis=0)
