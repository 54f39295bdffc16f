"""A visitor's state: what travels between labs, what a link does, and what happens to events."""

import pytest

import pgm_core as pgm
from pgm_core.formats.files import network_bytes
from pgm_lab.controller.controller import Controller
from pgm_lab.controller.events import Adopt, Arrive, Change, ReadTableAgain, SendFile, SetParents, SetTable
from pgm_lab.controller.navigation import menu
from pgm_lab.paths import SITE
from pgm_lab.running.runner import Scheduler
from tests.student import Student, awkward_network


def test_only_the_truth_the_seed_and_the_unit_travel_between_labs():
    student = Student("priors?network=asia&seed=4&unit=nats&n_train=300").set(prior="10000")
    link = student.open("overfitting").screen.link
    assert [link[name] for name in ("network", "seed", "unit", "n_train", "prior")] == ["asia", "4", "nats", "100", "1"]
    link = student.open("priors").screen.link
    assert (link["n_train"], link["prior"]) == ("300", "10000")


def test_a_truth_that_nobody_chose_does_not_travel():
    assert Student(Student().address).open("classification").screen.link["network"] == "topics"


def test_a_value_that_names_variables_ends_with_its_truth():
    student = Student("build?network=asia").set(edits="0-1")
    assert student.open("segmentation").open("build").screen.link["edits"] == "0-1"
    assert "edits" not in student.open("priors").set(network="commute").open("build").screen.link
    assert "edits" not in student.set(edits="0-1").set(network="cancer").screen.link
    assert "edits" in student.set(edits="0-1").set(network="cancer").screen.link


def test_back_brings_the_screen_that_was_left():
    student = Student("overfitting?seed=2")
    address, stage = student.address, student.stage
    student.press("Late").open("priors").set(network="asia", seed="9")
    assert student.open(address).stage == stage


def test_what_a_lecturer_did_with_a_page_ends_there():
    student = Student().press("Pin").press("Present").open("priors").open("overfitting")
    assert not {"pin", "present"} & set(student.screen.link)


@pytest.mark.parametrize(
    "setting",
    [
        "network=alram",
        "network=pgm_core/catalog/networks/asia.bif",
        "n_train=-5",
        "prior=nan",
        "n_trian=30",
        "step=999",
        "variable=<b>x</b>",
    ],
)
def test_a_mistyped_link_opens_on_defaults_and_says_so_once(setting):
    student = Student(f"overfitting?{setting}")
    assert f"Ignored “{setting}”" in student.notes
    assert student.address == Student().address
    assert not student.press("New sample").notes


def test_a_refusal_keeps_the_title_and_a_control_for_its_cause():
    student = Student("discovery?network=alarm&method=exact")
    assert "at most 16 variables" in student.notes
    assert student.stage["title"] == "Discovery"
    assert [control["label"] for control in student.stage["controls"]] == ["Method", "Training samples"]
    assert student.press("Back to the defaults").address == Student("discovery").address


def test_events_wait_in_line_while_work_is_abandoned():
    class Impatient(Scheduler):
        def read_file(self, work):
            raise KeyboardInterrupt

    controller = Controller()
    controller.send(Arrive("your-network"))
    controller.send(SendFile("network", "mine.bif", network_bytes(awkward_network(), "bif")))
    controller.send(Change({"variable": "$a$"}))
    with pytest.raises(KeyboardInterrupt):
        controller.screen(Impatient())
    assert controller.screen().link == {"network": "own", "variable": "$a$"}


def test_a_slow_extra_comes_after_the_first_screen():
    class Postponing(Scheduler):
        postpones_extras = True

    def has_band(screen):
        return any("fill" in trace for trace in screen.stage["columns"][0]["panels"][0]["figure"]["data"])

    controller, later = Controller(), Postponing()
    first = controller.handle(Arrive("overfitting", {"replicates": "1", "seed": "31337"}), later)
    assert first.is_unfinished and not has_band(first)
    assert controller.finish(later) and has_band(controller.screen(later))
    assert not controller.finish(later)


def test_a_shared_link_keeps_only_the_chosen_controls():
    sharing = Student("overfitting?network=asia&step=5").press("Share").screen.dialog
    other = Student(f"overfitting?{sharing.query(presenting=True, concealed=False, visible=['n_train', 'prior'])}")
    assert [control["label"] for control in other.stage["controls"]] == ["Training samples", "Prior strength"]
    assert list(other.fields) == ["Prior strength"]
    assert other.stage["presenting"] and other.number("kl") == Student("overfitting?network=asia&step=5").number("kl")


def test_a_file_or_an_edit_that_cannot_be_used_changes_nothing():
    student = Student("your-network?network=cancer").do(Adopt())
    before = student.controller.uploads.network
    assert "cut" in student.upload("network", "cut.bif", b"network n {").screen.sidebar.problem
    assert "cycle" in student.do(SetParents("Smoker", ["Xray"])).screen.edit_problem
    assert "sum to" in student.do(SetTable("Smoker", [0.5, 0.6])).screen.edit_problem
    assert student.controller.uploads.network is before
    assert not student.do(SetTable("Smoker", [0.5, 0.5])).screen.edit_problem
    assert student.screen.editor.network.tables["Smoker"].tolist() == [0.5, 0.5]


def test_a_table_can_be_read_again_after_a_visit_to_another_page():
    student = Student("your-data").upload("table", "rows.csv", b"a;b,c;d\n" + b"x;y,z;w\nu;v,s;t\n" * 9)
    assert "3 of 3 columns of rows.csv" in student.verdict
    [reading] = [item.reading for item in student.open("priors").open("your-data").screen.sidebar.items[:1]]
    assert reading.default == ";"
    assert "2 of 2 columns of rows.csv" in student.do(ReadTableAgain({"separator": ","})).verdict


def test_a_model_of_a_table_becomes_the_truth_of_the_home_page():
    student = Student("your-data").do(Adopt())
    assert (student.page, student.screen.link["network"]) == ("overfitting", "own")
    assert student.panels["graph"]["variables"] == list(pgm.coronary_data().variables)


def test_every_menu_entry_has_its_page_file():
    assert {entry.page for entry in menu().values()} == {file.stem for file in (SITE / "pages").glob("[a-z]*.py")}
