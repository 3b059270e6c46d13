"""A memory-bounded cache that threads can share."""

from __future__ import annotations

import os
from _thread import allocate_lock
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """Keeps what was used last, up to `limit` bytes by its callers' estimates."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._items: dict[Hashable, tuple[Any, int]] = {}
        self._size = 0
        self._lock = allocate_lock()
        self._pid = os.getpid()

    def peek(self, key: Hashable) -> Any:
        """The item, or `None`."""
        with self._own_lock():
            item = self._items.pop(key, None)
            if item is None:
                return None
            self._items[key] = item
            return item[0]

    def get(self, key: Hashable, size: int, build: Callable[[], T]) -> T:
        """Build outside the lock: two threads may both build, but neither waits for the other."""
        value: T | None = self.peek(key)
        if value is None:
            value = build()
            if size <= self.limit:
                with self._own_lock():
                    self._size += size - self._items.pop(key, (None, 0))[1]
                    self._items[key] = value, size
                    while self._size > self.limit:
                        self._size -= self._items.pop(next(iter(self._items)))[1]
        return value

    def forget(self, doomed: Callable[[Any], bool]) -> None:
        with self._own_lock():
            for key in list(filter(doomed, self._items)):
                self._size -= self._items.pop(key)[1]

    def _own_lock(self) -> Any:
        if self._pid != os.getpid():
            # A thread that did not survive the fork may have held the lock.
            self._pid, self._lock = os.getpid(), allocate_lock()
        return self._lock
