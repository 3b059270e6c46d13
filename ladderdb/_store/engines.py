"""Reaching a database through SQLAlchemy: by an engine's pool, or in a caller's transaction.

A search runs its statements on the driver's own connection, since SQLAlchemy's work for each would
add half to its time.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from threading import RLock
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, WeakSet

import sqlalchemy as sa

from ladderdb._model.cache import Cache
from ladderdb._model.errors import InvalidInputError, SchemaError, StorageError
from ladderdb._store.backend import Backend, Driver, Wait
from ladderdb._store.connections import Connections, Reader, driver_of, is_repeatable
from ladderdb._store.sqlite import SQLite

if TYPE_CHECKING:
    from sqlalchemy.orm import Session, scoped_session

_Lent = sa.Connection | sa.PoolProxiedConnection

_IDLE_CONNECTIONS = 8
# These pools lend the same connection to all who ask.
_ONE_CONNECTION = (sa.StaticPool, sa.SingletonThreadPool)


class _Known:
    """What is known of an application's engine. A `Database` made for one request starts here."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.caches: dict[int, Cache] = {}
        self.has_tables = False
        self.turn = RLock()


# By dialect, which an engine shares with the copies that `execution_options` makes of it.
_known: WeakKeyDictionary[sa.Dialect, _Known] = WeakKeyDictionary()


def _known_of(bind: sa.Engine | sa.Connection) -> _Known:
    _refuse_other_schema(bind)
    if (known := _known.get(bind.dialect)) is None:
        known = _known.setdefault(bind.dialect, _Known(_backend_of(bind.engine)))
    return known


def _backend_of(engine: sa.Engine) -> Backend:
    if engine.driver == "pysqlite":
        return SQLite(engine.url.database or "", is_own=False)
    if engine.driver == "psycopg" and not engine.dialect.is_async:
        from ladderdb._store import postgres

        return postgres.PostgreSQL(postgres.address_of(engine.url, secrets=False), is_own=False)
    raise InvalidInputError(
        "ladderdb can use only the connections of sqlite3 and psycopg 3, without asyncio. Give an "
        "engine for sqlite:// or postgresql+psycopg://, or this engine's `url`."
    )


def _refuse_other_schema(bind: sa.Engine | sa.Connection) -> None:
    if (bind.get_execution_options().get("schema_translate_map") or {}).get(None):
        raise InvalidInputError(
            "ladderdb cannot follow schema_translate_map. Leave the key None out of it, and on "
            "PostgreSQL choose the schema with search_path."
        )


