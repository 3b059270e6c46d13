"""Reading: a pool of connections, the `Reader` that runs statements, and their time limit.

The pool is our own, since SQLAlchemy takes longer to import than a query takes to run.
"""

from __future__ import annotations

import os
from _thread import allocate_lock, start_new_thread
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from time import sleep
from typing import Any, NamedTuple, TypeVar
from weakref import WeakSet

from ladderdb._search.deadline import Deadline
from ladderdb._store import statements
from ladderdb._store.backend import Backend, Driver
from ladderdb._store.statements import Statement

# Connections from before a fork. The child may neither use them nor let them be closed.
_inherited: list[Driver] = []
_pools: WeakSet[Pool] = WeakSet()


def _before_fork() -> None:
    """Close idle connections, which a child process must not share. Both sides reconnect."""
    for pool in list(_pools):
        pool.close_idle()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)


class Pool:
    """Keeps a few connections open between queries. Threads may share it."""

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
            if not self.closed and len(self._idle) < self._backend.idle_connections:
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


T = TypeVar("T")

_ROWS_PER_FETCH = 1000


class DictionaryKey(NamedTuple):
    """Identifies one state of one dictionary. Caches are keyed by it."""

    id: int
    name: str
    revision: str


class Found(NamedTuple):
    """A dictionary, if there is one of that name, and the schema that it is stored under."""

    schema_revision: str | None
    key: DictionaryKey | None


class Reader:
    """Runs statements inside one transaction, and stops them at a deadline."""

    def __init__(self, backend: Backend, driver: Driver) -> None:
        self.backend = backend
        self.driver = driver
        # No limit, unless a server's request encloses it.
        self._deadline = Deadline(None)

    def stop_at(self, deadline: Deadline) -> None:
        """From now on, a statement that outlasts `deadline` gives up."""
        self._deadline = deadline

    def rows(self, statement: Statement, **parameters: object) -> list[Any]:
        rows: list[Any] = self._in_time(lambda: self._execute(statement, parameters).fetchall())
        return rows

    def each_row(self, statement: Statement, **parameters: object) -> Iterable[Any]:
        """The rows, fetched as they are used."""
        cursor = self._in_time(lambda: self._execute(statement, parameters))
        batches = iter(lambda: self._in_time(lambda: cursor.fetchmany(_ROWS_PER_FETCH)), [])
        return chain.from_iterable(batches)

    def _execute(self, statement: Statement, parameters: dict[str, object]) -> Any:
        return self.driver.execute(self.backend.sql(statement), parameters)

    def _in_time(self, call: Callable[[], T]) -> T:
        """Call the driver. If time runs out, the transaction stays fit for the next query."""
        if not self._deadline.is_limited:
            return call()
        self._deadline.check()
        try:
            return _watched(call, self._deadline, lambda: self.backend.interrupt(self.driver))
        except Exception as error:
            if not (self.backend.is_interruption(error) and self._deadline.has_passed()):
                raise
        self.backend.after_interruption(self.driver)
        raise self._deadline.gave_up()

    def schema_revision(self) -> str | None:
        rows = self.rows(statements.SCHEMA_REVISION)
        return str(rows[0][0]) if rows else None

    def find(self, name: str) -> Found:
        """Look a dictionary up by name, and read the schema's revision in the same statement."""
        for schema, number, revision in self.rows(statements.DICTIONARY, name=name):
            key = None if number is None else DictionaryKey(number, name, str(revision))
            return Found(schema, key)
        return Found(None, None)

    def dictionaries(self) -> list[DictionaryKey]:
        return [DictionaryKey(*row) for row in self.rows(statements.DICTIONARIES)]


_SECONDS_BETWEEN_LOOKS = 0.05


class _Statement:
    """A running statement that has a deadline."""

    def __init__(self, deadline: Deadline, interrupt: Callable[[], None]) -> None:
        self.deadline = deadline
        self.interrupt = interrupt
        self.interrupting = allocate_lock()


class _Watchdog:
    """A thread that interrupts statements whose deadline has passed. It ends when none is running.

    It uses `_thread`: `threading` is slower to import, and waits for each thread that it starts.
    """

    def __init__(self) -> None:
        self.running: set[_Statement] = set()
        self._is_awake = False
        self._lock = allocate_lock()

    def watch(self, statement: _Statement) -> None:
        with self._lock:
            self.running.add(statement)
            if not self._is_awake:
                start_new_thread(self._keep_looking, ())
                self._is_awake = True

    def _keep_looking(self) -> None:
        while statements := self._after_a_while():
            for statement in statements:
                with statement.interrupting:
                    # Repeated at each look, since an interrupt just before a statement is lost.
                    if statement in self.running and statement.deadline.has_passed():
                        statement.interrupt()

    def _after_a_while(self) -> set[_Statement]:
        sleep(_SECONDS_BETWEEN_LOOKS)
        with self._lock:
            statements = self.running.copy()
            self._is_awake = bool(statements)
        return statements


_watchdog = _Watchdog()


def _watched(call: Callable[[], T], deadline: Deadline, interrupt: Callable[[], None]) -> T:
    """Make a call to a driver. If `deadline` passes meanwhile, `interrupt` is called."""
    statement = _Statement(deadline, interrupt)
    try:
        _watchdog.watch(statement)
        return call()
    finally:
        _watchdog.running.discard(statement)
        # Wait for an interruption that is on its way, or it could hit the next statement.
        with statement.interrupting:
            pass


def _after_fork() -> None:
    """Give a child process a watchdog of its own, since a fork does not copy the thread."""
    global _watchdog
    _watchdog = _Watchdog()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
