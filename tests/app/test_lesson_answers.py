"""Each question about an experiment is marked here a second time, from full joint tables and plain counting."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx
from scipy.special import rel_entr, xlogy
from scipy.stats import binom

import pgm_core as pgm
from pgm_core.catalog.greenhouse import CANDIDATES, greenhouse_network
from pgm_core.catalog.street import LABELS, PIXELS, STREET_GRAPHS
from pgm_core.experiments.replicates import replicate_seeds
from pgm_lab.course.lesson import lesson_files, load_lesson
from pgm_lab.course.marking import is_right, mark
from pgm_lab.course.steps import facts_for
from pgm_lab.course.templates import evaluate
from pgm_lab.labs.priors import view as priors
from pgm_lab.lesson_views import all_graphs
from tests.brute_force import joint

SEEDS = (0, 1, 7)
COMMUTE = pgm.load_network("commute")
TRUE = joint(COMMUTE)


def counted(data):
    table = np.zeros([len(states) for states in data.states.values()])
    np.add.at(table, tuple(data.codes.values()), 1)
    return table


def fitted(dag, data, strength=1):
    """The model's full joint table."""
    table, product = counted(data), 1
    for axis, name in enumerate(data.variables):
        cells = table.sum(
            axis=tuple(i for i, other in enumerate(data.variables) if other not in dag.family(name)), keepdims=True
        )
        cells = cells + strength / cells.size
        product = product * cells / np.maximum(cells.sum(axis=axis, keepdims=True), 1e-300)
    return product


def kl(p, q):
    return rel_entr(p, q).sum() / math.log(2)


def loss(data, q):
    return -xlogy(counted(data), q).sum() / len(data) / math.log(2)


def sample(n_rows, seed, truth=COMMUTE):
    return pgm.draw_samples(truth, n_rows, 1, seed)[0]


def path(n_rows, seed):
    """Training loss, validation loss and KL at each step."""
    train, validation = pgm.draw_samples(COMMUTE, n_rows, 1000, seed)
    grown = pgm.greedy_path(train)
    models = [fitted(grown.dag(step), train) for step in range(len(grown))]
    return np.array([[loss(train, q), loss(validation, q), kl(TRUE, q)] for q in models]).T


def prior_kls(n_rows, seed):
    return np.array(
        [kl(TRUE, fitted(pgm.denser_graph(COMMUTE), sample(n_rows, seed), a)) for a in priors.STRENGTH.stops]
    )


def ranking(trio, n_rows, seed, price):
    """The winner's number of edges, and how many other graphs tie with the true one."""
    true_dag = all_graphs.TRIOS[trio]
    data, scores = sample(n_rows, seed).select(true_dag.variables), {}
    for choice in itertools.product(*([None, pair, pair[::-1]] for pair in itertools.combinations(data.variables, 2))):
        edges = list(filter(None, choice))
        if len({child for _, child in edges}) < 3:
            dag = pgm.DAG(data.variables, edges)
            size = sum(2 ** len(parents) for parents in dag.parents.values())
            scores[dag] = xlogy(counted(data), fitted(dag, data, 0)).sum() - price * size * math.log(n_rows)
    return len(max(scores, key=scores.get).edges), sum(abs(s - scores[true_dag]) < 1e-7 for s in scores.values()) - 1


def simple_wins(n_rows, seed):
    dags = pgm.simpler_graph(COMMUTE), COMMUTE.dag
    samples = [COMMUTE.sample(n_rows, rng=each) for each in replicate_seeds(20, seed)]
    simple, true = (np.median([kl(TRUE, fitted(dag, data)) for data in samples]) for dag in dags)
    return simple <= true


def street(seed, smoothness):
    train, test = pgm.draw_samples(pgm.street_network(smoothness=smoothness), 200, 200, seed)
    labels = test.to_frame()[list(LABELS)].to_numpy()
    return [
        pgm.predict(pgm.fit(dag, train), test, LABELS, features=PIXELS).to_numpy() != labels
        for dag in STREET_GRAPHS.values()
    ]


