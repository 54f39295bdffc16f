"""The views that a lesson can show, by the name that its file uses."""

from pgm_lab.scene import View
from pgm_lab.views import (
    build,
    challenge,
    classification,
    discovery,
    hypotheses,
    likelihood,
    overfitting,
    priors,
    sample_size,
    sampling,
    segmentation,
    selection,
    shaping,
    worksheet,
)

LABS: dict[str, View] = {  # each under the address of its page
    "overfitting": overfitting.scene,
    "priors": priors.scene,
    "sample-size": sample_size.scene,
    "model-selection": selection.scene,
    "discovery": discovery.scene,
    "build": build.scene,
    "classification": classification.scene,
    "segmentation": segmentation.scene,
    "worksheet": worksheet.scene,
}
VIEWS: dict[str, View] = {
    **LABS,
    "drawing": sampling.drawing,
    "empirical": sampling.empirical,
    "weather": shaping.weather,
    "coin": shaping.coin,
    "fixed-model": likelihood.fixed_model,
    "fitted-model": likelihood.fitted_model,
    "all-graphs": hypotheses.scene,
    "evidence": challenge.evidence,
    "scoreboard": challenge.scoreboard,
}
