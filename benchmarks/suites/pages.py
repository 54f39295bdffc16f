"""The pages in Chromium at 1366x768, beside the plain Streamlit baseline."""

from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.browser import baseline_server, baseline_wait, scrub_rate, slider_wait
from benchmarks.timing import Row, against
from tests.driving import LAPTOP, Lab, Server, launch

SAMPLES = "Training samples"


def run() -> Iterator[Row]:
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=LAPTOP)
        with baseline_server() as server:
            page.goto(server.url)
            page.wait_for_selector(".js-line", state="attached")
            page.wait_for_timeout(2000)
            baseline = baseline_wait(page)
        with Server() as server:
            lab = Lab(page, server.url)
            for name, link in {"Overfitting": "", "Overfitting, Alarm": "?network=alarm"}.items():
                rate, n_sent = scrub_rate(lab.open(link))
                yield Row(f"{name}: scrubbing", f"{rate:.0f} updates/s, {n_sent} messages")
                yield against(f"{name}: {SAMPLES}", slider_wait(lab.open(link), SAMPLES), baseline=baseline)
            lab.open("?network=alarm&replicates=1&n_train=50000")
            yield Row("Server and worker, after Alarm with 20 samples of 50,000 rows", f"{server.megabytes():.0f} MB")
