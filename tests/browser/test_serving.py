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


@pytest.mark.exhaustive
def test_the_app_works_behind_jupyter_server_proxy(visitor, server, tmp_path):
    options = ["--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=", "--allow-root", "--no-browser"]
    folders = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(tmp_path))
    with Server(
        sys.executable, "-m", "jupyter_server", *options, cwd=tmp_path, prefix=f"/proxy/{server.port}", env=folders
    ) as hub:
        for page in ("", "priors?network=asia"):
            lab = visitor(hub.url).open(page)
            before = lab.number("kl")
            assert lab.press("New sample").number("kl") != before
            assert lab.page.url.startswith(hub.url)


@pytest.mark.exhaustive
def test_the_app_works_inside_an_iframe(lab, tmp_path):
    course = tmp_path / "course.html"
    course.write_text(f'<iframe src="{lab.url}/priors?embed=true" width="1300" height="700"></iframe>')
    lab.page.goto(course.as_uri())
    frame = lab.page.frame_locator("iframe")
    before = frame.get_by_test_id("readout-kl").inner_text()
    frame.get_by_role("button", name="New sample").click()
    expect(frame.get_by_test_id("readout-kl")).not_to_have_text(before)


@pytest.mark.exhaustive
def test_work_ends_when_its_tab_closes_and_workers_end_when_the_server_is_killed(visitor):
    shape = "network=random&n_variables=16&n_edges=54&n_train=50000&method=exact&parent_bound=8"
    with Server() as server:
        hog = visitor(server.url).page
        hog.goto(f"{server.url}/discovery?{shape}&discovery_part=penalty")
        expect(hog.get_by_text(re.compile(r"Computing… \d+ s"))).to_be_visible()
        busy = max(server.process.children(), key=lambda child: child.cpu_percent(0.3))
        expect(visitor(server.url).open("sample-size").verdict).to_contain_text("wins")
        hog.close()
        busy.wait(10)
        workers = server.process.children(recursive=True)
        server.process.kill()
        psutil.wait_procs(workers, timeout=10)
        assert workers and not [each for each in workers if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]
