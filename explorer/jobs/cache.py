"""The server's one store of results, bounded in size and in age."""

import threading
import time
from collections import OrderedDict
from typing import NamedTuple

from liftlab.core.limits import CACHE_MEGABYTES

KEEP_SECONDS = 600


class _Entry(NamedTuple):
    value: object
    size: int
    used: float


class Cache:
    """Drops the entry that was used longest ago. Keys are digests of whole inputs, or secrets: none can be guessed."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._lock = threading.RLock()
        self.size = 0

    def get(self, key: str) -> object | None:
        with self._lock:
            if entry := self._entries.get(key):
                self.put(key, entry.value, entry.size)
                return entry.value
            return None

    def put(self, key: str, value: object, size: int) -> None:
        with self._lock:
            self.discard(key)
            if size <= CACHE_MEGABYTES.value << 20:
                self._entries[key] = _Entry(value, size, time.monotonic())
                self.size += size
            self.trim()

    def discard(self, key: str) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self.size -= entry.size

    def trim(self) -> None:
        with self._lock:
            while self._entries:
                key, oldest = next(iter(self._entries.items()))
                if self.size <= CACHE_MEGABYTES.value << 20 and time.monotonic() - oldest.used < KEEP_SECONDS:
                    break
                self.discard(key)


CACHE = Cache()
