"""One query: set evidence by clicking, and compare the truth's answer with the classifiers'."""

from collections.abc import Mapping

import pgm_core as pgm
from pgm_core.experiments.answers import Answers, ask_models
from pgm_core.experiments.complexity import draw_samples
from pgm_lab.bench import Bench
from pgm_lab.labs.classification.task import N_ROWS, TRUTH, chosen_task
from pgm_lab.panels.graph import Arrow, Graph, Node
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.prediction import CLASSIFIER_NAMES
from pgm_lab.scene import Button, Column, Panel, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Several, join_list
from pgm_lab.settings.shared import PRIOR, SEED
from pgm_lab.units import percent

NOTHING = "none"  # an empty setting would stand for the default message
OPENING_WORDS = ("match", "goal", "team", "flight")
Evidence = Mapping[str, str]


def scene(bench: Bench) -> Scene:
    truth, target = chosen_task(bench)
    is_message = bench[TRUTH] == "topics" and target == "Topic"
    evidence = _evidence(bench, truth, target, is_message)
    train, _ = bench.run(draw_samples, truth, n_train=bench[N_ROWS], n_validation=1, rng=bench[SEED])
    models = {"Truth": truth} | {
        name: bench.run(pgm.learn_classifier, train, target, kind, equivalent_sample_size=bench[PRIOR])
        for kind, name in CLASSIFIER_NAMES.items()
    }
    answers = bench.run(ask_models, models, target, evidence)

    nodes = {name: _node(name, truth.states[name], evidence) for name in truth.variables} | {target: Node(["target"])}
    arrows = [Arrow(*edge, "faint" if is_message and edge[0] == target else "plain") for edge in truth.dag.edges]
    graph = Graph("graph", "Evidence", truth.dag, [arrows], nodes, hint="click a variable to go through its states")
    panels: list[Panel] = [_words(truth, target, evidence)] if is_message else []
    return Scene(
        columns=[Column([*panels, _answer_table(target, answers)], width=1.15), Column([graph])],
        verdicts=[_verdict(target, answers)],
        controls=[
            Slider(N_ROWS),
            Button("forget", "Observe nothing", "Remove all evidence.", _as_change({}) if evidence else {}),
            new_sample(bench),
        ],
        hint="Toggle the words of a message." if is_message else "Click variables to observe them.",
        facts={
            name.split()[0].lower(): dict(zip(answers.states, chances.tolist(), strict=True))
            for name, chances in answers.chances.items()
        },
        samples={"training": lambda: train},
        model=lambda: models[CLASSIFIER_NAMES["general"]],
    )


def _evidence(bench: Bench, truth: pgm.Network, target: str, is_message: bool) -> dict[str, str]:
    pairs = {
        f"{name}={state}": (name, state) for name, states in truth.states.items() if name != target for state in states
    }
    opening = tuple(f"{word}={'yes' if word in OPENING_WORDS else 'no'}" for word in truth.variables if word != target)
    setting = Several(
        "evidence",
        "Evidence",
        "",
        opening if is_message else (),
        dict.fromkeys([*pairs, NOTHING], ""),
        most=len(pairs) + 1,
    )
    return dict(pairs[entry] for entry in bench[setting] if entry in pairs)


def _as_change(evidence: Evidence) -> dict[str, str]:
    return {"evidence": join_list(f"{name}={state}" for name, state in evidence.items()) or NOTHING}


def _node(name: str, states: tuple[str, ...], evidence: Evidence) -> Node:
    """A click moves on to the variable's next state, and after the last to not observed."""
    following = states[states.index(evidence[name]) + 1 :] if name in evidence else states
    after = (
        {**evidence, name: following[0]}
        if following
        else {other: state for other, state in evidence.items() if other != name}
    )
    return Node(["observed" if name in evidence else ""], [evidence.get(name, "")], _as_change(after))


def _words(truth: pgm.Network, target: str, evidence: Evidence) -> Table:
    def word(name: str) -> Cell:
        tone = {"yes": "on", "no": "off"}.get(evidence.get(name, ""), "unknown")
        changes = _as_change({**evidence, name: "no" if tone == "on" else "yes"})
        return Cell(f"{name}?" if tone == "unknown" else name, tone=tone, key=name, changes=changes)

    cells = [word(name) for name in truth.variables if name != target]
    return Table(
        "words",
        "The message",
        [Sheet([], [cells[:5], cells[5:]])],
        scale="a filled word is in it, a plain one is not, and one with “?” is not observed",
        height=0,
        secret=False,
    )


def _answer_table(target: str, answers: Answers) -> Table:
    def cells(name: str, role: str) -> list[Cell]:
        if name in answers.refusals:
            too_large = isinstance(answers.refusals[name], pgm.TooLargeError)
            return [Cell("too large for exact work" if too_large else "calls this impossible", tone="muted")]
        bars = [Cell(percent(chance), note=" ", bar=chance, role=role) for chance in answers.chances[name].tolist()]
        return [*bars, Cell(answers.states[answers.best(name)], tone="strong")]

    roles = zip(["Truth", *CLASSIFIER_NAMES.values()], ["truth", *"ace"], strict=True)
    rows = [[Cell(name, role=role, tone="strong"), *cells(name, role)] for name, role in roles]
    header = ["Model", *answers.states, "MAP label"]
    return Table("answers", f"P({target} | evidence)", [Sheet(header, rows)], roomy=True)


def _verdict(target: str, answers: Answers) -> str:
    if "Truth" in answers.refusals:
        return f"No answer: {answers.refusals['Truth']}"
    best, naive = answers.best("Truth"), answers.chances.get(CLASSIFIER_NAMES["naive_bayes"])
    agreeing = sum(answers.best(name) == best for name in answers.chances) - 1
    belief = "has no answer" if naive is None else f"gives it {percent(naive[best])}"
    return (
        f"MAP label: the truth says {target} = {answers.states[best]}, with probability "
        f"{percent(answers.chances['Truth'][best])}; {agreeing} of the 3 classifiers pick it too, and naive "
        f"Bayes {belief}."
    )
