"""The idle connections of readers. SQLAlchemy's pool takes longer to import than a query takes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from weakref import WeakSet

from ladderdb._store.backend import Backend, Driver

_IDLE_CONNECTIONS = 8

# Connections from before a fork. The child may neither use them nor let them be closed.
_inherited: list[Driver] = []
_pools: WeakSet[Pool] = WeakSet()


def _before_fork() -> None:
    """A child must start without connections: see `sqlite_connection`. Both sides reconnect."""
    for pool in list(_pools):
        pool.close_idle()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)


class Pool:
    def __init__(self, backend: Backend) -> None:
        self.closed = False
        self._backend = backend
        self._idle: list[Driver] = []
        self._pid = os.getpid()
        _pools.add(self)

    @contextmanager
    def reading(self) -> Iterator[Driver]:
        """A connection inside a transaction that sees one state of the database."""
        driver, pid = self._begin(), self._pid
        try:
            yield driver
        finally:
            if pid == os.getpid():
                self._release(driver)
            else:
                _inherited.append(driver)

    def _begin(self) -> Driver:
        self._notice_fork()
        while True:
            try:
                driver, fresh = self._idle.pop(), False
            except IndexError:
                driver, fresh = self._backend.connect(), True
            try:
                driver.execute(self._backend.begin_read)
            except Exception as error:
                driver.close()
                # An idle connection may have died with a restart of the server.
                if fresh or not self._backend.is_lost_connection(error):
                    raise
            else:
                return driver

    def _release(self, driver: Driver) -> None:
        with suppress(Exception):
            self._backend.end_read(driver)
            if not self.closed and len(self._idle) < _IDLE_CONNECTIONS:
                self._idle.append(driver)
                return
        driver.close()

    def _notice_fork(self) -> None:
        if self._pid != os.getpid():
            _inherited.extend(self._idle)
            self._pid, self._idle = os.getpid(), []

    def close(self) -> None:
        self.closed = True
        self.close_idle()

    def close_idle(self) -> None:
        self._notice_fork()
        with suppress(IndexError):
            while True:
                self._idle.pop().close()
