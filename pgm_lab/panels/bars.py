"""A distribution as bars that can be dragged, each in front of the truth's outline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from pgm_lab.scene import Json


class Bar(NamedTuple):
    name: str
    caption: str
    share: float
    true_share: float
    setting: str
    stops: Sequence[tuple[str, float]]  # each value of the setting, with the share that it would give


@dataclass(frozen=True)
class Bars:
    id: str
    title: str
    scale: str
    bars: Sequence[Bar]
    height: float = 1

    def concealed(self) -> Self:
        return self

    def payload(self) -> Json:
        return {**vars(self), "kind": "bars", "bars": [bar._asdict() for bar in self.bars]}
