"""A sentence counts what its picture counts, and claims only what the experiment shows."""

import re

import numpy as np
import pytest

from tests.student import Student, as_number

WRONG = ("reversed", "misoriented", "spurious", "missing")


def legend(student, panel="graph"):
    return {entry["kind"]: entry["counts"] for entry in student.panels[panel]["legend"]}


def n_wrong(student):
    return np.sum([counts for kind, counts in legend(student).items() if kind in WRONG], axis=0).tolist()


def with_table(header, rows, part):
    text = "\n".join(",".join(map(str, row)) for row in [header, *rows])
    return Student("your-data").upload("table", "rows.csv", text.encode()).set(data_part=part)


@pytest.mark.parametrize("classes", [0, 1])
@pytest.mark.parametrize(
    "link",
    ["network=asia", "network=alarm&method=chow_liu", "method=pc", "hidden=Rain", "discovery_part=penalty"],
)
def test_the_legend_the_plot_and_the_sentence_count_the_same_wrong_edges(link, classes):
    student = Student(f"discovery?{link}&classes={classes}")
    [line] = student.panels["shd"]["lines"]
    assert line["y"] == n_wrong(student)
    assert all(int(n) == line["y"][-1] for n in re.findall(r"(\d+) (?:wrong|reversed) edge", student.verdict))


@pytest.mark.parametrize("link", ["hidden=Rain&n_train=20000", "hidden=Traffic", "method=pc", "network=asia&classes=0"])
def test_an_edge_is_correct_exactly_if_the_truth_panel_draws_it_so(link):
    def shape(arrow):
        ends = arrow["parent"], arrow["child"]
        return ends if arrow["directed"] else frozenset(ends)

    student = Student(f"discovery?{link}")
    true_shapes = set(map(shape, student.panels["truth"]["arrows"]))
    for arrow in student.panels["graph"]["arrows"]:
        assert (shape(arrow) in true_shapes) == (arrow["kind"] in ("correct", "missing"))


def test_pc_misorients_nothing_before_it_orients():
    counts = legend(Student("discovery?method=pc"))
    assert counts["misoriented"][0] == 0 < counts["undecided"][0]
    assert counts["undecided"][-1] == 0


@pytest.mark.parametrize(
    ("link", "lead"),
    [
        ("network=asia&method=exact&parent_bound=1", "The bound on parents is too low"),
        ("network=asia&method=chow_liu", "A tree is too simple"),
        ("network=asia&method=exact&n_train=100", "The data prefers another graph"),
        ("network=alarm", "The true graph is not the best-scoring"),
        ("network=asia&method=pc&n_train=50000", "The tests mislead"),
    ],
)
def test_discovery_names_only_a_cause_that_the_run_shows(link, lead):
    assert Student(f"discovery?{link}").verdict.startswith(lead)


def test_the_scoreboard_counts_the_edges_that_its_picture_marks():
    student = Student("lesson-12?at=scoreboard")
    wrong = n_wrong(student)
    regrets = [student.row("scoreboard", f"Model {name}")[-1] for name in "ABCD"]
    assert [0 if "best" in text else int(text) for text in regrets] == [count - min(wrong) for count in wrong]


def test_no_models_loss_is_called_the_truth():
    student = Student("classification?classification_part=complexity")
    assert {"True risk", "Bayes error"} <= {line["label"] for line in student.panels["zero_one_loss"]["lines"]}
    assert "Truth" not in {line["label"] for panel in student.panels.values() for line in panel.get("lines", ())}


@pytest.mark.parametrize("link", ["seed=0", "seed=1", "network=asia", "prior=0"])
def test_the_winner_has_the_lowest_kl_in_the_table(link):
    stage = (student := Student(f"sample-size?{link}")).stage
    for verdict, sheet in zip(stage["verdicts"], student.panels["standings"]["sheets"], strict=True):
        kl = {row[0]["text"]: as_number(row[4]["text"]) for row in sheet["rows"]}
        lowest = [name for name, value in kl.items() if value == min(kl.values()) < np.inf]
        lead = "No winner" if not lowest else "A tie" if lowest[1:] else lowest[0]
        assert lead.lower() in verdict.partition(":")[0].lower()


