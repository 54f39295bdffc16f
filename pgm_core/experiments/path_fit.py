"""Fitting and scoring every model of a path at once.

One edge changes one family, so a path of a hundred models has only about a hundred more tables than one model.
A variable's families are nested, too: a source is asked only for the largest, and the others are its sums.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from pgm_core.errors import check_strength
from pgm_core.evaluation.divergence import entropy
from pgm_core.evaluation.estimate import SampledTruth, standard_error
from pgm_core.evaluation.likelihood import ZeroCell, most_probable, row_log_probabilities, worst_zero_cell
from pgm_core.learning.parameters import estimate_table
from pgm_core.learning.path import ModelPath
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.network import Network
from pgm_core.models.source import Source
from pgm_core.models.variables import Floats, as_rows


def path_scores(path: ModelPath, scorer: FamilyScorer) -> Floats:
    """The score of each step's graph."""
    shares = ([scorer.family(name, family[:-1]) for family in path.families(name).values()] for name in path.states)
    return _sum_at_each_step(path, shares)


def extended(values: Floats, n_steps: int) -> Floats:
    """A path's values for exactly `n_steps` steps. A path that ends early keeps its last model."""
    return values[np.minimum(np.arange(n_steps), len(values) - 1)]


class PathFit:
    """The tables of every model on a path, fitted to one source. `tables[variable]` follows `path.families`."""

    def __init__(self, path: ModelPath, train: Source, *, equivalent_sample_size: float = 1.0) -> None:
        check_strength("equivalent_sample_size", equivalent_sample_size)
        self.path = path
        prior_weight = equivalent_sample_size / train.n_rows
        self.tables = {
            variable: [estimate_table(joint, prior_weight) for joint in self._joints(train, variable)]
            for variable in path.states
        }

    def log_loss(self, source: Source) -> Floats:
        """The log-loss of each step's model. A cell that never happens costs nothing, even at probability zero."""
        source = source.with_states(self.path.states)
        shares = []
        for variable, costs in self._costs.items():
            joint = self._largest_joint(source, variable).ravel()
            happens = joint.nonzero()[0]
            shares.append(np.einsum("fc,c", costs.take(happens, axis=1), joint[happens]))
        return _sum_at_each_step(self.path, shares)

    def kl(self, truth: Network) -> Floats:
        """Each step's risk minus the truth's entropy."""
        floor = entropy(truth)
        return np.maximum(self.log_loss(truth) - floor, 0)  # only rounding can make it negative

    def zero_cells(self, source: Source) -> list[ZeroCell | None]:
        """For each step, the most probable cell that makes its loss infinite, or None where the loss is finite."""
        source, n_steps = source.with_states(self.path.states), len(self.path)
        worst: list[list[ZeroCell | None]] = [[None] * n_steps]
        for variable in self._variables_with_zeros:
            families, cells = self.path.families(variable).items(), list(worst[0])
            joints = self._joints(source, variable)
            for (step, family), joint, table in zip(families, joints, self.tables[variable], strict=True):
                cells[step:] = [worst_zero_cell(self.path.states, family, joint, table)] * (n_steps - step)
            worst.append(cells)
        return [most_probable(cells) for cells in zip(*worst, strict=True)]

    def kl_standard_error(self, truth: SampledTruth) -> Floats:
        """For each step, the standard error of KL as estimated from the truth's reference rows."""
        rows = truth.reference.with_states(self.path.states)
        log_ratios = row_log_probabilities(truth, rows)
        changes = sorted(
            (first_step, variable, family, table)
            for variable, tables in self.tables.items()
            for (first_step, family), table in zip(self.path.families(variable).items(), tables, strict=True)
        )
        terms: dict[str, Floats | float] = dict.fromkeys(self.tables, 0.0)
        errors = np.empty(len(self.path))
        for step, variable, family, table in changes:
            term = np.log(table, where=table > 0, out=np.zeros(table.shape)).take(rows.cells(family))
            log_ratios += terms[variable] - term
            terms[variable] = term
            errors[step] = standard_error(log_ratios)
        return np.where(np.isinf(self.log_loss(truth)), 0, errors)  # one impossible row proves KL infinite

    @cached_property
    def _costs(self) -> dict[str, Floats]:
        """For each variable, families by cells: -log P̃ under each of its tables, in each cell of its largest."""

        def spread(table: Floats, n_cells: int) -> Floats:
            return np.log(as_rows(table)).repeat(n_cells // table.size, axis=0).ravel()  # over the later parents

        with np.errstate(divide="ignore"):
            return {
                variable: 0.0 - np.array([spread(table, tables[-1].size) for table in tables])
                for variable, tables in self.tables.items()
            }

    @cached_property
    def _variables_with_zeros(self) -> list[str]:
        return [variable for variable, costs in self._costs.items() if costs.max() == np.inf]

    def _largest_joint(self, source: Source, variable: str) -> Floats:
        families = self.path.families(variable)
        return source.marginal(families[max(families)])

    def _joints(self, source: Source, variable: str) -> list[Floats]:
        """The source's joint table of each family that the variable has along the path."""
        joints = [self._largest_joint(source, variable)]
        while joints[0].ndim > 1:
            joints.insert(0, np.einsum("...pc->...c", joints[0]))  # sum out the newest parent
        return joints


def _sum_at_each_step(path: ModelPath, shares: Iterable[Iterable[float]]) -> Floats:
    """Add up a share for each family of each variable. Each step is added anew, since inf - inf is no number."""
    at_step = np.empty((len(path.states), len(path)))
    for row, families, own in zip(at_step, map(path.families, path.states), shares, strict=True):
        for first_step, share in zip(families, own, strict=True):
            row[first_step:] = share
    return at_step.sum(axis=0)
