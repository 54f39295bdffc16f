"""What users keep must open whole in every later release. Never change these examples: add a migration."""

import re
from urllib.parse import parse_qsl

import pytest

from pgm_core.formats.files import parse_network
from pgm_lab.course.source_code import source_code
from pgm_lab.paths import OWN_LESSONS
from tests.student import Student

# Each link with the numbers that its verdict gave.
LINKS = [
    (
        "overfitting",
        "network=asia&n_validation=500&prior=2&loss=log_loss&axis=edges&unit=bits&seed=7&n_train=137&step=6",
        ["0.043"],
    ),
    (
        "priors",
        "network=random&n_variables=6&n_edges=7&n_states=3&edge_strength=0.5&network_seed=2&seed=1&graph=dense&prior=5&n_train=80",
        ["1.478"],
    ),
    ("build", "network=commute&seed=3&edits=0-2,2-3&n_train=200", ["0.463"]),
    ("discovery", "network=child&seed=3&method=hill_climb&score=bic&n_train=500&move=end", ["40.70"]),
    ("segmentation", "noise=0.3&smoothness=2&n_images=200&seed=1&decision=map", ["11.4", "14.9", "89.5", "97.5"]),
]
# The functions and classes that `code` could name, and that have moved or gone since.
CODE_IN_FORMAT_1 = """
outcome_table learning.search.order.Choice
errors._classes evaluation.graphs._edges_by_pair evaluation.graphs._status
evaluation.likelihood.stacked_log_loss evaluation.prediction._harmless_zeros experiments.basics.outcome_table
experiments.classification._losses_by_row experiments.complexity._curve_frame experiments.graph_fit.GraphFit
experiments.graph_fit.JudgedGraphs experiments.graph_fit._families experiments.graph_fit._judge
experiments.graph_fit._three_variable_dags experiments.graph_fit.hypothesis_space experiments.graph_fit.judge_graphs
experiments.recovery._resampled_class experiments.selection._trial_frame learning.classifiers._gains
learning.cross_validation._held_out_losses learning.parameters._estimate_tables learning.parameters.estimate_rows
learning.path.first_best learning.search.result.Step learning.small_tables.SmallTables models.dataset._encode
models.dataset._recode models.elimination.Factor models.elimination.Step models.elimination._Neighbourhoods
models.elimination.eliminate models.elimination.elimination_order models.elimination.factor_marginals
models.elimination.finite models.elimination.log_sum models.elimination.product models.elimination.remove_variables
models.elimination.sizes_of models.elimination.step_marginals models.elimination.sum_to models.elimination.with_axes
models.network._plan_each_family models.network._whole_order models.network.cached_marginal
models.network.family_marginals models.posterior.Evidence models.posterior.Posterior models.posterior.Predictor
models.posterior._at models.posterior._first_best models.posterior.batches models.posterior.logarithms
models.queries._checked_case models.queries._impossible models.queries._own_index models.queries._posterior
models.queries._posteriors models.queries._state_index models.queries.checked_task models.queries.map_query
models.queries.predict models.queries.predict_probabilities models.queries.query models.queries.shared_states
models.sampling._winning_states models.sampling.ticket_runs models.variables.as_rows models.variables.cell_index
"""
SAVED_BIF = b'''network unknown {
}
variable "a ""b""" {
  type discrete [ 2 ] { no, "y, es" };
}
probability ( "a ""b""" ) {
  table 0.25, 0.75;
}
'''


@pytest.mark.parametrize(("lab", "link", "numbers"), LINKS)
def test_a_link_gives_the_same_numbers(lab, link, numbers):
    student = Student(f"{lab}?{link}")
    assert re.findall(r"\d+\.\d+", student.verdict) == numbers
    assert dict(parse_qsl(link)).items() <= student.screen.link.items()
    assert not student.notes


def test_a_link_keeps_its_peeks_its_commitment_and_its_pin():
    student = Student("model-selection?hide_truth=1&mean_regret=0&sealed=0d2147&peeked=3&peek=5&committed=4")
    assert student.row("regret", "Your choice")[1] == "4"
    assert "at 5 edges. These rows have judged 2 models" in student.panels["split"]["footnote"]
    assert "at 3 edges" in Student("your-data?sealed=460d11&peek=3").panels["split"]["footnote"]
    assert "Training samples 30" in Student("overfitting?pin=network%3Dcommute%26n_train%3D30%26step%3D4").notes


def test_a_saved_network_opens():
    network = parse_network(SAVED_BIF, "saved.bif")
    assert network.states == {'a "b"': ("no", "y, es")}
    assert network.tables['a "b"'].tolist() == [0.25, 0.75]


def test_a_lesson_that_names_a_function_of_the_first_release_shows_code():
    assert all(re.search("^(def|class) ", source_code([name]), re.M) for name in CODE_IN_FORMAT_1.split())


def test_a_lesson_that_hides_a_column_by_its_first_name_still_hides_it(tmp_path, monkeypatch):
    step = 'id = "a"\ntitle = "A"\nview = "coin"\nhide = ["Imaginary"]\ncode = "learning.parameters.estimate_rows"'
    (tmp_path / "old.toml").write_text(f'title = "Old"\nquestion = "?"\n[[step]]\n{step}\n')
    monkeypatch.setenv(OWN_LESSONS, str(tmp_path))
    assert Student("old").sheet("coin")["header"] == ["Side", "Seen", "Estimate", "Truth"]
