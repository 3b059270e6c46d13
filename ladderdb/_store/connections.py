"""How a call gets its connection, the `Reader` that runs its statements, and their time limit."""

from __future__ import annotations

import os
from _thread import allocate_lock, start_new_thread
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from contextvars import ContextVar
from itertools import chain
from time import sleep
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ladderdb._model.cache import Cache
from ladderdb._search.deadline import Deadline
from ladderdb._store import statements
from ladderdb._store.backend import Backend, Driver, Wait
from ladderdb._store.statements import Statement

if TYPE_CHECKING:
    from sqlalchemy import Connection

# Whether the call under way will be made again if it raises `Moved`.
is_repeatable = ContextVar("is repeatable", default=False)


class Moved(Exception):
    """Another's write has reached a dictionary in the middle of a read."""


class Connections(ABC):
    """A way to a database: it gives each call a connection inside a transaction."""

    # Whether others use the same connection between our calls, so that none may be left half done.
    is_shared = False
    # Whether that transaction is the caller's.
    is_callers = False
    # Whether the database came into being with this object.
    is_new = False

    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    @abstractmethod
    def reading(self, wait: Wait) -> AbstractContextManager[Reader]:
        """A read that sees one state of the database, however many statements it takes."""

    @abstractmethod
    def writing(self, wait: Wait, *, dry_run: bool) -> AbstractContextManager[Connection]:
        """Work as the only writer. Any error undoes all of it, and a `dry_run` ends in one."""

    @abstractmethod
    def without_transaction(self, work: str) -> AbstractContextManager[Driver]:
        """A connection for `work` that no transaction can hold."""

    def names(self, wait: Wait) -> list[str]:
        """The names of the dictionaries, in order."""
        with self.reading(wait) as reader:
            return [key.name for key in reader.dictionaries()]

    def cache(self, memory: int) -> Cache:
        return Cache(memory)

    @property
    def has_tables(self) -> bool:
        """Whether an earlier `Database` on the same engine found today's schema."""
        return False

    def note_tables(self, *, found: bool) -> None:  # noqa: B027
        """Set `has_tables`."""

    def would_begin(self) -> bool:
        """Whether a look at the database would begin the caller's transaction."""
        return False

    def close(self) -> None:  # noqa: B027
        """Let go of the connections that are ours."""


class Bare(Connections):
    """For one command of the shell: it reads on one plain connection, and writes through `pooled`.

    SQLAlchemy takes several times as long to import as such a command takes to answer.
    """

    def __init__(self, backend: Backend, pooled: Callable[[Backend], Connections]) -> None:
        super().__init__(backend)
        self._idle: list[Driver] = []
        self._make_pooled = pooled
        self._pooled: Connections | None = None

    @contextmanager
    def reading(self, wait: Wait) -> Iterator[Reader]:
        try:
            driver = self._idle.pop()
        except IndexError:
            driver = self.backend.connect()
        try:
            self.backend.begin(driver, write=False)
            with closing(Reader(self.backend, driver)) as reader:
                yield reader
            driver.commit()
        except BaseException:
            driver.close()
            raise
        self._idle.append(driver)

    def writing(self, wait: Wait, *, dry_run: bool) -> AbstractContextManager[Connection]:
        self._pooled = self._pooled or self._make_pooled(self.backend)
        return self._pooled.writing(wait, dry_run=dry_run)

    def without_transaction(self, work: str) -> AbstractContextManager[Driver]:
        return closing(self.backend.connect())

    def close(self) -> None:
        if self._pooled:
            self._pooled.close()
        while self._idle:
            self._idle.pop().close()


def driver_of(connection: Connection) -> Driver:
    """The `sqlite3` or `psycopg` connection inside one of SQLAlchemy's."""
    driver: Any = connection.connection.dbapi_connection
    return driver  # type: ignore[no-any-return]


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
    """Runs statements inside one transaction, and stops them at a deadline.

    Unless the transaction `is_steady`, each statement may see a later state. One about a dictionary
    then answers only while that has the revision it was found at, and otherwise raises `Moved`.
    """

    def __init__(self, backend: Backend, driver: Driver, *, is_steady: bool = True) -> None:
        self.backend = backend
        self.driver = driver
        self._is_steady = is_steady
        self._revisions: dict[object, str] = {}
        self._cursors: set[Any] = set()
        # No limit, unless a server's request encloses it.
        self._deadline = Deadline(None)

    def close(self) -> None:
        """Close what is half read. In SQLite it would keep its snapshot even after a commit."""
        while self._cursors:
            with suppress(Exception):
                self._cursors.pop().close()

    def stop_at(self, deadline: Deadline) -> None:
        """From now on, a statement that outlasts `deadline` gives up."""
        self._deadline = deadline

    def rows(self, statement: Statement, **parameters: object) -> list[Any]:
        if self._is_steady or "dictionary" not in parameters:
            return self._all(statement, parameters)
        parameters["revision"] = self._revisions[parameters["dictionary"]]
        rows = self._all(statements.while_unchanged(statement), parameters)
        if not rows and not self._all(statements.UNCHANGED, parameters):
            raise Moved
        return rows

    def each_row(self, statement: Statement, **parameters: object) -> Iterable[Any]:
        """The rows, fetched as they are used."""
        return chain.from_iterable(self.each_block(statement, **parameters))

    def each_block(self, statement: Statement, **parameters: object) -> Iterator[list[Any]]:
        """The rows in lists, of which none is empty."""
        if not self._is_steady:
            yield from filter(None, [self.rows(statement, **parameters)])
            return
        cursor = self._in_time(lambda: self._execute(statement, parameters))
        self._cursors.add(cursor)
        while rows := self._in_time(lambda: cursor.fetchmany(_ROWS_PER_FETCH)):
            yield rows
        self._cursors.discard(cursor)

    def _all(self, statement: Statement, parameters: dict[str, object]) -> list[Any]:
        rows: list[Any] = self._in_time(lambda: self._execute(statement, parameters).fetchall())
        return rows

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
            key = None if number is None else self._key(number, name, revision)
            return Found(schema, key)
        return Found(None, None)

    def dictionaries(self) -> list[DictionaryKey]:
        return [self._key(*row) for row in self.rows(statements.DICTIONARIES)]

    def _key(self, number: int, name: str, revision: object) -> DictionaryKey:
        self._revisions[number] = str(revision)
        return DictionaryKey(number, name, str(revision))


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
