"""Reading networks, and reading and writing tables."""

import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyagrum as gum
from pgmpy.readwrite import BIFReader

import pgm_core as pgm
from benchmarks.peers import agrum_network, published, published_text
from benchmarks.timing import Row, against, duration, seconds
from pgm_core.formats.export import table_bytes
from pgm_core.formats.files import read_network
from pgm_core.formats.tables import read_table


def pgmpy_load(path: Path) -> object:
    return BIFReader(str(path)).get_model()


def networks(folder: Path) -> Iterator[Row]:
    for name in ("alarm", "andes", "munin2", "diabetes"):
        path = folder / f"{name}.bif"
        path.write_text(published_text(name))
        ours = seconds(partial(read_network, path))
        task = f"Load {name}.bif, {path.stat().st_size / 1000:,.0f} kB"
        if name == "alarm":
            yield against(task, ours, pgmpy=seconds(partial(pgmpy_load, path)))
        yield against(task, ours, pyAgrum=seconds(partial(gum.loadBN, str(path))))
    for name in ("alarm", "munin2"):
        for suffix, save in (("bifxml", pgm.save_network), ("net", agrum_save), ("xdsl", agrum_save)):
            path = folder / f"{name}.{suffix}"
            save(published(name), path)
            ours = seconds(partial(read_network, path))
            yield against(f"Load {path.name}", ours, pyAgrum=seconds(partial(gum.loadBN, str(path))))


def saving(folder: Path) -> Iterator[Row]:
    """pyAgrum writes fewer digits than a number has. We write them all."""
    for name in ("alarm", "munin2"):
        network = published(name)
        for path in (folder / "saved.bif", folder / "saved.bifxml"):
            peer = seconds(partial(gum.saveBN, agrum_network(network), str(path)))
            yield against(f"Save {name}{path.suffix}", seconds(partial(pgm.save_network, network, path)), pyAgrum=peer)


def agrum_save(network: pgm.Network, path: Path) -> None:
    gum.saveBN(agrum_network(network), str(path))


def peak_megabytes(path: Path) -> float:
    """The most memory that a new process holds while it imports the engine and reads the table. Linux only."""
    script = "import sys; from pgm_core.formats.tables import read_table; read_table(sys.argv[1]); "
    script += "print(open('/proc/self/status').read())"
    status = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True).stdout
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def tables(folder: Path) -> Iterator[Row]:
    truth = pgm.load_network("insurance")
    times = {}
    for n_rows in (1000, 100_000, 1_000_000):
        data = truth.sample(n_rows, rng=0).select(truth.variables[:20])
        path = folder / "table.csv"
        data.to_frame().to_csv(path, index=False)
        np.testing.assert_array_equal(read_table(path, truth.states).counts(["Age"]), data.counts(["Age"]))
        times[n_rows] = seconds(partial(read_table, path), budget=3)
        peers = {"pandas": seconds(partial(pd.read_csv, path, dtype="category"), budget=2)}
        if n_rows <= 100_000:
            peers["pyAgrum"] = seconds(partial(gum.BNLearner, str(path)))
        yield against(f"Read {n_rows:,} rows of 20 columns as states", times[n_rows], **peers)
    as_text = seconds(partial(pd.read_csv, path, dtype=str), budget=6)
    yield against("The same million rows, against `pandas.read_csv(dtype=str)`", times[1_000_000], pandas=as_text)
    growth = f"{times[1_000_000] / times[100_000]:.1f} times the time"
    yield Row("Read ten times the rows", f"{growth} ({duration(times[100_000])} to {duration(times[1_000_000])})")
    if sys.platform == "linux":
        yield Row(f"Peak memory for that {path.stat().st_size / 1e6:.0f} MB table", f"{peak_megabytes(path):.0f} MB")
    data = data.take(slice(100_000))
    peer = seconds(partial(data.to_frame().to_csv, index=False))
    yield against("Write 100,000 rows of 20 columns", seconds(partial(table_bytes, data)), pandas=peer)


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from networks(Path(folder))
        yield from saving(Path(folder))
        yield from tables(Path(folder))
