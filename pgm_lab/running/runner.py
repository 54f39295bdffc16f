"""Every experiment goes through `run`, which computes it once for all visitors."""

import pickle
from collections.abc import Callable
from typing import Any

import pgm_core as pgm
from pgm_core.cache import BoundedCache
from pgm_lab.running.calls import Call, Result

CACHE_BYTES = 64 * 2**20

_results: BoundedCache[Any] = BoundedCache(CACHE_BYTES)


class Scheduler:
    """Decides where work is done. This one does it all at once, right here. A server has one that takes turns."""

    postpones_extras = False

    def compute(self, call: Call[Result]) -> Result:
        return call.work()()

    def read_file(self, work: Callable[[], Result]) -> Result:
        return work()


RIGHT_HERE = Scheduler()


class WorkStoppedError(pgm.InputError):
    """Another visitor's work may be the cause, so this is not remembered as the result."""


def is_cached(call: Call[Any]) -> bool:
    return _results.get(call.key) is not None


def run(call: Call[Result], scheduler: Scheduler = RIGHT_HERE) -> Result:
    result = _results.get(call.key)
    if result is None:
        try:
            result = scheduler.compute(call)
        except WorkStoppedError:
            raise
        except pgm.InputError as refusal:
            result = refusal.with_traceback(None)  # worth remembering: the page will ask again after every event
        _results.put(call.key, result, _bytes_held(result))
        call.note_result(result)
    if isinstance(result, pgm.InputError):
        raise type(result)(*result.args)
    return result


def _bytes_held(result: object) -> int:
    arrays: list[pickle.PickleBuffer] = []
    n_bytes = len(pickle.dumps(result, protocol=5, buffer_callback=arrays.append))
    return 4 * n_bytes + sum(array.raw().nbytes for array in arrays)  # small objects take more room alive than pickled
