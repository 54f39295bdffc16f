"""From factors and many rows of evidence to P(targets | evidence) (Koller and Friedman, section 9.3).

Evidence x fixes some axes of each factor. What is left is a factor over the unobserved variables, with one more
axis that runs over the rows. Sum out the *hidden* variables, which are neither targets Y nor evidence, and the
product of the remaining factors is P(Y, x). All factors hold logarithms, so that nothing underflows.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import networkx as nx
import numpy as np

from pgm_core.arrays import MAX_CELLS, cell_index
from pgm_core.errors import TooLargeError
from pgm_core.inference.elimination import remove_variables
from pgm_core.inference.factors import LOG_SUM_PRODUCT, Factor, logarithms, sizes_of, with_axes
from pgm_core.inference.ordering import cells_in_order, elimination_order
from pgm_core.inference.posterior import Codes, Posterior

CELLS_PER_BATCH = 2**23
ROWS_PER_BATCH = 2**15
CELLS_FOR_TIES = 2**12  # what it may cost, for each row, to settle ties in the order of the targets


class Predictor:
    """Factors that hold logarithms, with a plan to eliminate all that is not observed."""

    def __init__(self, log_factors: Sequence[Factor], targets: Sequence[str], features: Collection[str]) -> None:
        sizes = sizes_of(log_factors)
        unobserved = {name: size for name, size in sizes.items() if name not in features}
        scopes = [[name for name in factor.variables if name in unobserved] for factor in log_factors]
        order = elimination_order(scopes, unobserved, last=set(targets))
        if len(targets) > 1:  # the target that goes last is decided first, and so settles a tie
            backwards = cells_in_order(scopes, unobserved, [*list(order)[: -len(targets)], *reversed(targets)])
            order = backwards if sum(backwards.values()) <= sum(order.values()) + CELLS_FOR_TIES else order
        if (held := sum(order[name] for name in targets)) > 2 * MAX_CELLS:
            raise TooLargeError(
                f"Predicting these {len(targets)} targets together would hold {held:,} cells, and the limit is "
                f"{2 * MAX_CELLS:,}. Use fewer targets or a sparser network."
            )
        self.log_factors = log_factors
        self.targets = tuple(targets)
        self.features = tuple([name for name in sizes if name in features])
        self.hidden_order, self.target_order = list(order)[: -len(targets)], list(order)[-len(targets) :]
        self.cells_per_row = sum(order.values()) + sum([math.prod(map(sizes.__getitem__, own)) for own in scopes])

    @classmethod
    def of(
        cls,
        factors: Sequence[Factor],
        targets: Sequence[str],
        features: Iterable[str],
        *,
        is_harmless: Callable[[Factor], bool] = lambda factor: False,
    ) -> "Predictor":
        """Keep the factors that unobserved variables link to a target. Any other is the same for all its states.

        Except that a zero anywhere can rule the evidence out. So a factor with a zero is kept as well, with all that
        is linked to it, unless it `is_harmless`: the evidence is known never to meet its zeros.
        """
        observed = set(features)
        links: nx.Graph[int | str] = nx.Graph()  # between each factor, by its number, and its unobserved variables
        links.add_edges_from(
            (index, name) for index, factor in enumerate(factors) for name in factor.variables if name not in observed
        )
        with_zeros = [at for at, factor in enumerate(factors) if not factor.values.all() and not is_harmless(factor)]
        links.add_nodes_from(with_zeros)
        starts: list[int | str] = [*targets, *with_zeros]
        linked = set().union(*nx.bfs_layers(links, starts))
        return cls(logarithms(factor for index, factor in enumerate(factors) if index in linked), targets, observed)

    def posterior(self, evidence: "Evidence") -> Posterior:
        """Fix the observed variables at their states, and sum out the hidden ones. That leaves P(targets, x)."""
        reduced = evidence.enter(self.log_factors)
        over_targets = remove_variables(reduced, self.hidden_order, self.target_order, LOG_SUM_PRODUCT)
        return Posterior(over_targets, self.target_order, evidence.n_rows)

    def posteriors(self, codes: Codes, n_rows: int) -> Iterator[Posterior]:
        """The posterior of each batch of rows in turn."""
        for _, evidence in batches([self], codes, n_rows):
            yield self.posterior(evidence)


class Evidence:
    """The observed states in some rows."""

    def __init__(self, codes: Codes, n_rows: int) -> None:
        self.codes = codes
        self.n_rows = n_rows
        self._last: dict[int, tuple[Factor, Factor]] = {}  # neighbours on a path of models share most factors

    def enter(self, factors: Sequence[Factor]) -> list[Factor]:
        """Fix the observed axes of each factor at each row's states."""
        self._last = {id(factor): self._last.get(id(factor)) or (factor, self._reduced(factor)) for factor in factors}
        return [self._last[id(factor)][1] for factor in factors]

    def _reduced(self, factor: Factor) -> Factor:
        free = tuple([name for name in factor.variables if name not in self.codes])
        observed = [name for name in factor.variables if name in self.codes]
        if not observed:
            return Factor(free, factor.values[..., np.newaxis])
        values = with_axes(factor, (*free, *observed))
        cells = cell_index([self.codes[name] for name in observed], values.shape[len(free) :], self.n_rows)
        return Factor(free, values.reshape(*values.shape[: len(free)], -1).take(cells, axis=-1))


def batches(predictors: Sequence[Predictor], codes: Codes, n_rows: int) -> Iterator[tuple[slice, Evidence]]:
    """Cut the rows into pieces that keep memory bounded, whichever of the predictors is asked."""
    size = min(CELLS_PER_BATCH // max(predictor.cells_per_row for predictor in predictors) or 1, ROWS_PER_BATCH)
    features = {name for predictor in predictors for name in predictor.features}
    for start in range(0, n_rows, size):
        rows = slice(start, min(start + size, n_rows))
        yield rows, Evidence({name: codes[name][rows] for name in features}, rows.stop - start)
