"""The one worker process that all visitors share for long work."""

import os
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, wait
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import Any, TypeVar

import loky

import pgm_core as pgm

Result = TypeVar("Result")
Progress = Callable[[float | None], None]  # takes the share done, if known; raises to abandon the work

TURN = 0.1  # seconds: a visitor's turn in the worker, and the time between two looks at whether they still wait

_starting = threading.Lock()


def do(work: Callable[[], Result], progress: Progress | None, share: float | None = None) -> Result:
    """Do the work in the worker. Without `progress` nobody else is waiting, so it runs right here."""
    if not progress:
        return work()
    try:
        with _starting:
            future = _process().submit(work)
        try:
            while not wait([future], timeout=TURN).done:
                progress(share)
            return future.result()
        finally:
            future.cancel()
    except BrokenExecutor:
        _process.cache_clear()
        raise WorkerStoppedError(
            "The computation was stopped, probably for lack of memory. Try smaller settings."
        ) from None


class WorkerStoppedError(pgm.InputError):
    """Another visitor's work may be the cause, so this is not remembered as the result."""


class Turns(Executor):
    """Works through the pieces a short turn at a time, so that one visitor's long job does not block another's."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def map(
        self, fn: Callable[..., Result], *iterables: Iterable[Any], timeout: float | None = None, chunksize: int = 1
    ) -> Iterator[Result]:
        pieces = list(zip(*iterables, strict=True))
        results: list[Result] = []
        while len(results) < len(pieces):
            share = len(results) / len(pieces)
            self.progress(share)
            results += do(partial(_one_turn, fn, pieces[len(results) :]), self.progress, share)
        return iter(results)


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    """Start the worker with the server, so that no visitor waits for its imports, and end it with the server."""
    _process()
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
    return pool


def _give_way() -> None:
    """When cores are short, pages come first."""
    if hasattr(os, "nice"):
        os.nice(5)
