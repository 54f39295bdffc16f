"""One classifier, made bolder or more timid. Its decisions stay, and its probabilities do not."""

import pgm_core as pgm
from pgm_core.experiments.classification import EXPONENTS
from pgm_lab.bench import Bench
from pgm_lab.labs.classification.task import MEASURES, N_ROWS, chosen_task, sample_settings
from pgm_lab.panels.axes import Axis
from pgm_lab.parts.prediction import CLASSIFIER_NAMES, calibration_plot, impossible_notes, sources_plot
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice, Number
from pgm_lab.units import percent

KIND = Choice(
    "classifier", "Classifier", "The classifier whose probabilities are sharpened.", "general", CLASSIFIER_NAMES
)
SHARPNESS = Number(
    "sharpness",
    "Sharpening",
    "Each probability is raised to this power, and they are scaled to sum to one again. Their order never changes.",
    default=1.0,
    stops=[round(exponent, 2) for exponent in EXPONENTS],
    named={1: "1 (as learned)"},
)


def scene(bench: Bench) -> Scene:
    (truth, target), unit, exponents = chosen_task(bench), bench.unit, SHARPNESS.stops_with(bench[SHARPNESS])
    result = bench.run(
        pgm.sharpening_curve,
        truth,
        target,
        n_train=bench[N_ROWS],
        kind=bench[KIND],
        exponents=exponents,
        **sample_settings(bench),
    )
    axis = Axis(
        "Sharpening (the power)", log=True, ticks={0.25: "¼", 0.5: "½", 1: "1", 2: "2", 4: "4", 8: "8", 16: "16"}
    )
    error, likelihood = result.losses.true.zero_one_loss, result.losses.true.conditional_log_likelihood
    plain, now = exponents.index(1), exponents.index(bench[SHARPNESS])

    def verdict(step: int) -> str:
        if step == plain:
            return (
                f"As learned: it errs on {percent(error[step])} of new cases, with a conditional log-likelihood of "
                f"{unit.say(likelihood[step])}."
            )
        return (
            f"{'Bolder' if step > plain else 'More timid'}: it still errs on {percent(error[step])} of new cases, but "
            "its conditional "
            f"log-likelihood goes from {unit.say(likelihood[plain])} to {unit.say(likelihood[step])}."
        )

    return Scene(
        columns=[
            Column([sources_plot(measure, result.losses, exponents, axis, unit) for measure in MEASURES], width=1.5),
            Column([calibration_plot(result.calibration)]),
        ],
        verdicts=[verdict(step) for step in range(len(exponents))],
        scrubber=Slider(SHARPNESS),
        controls=[Slider(N_ROWS), Picker(KIND), new_sample(bench)],
        hint="Make the classifier bolder. What changes?",
        notes=impossible_notes(likelihood),
        facts={
            "error": error[now],
            "plain_error": error[plain],
            "likelihood": unit(likelihood[now]),
            "plain_likelihood": unit(likelihood[plain]),
        },
        model=lambda: result.model,
    )
