"""What every graph of a search must respect: the user's knowledge, and a bound on the size of a table."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from pgm_core.arrays import MAX_CELLS
from pgm_core.errors import InputError, TooLargeError, check_count, check_known
from pgm_core.learning.limits import table_bound
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.source import Source


@dataclass(frozen=True)
class Constraints:
    required: DAG
    forbidden: tuple[Edge, ...]
    max_parents: int | None
    max_cells: int

    @classmethod
    def checked(
        cls,
        data: Source,
        max_parents: int | None = None,
        required: Iterable[Edge] = (),
        forbidden: Iterable[Edge] = (),
    ) -> Self:
        """Refuse constraints that no graph can meet."""
        if max_parents is not None:
            check_count("max_parents", max_parents)
        skeleton = DAG(data.variables, _checked_edges("required", required, data))
        banned = _checked_edges("forbidden", forbidden, data)
        for parent, child in banned:
            if parent in skeleton.parents[child]:
                raise InputError(f"{parent} → {child} is both required and forbidden. Take it off one of the lists.")
        for child, parents in skeleton.parents.items():
            if max_parents is not None and len(parents) > max_parents:
                raise InputError(
                    f"{child} has {len(parents)} required parent(s), but max_parents is {max_parents}. "
                    "Raise the bound, or require fewer edges."
                )
            if parents and math.prod(len(data.states[name]) for name in skeleton.family(child)) > MAX_CELLS:
                raise TooLargeError(f"The required parents of {child} make too large a table. Require fewer edges.")
        return cls(skeleton, banned, max_parents, table_bound(data))


def _checked_edges(kind: str, edges: Iterable[Edge], data: Source) -> tuple[Edge, ...]:
    checked = []
    for edge in edges if isinstance(edges, Iterable) else [edges]:
        if not isinstance(edge, tuple | list) or len(edge) != 2:
            raise InputError(f"{kind} must be a list of (parent, child) pairs of names, but it holds {edge!r}.")
        for name in edge:
            check_known("variable", name, data.states)
        checked.append((edge[0], edge[1]))
    return tuple(sorted(set(checked)))  # sorted, since a set of edges has another order in each process