def naive_excess(seed):
    truth = pgm.load_network("topics")
    cell = tuple(int(word in ("match", "goal", "team", "flight")) for word in truth.variables[1:])
    naive = pgm.DAG(truth.variables, [("Topic", word) for word in truth.variables[1:]])
    true, believed = (table[:, *cell] for table in (joint(truth), fitted(naive, sample(5000, seed, truth))))
    return believed[0] / believed.sum() - true[0] / true.sum()


def sharpening_hurts(seed):
    truth = pgm.load_network("topics")
    p, q = joint(truth), joint(pgm.learn_classifier(sample(5000, seed, truth), "Topic", "general"))
    plain, sharp = (xlogy(p, q**power / (q**power).sum(axis=0)).sum() for power in (1, 8))
    return sharp < plain and (q.argmax(axis=0) == (q**8).argmax(axis=0)).all()


def greenhouse_winners(seed):
    truth = greenhouse_network()
    p, models = joint(truth), [fitted(dag, truth.sample(400, rng=seed)) for dag in CANDIDATES.values()]
    axis = truth.variables.index("Blight")
    return np.argmin([kl(p, q) for q in models]), np.argmax(
        [xlogy(p, q / q.sum(axis=axis, keepdims=True)).sum() for q in models]
    )


def largest_regret(seed):
    picks, kls = pgm.selection_trial(COMMUTE, 100, rng=seed).selection.picks, path(100, seed)[2]
    return np.argmax([kls[picks[method]] for method in ("bic", "cross_validation", "log_likelihood")])


def fixed_model(seed):
    return fitted(COMMUTE.dag, pgm.draw_samples(COMMUTE, 1, 30, seed)[1], 5)


def gap(seed):
    others = (0, 1, 3, 5, 7)
    return np.abs(counted(sample(10_000, seed)).sum(axis=others) / 10_000 - TRUE.sum(axis=others)).max()


def always(condition, option):
    return option if condition else None


WEATHER = np.array([4, 2, 1, 1]) / 8
SUNNY = np.array([16, 1, 1, 1]) / 19

