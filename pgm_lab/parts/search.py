"""The settings of a structure search, which several labs share."""

import math
from collections.abc import Callable
from functools import partial

import pgm_core as pgm
from pgm_core.learning.limits import can_be_fitted, table_bound
from pgm_lab.settings.kinds import Choice, Number, Switch

METHOD = Choice(
    "method",
    "Method",
    "Hill climbing takes the best single move, and tabu may go downhill. Order search moves variables within an "
    "order. Exact search tries everything. Chow-Liu finds the best tree. PC tests for independence.",
    default="hill_climb",
    options={
        "hill_climb": "Hill climbing",
        "tabu": "Tabu",
        "order": "Order search",
        "exact": "Exact",
        "chow_liu": "Chow-Liu",
        "pc": "PC",
    },
)
SCORE = Choice(
    "score",
    "Score",
    "What the search maximises. All but the plain likelihood charge for parameters.",
    default="bic",
    options={"bic": "BIC", "aic": "AIC", "bdeu": "BDeu", "log_likelihood": "Likelihood"},
)
SIGNIFICANCE = Number(
    "significance",
    "Significance level",
    "PC keeps an edge only if every test of independence gives a p-value below this.",
    default=0.05,
    stops=[0.001, 0.01, 0.05, 0.1, 0.2],
)
CONFIDENCE = Switch(
    "confidence",
    "Show edge confidence",
    "Learns again from 30 resamples of the same rows, and draws an edge thicker the more often it returns.",
    default=False,
)


def fitted_on_request(dag: pgm.DAG, train: pgm.Dataset, strength: float) -> Callable[[], pgm.Network] | None:
    """A search's graph as a scene's model, if its tables can be afforded."""
    return partial(pgm.fit, dag, train, equivalent_sample_size=strength) if can_be_fitted(dag, train) else None


def table_limit_notes(data: pgm.Dataset) -> list[str]:
    """Say so if two variables can never be joined. Their edge would otherwise seem to be of no use."""
    widest = sorted(data.variables, key=lambda name: -len(data.states[name]))[:2]
    n_cells, bound = math.prod(len(data.states[name]) for name in widest), table_bound(data)
    if len(widest) < 2 or n_cells <= bound:
        return []
    return [
        f"{' and '.join(widest)} cannot be joined, nor can any other pair whose table would have over {bound:,} "
        f"cells, the limit for these {len(data):,} rows. Theirs would have {n_cells:,}."
    ]
