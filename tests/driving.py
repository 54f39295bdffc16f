"""A real server and a real browser, for the browser tests and the benchmarks."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect

from pgm_lab.cli import free_port
from tests.student import as_number

ROOT = Path(__file__).resolve().parent.parent
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=30_000)


class Server:
    """A command that serves on a free loopback port. `{port}` in the command stands for it."""

    def __init__(self, *command, cwd=ROOT, prefix="", env=None):
        self.port = free_port("127.0.0.1", [0])
        self.url = f"http://127.0.0.1:{self.port}{prefix}"
        command = command or (sys.executable, "-m", "pgm_lab", "--no-browser", "--port={port}")
        self.command = [str(word).format(port=self.port) for word in command]
        self.options = {"cwd": cwd, "env": {**os.environ, **(env or {})}}
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115

    def start(self):
        self.process = psutil.Popen(
            self.command, stdin=subprocess.DEVNULL, stdout=self.log, stderr=self.log, **self.options
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            try:
                direct.open(f"{self.url}/_stcore/health").close()
                return self
            except OSError:
                assert self.process.poll() is None, self.output()
                time.sleep(0.1)
        raise TimeoutError(self.output())

    def stop(self):
        with suppress(psutil.NoSuchProcess):  # a test has killed it already
            for process in [*self.process.children(recursive=True), self.process]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def output(self):
        self.log.seek(0)
        return self.log.read()

    def megabytes(self):
        """The resident memory of the server and its workers."""
        return (
            sum(process.memory_info().rss for process in [self.process, *self.process.children(recursive=True)]) / 1e6
        )

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self.log.close()


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class Lab:
    """One page of the app, as a student sees and handles it."""

    def __init__(self, page, url):
        self.page, self.url = page, url
        self.errors, self.requests, self.sent = [], [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: "Expected" in line.text and self.errors.append(line.text))  # a bad SVG value
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame)))

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        expect(self.page.locator(".st-key-address")).to_be_attached()
        return self.settle()

    def settle(self):
        """Wait until the server has answered, and has no postponed work left."""
        self.page.wait_for_function(
            """() => {
                const busy = document.querySelector('.stage[aria-busy=true], .st-key-waiting')
                    || document.querySelector('.st-key-stage:not(:has(.stage))')
                    || !document.querySelector('[data-test-script-state=notRunning]');
                if (busy || !window.calmSince) window.calmSince = performance.now();
                if (performance.now() - window.calmSince < 200) return false;
                window.calmSince = null;
                return true;
            }""",
            timeout=120_000,
        )
        expect(self.page.get_by_test_id("stException")).to_have_count(0, timeout=1)
        assert not self.errors
        return self

    def slider(self, label):
        return self.page.locator(".stage").get_by_label(label, exact=True)

    def point_on(self, label, share):
        box = self.slider(label).bounding_box()
        return box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2

    def slide(self, label, share):
        self.page.mouse.click(*self.point_on(label, share))
        return self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def go_to(self, section, title):
        self.page.get_by_test_id("stHeader").get_by_text(section, exact=True).click()
        self.page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title).click()
        return self.settle()

    def upload(self, path):
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            self.page.locator("input[type=file]").set_input_files(path)
        self.page.wait_for_timeout(500)
        return self.settle()

    def download(self, name, within=None):
        with self.page.expect_download() as started:
            (within or self.page).get_by_role("button", name=name).click()
        return started.value.path().rename(
            started.value.path().with_name(f"{time.time_ns()}-{started.value.suggested_filename}")
        )

    def fits_the_width(self):
        return self.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= innerWidth")

    def panel(self, name):
        return self.page.locator(f'[data-panel="{name}"]')

    def readout(self, name):
        return self.page.get_by_test_id(f"readout-{name}")

    def number(self, name):
        return as_number(self.readout(name).inner_text())

    @property
    def verdict(self):
        return self.page.get_by_test_id("verdict")

    @property
    def notes(self):
        return self.page.locator(".stage .notes")

    def overlaps(self, selector):
        """The pairs of matching elements that cover one another."""
        return self.page.locator(selector).evaluate_all(
            """elements => elements.flatMap((a, i) => elements.slice(0, i).filter(b => {
                const [p, q] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
                return p.left < q.right && q.left < p.right && p.top < q.bottom && q.top < p.bottom;
            }).map(b => [a.textContent, b.textContent]))"""
        )
