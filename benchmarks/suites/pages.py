"""Every page's main control in Chromium at 1366x768, beside the plain Streamlit baseline."""

import statistics
from collections.abc import Iterator
from functools import partial

from playwright.sync_api import sync_playwright

from benchmarks.browser import LESSON_SHOWS, baseline_server, baseline_wait, median_wait, scrub_rate, slider_wait
from benchmarks.timing import Row, against
from tests.driving import LAPTOP, Lab, Server, launch

SAMPLES, NEW_SAMPLE = "Training samples", "New sample"

# Each view with its link, and the control that makes it compute anew.
VIEWS = {
    "Overfitting": ("", SAMPLES),
    "Overfitting, Alarm": ("?network=alarm", SAMPLES),
    "Overfitting, 0/1 loss": ("?loss=zero_one_loss", SAMPLES),
    "Priors": ("priors", SAMPLES),
    "Sample size": ("sample-size", NEW_SAMPLE),
    "Sample size, map": ("sample-size?sizes_part=map", NEW_SAMPLE),
    "Model selection": ("model-selection", "Rows in all"),
    "Discovery": ("discovery", SAMPLES),
    "Classification": ("classification", SAMPLES),
    "Classification, complexity": ("classification?classification_part=complexity", SAMPLES),
    "Classification, sample size": ("classification?classification_part=sizes", NEW_SAMPLE),
    "Segmentation": ("segmentation", NEW_SAMPLE),
    "Your data": ("your-data", "New split"),
}


def control_wait(lab: Lab, control: str) -> float:
    if not control.startswith("New"):
        return slider_wait(lab, control)
    return median_wait(lab.page, [lab.page.get_by_role("button", name=control).click] * 8, "click")


def edit_wait(lab: Lab) -> float:
    def edits() -> Iterator[partial[None]]:
        for parent, child in zip(
            names := ["Winter", "Rain", "Roadworks", "Traffic", "Umbrella", "Overslept", "Late", "Grumpy"],
            names[1:],
            strict=False,
        ):
            lab.page.get_by_role("button", name=parent, exact=True).click()
            yield partial(lab.page.get_by_role("button", name=child, exact=True).click)

    return median_wait(lab.page, edits(), "pointerup")


def lesson_waits(lab: Lab, number: int) -> float:
    """The median over a lesson's presses of Next and Skip."""
    onward = lab.open(f"lesson-{number}").page.locator(".st-key-onward button")

    def presses() -> Iterator[partial[None]]:
        while onward.count():
            yield partial(onward.click)

    return median_wait(lab.page, presses(), "click", LESSON_SHOWS, warm_up=0)


def run() -> Iterator[Row]:
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=LAPTOP)
        with baseline_server() as server:
            baseline = min(baseline_wait(page, server.url) for _ in range(4))  # it gets faster as the browser warms up
        with Server() as server:
            lab = Lab(page, server.url)
            for name, (link, control) in VIEWS.items():
                yield against(f"{name}: {control}", control_wait(lab.open(link), control), baseline=baseline)
                if page.locator(".scrubber").count():
                    rate, n_sent = scrub_rate(lab)
                    yield Row(f"{name}: scrubbing", f"{rate:.0f} updates/s, {n_sent} messages")
                if name == "Overfitting, Alarm":
                    lab.open("?network=alarm&replicates=1&n_train=50000")
                    yield Row(
                        "Server and worker, after Alarm with 20 samples of 50,000 rows", f"{server.megabytes():.0f} MB"
                    )
            yield against("Build a model: an edit", edit_wait(lab.open("build")), baseline=baseline)
            waits = {number: lesson_waits(lab, number) for number in range(1, 13)}
            slowest = max(waits, key=waits.__getitem__)
            yield against("Lessons: a step, median lesson", statistics.median(waits.values()), baseline=baseline)
            yield against(f"Lessons: a step, slowest lesson ({slowest})", waits[slowest], baseline=baseline)