# The position of the right option, or the right number, for a seed.
EXPECTED = {
    "lesson-1 more-rows": lambda seed: 1 if gap(seed) < 0.02 else 2,
    "lesson-2 codes": lambda _: always(-WEATHER @ np.log2(WEATHER) < 2, 0),
    "lesson-2 zero": lambda _: always(kl(WEATHER, np.array([8, 4, 2, 0]) / 14) == math.inf, 2),
    "lesson-2 swap": lambda _: int(kl(WEATHER, SUNNY) != approx(kl(SUNNY, WEATHER))),
    "lesson-3 likelihood": lambda seed: int(2.0 ** (-500 * loss(sample(500, seed), fixed_model(seed))) == 0),
    "lesson-3 risk": lambda seed: always(
        loss(sample(10_000, seed), fixed_model(seed)) == approx(-(TRUE * np.log2(fixed_model(seed))).sum(), abs=0.15), 0
    ),
    "lesson-3 fitted": lambda seed: int(
        loss(data := sample(20, seed), fitted(COMMUTE.dag, data, 0)) < loss(data, TRUE)
    ),
    "lesson-4 space": lambda seed: ranking("chain", 200, seed, 0)[0] - 2,
    "lesson-4 bic": lambda seed: 3 - ranking("chain", 200, seed, 0.5)[0],
    "lesson-5 coin": lambda _: always(kl(np.array([0.7, 0.3]), np.array([1.0, 0.0])) == math.inf, 2),
    "lesson-5 too-strong": lambda seed: always(0 < prior_kls(100, seed).argmin() < len(priors.STRENGTH.stops) - 1, 1),
    "lesson-6 validation": lambda seed: int(
        (losses := path(100, seed)[1]).argmin() > 0 and losses[-1] > losses.min() + 0.1
    ),
    "lesson-6 gap": lambda seed: int(np.argmin(path(100, seed)[2][[0, 8]])),
    "lesson-6 check-read": lambda seed: path(100, seed)[1].argmin(),
    "lesson-7 few": lambda seed: int(simple_wins(50, seed)),
    "lesson-7 many": lambda seed: int(simple_wins(5000, seed)),
    "lesson-8 regret": largest_regret,
    "lesson-8 guessers": lambda _: always(
        0.75 < np.diff(binom.cdf(range(-1, 31), 30, 0.5) ** 1000) @ np.arange(31) / 30 < 0.8, 2
    ),
    "lesson-9 naive": lambda seed: always(naive_excess(seed) > 0.05, 0),
    "lesson-9 sharpen": lambda seed: always(sharpening_hurts(seed), 2),
    "lesson-10 scene": lambda seed: np.argmin([wrong.mean() for wrong in street(seed, 2)]),
    "lesson-10 zero-one": lambda seed: 1 + (street(seed, 2)[2].any(axis=1).mean() >= 0.7),
    "lesson-10 no-smoothness": lambda seed: int((wrong := street(seed, 0))[2].mean() >= wrong[0].mean()),
    "lesson-11 chain": lambda seed: ranking("chain", 20_000, seed, 0.5)[1],
    "lesson-11 collider": lambda seed: int(ranking("collider", 20_000, seed, 0.5)[1] == 0),
    # Winter – Rain is a line if reversing it changes no score.
    "lesson-11 classes": lambda seed: int(
        pgm.score(COMMUTE.dag, data := sample(50_000, seed))
        == approx(
            pgm.score(
                pgm.DAG(data.variables, [e[::-1] if e == ("Winter", "Rain") else e for e in COMMUTE.dag.edges]), data
            )
        )
    ),
    "lesson-11 hidden": lambda seed: int(
        {"Umbrella", "Traffic"}
        not in map(
            set, pgm.learn_structure(sample(20_000, seed).select(set(COMMUTE.variables) - {"Rain"}), "exact").dag.edges
        )
    ),
    "lesson-12 density": lambda seed: greenhouse_winners(seed)[0],
    "lesson-12 prediction": lambda seed: greenhouse_winners(seed)[1],
    "lesson-12 discovery": lambda _: np.argmin(
        [len(set(dag.edges) ^ set(greenhouse_network().dag.edges)) for dag in CANDIDATES.values()]
    ),
    "homework-1 best-edges": lambda seed: path(150, seed)[1].argmin(),
    "homework-1 optimism": lambda seed: np.diff(path(150, seed)[:2, -1])[0],
    "homework-1 kl-from-risk": lambda seed: path(150, seed)[2, 20] * math.log(2),
    "homework-1 log-likelihood": lambda seed: -150 * path(150, seed)[0, 5],
    "homework-1 best-prior": lambda seed: (kls := prior_kls(150, seed))[priors.STRENGTH.stops.index(1)] - kls.min(),
}

LESSONS = {name: load_lesson(file) for name, file in lesson_files().items()}
QUESTIONS = {
    f"{name} {step.id}": (lesson, step) for name, lesson in LESSONS.items() for step in lesson.steps if step.question
}


@pytest.mark.parametrize("name", EXPECTED)
def test_marking_agrees_with_an_independent_calculation(name):
    lesson, step = QUESTIONS[name]
    for seed in SEEDS:
        facts, expected = facts_for(lesson, step, seed), EXPECTED[name](seed)
        if step.question.options:
            assert [index for index, option in enumerate(step.question.options) if is_right(option, facts)] == [
                expected
            ]
        else:
            assert evaluate(step.question.answer, facts) == approx(expected)
            assert mark(step.question, f"{expected:.3f}", facts).right
            assert not mark(step.question, f"{expected + 1:.3f}", facts).right


def test_every_question_about_an_experiment_is_marked_twice():
    def is_live(question):
        return any(isinstance(option.right, str) for option in question.options) or any(
            map(str.isalpha, question.answer)
        )

    assert {name for name, (_, step) in QUESTIONS.items() if is_live(step.question)} == set(EXPECTED)
