"""Fit, then score: what every experiment does with a graph, without building its network.

Tables and losses belong to families, so graphs that share a family share its work. A stack of training sets, or an
array of prior strengths, gives an array of losses.
"""

from collections.abc import Iterable

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.evaluation.likelihood import family_log_loss
from pgm_core.learning.parameters import estimate_table
from pgm_core.models.source import Source
from pgm_core.models.stacks import Stack
from pgm_core.models.variables import Family
from pgm_core.special import log


class TableFit:
    """The table that one training set gives to any family, and its loss on any source."""

    def __init__(self, train: Source | Stack, equivalent_sample_size: float | Floats) -> None:
        self.train = train
        self.equivalent_sample_size = equivalent_sample_size
        self._log_tables: dict[Family, Floats] = {}
        self._losses: dict[tuple[Family, Source | Stack], Floats] = {}

    def log_table(self, family: Family) -> Floats:
        if family not in self._log_tables:
            self._log_tables[family] = log(estimate_table(self.train, family, self.equivalent_sample_size))
        return self._log_tables[family]

    def family_loss(self, family: Family, source: Source | Stack) -> Floats:
        if (family, source) not in self._losses:
            self._losses[family, source] = family_log_loss(source, family, self.log_table(family))
        return self._losses[family, source]

    def log_loss(self, families: Iterable[Family], source: Source | Stack) -> Floats:
        """The loss of the graph that has these families."""
        return np.add.reduce([self.family_loss(family, source) for family in families])
