"""The pictures that only lessons show, by the name that a lesson file uses."""

from pgm_lab.lab import Part
from pgm_lab.lesson_views import all_graphs, challenge, coin, likelihood, sampling, weather
from pgm_lab.parts.truth import TRUTHS, TruthMenu

LESSON_VIEWS = {
    "drawing": Part(sampling.drawing, truth=TruthMenu(most=12)),
    "empirical": Part(sampling.empirical),
    "weather": Part(weather.scene),
    "coin": Part(coin.scene),
    "fixed-model": Part(likelihood.fixed_model, truth=TRUTHS),
    "fitted-model": Part(likelihood.fitted_model, truth=TRUTHS),
    "all-graphs": Part(all_graphs.scene),
    "evidence": Part(challenge.evidence),
    "scoreboard": Part(challenge.scoreboard),
}
