"""Structure search: speed with the final scores beside it, recovery of the true graph, and growth with the rows."""

import statistics
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
import pyagrum as gum

import pgm_core as pgm
from benchmarks.peers import agrum_learner, agrum_network, agrum_seconds, cold, published
from benchmarks.suites.density import agrum_whole_job, from_cold
from benchmarks.timing import Row, against, duration, geometric_mean, seconds
from pgm_core.evaluation.graphs import shd
from pgm_core.learning.search.learn import learn_structure

RECOVERY_SEEDS = range(7000, 7005)  # kept out of all tuning
SIGNIFICANCE = 0.05


def ours(data: pgm.Dataset, method: str, **options: object) -> float:
    return seconds(partial(learn_structure, method=method, **options), setup=partial(cold, data))


def theirs(learner: Callable[[], gum.BNLearner]) -> tuple[float, gum.DAG]:
    """The time of a pyAgrum search whose rows are already loaded, and its graph."""
    found = []
    return agrum_seconds(lambda loaded: found.append(loaded.learnDAG()), setup=learner), found[0]


def agrum_climber(frame: pd.DataFrame, truth: pgm.Network) -> gum.BNLearner:
    learner = agrum_learner(frame, truth)
    learner.useGreedyHillClimbing()
    learner.useScoreBIC()
    learner.useNoPrior()
    return learner


def agrum_pc(frame: pd.DataFrame, truth: pgm.Network) -> gum.BNLearner:
    learner = agrum_learner(frame, truth)
    learner.usePC()
    learner.useG2Test()
    learner.setPCAlpha(SIGNIFICANCE)
    learner.setPCStable(True)
    return learner


def hill_climbing(name: str, n_rows: int, truth: pgm.Network | None = None) -> Row:
    truth = truth or published(name)
    data = truth.sample(n_rows, rng=0)
    learner = partial(agrum_climber, data.to_frame(), truth)
    return with_scores(f"Hill climbing on {name}, {n_rows:,} rows", data, "hill_climb", learner)


def with_scores(task: str, data: pgm.Dataset, method: str, learner: Callable[[], gum.BNLearner]) -> Row:
    peer_time, found = theirs(learner)
    peer_dag = pgm.DAG(data.variables, [(data.variables[a], data.variables[b]) for a, b in found.arcs()])
    row = against(task, ours(data, method), pyAgrum=peer_time)
    own_score, peer_score = (pgm.score(dag, data) for dag in (learn_structure(data, method).dag, peer_dag))
    return row._replace(ours=f"{row.ours}, BIC {own_score:,.0f}", peer=f"{row.peer}, BIC {peer_score:,.0f}")


def other_methods() -> Iterator[Row]:
    from pgmpy.causal_discovery import PC, HillClimbSearch
    from pgmpy.estimators import TreeSearch

    samples = {name: published(name).sample(10_000, rng=0) for name in ("alarm", "insurance")}
    for name, data in samples.items():
        frame = data.to_frame()
        pgmpy_pc = PC(variant="stable", ci_test="g_sq", significance_level=SIGNIFICANCE, show_progress=False)
        peers = {"pgmpy": seconds(partial(pgmpy_pc.fit, frame))}
        if name == "alarm":  # on Insurance pyAgrum's PC takes minutes, so pgmpy is the faster peer
            peers["pyAgrum"], _ = theirs(partial(agrum_pc, frame, published(name)))
        yield against(f"PC on {name}, 10,000 rows", ours(data, "pc", significance=SIGNIFICANCE), **peers)

    alarm, frame = samples["alarm"], samples["alarm"].to_frame()
    yield against(
        "Chow-Liu on alarm, 10,000 rows",
        ours(alarm, "chow_liu", score="log_likelihood"),
        pgmpy=seconds(lambda: TreeSearch(frame, root_node=alarm.variables[0]).estimate(show_progress=False)),
    )
    climber = HillClimbSearch(scoring_method="bic-d", tabu_length=0, return_type="dag", show_progress=False)
    yield against(
        "Order search on alarm, 10,000 rows, against plain hill climbing",
        ours(alarm, "order"),
        pgmpy=seconds(partial(climber.fit, frame)),
    )
    for name, data in samples.items():
        time_taken = ours(data.select(data.variables[:14]), "exact")
        yield Row(f"Exact search on 14 variables of {name}, 10,000 rows", duration(time_taken))


