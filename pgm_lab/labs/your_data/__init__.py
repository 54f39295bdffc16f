"""The Your-data lab: the same experiments on a table, with no truth to compare with."""

from functools import partial
from typing import Any

from pgm_core.catalog.coronary import CREDIT
from pgm_core.formats.kinds import SEPARATORS, TABLE_SUFFIXES
from pgm_lab.bench import Bench
from pgm_lab.lab import Lab, Part, Tabs
from pgm_lab.labs.your_data import predicting, views
from pgm_lab.labs.your_data.rows import TEST_SHARE, chosen_rows, on_split, preview_of_upload, table_choice
from pgm_lab.markdown import as_text
from pgm_lab.parts.methods import HELD_OUT, N_FOLDS
from pgm_lab.parts.path import AXIS
from pgm_lab.parts.truth import OWN
from pgm_lab.settings.kinds import Choice, Setting
from pgm_lab.settings.shared import PRIOR, SEED, UNIT
from pgm_lab.sidebar import Adoption, Caption, Entry, Folded, Item, Uploader, with_idle

MORE: list[Setting[Any]] = [TEST_SHARE, HELD_OUT, N_FOLDS, PRIOR, AXIS, UNIT, SEED]


def _uploader(bench: Bench) -> list[Item]:
    table = bench.uploads.table if bench[table_choice(bench)] == OWN else None
    reading = None
    if table and len(table.sheets) > 1:
        reading = Choice(
            "sheet", "Sheet", "Which sheet to read.", table.sheet or "", {name: name for name in table.sheets}
        )
    elif table and table.separator:
        reading = Choice("separator", "Separator", "What stands between cells.", table.separator, SEPARATORS)
    return [Uploader("table", f"A file that ends in {', '.join(TABLE_SUFFIXES)}, with one observation a row.", reading)]


def _table(bench: Bench) -> list[Item]:
    choice, upload = table_choice(bench), bench.uploads.table
    if bench[choice] == OWN:
        return [choice, Caption(as_text(upload.file_name))] if upload else [choice]
    return [choice, Caption(f"Six risk factors for heart disease in 1,841 men. *{CREDIT}*")]


def _adoption(bench: Bench) -> list[Item]:
    label = "Make this model the truth" + ", in place of your network" * bool(bench.uploads.network)
    button = Adoption(label, "The other labs will then sample from it.", "Learned from your data", "overfitting")
    return [button] if chosen_rows(bench) else []


def _sidebar(*idle: Setting[Any]) -> list[Entry]:
    return [_uploader, _table, *with_idle([Folded(MORE)], idle)]


LAB = Lab(
    "Your data",
    "your-data",
    rank=9,
    takes_uploads=True,
    content=Tabs(
        "data_part",
        "Check the reading, choose a model, look at its graph, or predict a column.",
        default="curves",
        parts={
            "preview": Part(
                preview_of_upload,
                _sidebar(*MORE),
                title="Preview",
                is_offered=lambda bench: bench[table_choice(bench)] == OWN,
            ),
            "curves": Part(partial(on_split, views.curves), [*_sidebar(), _adoption], title="Curves"),
            "graph": Part(
                partial(on_split, views.graph), [*_sidebar(HELD_OUT, N_FOLDS, AXIS, UNIT), _adoption], title="Graph"
            ),
            "predict": Part(partial(on_split, predicting.predict), _sidebar(N_FOLDS, AXIS), title="Predict"),
        },
    ),
)
