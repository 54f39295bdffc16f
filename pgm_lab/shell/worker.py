"""Sharing one server. All visitors have the same interpreter, and the same worker processes.

Short work takes turns under a lock, which is faster than competing for it. Long work goes to a worker, a piece at a
time, so that it neither stalls other pages nor outlives its visitor.
"""

import threading
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from pgm_lab.running.calls import Call, Result
from pgm_lab.running.costs import comes_in_pieces, is_long
from pgm_lab.running.runner import Scheduler, WorkStoppedError
from pgm_lab.shell.processes import Workers, warm_up

Heartbeat = Callable[[float | None], None]  # takes the share done, if known; raises to abandon the work

TURN = 0.1  # seconds: a visitor's turn in the worker, for work that comes in pieces

WORKERS = Workers()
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
    """Do the work in a worker."""
    try:
        return WORKERS.do(work, partial(heartbeat, share))
    except BrokenExecutor:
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
    WORKERS.start()
    warm_up()
    try:
        yield
    finally:
        WORKERS.end()


def _one_turn(work: Callable[..., Result], pieces: list[tuple[Any, ...]]) -> list[Result]:
    results, end = [], time.monotonic() + TURN
    for arguments in pieces:
        results.append(work(*arguments))
        if time.monotonic() > end:
            break
    return results
