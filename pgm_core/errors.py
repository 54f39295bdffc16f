"""The error that bad input raises, and the checks that every door shares."""

import difflib
import functools
import inspect
import math
from collections.abc import Callable, Collection, Iterable
from numbers import Integral, Real
from typing import ParamSpec, TypeVar

import numpy as np

Seed = int | np.random.Generator | None
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Item = TypeVar("Item")

_REMEDIES = {
    "DAG": "For a network or a search result, pass .dag.",
    "Dataset": "Get one from Dataset.from_frame(frame) or network.sample(n_rows).",
    "Source": "Pass a Dataset or a Network, such as Dataset.from_frame(frame) or load_network(name).",
    "Network": "Get one from load_network(name) or fit(dag, data).",
}


class InputError(ValueError):
    """Input that cannot be used. The message names the culprit and the remedy."""


class TooLargeError(InputError):
    """Work that is refused, before anything is allocated, because a table would be too large."""


def checks_types(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a public function refuse the wrong one of the library's own classes, such as a network for a graph."""
    parameters = inspect.signature(function).parameters

    @functools.wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for name, value in (*zip(parameters, args, strict=False), *kwargs.items()):
            kind = function.__annotations__.get(name)
            if isinstance(kind, type) and kind.__module__.startswith("pgm_core"):
                check_type(name, value, kind)
        return function(*args, **kwargs)

    return checked


def check_type(name: str, value: object, kind: type, *others: type) -> None:
    """Require an instance of one of the classes. The message names the first."""
    if not isinstance(value, (kind, *others)):
        remedy = _REMEDIES.get(kind.__name__, "Check the arguments and their order.")
        raise InputError(f"{name} must be of the type {kind.__name__}, not {type(value).__name__}. {remedy}")


def checked_list(name: str, items: Iterable[Item]) -> tuple[Item, ...]:
    """Require a list, or anything else that has items."""
    check_type(name, items, list, Iterable)
    return tuple(items)


def check_count(name: str, value: object, *, least: int = 0) -> None:
    """Require a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def checked_sizes(name: str, sizes: Iterable[int]) -> tuple[int, ...]:
    """Require a list of at least one whole number above 0."""
    listed = checked_list(name, sizes)
    if not listed:
        raise InputError(f"{name} must list at least one size, such as [100, 1000].")
    for size in listed:
        check_count(f"Each of {name}", size, least=1)
    return listed


def check_strength(name: str, value: object) -> None:
    """Require a finite number that is not negative."""
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} must be a finite number of at least 0, not {value!r}.")


def check_known(kind: str, name: object, known: Collection[str]) -> None:
    """Require one of the `known` names, and suggest the nearest when it is not."""
    if isinstance(name, str) and name in known:
        return
    by_spelling = {option.lower(): option for option in known}
    near = difflib.get_close_matches(str(name).lower(), by_spelling, n=1)
    options = ", ".join(list(known)[:12]) + (", ..." if len(known) > 12 else "")
    remedy = f"Did you mean {by_spelling[near[0]]!r}?" if near else f"Choose from: {options}."
    raise InputError(f"Unknown {kind} {name!r}. {remedy}")


def generator(rng: Seed) -> np.random.Generator:
    """Turn the `rng` argument of a public function into a random generator."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(f"rng must be a whole number of at least 0, a numpy Generator or None, not {rng!r}.") from None