class Pooled(Connections):
    """Each call is a transaction of its own, on a connection from an engine's pool."""

    def __init__(self, engine: sa.Engine, known: _Known, *, disposes: bool) -> None:
        super().__init__(known.backend)
        self.is_shared = isinstance(engine.pool, _ONE_CONNECTION)
        self._engine = engine
        self._known = known
        self._disposes = disposes
        self._closed = False
        _pooled.add(self)

    @classmethod
    def of_backend(cls, backend: Backend) -> Pooled:
        engine = sa.create_engine(
            **backend.sqlalchemy_settings,
            creator=backend.connect,
            poolclass=sa.QueuePool,
            pool_size=_IDLE_CONNECTIONS,
            max_overflow=-1,
            pool_use_lifo=True,
        )
        return cls(engine, _Known(backend), disposes=True)

    @classmethod
    def of_engine(cls, engine: sa.Engine) -> Pooled:
        return cls(engine, _known_of(engine), disposes=False)

    @classmethod
    def of_sqlite_url(cls, url: sa.URL, *, in_memory: bool) -> Pooled:
        """For a database without a file, or a URL with options of its own."""
        pool = sa.StaticPool if in_memory else sa.QueuePool
        engine = sa.create_engine(url, poolclass=pool, connect_args={"check_same_thread": False})
        pooled = cls(engine, _known_of(engine), disposes=True)
        pooled.is_new = in_memory
        return pooled

    def reading(self, wait: Wait) -> AbstractContextManager[Reader]:
        if self.backend.is_own:
            return self._reading_on_our_own()
        return self._reading_on_an_applications(wait)

    @contextmanager
    def _reading_on_our_own(self) -> Iterator[Reader]:
        """Our engine has no options or listeners, so its pool is all that a search needs of it.

        SQLAlchemy's `Connection` would more than double the fixed cost of each query.
        """
        lent = self._begin_on_our_own()
        driver: Any = lent.dbapi_connection
        _under_way[lent] = self.backend
        try:
            with closing(Reader(self.backend, driver)) as reader:
                yield reader
        finally:
            if lent in _under_way:
                # Not the pool's rollback, at which psycopg would forget its prepared statements.
                with suppress(Exception):
                    driver.commit()
                self._give_back(lent, is_lost=self.backend.is_lost(driver))

    def _begin_on_our_own(self) -> sa.PoolProxiedConnection:
        self.backend.refuse_after_fork(_inherited.values())
        for may_retry in (True, False):
            lent = self._engine.raw_connection()
            driver: Any = lent.dbapi_connection
            try:
                self.backend.begin(driver, write=False)
                break
            except BaseException:
                is_lost = self.backend.is_lost(driver)
                lent.invalidate()
                if not (may_retry and is_lost):
                    raise
                # The other idle connections have died with it, in a restart of the server.
                self._engine.dispose()
        return lent

    @contextmanager
    def _reading_on_an_applications(self, wait: Wait) -> Iterator[Reader]:
        with self._turn():
            if driver := self._in_others_transaction():
                with _joined_reading(self.backend, driver, wait) as reader:
                    yield reader
            else:
                with (
                    self._transaction(write=False) as connection,
                    closing(Reader(self.backend, driver_of(connection))) as reader,
                ):
                    yield reader

    @contextmanager
    def writing(self, wait: Wait, *, dry_run: bool) -> Iterator[sa.Connection]:
        with self._turn():
            self._refuse_others_transaction()
            with self._transaction(write=True) as connection:
                self.backend.lock(driver_of(connection), wait, dry_run=dry_run)
                yield connection

    @contextmanager
    def without_transaction(self, work: str) -> Iterator[Driver]:
        with self._turn():
            self._refuse_others_transaction()
            with self._connected() as connection:
                driver = driver_of(connection)
                with _attributes(driver, self.backend.attributes(driver, None)):
                    yield driver

    def _turn(self) -> AbstractContextManager[object]:
        """Threads take turns at a connection that they share."""
        return self._known.turn if self.is_shared else nullcontext()

    def _in_others_transaction(self) -> Driver | None:
        """The pool's one connection, if it holds work that giving it back would roll back."""
        pool, driver = self._engine.pool, None
        if isinstance(pool, sa.StaticPool):
            driver = pool.connection.dbapi_connection
        elif self.is_shared:
            with closing(pool.connect()) as lent:
                driver = lent.dbapi_connection
        found: Any = driver
        return found if found and self.backend.in_transaction(found) else None

    def _refuse_others_transaction(self) -> None:
        if self._in_others_transaction():
            raise InvalidInputError(
                "This engine has one connection, and a transaction is open on it. Give Database "
                "that transaction's Session or Connection, or end the transaction first."
            )

    @contextmanager
    def _connected(self) -> Iterator[sa.Connection]:
        self.backend.refuse_after_fork(_inherited.values())
        try:
            connection = self._engine.connect()
        except sa.exc.TimeoutError:
            raise StorageError(
                f"The engine for {self.backend.label} has no connection free. Give Database the "
                "Session that you hold, or the engine a larger pool_size.",
                code="busy",
            ) from None
        _under_way[connection] = self.backend
        try:
            self.backend.arrive(driver_of(connection))
            yield connection
        finally:
            if connection in _under_way:
                self._give_back(connection)

    def _give_back(self, lent: _Lent, *, is_lost: bool = False) -> None:
        del _under_way[lent]
        if is_lost or (self._closed and self._disposes):
            lent.invalidate()
        lent.close()

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sa.Connection]:
        for may_retry in (True, False):
            with self._connected() as connection, ExitStack() as stack:
                driver = driver_of(connection)
                try:
                    stack.enter_context(_begun(self.backend, connection, write=write, owner=True))
                except Exception:
                    # An idle connection may have died with a restart of the server.
                    if not (may_retry and self.backend.is_lost(driver)):
                        raise
                    continue
                yield connection
                return

    def close(self) -> None:
        self._closed = True
        if self._disposes:
            self._engine.dispose()

    def before_fork(self) -> None:
        """SQLite would believe that a child holds the locks of the connections it inherits."""
        if isinstance(self.backend, SQLite) and not self.is_shared:
            self._engine.dispose()

    def in_child(self) -> None:
        """Two processes on one socket would get each other's answers."""
        if self.backend.is_remote:
            self._engine.dispose(close=False)


