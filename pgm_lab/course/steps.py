"""A step's picture: a lab's or a lesson's own view, under the step's settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeGuard

from pgm_core import InputError
from pgm_core.errors import check_known
from pgm_lab.bench import Bench
from pgm_lab.course.lesson import Lesson, Step, pictures
from pgm_lab.course.templates import Facts
from pgm_lab.lab import SceneAndBench
from pgm_lab.panels.graph import Graph
from pgm_lab.panels.plot import Plot
from pgm_lab.panels.table import Table
from pgm_lab.running.logbook import Logbook
from pgm_lab.running.runner import RIGHT_HERE, Scheduler
from pgm_lab.scene import Panel, Scene
from pgm_lab.settings.shared import SEED
from pgm_lab.settings.values import Settings


def step_scene(
    lesson: Lesson, step: Step, changes: Mapping[str, str], *, answered: bool, logbook: Logbook | None = None
) -> SceneAndBench:
    """The whole scene, under the step's presets and the student's changes."""
    given = presets(lesson, step, answered=answered)
    bench = Bench(Settings({**given, **changes}), logbook or Logbook(), concealing=step.conceal and not answered)
    if not step.view:
        return Scene([], []), bench
    scene, bench = pictures()[step.view].draw(bench)
    scene.payload(bench.settings)  # controls read their settings here
    for name in given.keys() - changes.keys():
        if name in bench.settings.rejected:
            raise InputError(f"The setting {name} must be {bench.settings.rejected[name]}.")
        if name not in lesson.settings:
            check_known("setting", name, bench.settings.used)
    for name in step.panels or ():
        check_known("panel", name, [panel.id for panel in scene.panels])
    return scene, bench


def presets(lesson: Lesson, step: Step, *, answered: bool) -> dict[str, str]:
    values = lesson.settings | step.settings | (step.then if answered else {})
    return {name: str(int(value) if isinstance(value, bool) else value) for name, value in values.items()}


def facts_for(lesson: Lesson, step: Step, seed: int, scheduler: Scheduler = RIGHT_HERE) -> Facts:
    """The facts that a question is marked from: those of the step as written, on the student's own sample."""
    logbook = Logbook(scheduler, with_extras=False)
    return step_scene(lesson, step, {SEED.name: str(seed)}, answered=True, logbook=logbook)[0].facts


def staged(scene: Scene, step: Step, *, answered: bool) -> Scene:
    """Only the panels and controls that the step needs. Before the answer, nothing that gives it away."""
    scene = replace(scene.only(step.panels, step.controls), title="", hint="", locked=step.still)
    scene = scene.with_panels(lambda panel: panel.without(step.hide) if isinstance(panel, Plot | Table) else panel)
    scene = scene.with_panels(lambda panel: panel.inert() if _opens_nothing(panel, step) else panel)
    scene = replace(scene, verdicts=[step.verdict] if step.verdict else scene.verdicts)
    if answered or step.play_first:
        return scene
    scene = scene.concealed("") if step.conceal else scene
    return replace(scene, controls=[], locked=True, verdicts=["Your prediction first: the picture waits for it."])


def _opens_nothing(panel: Panel, step: Step) -> TypeGuard[Graph]:
    return isinstance(panel, Graph) and bool(panel.opens) and step.panels is not None and panel.opens not in step.panels
