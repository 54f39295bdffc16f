"""A network to look at and, if it is the visitor's own, to edit."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import Floats, as_rows
from pgm_core.models.variables import known_variables
from pgm_lab.settings.kinds import Choice
from pgm_lab.sidebar import Adoption

MAX_EDITED_CELLS = 20_000


@dataclass(frozen=True)
class NetworkEditor:
    network: pgm.Network
    choice: Choice
    variable: str
    copy: Adoption | None  # a built-in network cannot be edited, only copied
    drafts: Mapping[str, Floats]  # tables that are typed but not saved
    can_undo: bool

    @property
    def rows(self) -> Floats:
        """The variable's table as the visitor last saw it."""
        return self.drafts.get(self.variable, as_rows(self.network.tables[self.variable]))

    @property
    def unsaved(self) -> list[str]:
        tables = self.network.tables
        return [name for name, rows in self.drafts.items() if not np.array_equal(rows, as_rows(tables[name]))]

    @property
    def parents(self) -> tuple[str, ...]:
        return self.network.dag.parents[self.variable]

    @property
    def is_too_large(self) -> bool:
        return self.network.tables[self.variable].size > MAX_EDITED_CELLS


def with_parents_if_small(network: pgm.Network, variable: str, parents: Sequence[str]) -> pgm.Network:
    n_cells = math.prod(len(network.states[name]) for name in known_variables([*parents, variable], network.states))
    if n_cells > max(MAX_EDITED_CELLS, network.tables[variable].size):
        raise pgm.InputError(f"That table would have over {MAX_EDITED_CELLS:,} cells. Choose fewer parents.")
    return pgm.with_parents(network, variable, parents)
