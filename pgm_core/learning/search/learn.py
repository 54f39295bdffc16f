"""One door to every method of structure learning."""

from collections.abc import Iterable
from functools import partial
from numbers import Real

from pgm_core.errors import InputError, Seed, check_known, checks_types, generator
from pgm_core.learning.scores import FamilyScorer
from pgm_core.learning.search.chow_liu import chow_liu
from pgm_core.learning.search.constraints import Constraints
from pgm_core.learning.search.exact import check_exact_size, exact
from pgm_core.learning.search.hill_climb import hill_climb
from pgm_core.learning.search.order import order_search
from pgm_core.learning.search.pc import pc
from pgm_core.learning.search.result import SearchResult
from pgm_core.learning.search.space import SearchSpace
from pgm_core.learning.search.tabu import tabu
from pgm_core.models.dag import Edge
from pgm_core.models.source import Source

METHODS = ("hill_climb", "tabu", "order", "exact", "chow_liu", "pc")


@checks_types
def learn_structure(
    data: Source,
    method: str = "hill_climb",
    *,
    score: str = "bic",
    equivalent_sample_size: float = 1.0,
    penalty: float | None = None,
    max_parents: int | None = None,
    required: Iterable[Edge] = (),
    forbidden: Iterable[Edge] = (),
    significance: float = 0.05,
    rng: Seed = None,
) -> SearchResult:
    """Learn a graph over all the data's variables.

    `penalty` is a price per parameter, in nats, in place of the score's own. `significance` is the level of the
    tests of `pc`. Only `order` uses `rng`, and without one it uses seed 0: the same data gives the same graph.
    """
    scorer = FamilyScorer(data, score, equivalent_sample_size=equivalent_sample_size, penalty=penalty)
    check_method(method, len(data.variables))
    if not isinstance(significance, Real) or not 0 < float(significance) < 1:
        raise InputError(f"significance must lie between 0 and 1, such as 0.05, not {significance!r}.")
    constraints = Constraints.checked(data, max_parents, required, forbidden)
    if method == "pc":
        return pc(scorer, constraints, significance)
    return search(SearchSpace(scorer, constraints), method, rng)


def check_method(method: str, n_variables: int) -> None:
    """Refuse a method before any work is done for it."""
    check_known("method", method, METHODS)
    if method == "exact":
        check_exact_size(n_variables)


def search(space: SearchSpace, method: str, rng: Seed = None) -> SearchResult:
    """Run a score-based method."""
    methods = {"hill_climb": hill_climb, "tabu": tabu, "exact": exact, "chow_liu": chow_liu}
    run = partial(order_search, rng=generator(0 if rng is None else rng)) if method == "order" else methods[method]
    steps = run(space)
    return SearchResult(method, steps[-1].graph.to_dag(), tuple(steps))
