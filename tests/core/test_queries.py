import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.evaluation.prediction import bayes_error, prediction_losses
from pgm_core.inference import predictor as predictor_module
from pgm_core.inference.queries import map_query, predict, predict_probabilities, query
from pgm_core.models import network as network_module
from tests.brute_force import cross_entropy, joint, networks, rival, rows, seeds


def split(network, seed):
    """Random targets and features. The other variables are hidden."""
    rng = np.random.default_rng(seed)
    first, *rest = rng.permutation(network.variables).tolist()
    roles = rng.choice(["target", "feature", "feature", "hidden"], len(rest))
    return (
        [first, *(name for name, role in zip(rest, roles, strict=True) if role == "target")],
        [name for name, role in zip(rest, roles, strict=True) if role == "feature"],
    )


def table_over(network, variables):
    return np.einsum(joint(network), range(len(network.variables)), list(map(network.variables.index, variables)))


def own_marginals(table):
    return [np.einsum(table, range(table.ndim), [axis]) for axis in range(table.ndim)]


def losses_by_enumeration(model, weights, targets, features, decision):
    believed, total = table_over(model, [*features, *targets]), np.zeros(3)
    for cell in zip(*weights.nonzero(), strict=True):
        table, labels = believed[cell[: len(features)]], np.array(cell[len(features) :])
        if not table.any():
            total += weights[cell] * np.array([1, 1, -math.inf])
            continue
        best = np.unravel_index(table.argmax(), table.shape)
        decided = best if decision == "map" else [own.argmax() for own in own_marginals(table)]
        log_probability = math.log(believed[cell] / table.sum()) if believed[cell] else -math.inf
        total += weights[cell] * np.array([(labels != best).any(), (labels != decided).mean(), log_probability])
    return tuple(total)


@settings(max_examples=150)
@given(networks(max_variables=6, zeros=True), seeds)
def test_queries_and_map_agree_with_enumeration(network, seed):
    targets, features = split(network, seed)
    data = rival(network, seed).sample(4, rng=seed)
    everything = table_over(network, [*features, *targets])
    by_map = predict(network, data, targets, features=features)
    by_marginal = predict(network, data, targets, features=features, decision="marginal")
    probabilities = predict_probabilities(network, data, targets, features=features)
    for row in range(len(data)):
        evidence = {name: network.states[name][data.codes[name][row]] for name in features}
        table = everything[tuple(data.codes[name][row] for name in features)]
        if not table.any():
            for ask in (query, map_query):
                with pytest.raises(pgm.InputError, match="probability zero"):
                    ask(network, targets, evidence=evidence)
            assert all(frame.iloc[row].isna().all() for frame in (by_map, by_marginal, probabilities))
            continue
        table = table / table.sum()
        posterior, best = query(network, targets, evidence=evidence), map_query(network, targets, evidence=evidence)
        assert posterior.to_numpy() == approx(table.ravel())
        assert posterior[tuple(best.values()) if len(best) > 1 else best[targets[0]]] == approx(table.max())
        assert by_map.iloc[row].to_dict() == best
        for name, own in zip(targets, own_marginals(table), strict=True):
            assert probabilities[name].iloc[row].to_numpy() == approx(own)
            assert by_marginal[name][row] == network.states[name][own.argmax()]


@settings(max_examples=100)
@given(networks(zeros=True), seeds, st.booleans(), st.sampled_from(["map", "marginal"]))
def test_losses_agree_with_enumeration_and_never_beat_the_floor(truth, seed, zeros, decision):
    model, data = rival(truth, seed, zeros), truth.sample(600, rng=seed)
    targets, features = split(truth, seed)
    variables = [*features, *targets]
    for source, weights in ((data, data.marginal(variables)), (truth, table_over(truth, variables))):
        losses = prediction_losses(model, source, targets, features=features, decision=decision)
        assert losses == approx(losses_by_enumeration(model, weights, targets, features, decision), abs=1e-9)
    floor = bayes_error(truth, targets, features=features)
    assert floor == approx(losses_by_enumeration(truth, weights, targets, features, "marginal"), abs=1e-9)
    assert (np.subtract(losses, floor) * [1, 1, -1] > -1e-9).all()


@given(networks(min_variables=3, zeros=True), seeds)
def test_batches_do_not_change_the_answer(truth, seed):
    (targets, features), data = split(truth, seed), truth.sample(50, rng=seed)
    task = (rival(truth, seed, zeros=True), data, targets)
    whole, losses = predict(*task, features=features), prediction_losses(*task, features=features)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(predictor_module, "ROWS_PER_BATCH", 7)
        assert predict(*task, features=features).equals(whole)
        assert prediction_losses(*task, features=features) == approx(losses)


@given(networks(zeros=True), st.booleans())
def test_a_networks_own_families_are_right_in_one_pass_or_one_by_one(network, one_pass):
    network_module.forget_marginals()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pgm_core.inference.marginals.MAX_CELLS_IN_ONE_PASS", 10**6 * one_pass)
        for family in map(network.dag.family, network.variables):
            assert network.marginal(family) == approx(table_over(network, family))
        assert bool(network._family_marginals()) == one_pass
    assert pgm.entropy(network) == approx(cross_entropy(joint(network), joint(network)))
    assert pgm.kl_divergence(network, network) == 0


