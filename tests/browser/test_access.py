"""Every page in both themes and at phone width."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.driving import PHONE

PAGES = [
    "?variable=Late&prior=0&step=20",
    "priors",
    "sample-size",
    "sample-size?sizes_part=map",
    "model-selection?mean_regret=0",
    "discovery",
    "build?edits=0-2",
    "classification",
    "classification?classification_part=complexity",
    "segmentation",
    "your-data",
    "worksheet",
    "lesson-4?at=others",
    "lesson-2?at=kl",
]


@pytest.mark.exhaustive
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_what_we_draw(visitor, theme):
    lab = visitor(color_scheme=theme, reduced_motion="reduce")
    for link in PAGES:
        expect(lab.open(link).page.locator(".stage")).to_have_attribute("data-theme", theme)
        found = Axe().run(lab.page, context=".stage").response["violations"]
        assert not [
            (link, fault["id"], fault["nodes"][0]["html"])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]
        assert all(
            lab.page.locator(".plot .body, .picture .body").evaluate_all(
                "charts => charts.map(c => c.ariaLabel.length > 40)"
            )
        )


@pytest.mark.exhaustive
def test_every_lab_fits_a_phone(visitor):
    lab = visitor(**PHONE)
    for link in PAGES:
        assert lab.open(link).fits_the_width(), link
        assert not lab.overlaps(".graph .node rect") + lab.overlaps(".panel"), link


def test_a_lab_works_by_touch_and_by_keyboard(visitor):
    lab = visitor(**PHONE).open()
    lab.page.touchscreen.tap(*lab.point_on("Model complexity", 1))
    expect(lab.verdict).to_contain_text("with 24 edges")
    lab.page.get_by_role("button", name="Late").tap()
    expect(lab.panel("table")).to_contain_text("Table of Late")
    lab.slider("Model complexity").press("ArrowLeft")
    expect(lab.verdict).to_contain_text("with 23 edges")
    lab.page.get_by_role("button", name="Rain").press("Enter")
    expect(lab.panel("table")).to_contain_text("Table of Rain")
    expect(lab.page.get_by_role("button", name="Rain", exact=True)).to_be_focused()
