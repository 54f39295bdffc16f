"""Every public function that no peer has, on a small input and on a large one."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial

import pgm_core as pgm
from benchmarks.peers import cold, published
from benchmarks.timing import Row, duration, seconds
from pgm_core.models.network import forget_marginals

Calls = dict[Callable[..., object], tuple[object, ...]]  # each function with its positional arguments

SMALL, LARGE = ("sachs", 100), ("hepar2", 10_000)
OF_FIXED_SIZE: Calls = {
    pgm.guesser_optimism: ([1, 10, 100, 1000],),
    pgm.segment_street: (),
    pgm.street_network: (),
    pgm.three_goals: (),
}


def calls(name: str, n_rows: int) -> Calls:
    truth = published(name)
    data, target = truth.sample(n_rows, rng=0), truth.dag.topological_order[len(truth.variables) // 2]
    model, sizes = pgm.fit(pgm.learn_structure(data).dag, data), [n_rows // 10, n_rows]
    few = pgm.top_of(truth, 3)
    graphs = [pgm.simpler_graph(truth), truth.dag, pgm.denser_graph(truth)]
    return {
        pgm.bayes_error: (truth, [target]),
        pgm.classification_curve: (truth, target, n_rows, n_rows),
        pgm.classifier_learning_curves: (truth, target, sizes),
        pgm.compare_graphs: (model.dag, truth.dag),
        pgm.complexity_map: (truth, sizes),
        pgm.complexity_replicates: (truth, n_rows, n_rows),
        pgm.conditional_log_likelihood: (model, data, [target]),
        pgm.data_curve: (data, truth.sample(n_rows, rng=1)),
        pgm.denser_graph: (truth,),
        pgm.draw_samples: (truth, n_rows, n_rows),
        pgm.edge_confidence: (data,),
        pgm.greedy_path: (data,),
        pgm.hamming_loss: (model, data, [target]),
        pgm.hypothesis_space: (few, n_rows, n_rows),
        pgm.judge_graphs: (truth, graphs, n_rows, n_rows),
        pgm.learning_curve: (truth, truth.dag, sizes),
        pgm.learning_curves: (truth, {str(at): pgm.Learner(dag) for at, dag in enumerate(graphs)}, sizes),
        pgm.likelihood_curve: (truth, sizes),
        pgm.log_loss: (model, truth),
        pgm.log_loss_by_variable: (model, data),
        pgm.outcome_terms: (few, pgm.fit(few.dag, data)),
        pgm.penalty_path: (truth, n_rows),
        pgm.predict_column: (data, target),
        pgm.prediction_curve: (truth, pgm.complexity_curve(truth, n_rows, n_rows, rng=0), [target]),
        pgm.prior_curve: (truth, truth.dag, n_rows, n_rows),
        pgm.recovery_curve: (truth, sizes),
        pgm.refit_optimism: (truth, [1, 10], n_rows),
        pgm.search_replay: (truth, n_rows),
        pgm.select_model: (data,),
        pgm.selection_replicates: (truth, n_rows),
        pgm.selection_trial: (truth, n_rows),
        pgm.sharpening_curve: (truth, target, n_rows, n_rows),
        pgm.simpler_graph: (truth,),
        pgm.split_rows: (data,),
        pgm.top_of: (truth, len(truth.variables) // 2),
        pgm.with_parents: (truth, target, []),
        pgm.with_table: (truth, target, truth.tables[target]),
        pgm.zero_one_loss: (model, data, [target]),
    }


def time_of(function: Callable[..., object], arguments: tuple[object, ...]) -> str:
    """From cold caches, with every option at its default."""
    seeded = partial(function, rng=0) if "rng" in inspect.signature(function).parameters else function

    def fresh() -> list[object]:
        forget_marginals()
        return [cold(value) if isinstance(value, pgm.Dataset) else value for value in arguments]

    return duration(seconds(lambda given: seeded(*given), setup=fresh, budget=0.3))


def run() -> Iterator[Row]:
    inputs = calls(*SMALL), calls(*LARGE)
    for function in inputs[0]:
        yield Row(f"`{function.__name__}`", "; ".join(time_of(function, given[function]) for given in inputs))
    for function, arguments in OF_FIXED_SIZE.items():
        yield Row(f"`{function.__name__}`", time_of(function, arguments))
