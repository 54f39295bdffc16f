"""The built-in truths, each with its story and its credit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from os import PathLike
from pathlib import Path

from pgm_core.catalog import coronary
from pgm_core.catalog.commute import commute_network
from pgm_core.catalog.random import random_network
from pgm_core.catalog.topics import topics_network
from pgm_core.errors import check_known, check_type
from pgm_core.models.network import Network

OUR_OWN = "Made for PGM Lab."
REPOSITORY = "From the bnlearn Bayesian Network Repository (Marco Scutari), CC BY-SA 3.0."


@dataclass(frozen=True)
class Truth:
    """An entry of the catalog."""

    title: str
    story: str
    target: str  # the variable that one would naturally predict
    credit: str
    build: Callable[[], Network]


def _published(title: str, story: str, target: str, source: str) -> Truth:
    return Truth(title, story, target, f"{source}. {REPOSITORY}", partial(_read_published, title.lower()))


def _read_published(name: str) -> Network:
    from pgm_core.formats.bif import read_bif

    return read_bif((Path(__file__).parent / "networks" / f"{name}.bif").read_text(encoding="utf-8"))


KORB_AND_NICHOLSON = "Korb and Nicholson, Bayesian Artificial Intelligence, 2nd ed., 2010"

CATALOG = {
    "commute": Truth(
        "Commute", "Rain, roadworks and oversleeping make you late, and grumpy.", "Late", OUR_OWN, commute_network
    ),
    "topics": Truth(
        "Topics",
        "A message about sport, cooking or travel uses words that come in company.",
        "Topic",
        OUR_OWN,
        topics_network,
    ),
    "cancer": _published(
        "Cancer", "Smoking and pollution cause a cancer that shows in two ways.", "Cancer", KORB_AND_NICHOLSON
    ),
    "earthquake": _published(
        "Earthquake",
        "A burglar or an earthquake sets off the alarm, and two neighbours may call.",
        "Burglary",
        KORB_AND_NICHOLSON,
    ),
    "survey": _published(
        "Survey",
        "How age, sex, education, job and home town shape the way people travel.",
        "T",
        "Scutari and Denis, Bayesian Networks: with Examples in R, 2014",
    ),
    "asia": _published(
        "Asia",
        "A patient is short of breath: tuberculosis, cancer or bronchitis?",
        "bronc",
        "Lauritzen and Spiegelhalter, 1988",
    ),
    "sachs": _published(
        "Sachs", "Signals pass between eleven molecules in human immune cells.", "Erk", "Sachs et al., 2005"
    ),
    "child": _published(
        "Child",
        "A newborn looks blue: which heart disease explains the signs?",
        "Disease",
        "Spiegelhalter and Cowell, 1992",
    ),
    "insurance": _published(
        "Insurance",
        "From driver and car to accidents, theft and what they cost the insurer.",
        "Accident",
        "Binder, Koller, Russell and Kanazawa, 1997",
    ),
    "alarm": _published(
        "Alarm",
        "Monitors watch the heart and lungs of a patient on a ventilator.",
        "HYPOVOLEMIA",
        "Beinlich, Suermondt, Chavez and Cooper, 1989",
    ),
    "coronary": Truth(
        "Coronary",
        "Six risk factors for heart disease in 1,841 men: a smoothed joint table, and no sparse network.",
        "MentalWork",
        coronary.CREDIT,
        coronary.coronary_network,
    ),
    "random": Truth(
        "Random",
        "A network made to order: choose its size and its edges' strength.",
        "X3",
        OUR_OWN,
        partial(random_network, rng=0),
    ),
}


@cache
def built_in_network(name: str) -> Network:
    """A truth from the catalog. No name reaches the file system."""
    check_known("built-in network", name, CATALOG)
    return CATALOG[name].build()


def load_network(name_or_path: str | PathLike[str]) -> Network:
    """A built-in truth by its name, or a network from a file's path.

    >>> load_network("alarm")
    <Network: 37 variables, 46 edges, 509 parameters>
    """
    check_type("name_or_path", name_or_path, str, PathLike)
    if isinstance(name_or_path, PathLike) or (isinstance(name_or_path, str) and Path(name_or_path).suffix):
        from pgm_core.formats.files import read_network

        return read_network(name_or_path)
    return built_in_network(name_or_path)
