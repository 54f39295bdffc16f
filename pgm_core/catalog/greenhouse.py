"""A truth and four candidate graphs, built so that three goals have three different winners."""

from pgm_core.models.dag import DAG
from pgm_core.models.network import Network

TARGET = "Blight"

# For each variable after Season: its parent, and P(yes) for each of that parent's states.
CHANCE_OF_YES = {
    "Heat": ("Season", [0.1, 0.45, 0.9]),
    "Damp": ("Season", [0.8, 0.45, 0.15]),
    "Fan": ("Heat", [0.1, 0.85]),
    "Blight": ("Damp", [0.2, 0.7]),
    "Spots": ("Blight", [0.2, 0.75]),
    "Wilt": ("Blight", [0.25, 0.7]),
    "Smell": ("Blight", [0.22, 0.72]),
}
_NAMES = ("Season", *CHANCE_OF_YES)
_TRUE = [(parent, child) for child, (parent, _) in CHANCE_OF_YES.items()]
_NEEDLESS = [("Season", "Spots"), ("Heat", "Wilt"), ("Fan", "Smell"), ("Season", "Blight"), ("Heat", "Blight")]

CANDIDATES = {
    "A": DAG(_NAMES, [edge for edge in _TRUE if edge != ("Blight", "Smell")]),  # one true edge short
    "B": DAG(_NAMES, [edge for edge in _TRUE if TARGET in edge]),  # right about the target, silent about the rest
    "C": DAG(_NAMES, _TRUE + _NEEDLESS),  # every true edge, and five more
    "D": DAG(_NAMES, [(a, b) for at, b in enumerate(_NAMES) for a in _NAMES[max(0, at - 4) : at]]),  # far too many
}


def greenhouse_network() -> Network:
    """The seasons drive a greenhouse's climate, and damp brings a blight that shows in three ways."""
    children = {
        name: (["no", "yes"], [parent], [[1 - p, p] for p in chances])
        for name, (parent, chances) in CHANCE_OF_YES.items()
    }
    return Network.from_tables({"Season": (["spring", "autumn", "summer"], [], [0.35, 0.3, 0.35]), **children})
