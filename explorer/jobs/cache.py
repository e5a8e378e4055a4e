"""The server's one store of results, bounded in size and in age."""

import threading
import time
from collections.abc import Callable

from cachetools import TTLCache

from liftlab.core.limits import CACHE_MEGABYTES

KEEP_SECONDS = 600


class Cache:
    """A `TTLCache` for many threads. Keys are digests of whole inputs, or secrets: none can be guessed."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._entries: TTLCache[str, tuple[object, int]] = TTLCache(
            CACHE_MEGABYTES.value << 20, KEEP_SECONDS, clock, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()

    def get(self, key: str) -> object | None:
        with self._lock:
            if entry := self._entries.get(key):
                self._entries[key] = entry  # its age counts from its last use
                return entry[0]
            return None

    def put(self, key: str, value: object, size: int) -> None:
        with self._lock:
            if size <= self._entries.maxsize:
                self._entries[key] = value, size

    def discard(self, key: str) -> None:
        with self._lock:
            self._entries.pop(key, None)

    def trim(self) -> None:
        with self._lock:
            self._entries.expire()


CACHE = Cache()
