"""Every experiment goes through `run`, which owns caching and scheduling.

All visitors share one interpreter. Short work takes turns under a lock, which is faster than competing for it.
Long work goes to a worker process, a piece at a time, so that it neither stalls other pages nor outlives its visitor.
"""

import inspect
import pickle
import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from functools import cache, cached_property, partial
from typing import Any, Generic
from weakref import WeakKeyDictionary

from cachetools import LRUCache

import pgm_core as pgm
from pgm_lab import worker
from pgm_lab.worker import Progress, Result

CACHE_BYTES = 64 * 2**20
SHORT_WORK = 150_000  # in the units of Call.work: about 30 ms

_cache: LRUCache[Hashable, tuple[Any, int]] = LRUCache(CACHE_BYTES, getsizeof=lambda entry: entry[1])
_keys_of_records: WeakKeyDictionary[Any, Hashable] = WeakKeyDictionary()
_cache_lock = threading.Lock()
_turn = threading.Lock()


@dataclass(frozen=True)
class Call(Generic[Result]):
    """A `pgm_core` function with its arguments."""

    experiment: Callable[..., Result]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]

    @cached_property
    def key(self) -> Hashable:
        return self.experiment, _content(self.args), _content(self.kwargs)

    @property
    def work(self) -> float:
        """A rough measure of the cost: variables times rows, plus an overhead that grows with the variables."""
        arguments = [getattr(value, "train", value) for value in [*self.args, *self.kwargs.values()]]  # of a record
        sources = [value for value in arguments if isinstance(value, pgm.Network | pgm.Dataset)]
        n_variables = max((len(source.variables) for source in sources), default=1)
        n_rows = sum(len(source) for source in sources if isinstance(source, pgm.Dataset))
        n_rows += sum(value for name, value in self.kwargs.items() if name.startswith("n_") and isinstance(value, int))
        return n_variables * (n_rows + 300 * n_variables)


def is_cached(call: Call[Any]) -> bool:
    with _cache_lock:
        return call.key in _cache


def run(call: Call[Result], progress: Progress | None = None, *, long: bool = False) -> Result:
    """The call's record, computed at most once. Without `progress` nobody else is waiting, so it runs right here."""
    with _cache_lock:
        record, _ = _cache.get(call.key, (None, 0))
    if record is None:
        try:
            record = _compute(call, progress, long)
        except worker.WorkerStoppedError:
            raise
        except pgm.InputError as refusal:
            record = refusal.with_traceback(None)  # worth remembering: the page will ask again at every rerun
        _remember(call.key, record)
    if isinstance(record, pgm.InputError):
        raise type(record)(*record.args)
    return record


def _compute(call: Call[Result], progress: Progress | None, long: bool) -> Result:
    work = partial(call.experiment, *call.args, **call.kwargs)
    if progress and _takes_executor(call.experiment):
        return work(executor=worker.Turns(progress))
    if progress and (long or call.work > SHORT_WORK):
        return worker.do(work, progress)
    with _turn:
        return work()


@cache
def _takes_executor(experiment: Callable[..., Any]) -> bool:
    return "executor" in inspect.signature(experiment).parameters


def _remember(key: Hashable, record: object) -> None:
    arrays: list[pickle.PickleBuffer] = []
    size = len(pickle.dumps(record, protocol=5, buffer_callback=arrays.append))
    size = 4 * size + sum(array.raw().nbytes for array in arrays)  # small objects take more room alive than pickled
    with _cache_lock:
        with suppress(ValueError):  # larger than the whole cache
            _cache[key] = record, size
        if is_dataclass(record) and type(record).__eq__ is object.__eq__:  # another experiment may take it
            _keys_of_records[record] = key


def _content(value: Any) -> Hashable:
    """A key that depends on what a value holds, never on its name or address."""
    match value:
        case str() | int() | float() | None:
            return value
        case pgm.Network() | pgm.Dataset():
            return type(value).__name__, value.fingerprint
        case pgm.DAG():
            return value.variables, value.edges
        case Mapping():
            return tuple((name, _content(item)) for name, item in value.items())
        case list() | tuple():
            return tuple(map(_content, value))
    return value if isinstance(value, pgm.Rules) else _keys_of_records[value]
