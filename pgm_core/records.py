"""What an experiment hands back: a frozen record, which can lay its numbers out as a table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Nats:
    """Marks a column as an amount of information. Any other holds counts, shares or names."""

    values: ArrayLike


Columns = Mapping[str, ArrayLike | Nats]  # its columns by name; a single value stands for a whole column


class Record(ABC):
    """A record declares its columns, with their units, in `table`. The rest follows from that."""

    row_names: ClassVar[tuple[str, ...]] = ()  # the columns that become a data frame's index

    @abstractmethod
    def table(self) -> Columns: ...

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        """The table as plain arrays of one length."""
        return _arrays(self.table())

    @property
    def units(self) -> dict[str, str]:
        """The unit of each column that has one."""
        return {name: "nats" for name, column in self.table().items() if isinstance(column, Nats)}

    def to_frame(self) -> "pd.DataFrame":
        """The table as a data frame."""
        import pandas as pd

        frame = pd.DataFrame(self.columns)
        return frame.set_index(list(self.row_names)) if self.row_names else frame


def one_below_another(tables: Sequence[Columns], name: str, labels: Iterable[str | int]) -> Columns:
    """Join tables that have the same columns, and add a column that says which of them each row came from."""
    parts = [_arrays({**table, name: label}) for table, label in zip(tables, labels, strict=True)]
    joined = {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}
    return {
        column: Nats(values) if isinstance(tables[0].get(column), Nats) else values for column, values in joined.items()
    }


def columns_of(rows: Iterable[Sequence[Any]], names: Sequence[str]) -> dict[str, list[Any]]:
    """Rows as named columns."""
    listed = list(rows)
    return {name: [row[at] for row in listed] for at, name in enumerate(names)}


def every_combination(**axes: ArrayLike) -> dict[str, NDArray[Any]]:
    """Columns that name the cells of an array with these axes, the last changing fastest."""
    grids = np.meshgrid(*axes.values(), indexing="ij")
    return {name: grid.ravel() for name, grid in zip(axes, grids, strict=True)}


def values_of(column: ArrayLike | Nats) -> NDArray[Any]:
    """A column's values, without its unit."""
    return np.ravel(column.values if isinstance(column, Nats) else column)


def _arrays(table: Columns) -> dict[str, NDArray[Any]]:
    return dict(zip(table, np.broadcast_arrays(*map(values_of, table.values())), strict=True))
