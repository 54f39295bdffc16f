"""Actions that are made faster than the screen can follow, and settings that must end with their subject."""

import pytest

import pgm_core as pgm
from pgm_core.formats.files import network_bytes
from pgm_lab.controller.events import Adopt, Change, DraftTable, GoToStep, Press, SetParents, SetTable, UndoEdit
from tests.student import Student


def at_once(student, *actions):
    """All are made on the present screen."""
    for event in [student.aimed(action) for action in actions]:
        student.do(event)
    return student


def edges(student):
    return [(arrow["parent"], arrow["child"], arrow["kind"]) for arrow in student.panels["graph"]["arrows"]]


def test_quick_presses_all_count():
    assert at_once(Student(), *[Press("seed")] * 3).screen.link["seed"] == "3"
    words = at_once(Student("classification"), *(Press(word, "words") for word in ("match", "goal", "team")))
    assert words.screen.link["evidence"].count("=yes") == 1


def test_undo_takes_back_the_edge_that_was_drawn_just_before():
    one = edges(Student("build").draw("0-1"))
    assert edges(at_once(Student("build").draw("0-1"), Press("1-2", "graph"), Press("undo"))) == one
    assert edges(at_once(Student("build"), Press("1-2", "graph"), Press("undo"))) == []


def test_undo_after_a_refusal_or_start_again_loses_nothing():
    student = Student("build").draw("0-1", "1-2")
    drawn = edges(student)
    assert student.draw("2-0").verdict.startswith("Refused")
    assert edges(student.press("Undo")) == drawn
    assert edges(student.press("Start again")) == []
    assert edges(Student(student.address).press("Undo")) == drawn


def test_a_refused_cycle_looks_refused_in_presenter_mode():
    student = Student("build?present=1").draw("0-1", "1-2", "2-0")
    assert sorted(kind for *_, kind in edges(student)) == ["cycle", "cycle", "refused"]
    assert "would be a cycle" in student.notes


def test_an_action_for_a_truth_a_method_or_a_step_that_has_gone_is_dropped():
    student = at_once(Student("build"), Change({"network": "asia"}), Press("0-1", "graph"), Change({"n_train": "50"}))
    assert (edges(student), student.screen.link["n_train"]) == ([], "50")
    assert at_once(Student("discovery"), Change({"method": "tabu"}), Change({"move": "2"})).screen.link["move"] == "end"
    lesson = Student("lesson-1")
    late = lesson.aimed(Press("seed"))
    assert lesson.do(GoToStep("iid")).do(late).screen.link["seed"] == "0"


def test_values_end_with_their_truth_or_method():
    assert Student("discovery").set(move="2").set(method="pc").screen.link["move"] == "end"
    assert Student("priors").press("Late").set(network="asia").screen.link["variable"] != "Late"
    student = Student("build?network=asia").draw("0-1").open("overfitting?network=commute")
    assert edges(student.open("build")) == []
    assert Student("priors").set(prior="10000").open("overfitting").screen.link["prior"] == "1"


def test_peeks_and_the_commitment_last_as_long_as_the_test_rows():
    def status(student):
        return student.panels["split"]["footnote"]

    student = Student("model-selection?hide_truth=1&mean_regret=0").press("Peek at the test set")
    assert "honest" in status(student.set(folds="3").set(max_parents="1"))
    student.set(step="4").press("Commit").set(folds="4")
    assert student.row("regret", "Your choice")[1] == "4"
    assert "2 models" in status(student.set(n_train="200").press("Peek at the test set"))
    assert status(student.press("New sample")) == "No peeks yet."
    assert "kl" not in student.panels


def test_a_double_click_commits_once_and_moves_no_control():
    student = Student("model-selection?hide_truth=1&mean_regret=0")
    before = [(control["name"], control["label"]) for control in student.stage["controls"]], student.stage["hint"]
    at_once(student, Press("commit", cursor="3"), Press("commit", cursor="5"))
    assert student.screen.link["committed"] == "3"
    assert ([(each["name"], each["label"]) for each in student.stage["controls"]], student.stage["hint"]) == before


