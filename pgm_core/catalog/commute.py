"""The teaching network: a morning commute, with colliders and two edges too weak for a small sample to find."""

from pgm_core.models.network import Network

# For each variable: its parents, and P(yes) for each of their configurations (no before yes, the last fastest).
CHANCE_OF_YES = {
    "Winter": ([], [0.5]),
    "Roadworks": ([], [0.3]),
    "Rain": (["Winter"], [0.2, 0.7]),
    "Umbrella": (["Rain"], [0.1, 0.85]),
    "Traffic": (["Rain", "Roadworks"], [0.1, 0.8, 0.7, 0.9]),
    "Overslept": (["Winter"], [0.275, 0.325]),  # a weak edge
    "Late": (["Traffic", "Overslept"], [0.1, 0.8, 0.75, 0.9]),
    "Grumpy": (["Rain", "Late"], [0.15, 0.75, 0.2, 0.8]),  # the edge from Rain is weak
}


def commute_network() -> Network:
    """Eight yes-or-no variables from everyday life."""
    return Network.from_tables(
        {
            name: (["no", "yes"], parents, [[1 - chance, chance] for chance in chances])
            for name, (parents, chances) in CHANCE_OF_YES.items()
        }
    )
