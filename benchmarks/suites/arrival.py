"""Every page's first paint in Chromium at 1366x768, beside the plain Streamlit baseline."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import BASELINE_CONTENT, baseline_server
from benchmarks.timing import Row, against
from tests.driving import LAPTOP, Server, launch

REPEATS = 7
CONTENT = {
    **dict.fromkeys(["", "priors", "sample-size", "model-selection", "discovery"], ".js-line"),
    **dict.fromkeys(["segmentation", "your-data"], ".js-line"),
    **dict.fromkeys(["build", "classification", "your-network", "lesson-1"], ".node"),
    "worksheet": ".stage table",
    "course": ".st-key-card-lesson-12",
    "glossary": ".katex",
    "lecture": "[data-testid=stMain] table",
}

# From asking for the address to the end of the first frame that has the content.
STOPWATCH = """window.painted = new Promise((resolve) => {
    const poll = () => document.querySelector(%r)
        ? setTimeout(() => resolve(performance.now() / 1000)) : requestAnimationFrame(poll);
    poll();
})"""


def two_visits(browser: Browser, url: str, content: str) -> list[float]:
    """The first paint with an empty browser cache, and on the visit after that."""
    with browser.new_context(viewport=LAPTOP) as context:
        context.add_init_script(STOPWATCH % content)
        page, times = context.new_page(), []
        for _ in range(2):
            page.goto("about:blank")
            page.wait_for_timeout(150)
            page.goto(url, wait_until="commit")
            times.append(page.evaluate("window.painted"))
            page.wait_for_selector("[data-test-script-state=notRunning]")
        return times


def first_paints(browser: Browser, url: str, content: str) -> list[float]:
    """The medians of `two_visits`, on a server that has served the page before."""
    _, *visits = (two_visits(browser, url, content) for _ in range(REPEATS + 1))
    return [statistics.median(times) for times in zip(*visits, strict=True)]


def run() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        with baseline_server() as server:
            baselines = first_paints(browser, server.url, BASELINE_CONTENT)
        with Server() as server:
            for link, content in CONTENT.items():
                paints = first_paints(browser, f"{server.url}/{link}", content)
                for visit, ours, baseline in zip(("first", "second"), paints, baselines, strict=True):
                    yield against(f"/{link}, {visit} visit", ours, baseline=baseline)
