"""A short Python script that repeats the experiments behind a scene."""

from collections.abc import Mapping
from typing import Any

import pgm_core as pgm
from pgm_core.catalog.truths import built_in_network
from pgm_lab.bench import Bench
from pgm_lab.export.numbers import tables

NETWORK_FILE = "truth.bif"
DATA_FILE = "data.csv"


def script(bench: Bench) -> str:
    """Every name and text in it is written by `repr`, so none can turn into code."""
    writer = _Writer()
    names = {id(record): name for name, record in tables(bench.logbook).items()}
    for call, record in bench.logbook.entries:
        if id(record) not in writer.known:
            writer.call(
                names.get(id(record), call.experiment.__name__), call.experiment, call.args, call.kwargs, record
            )
    unit = bench.unit
    for name, record in tables(bench.logbook).items():
        writer.lines += ["", f"frame = {name}.to_frame()"]
        if unit.name != "nats" and (columns := list(record.units)):
            writer.lines.append(f"frame[{columns!r}] /= math.log(2)  # from nats to bits")
        writer.lines += [f"frame.to_csv({name + '.csv'!r}, index=any(frame.index.names))", "print(frame)"]
    return "\n".join(["import math", "", "import pgm_core as pgm", *sorted(writer.imports), "", *writer.lines, ""])


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.imports: set[str] = set()
        self.known: dict[int, str] = {}  # what the script already has a name for

    def call(self, name: str, function: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any], result: Any) -> None:
        arguments = [*map(self.source, args), *(f"{key}={self.source(value)}" for key, value in kwargs.items())]
        self.define(name, f"{self.public(function)}({', '.join(arguments)})", result)

    def define(self, name: str, expression: str, value: Any) -> str:
        while name in self.known.values():
            name += "_"
        self.lines.append(f"{name} = {expression}")
        self.known[id(value)] = name
        parts = {f"{name}.{field}": content for field, content in getattr(value, "__dict__", {}).items()}
        parts |= {f"{name}[{index}]": item for index, item in enumerate(value if isinstance(value, tuple) else ())}
        for part, content in parts.items():
            if isinstance(content, pgm.Dataset | pgm.DAG | pgm.Network):
                self.known.setdefault(id(content), part)
        return name

    def public(self, thing: Any) -> str:
        if getattr(pgm, thing.__qualname__.split(".")[0], None):
            return f"pgm.{thing.__qualname__}"
        self.imports.add(f"import {thing.__module__}")
        return f"{thing.__module__}.{thing.__qualname__}"

    def source(self, value: Any) -> str:
        if isinstance(value, str | int | float | None):
            return repr(value)
        if id(value) in self.known:
            return self.known[id(value)]
        match value:
            case pgm.Network():
                name = next(
                    (name for name in pgm.CATALOG if built_in_network(name).fingerprint == value.fingerprint),
                    NETWORK_FILE,
                )
                return self.define("truth", f"pgm.load_network({name!r})", value)
            case pgm.Dataset():
                return self.define("data", f"pgm.read_table({DATA_FILE!r}, states={dict(value.states)!r})", value)
            case pgm.DAG():
                return f"pgm.{value!r}"
            case Mapping():
                return "{" + ", ".join(f"{key!r}: {self.source(item)}" for key, item in value.items()) + "}"
            case list() | tuple() if not hasattr(value, "_asdict"):
                return f"[{', '.join(map(self.source, value))}]"
        fields = getattr(value, "_asdict", lambda: vars(value))()  # a named tuple or a dataclass
        return f"{self.public(type(value))}({', '.join(f'{key}={self.source(item)}' for key, item in fields.items())})"
