import re
import shutil
import sys
import time

import pytest
from playwright.sync_api import expect

from pgm_lab.paths import ASSETS
from tests.driving import ROOT, Server

COMPLEXITY = "Model complexity"
BEATS = re.findall(r"^\| \d.*?\]\((.*?)\)", (ASSETS / "lecture.md").read_text(encoding="utf-8"), re.M)


@pytest.mark.parametrize(("width", "height", "theme"), [(1280, 720, "light"), (1920, 1080, "dark")])
def test_presenter_mode_is_large_and_driven_by_keys(visitor, width, height, theme):
    lab = visitor(viewport={"width": width, "height": height}, color_scheme=theme).open().press("Present")
    keys = lab.page.keyboard
    expect(lab.page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(lab.page.get_by_test_id("stHeader")).to_be_hidden()
    expect(lab.verdict).to_be_in_viewport(ratio=1)
    assert lab.verdict.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") > height / 36
    for key in ("ArrowRight", "PageDown", "PageDown", "ArrowLeft"):
        keys.press(key)
    expect(lab.slider(COMPLEXITY)).to_have_value("2")
    keys.press(" ")
    expect(lab.slider(COMPLEXITY)).not_to_have_value("2")
    keys.press(" ")
    keys.press("n")
    expect(lab.page).to_have_url(re.compile("seed=1"))
    assert not re.search(
        "Validation|best by|spurious|Overfitting:|Underfitting", lab.settle().page.locator(".stage").inner_text()
    )
    expect(lab.page.locator("[data-testid=readout-kl], .arrow.correct, .arrow.spurious")).to_have_count(0)
    keys.press("r")
    expect(lab.readout("kl")).to_be_visible()
    expect(lab.panel("graph")).to_contain_text("spurious")
    keys.press("Escape")
    expect(lab.page.get_by_test_id("stSidebar")).to_be_visible()


def test_a_pinned_run_stays_beside_the_next(lab):
    def curves():
        return (
            lab.panel("kl")
            .locator(".chart")
            .evaluate("chart => chart.data.filter(t => t.mode === 'lines').map(t => t.y)")
        )

    [first] = lab.open() and curves()
    pinned, second = lab.press("Pin").slide("Training samples", 0.7) and curves()
    assert pinned == first != second
    expect(lab.notes).to_contain_text("pinned run: Training samples 100")
    assert lab.press("Unpin") and curves() == [second]


@pytest.mark.exhaustive
def test_a_shared_link_opens_the_same_view_with_the_chosen_controls(lab, visitor):
    dialog = lab.open("?network=asia&seed=3&step=5").press("Share").page.get_by_role("dialog")
    expect(dialog).to_contain_text(re.compile("this computer only.*--host 0.0.0.0"))
    expect(dialog.get_by_alt_text("The link as a QR code")).to_be_visible()
    for control in ("Truth", "New sample"):
        dialog.get_by_text(control, exact=True).click()
        lab.settle()
    other = visitor().open(dialog.locator("code").first.inner_text().removeprefix(lab.url).lstrip("/"))
    assert other.number("kl") == lab.number("kl")
    expect(
        other.page.get_by_role("button", name="New sample").or_(other.page.get_by_role("combobox", name="Truth"))
    ).to_have_count(0)
    dialog.get_by_text("Open in presenter mode").click()
    other.open(lab.settle() and dialog.locator("code").first.inner_text().removeprefix(lab.url).lstrip("/"))
    expect(other.page.locator(".presenting .controls").first).to_contain_text("Training samples")
    expect(other.page.get_by_role("button", name="New sample")).to_have_count(0)


@pytest.mark.exhaustive
def test_the_offline_page_scrubs_and_plays_with_the_server_stopped(visitor, tmp_path):
    with Server() as server:
        lab = visitor(server.url).open("?variable=Late&step=24")
        last = lab.number("kl")
        shutil.copy(lab.press("Download").download("Offline page"), tmp_path / "slide.html")
    offline = visitor(offline=True)
    offline.page.goto((tmp_path / "slide.html").as_uri())
    assert offline.number("kl") == last
    offline.page.mouse.click(*offline.point_on(COMPLEXITY, 0.3))
    assert offline.number("kl") < last
    offline.page.get_by_role("button", name="Play").click()
    expect(offline.verdict).to_contain_text("Overfitting")
    assert not offline.errors
    assert all(url.startswith(("file:", "data:")) for url in offline.requests)


@pytest.mark.exhaustive
@pytest.mark.parametrize("link", BEATS)
def test_each_beat_of_the_lecture_opens_in_presenter_mode(lab, link):
    expect(lab.open(link.removeprefix("./")).page.locator(".presenting .panel").first).to_be_visible()
    expect(lab.notes).to_be_hidden()


@pytest.mark.exhaustive
def test_the_page_comes_back_on_the_same_experiment_after_a_restart(visitor):
    with Server() as server:
        lab = (
            visitor(server.url)
            .open("?seed=2")
            .choose("Truth", "Sachs")
            .slide("Training samples", 0.6)
            .slide(COMPLEXITY, 0.9)
        )
        before, link = lab.number("kl"), lab.page.url
        server.stop()
        with lab.page.expect_navigation(timeout=90_000):
            server.start()
        expect(lab.readout("kl")).to_be_visible()
        assert (lab.settle().number("kl"), lab.page.url) == (before, link)
        assert lab.press("New sample").number("kl") != before


@pytest.mark.exhaustive
def test_after_slow_replies_a_slider_sends_on_release_only(lab):
    def slowly(browser_side):
        server_side = browser_side.connect_to_server()
        browser_side.on_message(lambda message: (sent.append(message), time.sleep(delay), server_side.send(message)))

    sent, delay = [], 0
    lab.page.route_web_socket(re.compile("_stcore/stream"), slowly)
    lab.open()
    delay = 1.2
    lab.press("New sample")
    n_sent = len(sent)
    lab.page.mouse.move(*lab.point_on("Training samples", 0.3))
    lab.page.mouse.down()
    lab.page.mouse.move(*lab.point_on("Training samples", 1), steps=20)
    lab.page.wait_for_timeout(1000)
    assert len(sent) == n_sent
    delay = 0
    lab.page.mouse.up()
    expect(lab.page).to_have_url(re.compile("n_train=50000"))


@pytest.mark.exhaustive
def test_long_work_shows_progress_and_is_dropped_when_the_student_moves_on(lab):
    lab.open("?network=alarm&n_train=50000&seed=77").page.get_by_text("Show other samples").click()
    expect(lab.page.get_by_text("Computing…")).to_be_visible()
    lab.page.mouse.click(*lab.point_on("Training samples", 0))
    expect(lab.page).to_have_url(re.compile("n_train=5&"))
    expect(lab.settle().panel("kl").locator(".js-fill")).to_have_count(1)


@pytest.mark.exhaustive
def test_the_documented_nginx_set_up_carries_websockets_a_prefix_and_uploads(visitor, tmp_path, need):
    nginx = need("nginx")
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8"), re.S)[1]
    options = {"prefix": "/pgm", "env": {"STREAMLIT_SERVER_BASE_URL_PATH": "pgm"}}
    with Server(**options) as first, Server(**options) as second:
        proxy = Server(nginx, "-e", "stderr", "-p", tmp_path, "-c", tmp_path / "nginx.conf", prefix="/pgm")
        site = (
            site.replace(":8501", f":{first.port}")
            .replace(":8502", f":{second.port}")
            .replace("listen 80;", f"listen 127.0.0.1:{proxy.port};")
        )
        folders = "".join(
            f"{kind}_temp_path {tmp_path / kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        log = f"log_format which '$pgm_seat $upstream_addr'; access_log {tmp_path / 'upstreams'} which;"
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {folders} {log} {site} }}"
        )
        with proxy:
            for _ in range(3):
                lab = visitor(proxy.url).open("your-network")
                lab.upload(ROOT / "pgm_core" / "catalog" / "networks" / "survey.bif").go_to("Explore", "Overfitting")
                expect(lab.page.get_by_role("button", name="O", exact=True)).to_be_visible()
                assert lab.press("New sample").page.url.startswith(f"{proxy.url}/?network=own")
                assert all(
                    url.startswith(proxy.url) for url in lab.requests if url.startswith("http") and "_stcore" not in url
                )
    served = {tuple(line.split()) for line in (tmp_path / "upstreams").read_text().splitlines()}
    assert len(served) == len(dict(served)) >= 3  # each browser stayed with one process


