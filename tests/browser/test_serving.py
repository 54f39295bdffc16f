import os
import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.driving import ROOT, Server


def listening(server):
    return {link.laddr.ip for link in server.process.net_connections() if link.status == psutil.CONN_LISTEN}


def test_the_command_listens_on_loopback_only(server):
    assert listening(server) == {"127.0.0.1"}
    assert f"PGM Lab is at {server.url}" in server.output()


@pytest.mark.exhaustive
def test_streamlit_run_works_from_any_folder_with_the_same_safe_defaults(visitor, tmp_path):
    command = (sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.port={port}")
    with Server(*command, cwd=tmp_path, env={"PYTHONPATH": ""}) as server:
        lab = visitor(server.url).open()
        expect(lab.readout("kl")).to_contain_text("bits")
        assert listening(server) == {"127.0.0.1"}
        assert all(server.url in url for url in lab.requests if url.startswith("http"))


@pytest.mark.skipif("PGM_LAB_COMMAND" not in os.environ, reason="PGM_LAB_COMMAND names no installed pgm-lab to check")
def test_the_installed_command_serves_the_same_app(visitor, tmp_path):
    with Server(
        os.environ["PGM_LAB_COMMAND"], "--no-browser", "--port={port}", cwd=tmp_path, env={"PYTHONPATH": ""}
    ) as server:
        expect(visitor(server.url).open("?network=alarm&replicates=1").panel("kl").locator(".js-fill")).to_have_count(1)
        assert listening(server) == {"127.0.0.1"}


def test_the_app_works_if_streamlit_renames_what_it_keeps_to_itself(lab):
    def renamed(request):
        text = request.fetch().text()
        request.fulfill(body=text.replace("data-test", "data-gone"), content_type=kinds[request.request.url[-2:]])

    kinds = {"js": "text/javascript", "ss": "text/css"}
    lab.page.route(re.compile(r"/internals\.(js|css)$"), renamed)
    before = lab.open().number("kl")
    assert lab.press("New sample").number("kl") != before


def test_only_the_internals_files_lean_on_streamlits_markup():
    files = (ROOT / "assets" / "stage").iterdir()
    leaning = {file.name for file in files if re.search(r'data-test-|data-stale|testid="st', file.read_text("utf-8"))}
    assert leaning == {"internals.css", "internals.js"}
