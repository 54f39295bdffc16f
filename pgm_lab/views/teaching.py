"""What a lecturer can do with any lab: present it, hold back its result, pin a run and choose its controls."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from pgm_lab.controls import OTHER_SAMPLES
from pgm_lab.panels.plot import Plot
from pgm_lab.scene import Button, Panel, Scene, View
from pgm_lab.settings import Text
from pgm_lab.views.truth import exact_or_estimated
from pgm_lab.visit import Visit

PRESENT = Text("present", "Presenter mode", "Large type and no sidebar.", "", "[01]?")
REVEALED = Text("revealed", "Revealed", "Whether presenter mode shows validation and truth.", "", "[01]?")
PIN = Text("pin", "Pinned run", "The settings of the run to compare with.", "", r"[\w%&=+.,~-]*")
SHOW = Text("show", "Visible controls", "The controls to show; by default all.", "", r"[a-z_0-9,]*")
TEACHING = (PRESENT.name, REVEALED.name, PIN.name, SHOW.name)


def is_shown(visit: Visit, name: str) -> bool:
    return not visit[SHOW] or name in visit[SHOW].split(",")


def for_the_room(view: View, visit: Visit) -> Scene:
    """The view's scene as the lecturer has set it up."""
    presenting = visit[PRESENT] == "1"
    visit.concealing = presenting and visit[REVEALED] != "1"
    scene = exact_or_estimated(view, visit)
    this_run = {name: text for name, text in visit.used.items() if name not in TEACHING}
    if visit[PIN]:
        scene = _with_pinned(scene, view, visit, this_run)
    if visit.concealing:
        scene = scene.concealed("Your guess: what will the hidden curves look like?")

    tools = []
    if presenting:
        label, revealed = ("Reveal (R)", "1") if visit.concealing else ("Hide (R)", None)
        tools.append(
            Button(
                "reveal", label, "Show or hide validation and truth.", {REVEALED.name: revealed}, keys=("r", "b", ".")
            )
        )
    if any(isinstance(panel, Plot) for column in scene.columns for panel in column.panels):
        label, pin = ("Unpin", None) if visit[PIN] else ("Pin", urlencode(this_run))
        tools.append(
            Button(
                "pin",
                label + " (P)" * presenting,
                "Keep these curves, to compare with the next run.",
                {PIN.name: pin},
                keys=("p",),
            )
        )
    return replace(
        scene,
        controls=[control for control in scene.controls if is_shown(visit, control.name)],
        tabs=scene.tabs if scene.tabs and is_shown(visit, scene.tabs.name) else None,
        tools=[*tools, presenter_button(visit)],
        presenting=presenting,
    )


def presenter_button(visit: Visit) -> Button:
    if visit[PRESENT] == "1":
        help = "Arrow keys step, space plays, and N draws a new sample."
        return Button("present", "Leave (Esc)", help, {PRESENT.name: None, REVEALED.name: None}, keys=("Escape",))
    help = "Large type for a projector. Results stay hidden until you reveal them."
    return Button("present", "Present", help, {PRESENT.name: "1"})


def _with_pinned(scene: Scene, view: View, visit: Visit, this_run: dict[str, str]) -> Scene:
    """Add the pinned run's curves, faintly, to each plot that measures the same thing."""
    settings = dict(parse_qsl(visit[PIN]))
    earlier = exact_or_estimated(view, Visit(settings | {OTHER_SAMPLES.name: "0"}, visit.progress, visit.uploads))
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
        f"{visit.labels[name]} {text}"
        for name, text in settings.items()
        if this_run.get(name, text) != text and name not in ignored and visit.labels[name]
    ]
    note = (
        f"Faint curves are the pinned run: {', '.join(differences)}."
        if differences
        else "Pinned. Now change something, and compare."
    )
    return replace(scene.with_panels(with_twin), notes=[*scene.notes, note])
