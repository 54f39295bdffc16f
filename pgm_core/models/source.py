"""The one idea: a truth and a data set answer the same question.

*What is the joint table of these few variables?* A network answers by exact inference, a data set by
counting. Fitting and losses are written once against that question, so training loss, validation loss and
exact risk are one function on three sources.
"""

from collections.abc import Sequence
from typing import Protocol

from pgm_core.models.variables import Floats, States


class Source(Protocol):
    """A distribution that can be learned from or scored against: a `Network` or a `Dataset`."""

    @property
    def variables(self) -> tuple[str, ...]: ...

    @property
    def states(self) -> States: ...

    @property
    def n_rows(self) -> float:
        """How many rows the source is worth. A truth is worth infinitely many."""

    def marginal(self, variables: Sequence[str]) -> Floats:
        """The joint probabilities of `variables`, one axis each."""

    def with_states(self, states: States) -> "Source":
        """The same distribution, with these variables' states matched by name and listed in this order."""
