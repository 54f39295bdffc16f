import io
import re
import runpy
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pytest import approx

import pgm_core as pgm
from tests.driving import Server
from tests.student import AWKWARD, awkward_network


@pytest.fixture
def messy_table(tmp_path):
    rng = np.random.default_rng(0)
    lines = ["Class survey;;;;", "", "Id;Height;<b>x</b>;=1+1;Remark"]
    for number, tall in enumerate(rng.random(300) < 0.5):
        height = "" if number % 25 == 0 else f"{rng.normal(165 + 20 * tall, 5):.1f}".replace(".", ",")
        lines.append(
            f"{number};{height};{rng.choice(['Yes', 'yes ']) if tall else 'Noé'};{rng.choice(['$a$', '[a](b)'])};text "
            f"{rng.random()}"
        )
    (tmp_path / "survey.csv").write_bytes("\r\n".join(lines).encode("cp1252"))
    return tmp_path / "survey.csv"


@pytest.mark.exhaustive
def test_a_messy_table_reaches_the_curves_and_becomes_a_truth(lab, messy_table, tmp_path, monkeypatch):
    columns = lab.open("your-data").upload(messy_table).panel("columns")
    expect(lab.verdict).to_contain_text("300 rows and 3 of 5 columns")
    expect(columns.locator("tbody tr").first).to_contain_text("identifier")
    columns.get_by_role("button", name="drop gaps").click()
    expect(lab.verdict).to_contain_text("288 rows")
    lab.press("5 bins ↻")
    expect(columns).to_contain_text("6 states")

    (tmp_path / "empty.csv").write_bytes(b"")
    expect(lab.upload(tmp_path / "empty.csv").page.get_by_test_id("stSidebar")).to_contain_text(
        re.compile(r"empty\.csv.*empty")
    )
    expect(lab.verdict).to_contain_text("288 rows")

    expect(lab.press("Curves").page.locator(".hint")).to_contain_text("no KL")
    expect(lab.press("Peek at the test set").panel("split")).to_contain_text("an honest estimate")
    expect(lab.press("<b>x</b>").panel("table")).to_contain_text("Table of <b>x</b>")
    monkeypatch.chdir(tmp_path)
    lab.press("Download").download("All rows").rename("data.csv")
    downloaded = pd.read_csv(lab.download("data_curve.csv"))
    runpy.run_path(str(lab.download("Python script")))
    assert pd.read_csv("data_curve.csv").to_numpy() == approx(downloaded.to_numpy())
    lab.press("Close")

    expect(lab.press("Graph").panel("confidence")).to_contain_text("100%")
    expect(lab.press("Predict").verdict).to_contain_text("The other columns help")
    expect(lab.press("Curves").press("Make this model the truth").panel("kl")).to_be_visible()
    expect(lab.panel("graph")).to_contain_text("Height")


@pytest.mark.exhaustive
def test_an_uploaded_network_is_one_visitors_truth_and_its_names_stay_text(lab, visitor, tmp_path):
    pgm.save_network(awkward_network(), tmp_path / "[a](b).xmlbif")
    expect(lab.open("your-network").upload(tmp_path / "[a](b).xmlbif").verdict).to_contain_text("5 variables, 4 edges")
    expect(lab.page.get_by_test_id("stSidebar").get_by_test_id("stCaptionContainer")).to_have_text("[a](b).xmlbif")
    (tmp_path / "cut.bif").write_text("network n { }\nvariable A {\n type discrete [ 2 ] { a, ")
    expect(lab.upload(tmp_path / "cut.bif").page.get_by_test_id("stSidebar")).to_contain_text(
        re.compile(r"cut\.bif.*Line 3")
    )

    lab.go_to("Explore", "Overfitting").press("$a$")
    assert sorted(lab.panel("graph").locator(".node text").all_text_contents()) == sorted(AWKWARD)
    expect(lab.panel("table")).to_contain_text("P(<b>x</b>)")
    expect(lab.press("Share").page.get_by_role("dialog")).to_contain_text("A link cannot carry your own network")
    other = visitor().open(lab.page.url.removeprefix(f"{lab.url}/"))
    expect(other.notes).to_contain_text("Upload the file again")
    assert "$a$" not in other.page.locator("body").inner_text()
    lab.page.reload()
    expect(lab.panel("table")).to_contain_text("Table of $a$")


@pytest.mark.exhaustive
def test_after_a_restart_the_page_asks_for_the_file_again(visitor, messy_table):
    with Server() as server:
        lab = visitor(server.url).open("your-data").upload(messy_table).press("Curves")
        server.stop()
        server.start()
        expect(lab.notes).to_contain_text("Upload the file again", timeout=90_000)
        expect(lab.settle().upload(messy_table).verdict).to_contain_text("300 rows")


@pytest.mark.exhaustive
def test_a_built_in_network_is_edited_and_downloaded(lab):
    lab.open("your-network").press("Edit a copy").press("Roadworks").choose("Its parents", "Winter")
    expect(lab.verdict).to_contain_text("10 edges")
    lab.page.keyboard.press("Escape")
    grid = lab.page.get_by_test_id("stDataFrame")
    for share, chance in ((0.55, "0.00005"), (0.9, "0.99995")):
        box = grid.bounding_box()
        lab.page.mouse.move(box["x"] + share * box["width"], box["y"] + 0.83 * box["height"], steps=3)
        lab.page.wait_for_timeout(200)  # the grid is a canvas, and must see the pointer arrive
        lab.page.mouse.down()
        lab.page.mouse.up()
        lab.page.wait_for_timeout(400)
        lab.page.keyboard.press("Enter")
        lab.page.locator("input.gdg-input").fill(chance)
        lab.page.keyboard.press("Enter")
        lab.page.wait_for_timeout(400)
        if chance == "0.00005":
            expect(lab.press("Winter").page.get_by_test_id("stAlert")).to_contain_text("not saved yet")
            lab.press("Roadworks").press("Save the table")
            expect(lab.page.get_by_test_id("stAlert").last).to_contain_text("Roadworks given Winter = yes")
    lab.press("Save the table")
    expect(lab.press("Winter").choose("Its parents", "Late").page.get_by_test_id("stAlert")).to_contain_text("cycle")
    lab.page.keyboard.press("Escape")
    assert pgm.load_network(lab.download("XMLBIF")).tables["Roadworks"].tolist() == [[0.7, 0.3], [0.00005, 0.99995]]


def test_figures_the_sample_and_the_model_can_be_taken_away(lab):
    lab.open("?step=7")
    for panel, label in (("kl", "Model complexity (edges)"), ("graph", "Umbrella")):
        picture = ElementTree.parse(lab.download("Save this figure as SVG", lab.panel(panel)))
        words = "".join(picture.getroot().itertext())
        assert label in words and "click" not in words
        assert lab.download("Save this figure as PNG", lab.panel(panel)).read_bytes().startswith(b"\x89PNG")
    curve = pgm.complexity_curve(pgm.load_network("commute"), 100, 1000, rng=0)
    assert pgm.kl_divergence(
        curve.model(7), pgm.load_network(lab.press("Download").download("Learned network (BIF)"))
    ) == approx(0)
    rows = pd.read_csv(io.BytesIO(lab.download("Training rows").read_bytes()))
    assert rows.to_numpy().tolist() == curve.train.to_frame().to_numpy().tolist()
