"""Side-by-side timing, and the rows that every suite reports."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Row(NamedTuple):
    """One line of the results table."""

    task: str
    ours: str
    peer: str = ""
    ratio: float | None = None  # above 1, PGM Lab is the better


def seconds(work: Callable[..., object], *, setup: Callable[[], Any] | None = None, budget: float = 1.0) -> float:
    """The median time of `work`, repeated until `budget` seconds are spent.

    `setup` runs untimed before each repeat, and its result is passed on. Use it to start from cold caches.
    """
    times: list[float] = []
    deadline = time.perf_counter() + budget
    while not times or (time.perf_counter() < deadline and len(times) < 200):
        arguments = [setup()] if setup else []
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def duration(time_taken: float) -> str:
    return f"{time_taken:.3g} s" if time_taken >= 0.9995 else f"{time_taken * 1000:.3g} ms"


def against(task: str, ours: float, **peers: float) -> Row:
    """Compare with the fastest of the peers' times, and show them all."""
    shown = ", ".join(f"{name} {duration(time_taken)}" for name, time_taken in peers.items())
    return Row(task, duration(ours), shown, min(peers.values()) / ours)


def geometric_mean(task: str, rows: Iterable[Row]) -> Row:
    return Row(task, "", "", statistics.geometric_mean(row.ratio for row in rows if row.ratio))
