"""The library speaks nats. This is the one place that turns them into the unit on screen."""

import math
from dataclasses import dataclass
from typing import TypeVar

from pgm_core.arrays import Floats

Amount = TypeVar("Amount", float, Floats)


@dataclass(frozen=True)
class Unit:
    name: str
    nats: float

    def __call__(self, nats: Amount) -> Amount:
        return nats / self.nats

    def say(self, nats: float) -> str:
        """An amount for a sentence, such as '0.214 bits'."""
        return f"{number(self(nats))} {self.name}"


UNITS = {"bits": Unit("bits", math.log(2)), "nats": Unit("nats", 1.0)}


def number(value: float) -> str:
    """A number as it is read out: about three digits, a real minus sign, and infinity as itself."""
    size = abs(value)
    if math.isnan(value):
        return "–"
    if size == math.inf:
        digits = "∞"
    elif size < 1e-9:
        return "0.000"
    elif size < 0.01:
        digits = f"{size:.{1 - math.floor(math.log10(size))}f}"
    else:
        digits = f"{size:,.{3 if size < 10 else 2 if size < 100 else 1 if size < 1000 else 0}f}"
    return "−" + digits if value < 0 else digits


def percent(share: float) -> str:
    return f"{share:.1%}"


def counted(count: int, noun: str) -> str:
    """'1 edge', '2 edges'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
