"""A grid of small pixel images."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from numpy.typing import ArrayLike

from pgm_lab.scene import Json


class Tile(NamedTuple):
    pixels: ArrayLike  # rows of positions in the picture's colours
    crossed: ArrayLike = ()  # the (row, column) of each pixel to mark


Strip = tuple[str, Sequence[Tile]]  # a labelled row of images


@dataclass(frozen=True)
class Picture:
    id: str
    title: str
    description: str  # for a screen reader
    frames: Sequence[Sequence[Strip]]  # for each step, or one for all
    colours: Mapping[str, str]  # what each means, and its CSS value
    headings: Sequence[str] = ()
    scale: str = ""
    footnote: str = ""
    height: float = 1  # 0 draws thin strips that fill the width

    n_given: int | None = None  # how many strips may be seen before the class has guessed; by default all

    def concealed(self) -> Self:
        return replace(self, frames=[frame[: self.n_given] for frame in self.frames])

    def payload(self) -> Json:
        frames = [[(label, [tile._asdict() for tile in tiles]) for label, tiles in frame] for frame in self.frames]
        return {**vars(self), "kind": "picture", "frames": frames}