class Joined(Connections):
    """Each call runs in the caller's transaction, which it never ends."""

    is_shared = True
    is_callers = True

    def __init__(self, caller: sa.Connection | Session | scoped_session[Session]) -> None:
        self._caller = caller
        try:
            bind = caller if isinstance(caller, sa.Connection) else caller.get_bind()
        except sa.exc.UnboundExecutionError:
            raise InvalidInputError(
                "This Session has no engine of its own. Give the Connection that ladderdb is to "
                "use: session.connection(bind_arguments=...)."
            ) from None
        self._known = _known_of(bind)
        super().__init__(self._known.backend)

    def cache(self, memory: int) -> Cache:
        caches = self._known.caches
        return caches.get(memory) or caches.setdefault(memory, Cache(memory))

    @property
    def has_tables(self) -> bool:
        return self._known.has_tables

    def note_tables(self, *, found: bool) -> None:
        self._known.has_tables = found

    def would_begin(self) -> bool:
        caller = self._caller
        return not (caller() if callable(caller) else caller).in_transaction()

    def _connection(self) -> sa.Connection:
        caller = self._caller
        try:
            connection = caller if isinstance(caller, sa.Connection) else caller.connection()
            _refuse_other_schema(connection)
            if not connection.in_transaction():
                connection.begin()
            self.backend.locate(driver_of(connection))
        except (sa.exc.InvalidRequestError, sa.exc.TimeoutError) as error:
            code = "busy" if isinstance(error, sa.exc.TimeoutError) else None
            said = f"Cannot use this {type(caller).__name__}: {error.args[0]}"
            raise StorageError(said, code=code) from None
        return connection

    @contextmanager
    def reading(self, wait: Wait) -> Iterator[Reader]:
        connection = self._connection()
        driver = driver_of(connection)
        if self.backend.autocommits(driver):
            with (
                _begun(self.backend, connection, write=False, owner=False),
                closing(Reader(self.backend, driver)) as reader,
            ):
                yield reader
        else:
            with _joined_reading(self.backend, driver, wait) as reader:
                yield reader

    def names(self, wait: Wait) -> list[str]:
        driver = driver_of(self._connection())
        with _attributes(driver, self.backend.plain):
            return self.backend.names(driver)

    @contextmanager
    def writing(self, wait: Wait, *, dry_run: bool) -> Iterator[sa.Connection]:
        connection = self._connection()
        backend, driver = self.backend, driver_of(connection)
        if backend.autocommits(driver):
            with _begun(backend, connection, write=True, owner=False):
                backend.lock(driver, wait, dry_run=dry_run)
                yield connection
        else:
            with _attributes(driver, backend.plain), backend.joined_write(driver, wait):
                yield connection

    def without_transaction(self, work: str) -> AbstractContextManager[Driver]:
        raise InvalidInputError(
            f"{work} cannot run inside your transaction. Call it on Database(engine)."
        )


@contextmanager
def _joined_reading(backend: Backend, driver: Driver, wait: Wait) -> Iterator[Reader]:
    with (
        _attributes(driver, backend.plain),
        backend.joined_read(driver, None if is_repeatable.get() else wait) as is_steady,
        closing(Reader(backend, driver, is_steady=is_steady)) as reader,
    ):
        yield reader


@contextmanager
def _begun(
    backend: Backend, connection: sa.Connection, *, write: bool, owner: bool
) -> Iterator[None]:
    """A transaction of our own. It is SQLAlchemy's too if we are the connection's `owner`."""
    driver, pid = driver_of(connection), os.getpid()
    ends: Any = connection if owner else driver
    try:
        with _attributes(driver, backend.attributes(driver, write)):
            try:
                if owner:
                    connection.begin()
                backend.begin(driver, write=write)
                yield
                if pid == os.getpid():
                    ends.commit()
            except BaseException as error:
                if pid == os.getpid():
                    _give_up(driver, ends.rollback, keep=not write)
                # A database of another release is left untouched, down to its log.
                write = write and not isinstance(error, SchemaError)
                raise
            finally:
                # After a failure too: the log of a load that filled the disk would keep it full.
                if write:
                    backend.after_write(driver)
    finally:
        if owner and backend.is_lost(driver):
            # An engine that meets a lost connection itself renews the rest of its pool too.
            with suppress(sa.exc.SQLAlchemyError):
                connection.exec_driver_sql("SELECT 1")
            connection.invalidate()


def _give_up(driver: Driver, rollback: Callable[[], None], *, keep: bool) -> None:
    """End a transaction after an error, which a second one must not hide."""
    with suppress(Exception):
        # A read commits, since psycopg forgets its prepared statements at a rollback.
        driver.commit() if keep else driver.rollback()
        rollback()


@contextmanager
def _attributes(driver: Driver, ours: Mapping[str, object]) -> Iterator[None]:
    """Set some attributes of an application's connection, and put them back afterwards."""
    theirs = {name: getattr(driver, name) for name in ours}
    try:
        for name, value in ours.items():
            setattr(driver, name, value)
        yield
    finally:
        for name, value in theirs.items():
            # A lost connection refuses some, and is never used again.
            with suppress(Exception):
                setattr(driver, name, value)


_pooled: WeakSet[Pooled] = WeakSet()
_under_way: dict[_Lent, Backend] = {}
# The calls that were under way at a fork. The child may neither use their connections, nor let
# them be closed.
_inherited: dict[_Lent, Backend] = {}


def _before_fork() -> None:
    for pooled in list(_pooled):
        pooled.before_fork()


def _in_child() -> None:
    _inherited.update(_under_way)
    _under_way.clear()
    for pooled in list(_pooled):
        pooled.in_child()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