def test_the_crossover_is_marked_where_the_sentence_changes():
    student = Student("sample-size")
    [zone] = student.panels["kl"]["zones"]
    at = student.stage["scrubber"]["values"].index(str(zone["start"]))
    assert "too simple graph wins" in student.stage["verdicts"][at - 1]
    assert all("true graph wins" in verdict for verdict in student.stage["verdicts"][at:])


def test_classifiers_that_tie_have_no_winner():
    student = Student("classification?classification_part=sizes&network=cancer")
    lines = [line["readout"]["texts"] for line in student.panels["zero_one_loss"]["lines"] if line["readout"]]
    for verdict, texts in zip(student.stage["verdicts"], zip(*lines, strict=True), strict=True):
        assert (" wins" in verdict) == (texts.count(min(texts, key=as_number)) == 1)


def test_a_word_that_is_not_observed_does_not_look_absent():
    def look(student):
        cell = student.sheet("words")["rows"][0][0]
        return cell["text"], cell["tone"]

    student = Student("classification")
    present = look(student)
    absent = look(student.press(present[0]))
    assert len({present, absent, look(student.press("Observe nothing"))}) == 3


def test_a_country_is_joined_to_its_capital_or_the_limit_is_named():
    def countries(n_rows):
        return with_table(
            ["Country", "Capital"], [(f"land {i % 33}", f"city {i % 33}") for i in range(n_rows)], "curves"
        )

    assert "with 1 edge" in countries(1500).verdict
    assert "Country and Capital cannot be joined" in countries(500).notes


def test_an_estimate_does_not_hide_an_infinite_kl():
    shape = "network=random&n_variables=20&n_edges=40&n_states=3&edge_strength=1"
    student = Student(f"overfitting?{shape}&n_train=50000&prior=0&step=31")
    assert "estimates" in student.notes
    assert student.verdict.startswith("Infinite KL")
    assert student.number("kl") == np.inf


@pytest.mark.parametrize("seed", range(5))
def test_noise_has_no_best_classifier(seed):
    rows = np.random.default_rng(seed).choice(["a", "b", "c"], size=(300, 5))
    assert with_table("VWXYZ", rows, "predict").verdict.startswith("No clear winner")


def test_real_signal_is_recognised_with_its_baseline():
    rows = [(state, state, "xyz"[i % 3]) for i, state in enumerate("aab" * 50 + "b" * 50)]
    assert re.match(
        r"The other columns help: .* 0(\.0)?% ± .* for the commonest", with_table("ABC", rows, "predict").verdict
    )


@pytest.mark.parametrize(
    "address",
    [
        "segmentation?prior=0&n_images=5",
        f"worksheet?rows={'00' * 5}{'10' * 5}",
        "classification?classification_part=complexity&prior=0&n_train=20",
        "classification?classification_part=sharpen&prior=0&n_train=20",
        "classification?classification_part=sizes&prior=0",
        "overfitting?loss=zero_one_loss&prior=0",
    ],
)
def test_impossible_evidence_is_explained(address):
    assert re.search("impossible.* wrong", Student(address).notes)


def test_pcs_graph_is_shown_without_kl_if_it_cannot_be_fitted():
    student = Student("discovery?network=random&n_variables=30&n_edges=70&n_states=5&n_train=5000&method=pc")
    assert "graph" in student.panels and "kl" not in student.panels
    assert "too large to fit" in student.notes


def test_long_names_that_differ_at_the_end_look_different():
    header = [f"How satisfied were you with the quality of the {thing}" for thing in ("food", "room", "view")]
    student = with_table(header, [("ab"[i % 2],) * 3 for i in range(40)], "graph")
    labels = [node["label"] for row in student.panels["graph"]["rows"] for node in row]
    assert sorted(label[-4:] for label in labels) == ["food", "room", "view"]
    assert max(len(row[0]) for row in student.sheet("confidence")["rows"]) < 50
