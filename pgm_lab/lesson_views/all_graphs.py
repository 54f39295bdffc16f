"""For lessons 4 and 11: all 25 graphs on three variables, ranked under one objective."""

from dataclasses import replace

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.panels.gallery import Card, Gallery
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice, Number
from pgm_lab.settings.shared import N_TRAIN, N_VALIDATION, SEED
from pgm_lab.units import counted, number

OBJECTIVE = Choice(
    "objective",
    "Rank by",
    "The number that decides which graph is best.",
    default="log_likelihood",
    options={
        "log_likelihood": "Training likelihood",
        "bic": "BIC",
        "validation_log_loss": "Validation loss",
        "kl": "KL to the truth",
    },
)
TRIO = Choice(
    "trio", "The truth is a", "Three variables of the commute.", "chain", {"chain": "Chain", "collider": "Collider"}
)
TRIOS = {
    "chain": pgm.DAG(["Winter", "Umbrella", "Rain"], [("Winter", "Rain"), ("Rain", "Umbrella")]),
    "collider": pgm.DAG(["Rain", "Roadworks", "Traffic"], [("Rain", "Traffic"), ("Roadworks", "Traffic")]),
}
N_ROWS = replace(N_TRAIN, default=200)
ROUNDING = 1e-12
RANK = Number("rank", "Rank", "Go through the graphs from best to worst.", default=0, stops=range(25))


def scene(bench: Bench) -> Scene:
    unit, true_dag, objective = bench.unit, TRIOS[bench[TRIO]], bench[OBJECTIVE]
    names = true_dag.variables
    sizes = {"n_train": bench[N_ROWS], "n_validation": N_VALIDATION.default}
    space = bench.run(pgm.hypothesis_space, pgm.load_network("commute"), **sizes, variables=names, rng=bench[SEED])
    values = unit(space.columns[objective])
    merit = values if objective in ("log_likelihood", "bic") else -values
    places = [int((merit > own + ROUNDING * max(1, abs(own))).sum()) + 1 for own in merit]  # ties share a place
    order = sorted(range(len(places)), key=places.__getitem__)
    words = [", ".join(f"{a} → {b}" for a, b in dag.edges) or "no edges" for dag in space.dags]
    cards = [
        Card(
            [(names.index(a), names.index(b)) for a, b in space.dags[index].edges],
            f"#{places[index]} · {number(values[index])}",
            words[index],
            "true" if space.dags[index] == true_dag else "",
        )
        for index in order
    ]
    initials = [name[:2] for name in names]
    key = ", ".join(f"{initial} = {name}" for initial, name in zip(initials, names, strict=True))
    gallery = Gallery("graphs", "All 25 graphs", f"{key}; the double frame is the truth", initials, cards)
    verdicts = [
        f"Place {places[index]}: {words[index]} has {counted(space.columns['n_parameters'][index], 'parameter')}, "
        f"{OBJECTIVE.options[objective]} {number(values[index])} {unit.name}, "
        f"and ties with {counted(places.count(places[index]) - 1, 'other graph')}."
        for index in order
    ]
    truth = space.dags.index(true_dag)
    facts = {
        "winner_edges": len(space.dags[order[0]].edges),
        "true_place": places[truth],
        "true_ties": places.count(places[truth]) - 1,
    }
    return Scene(
        [Column([gallery])],
        verdicts,
        Slider(RANK, [f"{rank + 1} of 25" for rank in RANK.stops]),
        [Picker(OBJECTIVE), Slider(N_ROWS), new_sample(bench)],
        facts=facts,
    )
