"""Every lab, with the smallest and the largest truth, and each setting at both of its ends."""

import csv
import io
import json
import math
import re
import runpy
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import pgm_core as pgm
from pgm_core.formats.export import table_bytes
from pgm_lab.bench import Bench
from pgm_lab.controller.room import for_the_room
from pgm_lab.export.encoding import encode
from pgm_lab.export.numbers import csv_with_units, tables
from pgm_lab.export.script import script
from pgm_lab.labs import labs_by_address
from pgm_lab.running.logbook import Logbook
from pgm_lab.settings.kinds import Choice, Number, Switch
from pgm_lab.settings.values import Settings
from pgm_lab.uploads import Uploads
from tests.student import awkward_network, every_part

VARIANTS = [
    "overfitting?loss=zero_one_loss",
    "model-selection?selection_part=optimism&candidates=refits",
    "build?edits=0-1,1-2,2-0",
]
NEEDS_A_FILE = "your-data?data_part=preview"
PARTS = [part for part in every_part() if part not in (NEEDS_A_FILE, "your-network")] + VARIANTS
QUICKER = {"methods": "hill_climb,chow_liu"}  # order search on Alarm takes seconds
WITH_A_TRUTH = [part for part in PARTS if not part.startswith(("your-data", "worksheet", "segmentation"))]


def draw(part, uploads=None, **more):
    address, _, query = part.partition("?")
    settings = Settings(QUICKER | dict(parse_qsl(query)) | more)
    bench = Bench(settings, Logbook(with_extras=False), uploads or Uploads())
    scene, bench = for_the_room(labs_by_address()[address], bench)
    payload = json.loads(encode(scene.payload(settings)))
    n_steps = len(payload["scrubber"]["values"]) if scene.scrubber else 1
    assert len(scene.verdicts) in (1, n_steps)
    assert not any("nan" in verdict.split() or "– " + bench.unit.name in verdict for verdict in scene.verdicts)
    return scene, bench, payload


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
    for name, setting in draw(part, network="cancer")[1].settings.read.items():
        for text in ends(setting):
            assert not draw(part, **{"network": "cancer", name: text})[1].settings.rejected, (name, text)


@pytest.mark.parametrize("part", [part for part in PARTS if not part.startswith(("your-data", "worksheet"))])
def test_the_largest_truth_with_the_fewest_rows_and_no_prior(part):
    read = draw(part, network="cancer")[1].settings.read
    sizes = [
        each for each in read.values() if isinstance(each, Number) and re.search("samples|[Rr]ows|g images", each.label)
    ]
    fewest = {setting.name: setting.text(setting.stops[0]) for setting in sizes}
    _, bench, payload = draw(part, network="alarm", prior="0", **fewest)
    assert fewest and fewest.items() <= bench.settings.used.items()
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


@pytest.mark.parametrize("network", ["random", "own"])
@pytest.mark.parametrize("part", [part for part in PARTS if part != "worksheet"])  # it shows every number itself
def test_the_script_reproduces_the_downloaded_numbers(part, network, tmp_path, monkeypatch):
    scene, bench, _ = draw(part, Uploads(awkward_network()), network=network, n_variables="5", seed="3")
    monkeypatch.chdir(tmp_path)
    pgm.save_network(awkward_network(), "truth.bif")
    (tmp_path / "experiment.py").write_text(script(bench), encoding="utf-8")
    runpy.run_path("experiment.py")
    assert tables(bench.logbook)
    for name, record in tables(bench.logbook).items():
        downloaded = pd.read_csv(io.BytesIO(csv_with_units(record, bench.unit))).select_dtypes("number")
        assert np.allclose(pd.read_csv(f"{name}.csv").select_dtypes("number"), downloaded, equal_nan=True)
    for rows in scene.samples.values():
        (tmp_path / "rows.csv").write_bytes(table_bytes(rows()))
        assert pgm.read_table("rows.csv").to_frame().astype(str).equals(rows().to_frame().astype(str))
    assert not scene.model or scene.model().n_parameters


def test_exported_columns_carry_their_unit():
    _, bench, _ = draw("overfitting?loss=hamming_loss")
    curve, prediction = (
        list(csv.DictReader(io.StringIO(csv_with_units(r, bench.unit).decode("utf-8-sig"))))
        for r in tables(bench.logbook).values()
    )
    assert float(curve[0]["kl (bits)"]) == pytest.approx(tables(bench.logbook)["complexity_curve"].kl[0] / math.log(2))
    assert {"true_hamming_loss", "true_conditional_log_likelihood (bits)"} <= set(prediction[0])


def test_a_network_too_large_for_a_lab_is_cut_down_with_a_note():
    scene, _, _ = draw("discovery", Uploads(pgm.random_network(2000, 1000, rng=0)), network="own")
    assert "It uses the top 80" in scene.notes[0]


@pytest.mark.parametrize("part", WITH_A_TRUTH)
@pytest.mark.parametrize(
    "definitions",
    [{"A": (["a"], [], [1])}, {"A": (["a", "b"], [], [1, 0]), "B": (["a", "b"], [], [0.5, 0.5])}],
    ids=["one state", "no edges"],
)
def test_a_degenerate_network_is_drawn(part, definitions):
    scene, _, _ = draw(part, Uploads(pgm.Network.from_tables(definitions)), network="own")
    assert scene.columns and all(scene.verdicts)