@pytest.mark.parametrize("features", [None, [f"X{i}" for i in range(100)]], ids=["observed", "hidden"])
def test_evidence_far_below_the_smallest_number_does_not_underflow(features):
    """Fifty witnesses favour one state of H by 10^450, and fifty favour the other, through a copy of H."""
    rare = [[1e-9, 1 - 1e-9], [0.5, 0.5]]
    witnesses = {f"X{i}": ("xo", ["H"], rare) if i < 50 else ("xo", ["Copy"], rare[::-1]) for i in range(100)}
    definitions = {"H": ("ab", [], [0.3, 0.7]), "Copy": ("ab", ["H"], np.eye(2)), **witnesses}
    model = pgm.Network.from_tables({name: (list(own), *rest) for name, (own, *rest) in definitions.items()})
    data = rows(model.variables, ("bb" + "x" * 100 + " ") * 300, model.states)
    targets = ["H"] if features else ["H", "Copy"]
    assert predict_probabilities(model, data, targets, features=features)["H", "b"].to_numpy() == approx(0.7)
    assert prediction_losses(model, data, targets, features=features) == approx((0, 0, math.log(0.7)))


def test_an_impossible_row_is_an_error_even_when_its_cause_is_unconnected():
    model = pgm.Network.from_tables({"A": (["0", "1"], [], [1, 0]), "B": (["0", "1"], [], [0.9, 0.1])})
    assert prediction_losses(model, rows("AB", "00 00 00 10"), ["B"]) == (0.25, 0.25, -math.inf)


def test_ties_go_to_the_first_state_despite_rounding():
    model = pgm.Network.from_tables({"A": (["first", "second", "third"], [], [0.1 + 0.35, 0.45 + 1e-16, 0.1])})
    assert map_query(model, ["A"]) == {"A": "first"}


def test_states_are_matched_by_name():
    truth = pgm.load_network("survey")
    model = pgm.fit(truth.dag, truth.sample(100, rng=0))
    flipped = {name: own[::-1] for name, own in truth.states.items()}
    for source in (truth, truth.sample(100, rng=1), pgm.SampledTruth(truth)):
        expected = prediction_losses(model, source, ["T", "E"])
        assert prediction_losses(model, source.with_states(flipped), ["T", "E"]) == approx(expected)


def test_an_exact_risk_needs_only_the_markov_blanket_or_is_refused():
    alarm = pgm.load_network("alarm")
    sampled = pgm.SampledTruth(alarm)
    exact, estimate = bayes_error(alarm, ["HYPOVOLEMIA"]), bayes_error(sampled, ["HYPOVOLEMIA"])
    assert 0 < abs(exact.zero_one_loss - estimate.zero_one_loss) < 0.005
    assert prediction_losses(pgm.fit(alarm.dag, alarm, equivalent_sample_size=0), alarm, ["HYPOVOLEMIA"]) == approx(
        exact
    )
    assert pgm.entropy(sampled) == pgm.log_loss(alarm, sampled.reference) != pgm.entropy(alarm)
    tracemalloc.start()
    for call in (lambda: bayes_error(alarm, alarm.variables[::2]), lambda: query(alarm, alarm.variables)):
        with pytest.raises(pgm.TooLargeError):
            call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6
    assert len(map_query(alarm, alarm.variables)) == 37


def test_an_entropy_too_large_is_refused_before_any_family_is_worked_out():
    tangled = pgm.random_network(300, 1100, rng=0)
    tracemalloc.start()
    with pytest.raises(pgm.TooLargeError):
        pgm.entropy(tangled)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6
    assert math.isfinite(pgm.entropy(pgm.SampledTruth(tangled, reference=tangled.sample(100, rng=0))))


ASIA = pgm.load_network("asia")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: query(ASIA, ["dysp"], evidence={"smoke": "no", "tub": "yes", "xray": "no", "either": "no"}),
            "evidence tub = yes, either = no has probability zero",
        ),
        (lambda: query(ASIA, ["lung"], evidence={"smoke": "Yes"}), "state of smoke: 'Yes'. Did you mean 'yes'"),
        (lambda: query(ASIA, ["lung"], evidence={"smok": "yes"}), "'smok'. Did you mean 'smoke'"),
        (lambda: map_query(ASIA, ["lung"], evidence={"lung": "yes"}), "lung is both a target and evidence"),
        (lambda: query(ASIA, ["lung"], evidence=["smoke"]), "dictionary"),
        (lambda: query(ASIA, "lung"), "list"),
        (lambda: query(ASIA, []), "at least one target"),
        (lambda: query(ASIA, ["lung", "lung"]), "twice"),
        (lambda: prediction_losses(ASIA, ASIA, ["lung"], features=["lung"]), "lung is both"),
        (lambda: prediction_losses(ASIA, ASIA, ["lung"], decision="best"), "decision 'best'"),
        (lambda: prediction_losses(ASIA, ASIA.sample(0), ["lung"]), "no rows"),
        (lambda: prediction_losses(ASIA, ASIA.sample(5).to_frame(), ["lung"]), "Dataset.from_frame"),
        (lambda: predict(ASIA, ASIA.sample(5).select(["xray"]), ["lung"]), "no asia.*features="),
        (lambda: predict(ASIA, ASIA, ["lung"]), "Dataset"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(pgm.InputError, match=message):
        call()
