"""Measuring pages in Chromium, by the browser's own clock."""

import statistics
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from playwright.sync_api import Page

from tests.driving import Lab, Server

# From the event that commits a change to the frame after the one that shows it.
STOPWATCH = """([event, shown]) => {
    const look = eval(shown), before = look();
    window.waited = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
        const changed = (now) => now.length === before.length && now.every((v, i) => v != null && v !== before[i]);
        const poll = () => changed(look())
            ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(poll);
        requestAnimationFrame(poll);
    }, { once: true, capture: true }));
}"""
STAGE_SHOWS = "() => [document.querySelector('.stage:not([aria-busy=true])')?.dataset.drawn]"
# A step may keep its picture, so watch the text. It is read a frame late, by when the picture is drawn too.
LESSON_SHOWS = """(() => {
    const read = () => document.querySelector('.st-key-lesson-text').textContent;
    let late = read();
    return () => [[late, (late = read())][0]];
})()"""
BASELINE_CONTENT = ".st-key-chart-1-1 .js-line"
BASELINE_SHOWS = """() => [...document.querySelectorAll('.js-plotly-plot')]
    .map((chart) => chart.querySelector('.js-line') && chart.data?.[0].y[0])"""

# One new position for every frame. Count the frames in which the stage has followed.
SCRUB = """async () => {
    const input = document.querySelector('.scrubber input'), stage = document.querySelector('.stage');
    const [last, start] = [Number(input.max), await new Promise(requestAnimationFrame)];
    const look = () => stage.querySelector('.caption').textContent + stage.querySelector('.verdict').textContent;
    let [updates, now] = [0, start];
    for (let frame = 0; now - start < 3000; frame++) {
        const before = look();
        input.value = Math.abs((frame % (2 * last)) - last);
        input.dispatchEvent(new Event('input'));
        now = await new Promise(requestAnimationFrame);
        updates += look() !== before;
    }
    return 1000 * updates / (now - start);
}"""


def baseline_server(*flags: str) -> Server:
    """It runs in its own folder, where the app's Streamlit configuration does not apply."""
    quiet = ["--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port={port}", *quiet, *flags]
    return Server(*command, cwd=Path(__file__).parent / "baseline")


def median_wait(
    page: Page, actions: Iterable[Callable[[], object]], event: str, shown: str = STAGE_SHOWS, warm_up: int = 2
) -> float:
    """Seconds from each action to its repaint."""
    waits = []
    for action in actions:
        page.evaluate(STOPWATCH, [event, shown])
        action()
        waits.append(
            page.evaluate("Promise.race([window.waited, new Promise((_, no) => setTimeout(no, 60000))])") / 1000
        )
        page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)
        page.wait_for_timeout(200)
    return statistics.median(waits[warm_up:])


def shares(count: int = 12) -> list[float]:
    """Places on a slider that are all different, so that nothing comes from a cache."""
    return [0.08 + 0.6 * ((5 * index) % count) / count for index in range(count)]


def baseline_wait(page: Page, url: str) -> float:
    page.goto(url)
    page.wait_for_selector(BASELINE_CONTENT)
    page.wait_for_timeout(1000)
    box = page.get_by_test_id("stSlider").bounding_box()
    thumb = page.get_by_test_id("stSliderThumbValue").bounding_box()
    y = thumb["y"] + thumb["height"] + 8
    clicks = [lambda share=share: page.mouse.click(box["x"] + share * box["width"], y) for share in shares()]
    return median_wait(page, clicks, "pointerup", BASELINE_SHOWS)


def slider_wait(lab: Lab, label: str) -> float:
    clicks = [lambda share=share: lab.page.mouse.click(*lab.point_on(label, share)) for share in shares()]
    return median_wait(lab.page, clicks, "input")


def scrub_rate(lab: Lab) -> tuple[float, int]:
    """Updates a second with the mouse held down, and the number of messages sent to the server meanwhile."""
    lab.page.locator(".scrubber input").hover()
    lab.page.mouse.down()
    n_sent = len(lab.sent)
    rate = lab.page.evaluate(SCRUB)
    n_sent = len(lab.sent) - n_sent
    lab.page.mouse.up()
    lab.settle()
    return rate, n_sent
