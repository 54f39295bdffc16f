"""Many small graphs on the same three variables. The main slider moves from card to card."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from pgm_lab.scene import Json


class Card(NamedTuple):
    edges: Sequence[tuple[int, int]]
    caption: str
    description: str
    tone: str = ""  # true marks the true graph


@dataclass(frozen=True)
class Gallery:
    id: str
    title: str
    scale: str
    initials: Sequence[str]
    cards: Sequence[Card]
    height: float = 1

    def concealed(self) -> Self:
        by_size = sorted(self.cards, key=lambda card: (len(card.edges), card.edges))
        return replace(self, cards=[card._replace(caption="") for card in by_size])

    def payload(self) -> Json:
        return {**vars(self), "kind": "gallery", "cards": [card._asdict() for card in self.cards]}
