import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.driving import CHROMIUM, LAPTOP, Lab, Server, launch


@pytest.fixture(scope="session")
def need():
    """Finds a program. Without it a test skips, except in CI."""

    def find(program):
        return shutil.which(program) or (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"this test needs {program} on PATH"
        )

    return find


@pytest.fixture(scope="session")
def browser(need):
    need(CHROMIUM or "chromium")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running
        assert "Traceback" not in running.output(), running.output()


@pytest.fixture
def visitor(browser, server):
    """Makes a page in a browser context of its own, as another student would have."""
    contexts = []

    def make(url=server.url, **options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP, **options}))
        return Lab(contexts[-1].new_page(), url)

    yield make
    for context in contexts:
        context.close()


@pytest.fixture
def lab(visitor):
    return visitor()
