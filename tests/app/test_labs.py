"""What each lab shows and says, through the controller. tests/browser checks that it is drawn."""

import math
import re

from pytest import approx

import pgm_core as pgm
from tests.student import Student

BITS = math.log(2)
COMMUTE = pgm.load_network("commute")


def test_prediction_losses_for_chosen_targets():
    student = Student("overfitting?step=9").set(loss="hamming_loss")
    assert (student.panels["loss"]["title"], student.fields["Targets"].value) == ("Hamming loss of Late", ("Late",))
    expected = pgm.hamming_loss(pgm.complexity_curve(COMMUTE, 100, 1000, rng=0).model(9), COMMUTE, ["Late", "Rain"])
    assert student.set(targets="Late,Rain").number("truth-hamming_loss") == approx(100 * expected, abs=0.06)


def test_a_truth_too_tangled_for_exact_work_is_labelled_an_estimate():
    student = Student("overfitting?network=random&n_variables=30&n_edges=110&n_states=5")
    assert "estimates from 50,000 fresh rows" in student.notes
    assert re.fullmatch(r"≈ [\d.]+ ± 0\.0\d+ bits", student.panels["kl"]["lines"][0]["readout"]["texts"][student.step])


def test_learning_curves_cross_and_kl_splits_exactly():
    student = Student("sample-size")
    assert student.verdict.startswith("The too simple graph wins")
    assert student.set(size="5000").verdict.startswith("The true graph wins")
    assert student.number("kl") == approx(student.number("structure") + student.number("estimation"), abs=2e-4)


def test_the_empirical_distribution_of_the_coronary_truth():
    student = Student("sample-size?network=coronary&empirical=1&size=200")
    assert "Reinis" in student.screen.sidebar.items[1].markdown
    assert student.row("standings", "Empirical")[-1] == "20 of 20"
    assert "∞" not in student.set(size="20000").row("standings", "Empirical")


def test_the_map_and_the_classic_alarm_experiment():
    student = Student("sample-size?network=sachs").press("Map")
    few, many = (int(re.search(r"has (\d+) edge", student.set(map_size=size).verdict)[1]) for size in ("10", "10000"))
    assert few < many
    student.press("Five priors").press("The classic Alarm experiment")
    assert student.screen.link["network"] == "alarm"
    assert re.search("At 1,000 rows.*infinite in 20 of 20", student.verdict)


def test_optimism_grows_with_candidates():
    student = Student("model-selection?mean_regret=0").press("Winner's optimism")
    assert student.set(k="1").number("validation") == 50
    assert student.set(k="1000").number("validation") == approx(79, abs=1)
    assert re.search("best of 100 refits .* lower than", student.set(candidates="refits", k="100").verdict)


def test_the_penalty_runs_from_dense_to_empty_and_recovery_improves():
    student = Student("discovery?n_train=200").press("Penalty")
    assert student.set(penalty_step="0").verdict.startswith("Too lenient")
    assert "keeps 0 edges" in student.set(penalty_step=student.stage["scrubber"]["values"][-1]).verdict
    few = student.press("Recovery").set(recovery_size="30").number("shd-order")
    assert student.set(recovery_size="10000").number("shd-order") < few / 3


def test_evidence_is_clicked_on_any_truth_and_impossible_evidence_is_named():
    student = Student("classification?network=asia").press("tub").press("either").press("either")
    assert re.search("No answer.*either.*no", student.verdict)
    assert "bronc = no, with probability 55.0%" in student.press("Observe nothing").verdict
    assert b'"Naive Bayes","yes"' in student.download("ask_models.csv")


def test_each_methods_regret_is_the_librarys():
    student, trial = Student("model-selection?seed=3"), pgm.selection_trial(COMMUTE, 100, rng=3)
    mean = pgm.selection_replicates(COMMUTE, 100, rng=3).regrets("log_likelihood").mean()
    assert student.row("regret", "Training likelihood")[1:] == [
        "24",
        f"{trial.regret(24) / BITS:.3f}",
        f"{mean / BITS:.3f}",
    ]
    assert len(student.sheet("regret")["rows"]) == 7
    assert student.panels["split"]["frames"][0][-1][0] == "CV fold 5"


def test_hill_climbing_gets_stuck_on_alarm_and_exact_search_declines():
    student = Student("discovery?network=alarm&n_train=10000")
    assert student.verdict.startswith("The search got stuck")
    assert "16" in student.set(method="exact").notes
    assert student.set(method="pc").verdict.startswith("The tests mislead")
