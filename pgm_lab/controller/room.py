"""What a lecturer can do with any lab: present it, hold back its result, pin a run and choose its controls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from pgm_lab.bench import Bench
from pgm_lab.controller.pin import with_pinned
from pgm_lab.lab import Lab, SceneAndBench
from pgm_lab.panels.plot import Plot
from pgm_lab.scene import Button, Scene, control_for
from pgm_lab.settings.kinds import Setting, Text

PRESENT = Text("present", "Presenter mode", "Large type and no sidebar.", "", "[01]?")
REVEALED = Text("revealed", "Revealed", "Whether presenter mode shows validation and truth.", "", "[01]?")
PIN = Text("pin", "Pinned run", "The settings of the run to compare with.", "", r"[\w%&=+.,~-]*")
SHOW = Text("show", "Visible controls", "The controls to show; by default all.", "", r"[a-z_0-9,]*")
TEACHING = (PRESENT.name, REVEALED.name, PIN.name, SHOW.name)


def is_shown(bench: Bench, name: str) -> bool:
    return not bench[SHOW] or name in bench[SHOW].split(",")


def for_the_room(lab: Lab, bench: Bench, in_sidebar: Sequence[Setting[Any]] = ()) -> SceneAndBench:
    """The lab's scene as the lecturer has set it up."""
    presenting = bench[PRESENT] == "1"
    scene, bench = lab.draw(replace(bench, concealing=presenting and bench[REVEALED] != "1"))
    this_run = {name: text for name, text in bench.settings.used.items() if name not in TEACHING}
    if bench.concealing:
        scene = scene.concealed("Your guess: what will the hidden curves look like?")
    if bench[PIN]:
        scene = with_pinned(scene, lab, bench, this_run, dict(parse_qsl(bench[PIN], keep_blank_values=True)))
    if presenting and bench[SHOW]:
        taken = {control.name for control in scene.controls}
        kept = [control_for(setting, bench.settings) for setting in in_sidebar if setting.name not in taken]
        scene = replace(scene, controls=[*scene.controls, *filter(None, kept)])

    tools = []
    if presenting:
        label, revealed = ("Reveal (R)", "1") if bench.concealing else ("Hide (R)", None)
        help = "Show or hide validation and truth."
        tools.append(Button("reveal", label, help, {REVEALED.name: revealed}, keys=("r", "b", ".")))
    if bench[PIN] or any(isinstance(panel, Plot) for panel in scene.panels):
        label, pin = ("Unpin", None) if bench[PIN] else ("Pin", urlencode(this_run))
        help = "Keep these curves, to compare with the next run."
        tools.append(Button("pin", label + " (P)" * presenting, help, {PIN.name: pin}, keys=("p",)))
    return with_presenter_button(with_chosen_controls(replace(scene, tools=tools), bench), bench), bench


def with_chosen_controls(scene: Scene, bench: Bench) -> Scene:
    return replace(
        scene,
        controls=[control for control in scene.controls if is_shown(bench, control.name)],
        tabs=scene.tabs if scene.tabs and is_shown(bench, scene.tabs.name) else None,
    )


def with_presenter_button(scene: Scene, bench: Bench) -> Scene:
    return replace(scene, tools=[*scene.tools, _presenter_button(bench)], presenting=bench[PRESENT] == "1")


def _presenter_button(bench: Bench) -> Button:
    if bench[PRESENT] == "1":
        help = "Arrow keys step, space plays, N draws a new sample, and M and L give ten times more or fewer rows."
        return Button("leave", "Leave (Esc)", help, {PRESENT.name: None, REVEALED.name: None}, keys=("Escape",))
    help = "Large type for a projector. Results stay hidden until you reveal them."
    return Button("present", "Present", help, {PRESENT.name: "1"})
