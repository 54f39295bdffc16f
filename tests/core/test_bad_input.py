"""Every public function, with each argument in turn replaced by each kind of wrong thing."""

import inspect
import pickle
from contextlib import suppress
from functools import partial

import pytest

import pgm_core as pgm

TRUTH = pgm.top_of(pgm.load_network("commute"), 3)
DATA = TRUTH.sample(30, rng=0)
FIRST = TRUTH.variables[0]
GOOD = {
    **dict.fromkeys(["truth", "model", "network"], TRUTH),
    **dict.fromkeys(["data", "train", "test", "source"], DATA),
    **dict.fromkeys(["dag", "learned"], TRUTH.dag),
    **dict.fromkeys(["n_train", "n_validation", "n_test", "n_rows"], 20),
    **dict.fromkeys(["train_sizes", "sizes", "n_candidates"], (5, 10)),
    **dict.fromkeys(["target", "variable"], FIRST),
    "targets": [FIRST],
    "variables": TRUTH.variables,
    "dags": [TRUTH.dag],
    "learners": {"true": pgm.Learner(TRUTH.dag)},
    "curve": pgm.complexity_curve(TRUTH, 20, 20, rng=0),
    "frame": DATA.to_frame(),
    "definitions": {"A": (["no", "yes"], [], [0.5, 0.5])},
    "parents": [],
    "rows": TRUTH.tables[FIRST],
    "n_variables": 9,
    "n_replicates": 1,
    "name_or_path": "asia",
    "path": "file.bif",
}
WRONG = [None, "asia", -1, 0.5, [], [None], [[1]], {"a": 1}, DATA.to_frame(), DATA, TRUTH, TRUTH.dag]
FUNCTIONS = [function for function in map(partial(getattr, pgm), pgm.__all__) if inspect.isfunction(function)]
CONSTRUCTORS = [pgm.DAG, pgm.SampledTruth, pgm.Dataset.from_frame, pgm.Network.from_tables]


@pytest.mark.parametrize("function", FUNCTIONS + CONSTRUCTORS, ids=lambda function: function.__name__)
def test_a_wrong_argument_raises_no_other_error_than_input_error(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parameters = [name for name in inspect.signature(function).parameters if name != "options"]
    good = {name: GOOD[name] for name in parameters if name in GOOD}
    if "learned" in good:
        good["truth"] = TRUTH.dag
    if function is pgm.read_table:
        good["path"] = "file.csv"
        DATA.to_frame().to_csv("file.csv", index=False)
    function(**good)
    crashes = []
    for name in parameters:
        for wrong in WRONG:
            try:
                with suppress(pgm.InputError):
                    function(**{**good, name: wrong})
            except Exception as error:
                crashes.append(f"{name}={type(wrong).__name__}: {error!r}")
    assert not crashes, "\n".join(crashes)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pgm.fit(TRUTH.dag, DATA.to_frame()), "source .* not DataFrame.*Dataset.from_frame"),
        (lambda: pgm.fit(TRUTH, DATA), r"dag .* not Network.*pass \.dag"),
        (lambda: pgm.entropy("asia"), "truth .* not str.*load_network"),
        (lambda: pgm.log_likelihood(DATA, TRUTH), "model must be of the type Network, not Dataset"),
        (lambda: pgm.learning_curve(TRUTH, TRUTH.dag, train_sizes=100), "train_sizes must be of the type list"),
    ],
)
def test_the_message_names_the_argument_and_the_remedy(call, message):
    with pytest.raises(pgm.InputError, match=message):
        call()


def test_checked_functions_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(FUNCTIONS)) == FUNCTIONS
