"""Every control and every hint on a screen does something."""

import re

import pytest

from pgm_lab.controller.events import Change, Press, Reply
from pgm_lab.course.lesson import lesson_files, load_lesson
from pgm_lab.settings.kinds import Number, Several, Switch
from tests.student import Student, every_part

VARIANTS = [
    "discovery?method=pc",
    "discovery?method=chow_liu",
    "discovery?discovery_part=penalty&method=chow_liu",
    "discovery?discovery_part=recovery&methods=pc",
    "discovery?discovery_part=recovery&methods=hill_climb",
    "model-selection?selection_part=optimism&candidates=refits&k=2",
    "your-data?data_part=graph&method=pc",
    "overfitting?present=1",
]
# On these tabs the prior fits the model that Download and "Make this model the truth" give.
FOR_THE_MODEL = {("your-data", "prior")}


def shown(student):
    stage = student.stage
    return stage["columns"], stage["verdicts"], stage["notes"], stage["presenting"], student.step, student.screen.dialog


def other_texts(setting):
    match setting:
        case Switch():
            return ["0", "1"]
        case Number():
            return [setting.text(setting.stops[at]) for at in (0, 1, -1)]
        case Several():
            return list(setting.options)
    return list(setting.options)


def idle_controls(student):
    """The names of the controls that change nothing, whatever they are set to."""
    address, before = student.address, shown(student)
    tries = {label: [action] for label, action in student.buttons()}
    for control in student.stage["controls"]:
        texts = control.get("values", [])
        tries |= (
            {control["name"]: [Change({control["name"]: text}) for text in texts[:3] + texts[-1:]]} if texts else {}
        )
    for field in student.fields.values():
        tries[field.setting.name] = [Change({field.setting.name: text}) for text in other_texts(field.setting)]
    tabs = student.stage["tabs"]
    for chosen_already in [
        *student.screen.link.values(),
        tabs and tabs["captions"][tabs["values"].index(tabs["value"])],
    ]:
        tries.pop(chosen_already, None)

    def has_effect(action):
        return shown(Student(address).do(action)) != before

    return {name for name, actions in tries.items() if not any(map(has_effect, actions))}


@pytest.mark.parametrize("address", [part for part in [*every_part(), *VARIANTS] if "your-network" not in part])
def test_every_control_of_a_lab_has_an_effect(address):
    student = Student(address)
    idle = {name for name in idle_controls(student) if (student.page, name) not in FOR_THE_MODEL}
    assert not idle


@pytest.mark.parametrize("name", lesson_files())
def test_a_lesson_offers_no_click_that_shows_nothing(name):
    for step in load_lesson(lesson_files()[name]).steps:
        student = Student(f"{name}?at={step.id}").do(Reply(step.id, None))
        for panel in student.panels.values():
            nodes = (
                [node for row in panel["rows"] for node in row if node["changes"]] if panel["kind"] == "graph" else []
            )
            assert nodes or panel.get("pairs") or not panel.get("hint")
            if nodes and not student.stage["locked"]:
                before = student.panels
                after = student.do(Press(nodes[0]["name"], panel["id"])).panels
                assert {**after, panel["id"]: None} != {**before, panel["id"]: None}


@pytest.mark.parametrize("address", [part for part in every_part() if "your-network" not in part])
def test_downloads_are_named_for_what_they_hold(address):
    groups = Student(address).set(dialog="download").screen.dialog.groups
    names = [offer.file_name for offers in groups.values() for offer in offers]
    assert len(set(names)) == len(names)
    assert not [name for name in names if re.search(r"_\d+\.", name)]


def test_rows_have_their_models_name_and_empty_cells_are_empty():
    student = Student("build?edits=0-1")
    lines = student.download("other_graphs.csv").decode("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines] == [
        '"model"',
        '"Chow-Liu"',
        '"Hill climbing"',
        '"PC"',
        '"True graph"',
    ]
    assert len(student.download("your_graphs.csv").splitlines()) == 3
    assert b"'" not in Student("overfitting").download("complexity_curve.csv")