@pytest.mark.exhaustive
def test_a_fault_shows_no_traceback_and_no_path(visitor, tmp_path):
    faulty = "import pgm_lab.cli, pgm_lab.labs.overfitting.view as view; view.verdict = None; pgm_lab.cli.main()"
    with Server(sys.executable, "-c", faulty, "--no-browser", "--port={port}") as server:
        page = visitor(server.url).page
        page.goto(server.url)
        expect(page.get_by_test_id("stAlert")).to_contain_text("Something went wrong on our side")
        assert not re.search(f"Traceback|TypeError|{re.escape(str(ROOT))}", page.locator("body").inner_text())
        assert "TypeError" in server.output()


def test_the_clicker_drives_the_main_slider_wherever_the_focus_is(lab):
    keys = lab.open("?present=1").page.keyboard
    keys.press("Tab")
    lab.slider("Training samples").focus()
    keys.press("PageDown")
    expect(lab.slider("Model complexity")).to_have_value("1")
    keys.press("Space")
    expect(lab.page.get_by_role("button", name="Pause")).to_be_visible()
    keys.press("m")
    assert "n_train=1000&" in lab.settle().page.url + "&"


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("link", "key", "setting"),
    [
        ("lesson-2?at=kl&present=1", "4", "cloud="),
        ("lesson-2?at=kl&present=1", "PageDown", "sun="),
        ("lesson-1?at=draw&present=1", "]", "at=iid"),
        ("sample-size?present=1", "]", "sizes_part=map"),
        ("sample-size?size=500&present=1", "m", "size=5000"),
        ("model-selection?hide_truth=1&present=1&revealed=1", "c", "committed=0"),
    ],
)
def test_each_step_of_the_lecture_plan_has_a_key(lab, link, key, setting):
    assert setting not in lab.open(link).page.url
    lab.page.keyboard.press(key)
    assert setting in lab.settle().page.url


@pytest.mark.exhaustive
@pytest.mark.parametrize("link", ["?network=alarm&step=100", "model-selection?hide_truth=1", "segmentation?seed=0"])
def test_no_caption_is_cut_on_a_small_projector(visitor, link):
    lab = visitor(viewport={"width": 1024, "height": 768}).open(f"{link}&present=1&revealed=1")
    captions = lab.page.locator(".stage .caption")
    assert captions.evaluate_all("all => all.length && all.every(each => each.scrollWidth <= each.clientWidth)")


@pytest.mark.exhaustive
def test_the_offline_page_invites_no_click(lab):
    expect(lab.open().panel("graph")).to_contain_text("click a variable")
    file = lab.press("Download").download("Offline page")
    lab.page.goto(file.as_uri())
    expect(lab.panel("graph")).to_contain_text("Umbrella")
    expect(lab.panel("graph")).not_to_contain_text("click")
