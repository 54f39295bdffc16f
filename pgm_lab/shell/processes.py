"""The worker processes, which no one piece of work can hold up.

All work starts in the *front* worker, one piece after another. A piece that outlasts its allowance keeps that process
and moves to the *back*, while a spare process takes over in front. Work that nobody waits for any more is ended with
its process.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

import loky

import pgm_core as pgm
from pgm_lab.running.calls import Result

Check = Callable[[], None]  # called while waiting; raises to abandon the work

ALLOWANCE = 0.3  # seconds in front
LOOK = 0.05  # seconds between two checks
MOST_IN_THE_BACK = 3
MOST_IDLE = 2


class Worker:
    """One process. loky, unlike the standard pool, does not import the page that Streamlit is running as `__main__`."""

    def __init__(self) -> None:
        lifeline, self._lifeline = loky.backend.get_context().Pipe(duplex=False)
        self._pool = loky.ProcessPoolExecutor(
            max_workers=1, initializer=_end_with_server, initargs=(lifeline,), env={"OPENBLAS_NUM_THREADS": "1"}
        )
        self.ready = self._pool.submit(_get_ready)

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        return self._pool.submit(work)

    def end(self) -> None:
        self._pool.shutdown(wait=False, kill_workers=True)


class Workers:
    def __init__(self) -> None:
        self._idle: list[Worker] = []  # the front worker, and behind it a spare once one has been needed
        self._line: deque[threading.Event] = deque()  # for the front; the first has its turn
        self._line_lock = threading.Lock()
        self._back = threading.Semaphore(MOST_IN_THE_BACK)

    def start(self, n_idle: int = 1) -> None:
        self._idle += [Worker() for _ in range(n_idle - len(self._idle))]

    def end(self) -> None:
        while self._idle:
            self._idle.pop().end()

    def do(self, work: Callable[[], Result], check: Check) -> Result:
        with self._turn_in_front(check):
            self.start()
            _wait_for(self._idle[0].ready, check)
            worker = self._idle.pop(0)
            future = worker.submit(work)
            if wait([future], timeout=ALLOWANCE).done:  # abandoned work gets this too: a new process costs more
                self._take_back(worker, future)
                return future.result()
            self.start()
        if not self._back.acquire(blocking=False):  # the back is full: wait for a place there, and start again
            self._take_back(worker, future)
            while not self._back.acquire(timeout=LOOK):
                check()
            worker = Worker()
            future = worker.submit(work)
        try:
            _wait_for(future, check)
            return future.result()
        finally:
            self._back.release()
            self._take_back(worker, future)

    def _take_back(self, worker: Worker, future: Future[Any]) -> None:
        """A worker that is still busy, or has died, is replaced by a spare for next time."""
        if not future.done() or isinstance(future.exception(), BrokenExecutor):
            worker.end()
            self.start(MOST_IDLE)
        elif len(self._idle) < MOST_IDLE:
            self._idle.insert(0, worker)
        else:
            worker.end()

    @contextmanager
    def _turn_in_front(self, check: Check) -> Iterator[None]:
        """First come, first served. With a plain lock, whoever has just had a turn would often get the next too."""
        turn = threading.Event()
        with self._line_lock:
            self._line.append(turn)
            self._line[0].set()
        try:
            while not turn.wait(LOOK):
                check()
            yield
        finally:
            with self._line_lock:
                self._line.remove(turn)
                if self._line:
                    self._line[0].set()


def _wait_for(future: Future[Any], check: Check) -> None:
    while not wait([future], timeout=LOOK).done:
        check()


def _end_with_server(lifeline: "Connection[Any, Any]") -> None:
    """A server that is killed cannot end its workers, but its end of the pipe closes."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def warm_up() -> None:
    """A search loads scipy on first need."""
    pgm.greedy_path(pgm.load_network("commute").sample(10, rng=0))


def _get_ready() -> None:
    warm_up()
    if hasattr(os, "nice"):
        os.nice(5)  # when cores are short, pages come first
