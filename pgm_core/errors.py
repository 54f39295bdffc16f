"""The error that bad input raises, and the checks that every door shares."""

import difflib
import functools
import inspect
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from numbers import Integral, Real
from types import UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

Seed = int | np.random.Generator | None
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_IN_PLAIN_WORDS = {
    "Collection": "list",
    "Iterable": "list",
    "Mapping": "dictionary",
    "PathLike": "path",
    "str": "string",
}
_REMEDIES = {
    "DAG": "For a network or a search result, pass .dag.",
    "Dataset": "Get one from Dataset.from_frame(frame) or network.sample(n_rows).",
    "Network": "Get one from load_network(name) or fit(dag, data).",
}


class InputError(ValueError):
    """Input that cannot be used. The message names the culprit and the remedy."""


class TooLargeError(InputError):
    """Work that is refused, before anything is allocated, because a table would be too large."""


def checks_types(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a public function refuse an argument that is not of its annotated class.

    Only the outer class counts: `Sequence[int]` takes any list. Numbers are left to the checks below.
    """
    parameters = inspect.signature(function).parameters
    wanted = {name: _classes(parameter.annotation) for name, parameter in parameters.items()}

    @functools.wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for name, value in (*zip(wanted, args, strict=False), *kwargs.items()):
            if classes := wanted.get(name):
                check_type(name, value, *classes)
        return function(*args, **kwargs)

    return checked


def check_type(name: str, value: object, *classes: type) -> None:
    """Require an instance of one of the classes."""
    if not isinstance(value, classes):
        kinds = [_IN_PLAIN_WORDS.get(kind.__name__, kind.__name__) for kind in classes if kind is not type(None)]
        remedy = _REMEDIES.get(kinds[0], "Check the arguments and their order.")
        raise InputError(f"{name} must be of the type {' or '.join(kinds)}, not {type(value).__name__}. {remedy}")


def _classes(annotation: object) -> tuple[type, ...]:
    """The classes that an annotation allows, or none if it is not one to check."""
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    classes = [get_origin(option) or option for option in options]
    # An alias, such as numpy's ArrayLike, may be no class at all.
    if any(not isinstance(kind, type) or kind in (int, float, Any, inspect.Parameter.empty) for kind in classes):
        return ()
    return tuple(Collection if kind is Sequence else kind for kind in classes)  # a numpy array is no Sequence


def check_count(name: str, value: object, *, least: int = 0) -> None:
    """Require a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def checked_sizes(name: str, sizes: Iterable[int]) -> tuple[int, ...]:
    """Require a list of at least one whole number above 0."""
    listed = tuple(sizes)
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
