"""What a lecturer can do with any lab: present it, hold back its result, pin a run and choose its controls."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from pgm_lab.bench import Bench
from pgm_lab.lab import Lab, SceneAndBench
from pgm_lab.panels.plot import Plot
from pgm_lab.running.logbook import Logbook
from pgm_lab.scene import Button, Panel, Scene
from pgm_lab.settings.kinds import Text
from pgm_lab.settings.shared import OTHER_SAMPLES
from pgm_lab.settings.values import Settings

PRESENT = Text("present", "Presenter mode", "Large type and no sidebar.", "", "[01]?")
REVEALED = Text("revealed", "Revealed", "Whether presenter mode shows validation and truth.", "", "[01]?")
PIN = Text("pin", "Pinned run", "The settings of the run to compare with.", "", r"[\w%&=+.,~-]*")
SHOW = Text("show", "Visible controls", "The controls to show; by default all.", "", r"[a-z_0-9,]*")
TEACHING = (PRESENT.name, REVEALED.name, PIN.name, SHOW.name)


def is_shown(bench: Bench, name: str) -> bool:
    return not bench[SHOW] or name in bench[SHOW].split(",")


def for_the_room(lab: Lab, bench: Bench) -> SceneAndBench:
    """The lab's scene as the lecturer has set it up."""
    presenting = bench[PRESENT] == "1"
    scene, bench = lab.draw(replace(bench, concealing=presenting and bench[REVEALED] != "1"))
    this_run = {name: text for name, text in bench.settings.used.items() if name not in TEACHING}
    if bench[PIN]:
        scene = _with_pinned(scene, lab, bench, this_run)
    if bench.concealing:
        scene = scene.concealed("Your guess: what will the hidden curves look like?")

    tools = []
    if presenting:
        label, revealed = ("Reveal (R)", "1") if bench.concealing else ("Hide (R)", None)
        tools.append(
            Button(
                "reveal", label, "Show or hide validation and truth.", {REVEALED.name: revealed}, keys=("r", "b", ".")
            )
        )
    if any(isinstance(panel, Plot) for column in scene.columns for panel in column.panels):
        label, pin = ("Unpin", None) if bench[PIN] else ("Pin", urlencode(this_run))
        tools.append(
            Button(
                "pin",
                label + " (P)" * presenting,
                "Keep these curves, to compare with the next run.",
                {PIN.name: pin},
                keys=("p",),
            )
        )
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
        help = "Arrow keys step, space plays, and N draws a new sample."
        return Button("present", "Leave (Esc)", help, {PRESENT.name: None, REVEALED.name: None}, keys=("Escape",))
    help = "Large type for a projector. Results stay hidden until you reveal them."
    return Button("present", "Present", help, {PRESENT.name: "1"})


def _with_pinned(scene: Scene, lab: Lab, bench: Bench, this_run: dict[str, str]) -> Scene:
    """Add the pinned run's curves, faintly, to each plot that measures the same thing."""
    settings = dict(parse_qsl(bench[PIN]))
    earlier, _ = lab.draw(Bench(Settings(settings), Logbook(bench.logbook.scheduler, with_extras=False), bench.uploads))
    plots = [panel for column in earlier.columns for panel in column.panels if isinstance(panel, Plot)]

    def with_twin(panel: Panel) -> Panel:
        twin = next((plot for plot in plots if isinstance(panel, Plot) and plot.meaning == panel.meaning), None)
        if not (twin and isinstance(panel, Plot)):
            return panel
        faint = [
            replace(
                line,
                x=twin.x if line.x is None else line.x,
                label="",
                readout="",
                band=None,
                fill_from=None,
                faint=True,
            )
            for line in twin.lines
            if line.label
        ]
        return replace(panel, lines=[*faint, *panel.lines])

    ignored = (OTHER_SAMPLES.name, scene.scrubber and scene.scrubber.name)
    differences = [
        f"{bench.settings.read[name].label} {text}"
        for name, text in settings.items()
        if this_run.get(name, text) != text and name not in ignored and bench.settings.read[name].label
    ]
    note = (
        f"Faint curves are the pinned run: {', '.join(differences)}."
        if differences
        else "Pinned. Now change something, and compare."
    )
    return replace(scene.with_panels(with_twin), notes=[*scene.notes, note])