def tabu_search(name: str, n_rows: int) -> Row:
    """Each library's own default for the length of the list and for when to stop."""
    truth = published(name)
    data = truth.sample(n_rows, rng=0)

    def learner() -> gum.BNLearner:
        loaded = agrum_climber(data.to_frame(), truth)
        loaded.useLocalSearchWithTabuList()
        return loaded

    return with_scores(f"Tabu search on {name}, {n_rows:,} rows", data, "tabu", learner)


def tan(name: str, n_rows: int) -> Row:
    from pgmpy.estimators import TreeSearch

    data = published(name).sample(n_rows, rng=0)
    frame, (target, root, *_) = data.to_frame(), data.variables
    return against(
        f"Learn a TAN classifier on {name}, {n_rows:,} rows, against the peer's graph alone",
        seconds(lambda rows: pgm.learn_classifier(rows, target, "tan"), setup=partial(cold, data)),
        pgmpy=seconds(lambda: TreeSearch(frame, root, n_jobs=1).estimate("tan", target, show_progress=False)),
    )


def recovery(name: str) -> Row:
    truth = published(name)
    samples = [truth.sample(10_000, rng=seed) for seed in RECOVERY_SEEDS]
    means = {
        method: statistics.fmean(shd(learn_structure(data, method).dag, truth.dag) for data in samples)
        for method in ("order", "hill_climb", "tabu", "pc")
    }
    shown = ", ".join(f"{method} {mean:.1f}" for method, mean in means.items())
    return Row(f"Mean SHD on {name}, five samples of 10,000 rows", shown)


def whole_job(truth: pgm.Network, n_rows: int) -> float:
    train = truth.sample(n_rows, rng=0)
    return pgm.kl_divergence(truth, pgm.fit(learn_structure(train).dag, train))


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def whole_jobs() -> Iterator[Row]:
    alarm = published("alarm")
    jobs = {n_rows: partial(whole_job, alarm, n_rows) for n_rows in (10_000, 100_000, 1_000_000)}
    times = {n_rows: from_cold(job, budget=6) for n_rows, job in jobs.items()}  # enough for a median of the largest
    peaks = {n_rows: peak_bytes(job) for n_rows, job in jobs.items()}
    yield against(
        "The whole job (sample, hill-climb, fit, exact KL) on alarm, 10,000 rows",
        times[10_000],
        pyAgrum=agrum_seconds(partial(agrum_whole_job, agrum_network(alarm), 10_000), budget=2),
    )
    for n_rows in (100_000, 1_000_000):
        yield Row(
            f"The whole job at {n_rows:,} rows, and its growth from a tenth of them",
            f"{duration(times[n_rows])} ({times[n_rows] / times[n_rows // 10]:.1f}x), "
            f"{peaks[n_rows] / 1e6:.0f} MB ({peaks[n_rows] / peaks[n_rows // 10]:.1f}x)",
        )


def run() -> Iterator[Row]:
    main = [hill_climbing(name, 10_000) for name in ("alarm", "insurance", "hepar2", "win95pts")]
    yield from main
    yield geometric_mean("Hill climbing, geometric mean of those four", main)
    for name, n_rows in [("child", 1000), ("insurance", 1000), ("water", 5000), ("andes", 2000), ("child", 100_000)]:
        yield hill_climbing(name, n_rows)
    yield hill_climbing("30 random variables of 8 states", 20_000, pgm.random_network(30, 40, n_states=8, rng=0))
    yield from whole_jobs()
    yield from other_methods()
    yield from (tabu_search("child", 1000), tabu_search("alarm", 10_000), tan("child", 2000))
    yield from map(recovery, ("alarm", "insurance", "child"))
