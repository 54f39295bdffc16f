"""A cache that is bounded by bytes. The standard library's counts entries."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class BoundedCache(Generic[Value]):
    """Forgets what has gone unused the longest. Threads may share it."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._n_bytes = 0
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Value, n_bytes: int) -> None:
        """Keep a value, unless it is larger than the whole cache."""
        with self._lock:
            if key not in self._entries and n_bytes <= self.max_bytes:
                self._entries[key] = value, n_bytes
                self._n_bytes += n_bytes
            while self._n_bytes > self.max_bytes:
                _, (_, freed) = self._entries.popitem(last=False)
                self._n_bytes -= freed

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._n_bytes = 0
