"""A street scene of 6 x 6 pixels. Each has a true label, and a noisy reading of it that a camera reports.

    P(label | above, left) ∝ the row's weight for that label · exp(smoothness · matching neighbours)

With probability `noise`, a pixel reads as one of the two wrong labels.
"""

import numpy as np

from pgm_core.errors import InputError, check_strength
from pgm_core.models.dag import DAG
from pgm_core.models.network import Definition, Network

CLASSES = ("sky", "road", "car")
ROW_WEIGHTS = [(90, 5, 5), (70, 15, 15), (30, 40, 30), (5, 60, 35), (2, 68, 30), (1, 84, 15)]  # from the top down
SIDE = len(ROW_WEIGHTS)

# Row by row, from the top left.
LABELS = tuple(f"Label{row + 1}{column + 1}" for row in range(SIDE) for column in range(SIDE))
PIXELS = tuple(name.replace("Label", "Pixel") for name in LABELS)

_ACROSS = [(LABELS[at - 1], LABELS[at]) for at in range(SIDE**2) if at % SIDE]
_DOWN = [(LABELS[at - SIDE], LABELS[at]) for at in range(SIDE, SIDE**2)]
_CAMERA = list(zip(LABELS, PIXELS, strict=True))

# Three ways to model the labels. The last is the truth's own graph.
STREET_GRAPHS = {
    "independent": DAG(LABELS + PIXELS, _CAMERA),
    "chain": DAG(LABELS + PIXELS, _ACROSS + _CAMERA),
    "grid": DAG(LABELS + PIXELS, _DOWN + _ACROSS + _CAMERA),
}


def street_network(*, noise: float = 0.3, smoothness: float = 2.0) -> Network:
    """The true scene. At smoothness 0 the labels are independent, and at noise 2/3 a pixel tells nothing."""
    check_strength("noise", noise)
    check_strength("smoothness", smoothness)
    if noise > 1:
        raise InputError(f"noise is a probability, so it must lie between 0 and 1, not {noise}.")
    same = np.eye(len(CLASSES))
    matches = [np.zeros(len(CLASSES)), same, same[:, np.newaxis] + same]  # with no, one and two neighbours
    definitions: dict[str, Definition] = {}
    for at, label in enumerate(LABELS):
        neighbours = STREET_GRAPHS["grid"].parents[label]
        matching = matches[len(neighbours)]
        weights = ROW_WEIGHTS[at // SIDE] * np.exp(smoothness * (matching - matching.max(axis=-1, keepdims=True)))
        definitions[label] = (CLASSES, neighbours, weights / weights.sum(axis=-1, keepdims=True))
    reading = np.where(same, 1 - noise, noise / (len(CLASSES) - 1))
    return Network.from_tables(definitions | {pixel: (CLASSES, [label], reading) for label, pixel in _CAMERA})
