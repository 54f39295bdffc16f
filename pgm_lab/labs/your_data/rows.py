"""The rows that the Your-data lab works on: a built-in table or the visitor's own, with a share of them sealed."""

from collections.abc import Callable
from dataclasses import replace

import pgm_core as pgm
from pgm_core.experiments.own_data import Split
from pgm_lab.bench import Bench
from pgm_lab.parts.truth import OWN
from pgm_lab.scene import Scene, new_sample
from pgm_lab.settings.kinds import Choice, Number
from pgm_lab.settings.shared import SEED

TABLE = Choice(
    "table",
    "Table",
    "The built-in table, or the one that you uploaded.",
    "coronary",
    {"coronary": "Coronary", "own": "Your upload"},
    resets=("step", "variable"),
)
TEST_SHARE = Number(
    "test_share",
    "Test share (%)",
    "The share of the rows that stays sealed until you peek.",
    default=20,
    stops=range(5, 55, 5),
)
MAX_STATE_ROWS = 10_000_000  # rows times the states of all columns: a search then takes seconds
MAX_STATES = 2000
NO_TABLE = (
    "This view uses a table of your own, and the server has none: a link cannot carry one, and an upload does not "
    "outlive a server restart. Upload the file again in the sidebar."
)


def table_choice(bench: Bench) -> Choice:
    return replace(TABLE, default=OWN) if bench.uploads.table else TABLE


def chosen_rows(bench: Bench) -> pgm.Dataset | None:
    """None while the visitor's decisions about their table leave nothing to learn from."""
    if bench[table_choice(bench)] != OWN:
        return bench.run(pgm.coronary_data)
    if not bench.uploads.table:
        raise pgm.InputError(NO_TABLE)
    from pgm_lab.labs.your_data.decisions import read  # with the file readers, which only an upload needs

    return read(bench, bench.uploads.table).data


def table_name(bench: Bench) -> str:
    chosen = bench[table_choice(bench)]
    return bench.uploads.table.file_name if chosen == OWN and bench.uploads.table else chosen


def preview_of_upload(bench: Bench) -> Scene:
    from pgm_lab.labs.your_data.decisions import preview_scene

    if not bench.uploads.table:
        raise pgm.InputError(NO_TABLE)
    return preview_scene(bench, bench.uploads.table)


def on_split(view: Callable[[Bench, Split], Scene], bench: Bench) -> Scene:
    """The view's scene on a split of the rows or, if there are none yet, the preview."""
    data = chosen_rows(bench)
    if not data:
        return preview_of_upload(bench)
    n_states = sum(map(len, data.states.values()))
    if n_states > MAX_STATES:
        widest = max(data.states, key=lambda name: len(data.states[name]))
        raise pgm.InputError(
            f"The columns have {n_states:,} states in all, and this lab handles {MAX_STATES:,}. Under Preview, bin or "
            f"leave out columns such as {widest}."
        )
    split = bench.run(
        pgm.split_rows, data, bench[TEST_SHARE] / 100, max_rows=MAX_STATE_ROWS // n_states, rng=bench[SEED]
    )
    scene, unused = view(bench, split), len(data) - len(split.open) - len(split.test)
    note = (
        f"To stay quick, this lab learns from {len(split.open):,} rows picked at random, and leaves {unused:,} aside."
    )
    reshuffle = replace(new_sample(bench), label="New split", help="Shuffle the rows, and split them anew.")
    return replace(
        scene,
        controls=[*scene.controls, reshuffle],
        notes=[note, *scene.notes] if unused else scene.notes,
        samples={"all": lambda: data, "training": lambda: split.open},
    )
