"""What an experiment costs. This is the one place that guesses, and it has to be right only roughly."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import pgm_core as pgm
from pgm_core.catalog.street import LABELS, PIXELS
from pgm_lab.running.calls import Call

SHORT_WORK = 150_000  # in variables times rows: some milliseconds
OVERHEAD = 300  # of each variable, in rows
USUAL_STATES = 3
THOROUGH_METHODS = ("order", "exact", "tabu", "pc")

Arguments = Mapping[str, Any]


def _by_method(arguments: Arguments) -> int:
    return 5 if arguments["method"] in THOROUGH_METHODS else 1


def _by_folds(arguments: Arguments) -> int:
    return (arguments["rules"] or pgm.Rules()).n_splits  # a search in every fold


# How many times an experiment does the work of one search, where that is more than once.
SEARCHES: dict[Callable[..., Any], Callable[[Arguments], int]] = {
    pgm.learn_structure: _by_method,
    pgm.search_replay: _by_method,
    pgm.penalty_path: lambda arguments: 10 * _by_method(arguments),
    pgm.selection_trial: _by_folds,
    pgm.data_curve: _by_folds,
}
OWN_VARIABLES: dict[Callable[..., Any], int] = {pgm.segment_street: len(LABELS + PIXELS)}  # of a built-in truth


def is_long(call: Call[Any]) -> bool:
    """Whether other visitors would notice it. Sizes are read from its sources, and its arguments named `n_...`."""
    bound = _signature(call.experiment).bind(*call.args, **call.kwargs)
    sizes = [value for name, value in bound.arguments.items() if name.startswith("n_") and isinstance(value, int)]
    given = [getattr(value, "train", value) for value in bound.arguments.values()]  # a record counts as its rows
    sources = [value for value in given if isinstance(value, pgm.Network | pgm.Dataset)]
    n_variables = max(map(_width, sources), default=OWN_VARIABLES.get(call.experiment, 1))
    n_rows = sum(sizes) + sum(len(source) for source in sources if isinstance(source, pgm.Dataset))
    bound.apply_defaults()
    n_searches = SEARCHES[call.experiment](bound.arguments) if call.experiment in SEARCHES else 1
    return n_searches * n_variables * (n_rows + OVERHEAD * n_variables) > SHORT_WORK


def _width(source: pgm.Network | pgm.Dataset) -> int:
    """A variable with many states counts as several."""
    return max(len(source.variables), sum(map(len, source.states.values())) // USUAL_STATES)


def comes_in_pieces(call: Call[Any]) -> bool:
    """Whether it hands replicates to an executor, one at a time."""
    return "executor" in _signature(call.experiment).parameters


_signature = cache(inspect.signature)
