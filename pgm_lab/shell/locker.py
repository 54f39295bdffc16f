"""Keeping a visitor's uploads and edits across a reload, which Streamlit takes for a new visitor.

The browser holds a random key in a cookie. Lockers live in memory only, for some hours and within a size limit.
"""

import secrets
import threading
from contextlib import suppress

from cachetools import TTLCache

from pgm_lab.uploads import Uploads

COOKIE = "pgm_lab_locker"
HOURS = 3
MAX_BYTES = 256 * 2**20

_lockers: TTLCache[str, Uploads] = TTLCache(MAX_BYTES, HOURS * 3600, getsizeof=lambda uploads: uploads.nbytes)
_lock = threading.Lock()


def claim(key: str | None) -> tuple[str, Uploads]:
    """The locker for this key, or an empty one with a new key: only the server makes keys."""
    with _lock:
        uploads = _lockers.get(key or "")
    return (key, uploads) if key and uploads else (secrets.token_hex(), Uploads())


def keep(key: str, uploads: Uploads) -> None:
    with _lock, suppress(ValueError):  # too large to keep; the visitor's open page still has it
        _lockers[key] = uploads