def test_a_hidden_truth_is_given_away_by_no_screen_download_or_link():
    student = Student("model-selection?mean_regret=0").press("Pin").set(hide_truth="1")
    assert student.screen.link["seed"] == "1"  # the answer for seed 0 was on the opening screen
    assert "Best model" not in student.notes and "kl" not in student.panels
    groups = student.set(dialog="download").screen.dialog.groups
    offers = {offer.file_name: offer for group in groups.values() for offer in group}
    assert offers.keys() == {"select_model.csv", "training.csv", "learned.bif", "learned.xmlbif", "pgm-lab.html"}
    assert b"kl" not in offers["select_model.csv"].make()
    sharing = student.press("Commit").press("Share").screen.dialog
    other = Student(
        "model-selection?" + sharing.query(presenting=False, concealed=False, visible=list(sharing.controls))
    )
    assert other.verdict.startswith("The truth is hidden")
    assert other.set(hide_truth="0").screen.link["seed"] == "2"


def test_pin_says_where_the_turn_went():
    student = Student("overfitting?network=alarm").press("Pin")
    [before] = student.panels["kl"]["marks"]
    now, pinned = student.set(n_train="1000").panels["kl"]["marks"]
    assert (pinned["label"], pinned["x"]) == ("pinned", before["x"])
    assert f"Best model: {before['x']:.0f} → {now['x']:.0f} edges." in student.notes
    assert "Best model: stays at 9 edges." in Student().press("Pin").set(n_validation="50").notes


@pytest.mark.parametrize(
    ("address", "panel", "changes"),
    [
        ("overfitting", "kl", {"n_train": "300", "unit": "nats"}),
        ("overfitting", "kl", {"n_train": "300", "axis": "parameters"}),
        ("overfitting", "loss", {"n_train": "300", "loss": "zero_one_loss"}),
        ("sample-size?sizes_part=map", "map", {"prior": "10"}),
        ("sample-size", "map", {"prior": "10", "sizes_part": "map"}),
    ],
)
def test_the_pinned_curve_is_the_one_that_this_view_would_have_drawn(address, panel, changes):
    def curves(student, opacity):
        traces = student.panels[panel]["figure"]["data"]
        return [(trace["x"], trace["y"]) for trace in traces if trace.get("opacity") == opacity]

    student = Student(address).press("Pin").set(**changes)
    alone = Student(address).set(**dict(list(changes.items())[1:]))
    assert "Faint curves" in student.notes
    assert curves(student, 0.4) and all(curve in curves(alone, 1) for curve in curves(student, 0.4))


def test_pin_announces_no_curve_that_is_not_drawn():
    student = Student("classification?classification_part=sharpen").press("Pin").set(n_train="50").press("Ask")
    assert "no curves" in student.notes and "Faint" not in student.notes


def test_a_link_from_presenter_mode_has_the_controls_that_were_kept():
    sharing = Student("overfitting?present=1").press("Share").screen.dialog
    kept = ["n_train", "network", "prior", "replicates"]
    other = Student("overfitting?" + sharing.query(presenting=True, concealed=True, visible=kept))
    assert [control["name"] for control in other.stage["controls"]] == kept


def test_unsaved_cells_and_replaced_networks_can_be_had_back():
    student = Student("your-network?network=asia").do(Adopt()).set(variable="smoke")
    student.do(DraftTable("smoke", [[0.1, 0.5]])).set(variable="tub").open("priors").open("your-network")
    assert student.set(variable="smoke").screen.editor.rows.tolist() == [[0.1, 0.5]]
    for event in (SetParents("smoke", ["asia"]), DraftTable("smoke", None)):
        assert student.do(event).screen.editor.unsaved == []
        assert student.do(UndoEdit()).screen.editor.unsaved == ["smoke"]
    edited = student.do(SetTable("smoke", [[0.00005, 0.99995]])).screen.editor.network
    student.upload("network", "other.bif", network_bytes(pgm.load_network("cancer"), "bif"))
    assert student.do(UndoEdit()).screen.editor.network is edited


def test_a_table_keeps_its_name_and_its_separator_after_another_page_and_a_reload():
    student = Student("your-data").upload("table", "mine.csv", b"a;b\n" + b"x;1\ny;2\n" * 20).open("priors")
    reloaded = Student("priors", student.controller.uploads)
    for visitor in (student, reloaded):
        uploader, _, caption, *_ = visitor.open("your-data").screen.sidebar.items
        assert uploader.reading.default == ";" and "mine" in caption.markdown
