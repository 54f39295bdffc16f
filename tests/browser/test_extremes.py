"""The stage draws every lab at both ends of its sliders. tests/app/test_every_view.py tries the other settings."""

import pytest
from playwright.sync_api import expect

from tests.app.test_every_view import PARTS


@pytest.mark.exhaustive
@pytest.mark.parametrize("part", PARTS)
def test_every_slider_at_both_ends(lab, part):
    page, _, query = part.partition("?")
    address = f"{page.replace('overfitting', '')}?{query}&methods=hill_climb,chow_liu"
    for truth in ("network=cancer&mean_regret=0", "network=alarm&n_train=20&prior=0&mean_regret=0"):
        sliders = lab.open(f"{address}&{truth}").page.locator(".stage input[type=range]").all()
        for slider in sliders if "cancer" in truth else sliders[:1]:
            for end in ("End", "Home"):
                slider.press(end)
                expect(lab.settle().verdict).to_be_in_viewport(ratio=1)
                assert not lab.overlaps(".graph .node rect") + lab.overlaps(".panel")
