"""Sharing one server. All visitors have the same interpreter, and the same worker process.

Short work takes turns under a lock, which is faster than competing for it. Long work goes to the worker, a piece at a
time, so that it neither stalls other pages nor outlives its visitor.
"""

import os
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, wait
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import loky

import pgm_core as pgm
from pgm_lab.running.calls import Call, Result
from pgm_lab.running.costs import comes_in_pieces, is_long
from pgm_lab.running.runner import Scheduler, WorkStoppedError

Heartbeat = Callable[[float | None], None]  # takes the share done, if known; raises to abandon the work

TURN = 0.1  # seconds: a visitor's turn in the worker, and the time between two looks at whether they still wait

_starting = threading.Lock()
_turn = threading.Lock()


@dataclass(frozen=True)
class SharedServer(Scheduler):
    heartbeat: Heartbeat

    postpones_extras = True

    def compute(self, call: Call[Result]) -> Result:
        if comes_in_pieces(call):
            return call.work()(executor=Turns(self.heartbeat))
        if is_long(call):
            return do(call.work(), self.heartbeat)
        with _turn:
            return call.work()()

    def read_file(self, work: Callable[[], Result]) -> Result:
        return do(work, self.heartbeat)


def do(work: Callable[[], Result], heartbeat: Heartbeat, share: float | None = None) -> Result:
    """Do the work in the worker."""
    try:
        with _starting:
            future = _process().submit(work)
        try:
            while not wait([future], timeout=TURN).done:
                heartbeat(share)
            return future.result()
        finally:
            future.cancel()
    except BrokenExecutor:
        _process.cache_clear()
        raise WorkStoppedError(
            "The computation was stopped, probably for lack of memory. Try smaller settings."
        ) from None


class Turns(Executor):
    """Works through the pieces a short turn at a time, so that one visitor's long job does not block another's."""

    def __init__(self, heartbeat: Heartbeat) -> None:
        self.heartbeat = heartbeat

    def map(
        self, fn: Callable[..., Result], *iterables: Iterable[Any], timeout: float | None = None, chunksize: int = 1
    ) -> Iterator[Result]:
        pieces = list(zip(*iterables, strict=True))
        results: list[Result] = []
        while len(results) < len(pieces):
            share = len(results) / len(pieces)
            self.heartbeat(share)
            results += do(partial(_one_turn, fn, pieces[len(results) :]), self.heartbeat, share)
        return iter(results)


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    """Start the worker with the server, so that no visitor waits for its imports, and end it with the server."""
    _process()
    _warm_up()
    try:
        yield
    finally:
        _process().shutdown(kill_workers=True)


def _one_turn(work: Callable[..., Result], pieces: list[tuple[Any, ...]]) -> list[Result]:
    results, end = [], time.monotonic() + TURN
    for arguments in pieces:
        results.append(work(*arguments))
        if time.monotonic() > end:
            break
    return results


@cache
def _process() -> Any:
    """loky, unlike the standard pool, does not import the page that Streamlit is running as `__main__`."""
    pool = loky.ProcessPoolExecutor(max_workers=1, env={"OPENBLAS_NUM_THREADS": "1"})
    pool.submit(_give_way)
    pool.submit(_warm_up)
    return pool


def _give_way() -> None:
    """When cores are short, pages come first."""
    if hasattr(os, "nice"):
        os.nice(5)


def _warm_up() -> None:
    """A search loads scipy on first need."""
    pgm.greedy_path(pgm.load_network("commute").sample(10, rng=0))
