"""Fitting and scoring every model of a path at once.

One edge changes one family, so a path of a hundred models has only about a hundred more tables than one model.
A variable's families are nested, too: a source is asked for the largest, and the others are its sums.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pgm_core.errors import check_strength
from pgm_core.evaluation.estimate import SampledTruth
from pgm_core.evaluation.likelihood import ZeroCell, family_log_loss, row_log_probabilities, worst_zero_cell
from pgm_core.learning.parameters import estimate_table
from pgm_core.learning.path import ModelPath
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.source import Source
from pgm_core.models.variables import Floats


class FamilyOnPath(NamedTuple):
    """One of a variable's families, and the step from which it holds."""

    first_step: int
    family: tuple[str, ...]
    joint: Floats


def family_joints(path: ModelPath, source: Source, variable: str) -> list[FamilyOnPath]:
    """The source's joint table of each family that the variable has along the path."""
    families = path.families(variable)
    joints = [source.marginal(families[max(families)])]
    while len(joints) < len(families):
        joints.append(joints[-1].sum(axis=-2))  # without the newest parent
    return [FamilyOnPath(*entry, joint) for entry, joint in zip(families.items(), reversed(joints), strict=True)]


def path_scores(path: ModelPath, scorer: FamilyScorer) -> Floats:
    """The score of each step's graph."""
    shares = np.empty((len(path.states), len(path)))
    for row, variable in enumerate(path.states):
        for first_step, family in path.families(variable).items():
            shares[row, first_step:] = scorer.family(variable, family[:-1])
    return shares.sum(axis=0)


def extended(values: Floats, n_steps: int) -> Floats:
    """A path's values for exactly `n_steps` steps. A path that ends early keeps its last model."""
    return values[np.minimum(np.arange(n_steps), len(values) - 1)]


class PathFit:
    """The tables of every model on a path, fitted to one source."""

    def __init__(self, path: ModelPath, train: Source, *, equivalent_sample_size: float = 1.0) -> None:
        check_strength("equivalent_sample_size", equivalent_sample_size)
        self.path = path
        self.tables = {
            variable: [
                estimate_table(joint, equivalent_sample_size / train.n_rows)
                for _, _, joint in family_joints(path, train, variable)
            ]
            for variable in path.states
        }

    def log_loss(self, source: Source) -> Floats:
        """The log-loss of each step's model. Shares are added anew at each step, since inf - inf is no number."""
        shares = np.empty((len(self.tables), len(self.path)))
        for row, (first_step, _, joint), table in self._families(source):
            shares[row, first_step:] = family_log_loss(joint, table)
        return shares.sum(axis=0)

    def zero_cells(self, source: Source) -> list[ZeroCell | None]:
        """For each step, the most probable cell that makes its loss infinite, or None where the loss is finite."""
        if all(table.all() for tables in self.tables.values() for table in tables):
            return [None] * len(self.path)
        worst: list[list[ZeroCell | None]] = [[None] * len(self.path) for _ in self.tables]
        for row, (first_step, family, joint), table in self._families(source):
            cell = worst_zero_cell(self.path.states, family, joint, table)
            worst[row][first_step:] = [cell] * (len(self.path) - first_step)
        return [
            max(filter(None, cells), key=lambda cell: cell.probability, default=None)
            for cells in zip(*worst, strict=True)
        ]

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
            errors[step] = log_ratios.std(ddof=1) / np.sqrt(len(rows))
        return np.where(np.isinf(self.log_loss(truth)), 0, errors)  # one impossible row proves KL infinite

    def _families(self, source: Source) -> Iterator[tuple[int, FamilyOnPath, Floats]]:
        source = source.with_states(self.path.states)
        for row, (variable, tables) in enumerate(self.tables.items()):
            for family, table in zip(family_joints(self.path, source, variable), tables, strict=True):
                yield row, family, table
