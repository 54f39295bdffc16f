"""The error that bad input raises, and the checks that every door shares."""

import difflib
import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

Seed = int | np.random.Generator | None


class InputError(ValueError):
    """Input that cannot be used. The message names the culprit and the remedy."""


class TooLargeError(InputError):
    """Work that is refused, before anything is allocated, because a table would be too large."""


def check_count(name: str, value: object, *, least: int = 0) -> None:
    """Require a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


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
