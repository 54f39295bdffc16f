"""A pinned run: its curves behind the present ones, and how the result has moved."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pgm_core import InputError
from pgm_lab.bench import Bench
from pgm_lab.lab import Lab
from pgm_lab.panels.plot import Plot
from pgm_lab.running.logbook import Logbook
from pgm_lab.scene import Outcome, Panel, Scene
from pgm_lab.settings.kinds import Setting
from pgm_lab.settings.shared import OTHER_SAMPLES
from pgm_lab.settings.values import Settings

MOST_LABELS = 6  # beside one plot


def with_pinned(scene: Scene, lab: Lab, bench: Bench, this_run: Mapping[str, str], pinned: Mapping[str, str]) -> Scene:
    """The pinned run is shown as this one is: in its unit, on its axis and its tab, and at its cursor."""
    read, cursor = bench.settings.read, scene.scrubber and scene.scrubber.name
    differing = {
        name: text
        for name, text in pinned.items()
        if this_run.get(name) != text
        and name not in (cursor, OTHER_SAMPLES.name)
        and not (name in read and read[name].only_shows)
    }
    logbook = Logbook(bench.logbook.scheduler, with_extras=False)
    try:
        earlier, _ = lab.draw(Bench(Settings({**this_run, **differing}), logbook, bench.uploads, bench.concealing))
    except InputError:
        earlier = Scene([], [])
    earlier = earlier.concealed("") if bench.concealing else earlier
    twins = {panel.meaning: panel for panel in earlier.panels if isinstance(panel, Plot)}
    differences = [
        f"{read[name].label} {_shown(read[name], text)} (now {_shown(read[name], this_run.get(name, ''))})"
        for name, text in differing.items()
        if name in read and read[name].label
    ]
    if not any(isinstance(panel, Plot) and panel.meaning in twins for panel in scene.panels):
        return replace(scene, notes=[*scene.notes, "A run is pinned, but it has no curves to compare with these."])
    if not differences:
        return replace(
            scene, notes=[*scene.notes, "Pinned. Now change the rows, the sample or a model's setting, and compare."]
        )

    def with_twin(panel: Panel) -> Panel:
        return _behind(panel, twins[panel.meaning]) if isinstance(panel, Plot) and panel.meaning in twins else panel

    note = f"{_movement(earlier.outcome, scene.outcome)}Faint curves are the pinned run: {', '.join(differences)}."
    return replace(scene.with_panels(with_twin), notes=[*scene.notes, note])


def _behind(plot: Plot, pinned: Plot) -> Plot:
    curves = [line for line in pinned.lines if line.role != "guide"]
    is_roomy = len(curves) + sum(bool(line.label) for line in plot.lines) <= MOST_LABELS
    lines = [
        replace(
            line,
            x=pinned.x if line.x is None else line.x,
            label="pinned" if line.label and (is_roomy or line is curves[-1]) else "",
            readout="",
            band=None,
            fill_from=None,
            faint=True,
        )
        for line in curves
    ]
    marks = [
        mark._replace(label=mark.label and "pinned", symbol=f"{mark.symbol}-open")
        for mark in pinned.marks
        if mark.is_best
    ]
    return replace(plot, lines=[*lines, *plot.lines], marks=[*plot.marks, *marks])


def _movement(before: Outcome | None, now: Outcome | None) -> str:
    if not (before and now):
        return ""
    values = f"stays at {now.value}" if before.value == now.value else f"{before.value} → {now.value}"
    return f"{now.what}: {values} {now.unit}".strip() + ". "


def _shown(setting: Setting[Any], text: str) -> str:
    try:
        return setting.show(setting.parse(text))
    except ValueError:  # it named a part of another truth
        return text
