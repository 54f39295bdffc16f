"""What users keep must open whole in every later release. Never change these examples: add a migration."""

import re
from urllib.parse import parse_qsl

import pytest

from pgm_core.formats.files import parse_network
from pgm_lab.views.index import LABS
from pgm_lab.visit import Visit

# Each link with the numbers that its verdict gave.
LINKS = [
    (
        "overfitting",
        "network=asia&n_validation=500&prior=2&loss=log_loss&axis=edges&unit=bits&seed=7&n_train=137&step=6",
        ["0.043"],
    ),
    (
        "priors",
        "network=random&n_variables=6&n_edges=7&n_states=3&edge_strength=0.5&network_seed=2&seed=1&graph=dense&prior=5&n_train=80",
        ["1.478"],
    ),
    ("build", "network=commute&seed=3&edits=0-2,2-3&n_train=200", ["0.463"]),
    ("discovery", "network=child&seed=3&method=hill_climb&score=bic&n_train=500&move=end", ["40.70"]),
    ("segmentation", "noise=0.3&smoothness=2&n_images=200&seed=1&decision=map", ["11.4", "14.9", "89.5", "97.5"]),
]
SAVED_BIF = b'''network unknown {
}
variable "a ""b""" {
  type discrete [ 2 ] { no, "y, es" };
}
probability ( "a ""b""" ) {
  table 0.25, 0.75;
}
'''


@pytest.mark.parametrize(("lab", "link", "numbers"), LINKS)
def test_a_link_gives_the_same_numbers(lab, link, numbers):
    settings = dict(parse_qsl(link))
    visit = Visit(settings, with_extras=False)
    scene = LABS[lab](visit)
    scrubber = scene.payload(visit)["scrubber"]
    step = scrubber["values"].index(scrubber["value"]) if len(scene.verdicts) > 1 else 0
    assert re.findall(r"\d+\.\d+", scene.verdicts[step]) == numbers
    assert settings.items() <= visit.used.items()


def test_a_saved_network_opens():
    network = parse_network(SAVED_BIF, "saved.bif")
    assert network.states == {'a "b"': ("no", "y, es")}
    assert network.tables['a "b"'].tolist() == [0.25, 0.75]
