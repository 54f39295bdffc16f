"""The one idea: a truth and a data set answer the same question.

*What is the joint table of these few variables?* A network answers by exact inference, a data set by counting.
Fitting, scores and losses are written once against that question, so training loss, validation loss and exact risk
are one function on three sources. Any object that has the members below is a source.
"""

import math
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from pgm_core.arrays import Floats
from pgm_core.errors import InputError
from pgm_core.models.variables import States


@runtime_checkable
class Source(Protocol):
    @property
    def variables(self) -> tuple[str, ...]: ...

    @property
    def states(self) -> States: ...

    @property
    def n_rows(self) -> float:
        """How many rows it is worth, which need not be a whole number. A truth is worth infinitely many."""

    def marginal(self, variables: Sequence[str]) -> Floats:
        """The joint probabilities of the variables, one axis each."""

    def with_states(self, states: States) -> "Source":
        """The same distribution, with these states matched by name and listed in this order."""


def counts(source: Source, variables: Sequence[str]) -> Floats:
    """The number of rows in each cell of the table over `variables`. It may be a fraction."""
    return source.marginal(variables) * source.n_rows


def check_is_sample(source: Source) -> None:
    """Require something to count."""
    if source.n_rows == math.inf:
        raise InputError("This needs rows, not a network. Draw a Dataset with network.sample(n_rows).")
    if not source.n_rows:
        raise InputError("The data set has no rows. Give it at least one.")
