"""The few special functions that the labs need, in numpy alone. The tests compare each with scipy's."""

import math

import numpy as np

from pgm_core.arrays import Floats, Integers

# Lanczos's approximation with g = 7 (1964). The coefficients are Godfrey's.
_LANCZOS_CONSTANT = math.sqrt(math.tau) * 0.99999999999980993
_LANCZOS = math.sqrt(math.tau) * np.array(
    [
        676.5203681218851,
        -1259.1392167224028,
        771.32342877765313,
        -176.61502916214059,
        12.507343278686905,
        -0.13857109526572012,
        9.9843695780195716e-6,
        1.5056327351493116e-7,
    ]
)
_SHIFTS = np.arange(1.0, len(_LANCZOS) + 1)[:, np.newaxis]


def log(x: Floats) -> Floats:
    """ln x, which for 0 is -inf, and no cause for a warning."""
    with np.errstate(divide="ignore"):
        return np.log(x)


def xlogy(x: Floats | Integers, y: Floats | Integers) -> Floats:
    """x ln y, which is 0 wherever x is, even if y is 0 too."""
    return x * log(np.where(x == 0, 1.0, y))


def log_gamma(x: Floats) -> Floats:
    """ln Γ(x), for x above 0. Γ(n + 1) is n factorial."""
    series = _LANCZOS_CONSTANT + _LANCZOS @ np.reciprocal(_SHIFTS + x.ravel())
    shifted = x + 7.5
    return (x + 0.5) * np.log(shifted) - shifted + np.log(series.reshape(x.shape)) - np.log(x)


def chi_square_tail(statistics: Floats, freedom: Integers) -> Floats:
    """The chance that a χ² variable exceeds each statistic, for whole degrees of freedom k from 1.

    With h half the statistic, it is Σ hʲ e⁻ʰ / Γ(j + 1) over j = k/2 - 1, k/2 - 2, ... down to 0 or ½. An odd k adds
    the normal distribution's two tails.
    """
    halves, n_terms = statistics / 2, freedom // 2
    owner = np.repeat(np.arange(len(freedom)), n_terms)  # of each term
    j = np.arange(len(owner)) - np.repeat(n_terms.cumsum() - n_terms, n_terms) + freedom[owner] % 2 / 2
    terms = np.exp(xlogy(j, halves[owner]) - halves[owner] - log_gamma(j + 1))
    normal_tails = np.array([math.erfc(root) for root in np.sqrt(halves).tolist()])
    return np.minimum(np.bincount(owner, terms, len(freedom)) + freedom % 2 * normal_tails, 1)


def fair_coin_cdf(n_tosses: int) -> Floats:
    """The chance of at most j heads, for each j from 0 to `n_tosses`."""
    log_factorials = log_gamma(np.arange(1, n_tosses + 2, dtype=np.float64))
    log_ways = -log_factorials - log_factorials[::-1]
    ways = np.exp(log_ways - log_ways.max()).cumsum()
    return ways / ways[-1]
