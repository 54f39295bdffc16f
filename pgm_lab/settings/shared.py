"""The settings that several labs have."""

from pgm_lab.settings.kinds import Choice, Number, Switch
from pgm_lab.settings.values import Changes, Settings
from pgm_lab.units import UNITS


def ladder(low: int, high: int, rungs: tuple[float, ...] = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)) -> list[int]:
    """Round numbers from `low` to `high`, about evenly spaced on a logarithmic scale."""
    return sorted({size for power in range(7) for rung in rungs if low <= (size := round(rung * 10**power)) <= high})


N_TRAIN = Number(
    "n_train",
    "Training samples",
    "How many rows the learner sees. A larger sample keeps the rows of a smaller one and adds to them.",
    default=100,
    stops=ladder(5, 50_000),
    counts_rows=True,
)
N_VALIDATION = Number(
    "n_validation",
    "Validation samples",
    "Rows held out to judge the models. With few of them, the validation curve is a noisy guide to the truth.",
    default=1000,
    stops=ladder(5, 50_000, (1, 2, 5)),
)
PRIOR = Number(
    "prior",
    "Prior strength",
    "Pseudo-counts worth this many rows, spread evenly over each table (the BDeu prior). With none, "
    "whatever was not seen is impossible.",
    default=1.0,
    stops=[0.0, 0.01, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 1000.0, 10_000.0],
    named={0: "0 (none)"},
)
SEED = Number(
    "seed", "Seed", "Names the sample. The same seed always draws the same rows.", default=0, stops=range(2**32)
)
UNIT = Choice(
    "unit",
    "Unit",
    "Bits use logarithms to base 2, nats to base e. One nat is 1.443 bits.",
    default="bits",
    options={name: name for name in UNITS},
    in_view=True,
    only_shows=True,
)
OTHER_SAMPLES = Switch(
    "replicates",
    "Show other samples",
    "Repeats the experiment on twenty other samples, and shades where the middle 80% of their curves run.",
    default=False,
)


def next_sample(settings: Settings) -> Changes:
    return {SEED.name: str((settings[SEED] + 1) % len(SEED.stops))}
