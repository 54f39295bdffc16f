"""Every lab, with the smallest and the largest truth, and each setting at both of its ends."""

import csv
import io
import itertools
import json
import math
import runpy

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import pgm_core as pgm
from pgm_core.formats.export import table_bytes
from pgm_lab.export.numbers import csv_with_units, tables
from pgm_lab.export.script import script
from pgm_lab.scene import encode
from pgm_lab.settings import Choice, Number, Switch
from pgm_lab.views import own_data
from pgm_lab.views.index import LABS
from pgm_lab.views.teaching import for_the_room
from pgm_lab.visit import Uploads, Visit

VIEWS = {**LABS, "your-data": own_data.scene}
PARTS = [
    "overfitting",
    "overfitting loss=zero_one_loss",
    "priors",
    "sample-size",
    "sample-size sizes_part=map",
    "sample-size sizes_part=priors",
    "model-selection",
    "model-selection selection_part=optimism",
    "model-selection selection_part=optimism candidates=refits",
    "discovery",
    "discovery discovery_part=penalty",
    "discovery discovery_part=recovery methods=hill_climb,chow_liu",
    "build edits=0-1,1-2,2-0",
    "classification",
    "classification classification_part=complexity",
    "classification classification_part=sizes",
    "classification classification_part=sharpen",
    "segmentation",
    "worksheet",
    "your-data",
    "your-data data_part=graph",
    "your-data data_part=predict",
]
AWKWARD = ["<b>x</b>", "$a$", "[a](b)", "=1+1", 'it\'s, "so"']


class Recording(Visit):
    """Notes every setting that the view reads."""

    def __getitem__(self, setting):
        self.__dict__.setdefault("settings", {})[setting.name] = setting
        return super().__getitem__(setting)


def draw(part, uploads=None, **more):
    name, *pairs = part.split()
    visit = Recording(dict(pair.split("=") for pair in pairs) | more, with_extras=False, uploads=uploads or Uploads())
    scene = for_the_room(VIEWS[name], visit)
    payload = json.loads(encode(scene.payload(visit)))
    n_steps = len(payload["scrubber"]["values"]) if scene.scrubber else 1
    assert len(scene.verdicts) in (1, n_steps)
    assert not any("nan" in verdict.split() or "– " + visit.unit.name in verdict for verdict in scene.verdicts)
    return scene, visit, payload


def ends(setting):
    match setting:
        case Number():
            return [setting.text(setting.stops[0]), setting.text(setting.stops[-1])]
        case Switch():
            return ["0", "1"]
        case Choice() if not setting.name.endswith("part") and setting.name not in ("network", "table"):
            return list(setting.options)[-6:]
    return []


@pytest.mark.parametrize("part", PARTS)
def test_each_setting_at_both_ends_with_the_smallest_truth(part):
    for name, setting in draw(part, network="cancer")[1].settings.items():
        for text in ends(setting):
            assert not draw(part, **{"network": "cancer", name: text})[1].rejected, (name, text)


@pytest.mark.parametrize("part", PARTS)
def test_the_largest_truth_with_the_fewest_rows_and_no_prior(part):
    _, _, payload = draw(part, network="alarm", n_train="5", n_validation="5", prior="0")
    for panel in (panel for column in payload["columns"] for panel in column["panels"] if panel["kind"] == "plot"):
        assert all(map(math.isfinite, go.Figure(panel["figure"]).layout.yaxis.range))


@pytest.mark.parametrize("part", PARTS)
def test_presenter_mode_gives_nothing_away(part):
    _, _, payload = draw(part, present="1")
    panels = [panel for column in payload["columns"] for panel in column["panels"]]
    assert payload["verdicts"][0].startswith("Your guess")
    assert {line["role"] for panel in panels for line in panel.get("lines", [])} <= {"train"}
    assert not any(panel.get("marks") or panel.get("zones") for panel in panels)
    assert not {arrow["kind"] for panel in panels for arrow in panel.get("arrows", [])} & {
        "correct",
        "spurious",
        "missing",
    }


def awkward_network():
    chain = {name: (AWKWARD[:2], [before], [[0.8, 0.2], [0.3, 0.7]]) for before, name in itertools.pairwise(AWKWARD)}
    return pgm.Network.from_tables({AWKWARD[0]: (AWKWARD[:2], [], [0.5, 0.5]), **chain})


@pytest.mark.parametrize("network", ["random", "own"])
@pytest.mark.parametrize("part", [part for part in PARTS if part != "worksheet"])  # it shows every number itself
def test_the_script_reproduces_the_downloaded_numbers(part, network, tmp_path, monkeypatch):
    scene, visit, _ = draw(part, Uploads(awkward_network()), network=network, n_variables="5", seed="3")
    monkeypatch.chdir(tmp_path)
    pgm.save_network(awkward_network(), "truth.bif")
    (tmp_path / "experiment.py").write_text(script(visit), encoding="utf-8")
    runpy.run_path("experiment.py")
    assert tables(visit)
    for name, record in tables(visit).items():
        downloaded = pd.read_csv(io.BytesIO(csv_with_units(record, visit.unit))).select_dtypes("number")
        assert np.allclose(pd.read_csv(f"{name}.csv").select_dtypes("number"), downloaded, equal_nan=True)
    for rows in scene.samples.values():
        (tmp_path / "rows.csv").write_bytes(table_bytes(rows()))
        assert pgm.read_table("rows.csv").to_frame().astype(str).equals(rows().to_frame().astype(str))
    assert not scene.model or scene.model().n_parameters


def test_exported_columns_carry_their_unit():
    _, visit, _ = draw("overfitting loss=hamming_loss")
    curve, prediction = (
        list(csv.DictReader(io.StringIO(csv_with_units(r, visit.unit).decode("utf-8-sig"))))
        for r in tables(visit).values()
    )
    assert float(curve[0]["kl (bits)"]) == pytest.approx(tables(visit)["complexity_curve"].kl[0] / math.log(2))
    assert {"true_hamming_loss", "true_conditional_log_likelihood (bits)"} <= set(prediction[0])


def test_a_network_too_large_for_a_lab_is_cut_down_with_a_note():
    scene, _, _ = draw("discovery", Uploads(pgm.random_network(2000, 1000, rng=0)), network="own")
    assert "It uses the top 80" in scene.notes[0]


@pytest.mark.parametrize("part", [part for part in PARTS if not part.startswith(("your", "work", "segm"))])
@pytest.mark.parametrize(
    "definitions",
    [{"A": (["a"], [], [1])}, {"A": (["a", "b"], [], [1, 0]), "B": (["a", "b"], [], [0.5, 0.5])}],
    ids=["one state", "no edges"],
)
def test_a_degenerate_network_is_drawn_or_refused_with_a_message(part, definitions):
    try:
        assert draw(part, Uploads(pgm.Network.from_tables(definitions)), network="own")[0].columns
    except pgm.InputError as refusal:
        assert "Choose" in str(refusal) or "Use" in str(refusal) or "Give" in str(refusal)
