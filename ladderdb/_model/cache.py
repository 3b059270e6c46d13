"""A memory-bounded cache that threads can share."""

from __future__ import annotations

import os
from _thread import allocate_lock
from collections.abc import Callable, Hashable, MutableMapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ladderdb._model.on_demand import OnDemand

if TYPE_CHECKING:
    import cachetools
else:
    cachetools = OnDemand("cachetools")

T = TypeVar("T")


class _Item(NamedTuple):
    value: Any
    size: int


class Cache:
    """Keeps what was used last, up to `limit` bytes by its callers' estimates."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._items: MutableMapping[Hashable, _Item] = (
            cachetools.LRUCache(limit, attrgetter("size")) if limit else {}
        )
        self._lock = allocate_lock()
        self._pid = os.getpid()

    def peek(self, key: Hashable) -> Any:
        """The value, or `None`."""
        with self._own_lock():
            item = self._items.get(key)
        return None if item is None else item.value

    def get(self, key: Hashable, size: int, build: Callable[[], T]) -> T:
        """Build outside the lock: two threads may both build, but neither waits for the other."""
        value: T | None = self.peek(key)
        if value is None:
            value = build()
            if 0 < size <= self.limit:
                with self._own_lock():
                    self._items[key] = _Item(value, size)
        return value

    def forget(self, doomed: Callable[[Any], bool]) -> None:
        with self._own_lock():
            for key in list(filter(doomed, self._items)):
                del self._items[key]

    def _own_lock(self) -> Any:
        if self._pid != os.getpid():
            # A thread that did not survive the fork may have held the lock.
            self._pid, self._lock = os.getpid(), allocate_lock()
        return self._lock
