"""What Share and Download offer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.controller.room import PRESENT, REVEALED, SHOW
from pgm_lab.export.numbers import csv_with_units, tables
from pgm_lab.export.offline import offline_page
from pgm_lab.export.script import DATA_FILE, NETWORK_FILE, script
from pgm_lab.scene import Scene
from pgm_lab.settings.values import changed, query_of


@dataclass(frozen=True)
class Sharing:
    settings: Mapping[str, str]
    is_presenting: bool
    can_conceal: bool
    controls: Mapping[str, str] = field(default_factory=dict)  # that the link may leave out, each with its label
    on_stage: Sequence[str] = ()  # those of them that are not in the sidebar
    uses_upload: bool = False

    def visible_at_first(self, *, presenting: bool) -> list[str]:
        """Presenter mode has no sidebar. A control from there that is chosen all the same moves to the stage."""
        return list(self.on_stage if presenting else self.controls)

    def query(self, *, presenting: bool, concealed: bool, visible: Sequence[str]) -> str:
        """The end of the link, under the dialog's options."""
        changes = {
            PRESENT.name: "1" if presenting else None,
            REVEALED.name: "1" if presenting and self.can_conceal and not concealed else None,
        }
        if set(visible) != set(self.visible_at_first(presenting=presenting)):
            changes[SHOW.name] = ",".join(visible) or "none"
        return query_of(changed(self.settings, changes))


class Offer(NamedTuple):
    label: str
    file_name: str
    make: Callable[[], bytes | str]  # called only when its button is pressed


class Downloads(NamedTuple):
    groups: Mapping[str, Sequence[Offer]]  # by heading


def downloads(scene: Scene, bench: Bench) -> Downloads:
    is_hidden = scene.without_truth is not None
    numbers = [
        Offer(f"{name}.csv", f"{name}.csv", partial(csv_with_units, record, bench.unit))
        for name, record in (scene.without_truth or tables(bench.logbook)).items()
    ]
    files = [
        Offer(f"{name.capitalize()} rows", DATA_FILE if name == "all" else f"{name}.csv", partial(csv_of, rows))
        for name, rows in scene.samples.items()
    ]
    if scene.model:
        files += [
            Offer(f"Learned network ({ending.upper()})", f"learned.{ending}", partial(file_of, scene.model, ending))
            for ending in ("bif", "xmlbif")
        ]
    if bench.given_truth and not is_hidden:
        files.append(Offer("Truth (BIF)", NETWORK_FILE, partial(file_of, lambda: bench.truth, "bif")))
    heading = f"**The numbers**, in {bench.unit.name}"
    if numbers and not is_hidden:
        heading += ", and a script that reproduces them with `pgm_core`"
        numbers.append(Offer("Python script", "experiment.py", partial(script, bench)))
    groups = {
        heading: numbers,
        "**The rows and the networks**": files,
        "**For slides or a course site**: one file that scrubs and plays with no server": [
            Offer("Offline page", "pgm-lab.html", partial(offline_page, scene, bench))
        ],
    }
    return Downloads({heading: offers for heading, offers in groups.items() if offers})


def csv_of(table: Callable[[], Any]) -> bytes:
    from pgm_core.formats.export import table_bytes

    return table_bytes(table())


def file_of(network: Callable[[], pgm.Network], ending: str) -> bytes:
    from pgm_core.formats.files import network_bytes

    return network_bytes(network(), ending)
