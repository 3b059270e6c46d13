"""A memory-bounded cache that threads can share."""

from __future__ import annotations

import os
from _thread import allocate_lock
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from contextlib import contextmanager
from operator import attrgetter
from time import sleep
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

_WAIT = 0.01


class _Item(NamedTuple):
    value: Any
    size: int


class Cache:
    """Keeps what was used last, up to `limit` bytes by its callers' estimates."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._items: MutableMapping[Hashable, _Item] = {}
        if limit:
            from cachetools import LRUCache

            self._items = LRUCache(limit, attrgetter("size"))
        self._builders: dict[Hashable, object] = {}
        self._lock = allocate_lock()
        self._pid = os.getpid()

    def __reduce__(self) -> tuple[type[Cache], tuple[int]]:
        """A pickled cache comes back empty, with the same limit."""
        return Cache, (self.limit,)

    def used(self) -> int:
        """The bytes held, by the same estimates."""
        with self._own_lock():
            size: int = getattr(self._items, "currsize", 0)
        return size

    def peek(self, key: Hashable) -> Any:
        """The value under `key`, or `None`. Nothing is built."""
        with self._own_lock():
            item = self._items.get(key)
        return None if item is None else item.value

    def get(
        self,
        key: Hashable,
        size: int,
        build: Callable[[], T],
        while_waiting: Callable[[], None] | None = None,
    ) -> T:
        """The value under `key`, built and kept if it is missing. `size` estimates its bytes.

        Two threads may build it at once, unless `while_waiting` is given. Then the second waits
        for the first, and calls `while_waiting` often, which may raise to give up.
        """
        value: T | None = self.peek(key)
        if value is not None:
            return value
        if not 0 < size <= self.limit:
            return build()
        if while_waiting is not None:
            with self._turn_at(key, while_waiting):
                return self.get(key, size, build)
        value = build()
        with self._own_lock():
            self._items[key] = _Item(value, size)
        return value

    @contextmanager
    def _turn_at(self, key: Hashable, while_waiting: Callable[[], None]) -> Iterator[None]:
        """Wait until no other thread is building `key`, and keep the others out meanwhile."""
        mine = object()
        try:
            while True:
                with self._own_lock():
                    if self._builders.setdefault(key, mine) is mine:
                        break
                while_waiting()
                sleep(_WAIT)
            yield
        finally:
            with self._own_lock():
                if self._builders.get(key) is mine:
                    del self._builders[key]

    def forget(self, doomed: Callable[[Any], bool]) -> None:
        """Drop each item whose key `doomed` is true of."""
        with self._own_lock():
            for key in list(filter(doomed, self._items)):
                del self._items[key]

    def _own_lock(self) -> Any:
        if self._pid != os.getpid():
            # A thread that did not survive the fork may have held the lock, or been building.
            self._pid, self._lock, self._builders = os.getpid(), allocate_lock(), {}
        return self._lock
