"""Backups. Whatever the engine, a backup is one SQLite file, so it can be restored to either.

SQLite makes and restores its own: copying a live file misses what is still in its log, and moving
a file over one whose log is left corrupts it. From and to PostgreSQL the rows are copied, table
by table, in one transaction.
"""

from __future__ import annotations

import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

import sqlalchemy as sa

from ladderdb._io.writing import replacing
from ladderdb._model.errors import DamagedError, InvalidInputError, NotFoundError, StorageError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._store import check, schema
from ladderdb._store.backend import VERSION_TABLE, Backend, Driver
from ladderdb._store.connections import Reader
from ladderdb._store.sqlite import APPLICATION_ID, SIDE_FILES, SQLite
from ladderdb._store.store import HEAD, Store, driver_of, run_alembic

_TABLES_AND_VIEWS = """
    SELECT name FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name
"""
# The sequence only moves forward, since a rollback would not take the move back.
_PASS_THE_RESTORED_IDS = """
    SELECT setval(ids, greatest(nextval(ids), (SELECT max(id) FROM ladderdb_dictionaries)))
    FROM pg_get_serial_sequence('ladderdb_dictionaries', 'id') AS ids
"""


class _Backup(SQLite):
    """The file that is to be restored. Only its error for a foreign file differs."""

    def foreign(self) -> StorageError:
        return StorageError(
            f"{self.label} is not a ladderdb database, so nothing was restored. Name a file made "
            "by `ladderdb db backup`."
        )


def back_up(store: Store, path: str, progress: Progress, *, overwrite: bool) -> None:
    """Write one state of the database to a file, which can be read from a read-only folder."""
    backend, target = store.backend, SQLite(os.path.abspath(path))
    if backend.owns(path):
        raise InvalidInputError(f"{target.label} is the database itself. Choose another path.")
    # An older schema is copied as it is: a backup is what one makes before an upgrade.
    if (revision := store.revision()) is None:
        raise store.empty()
    store.require_known(revision)
    if os.path.isfile(path) and not overwrite:
        raise InvalidInputError(
            f"{target.label} exists. Choose another path, or use {option('force', True)}."
        )
    if any(os.path.exists(os.path.realpath(path) + suffix) for suffix in SIDE_FILES):
        raise InvalidInputError(f"{target.label} is a database in use. Choose another path.")
    progress("Backing up", 0, None)
    with replacing(path, over_database=True) as temporary:
        copy = SQLite(temporary)
        copy.label = target.label
        if isinstance(backend, SQLite):
            _back_up_file(store, copy)
        else:
            _back_up_server(store, copy, progress)


def _back_up_file(store: Store, copy: SQLite) -> None:
    with store.translated(), closing(store.backend.connect()) as driver:
        try:
            # As bytes, since a folder's name need not be UTF-8.
            driver.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(copy.path),))
        except sqlite3.OperationalError as error:
            raise StorageError(
                f"Cannot write {copy.label}: {error}. Check that its disk has room."
            ) from None


def _back_up_server(store: Store, copy: SQLite, progress: Progress) -> None:
    with store.transaction() as reader, closing(Store(copy)) as backup:
        # Read again, as part of the state that is copied.
        if (revision := store.backend.revision(reader.driver)) is None:
            raise store.empty()
        store.require_known(revision)
        backup.upgrade(revision)
        with backup.connected() as connection, connection.begin():
            # The file needs no log: it is thrown away unless all goes well.
            driver_of(connection).execute("PRAGMA journal_mode = OFF").fetchall()
            driver_of(connection).execute("BEGIN")
            _copy_rows(reader, copy, connection, partial(progress, "Backing up"))


def _copy_rows(
    source: Reader, target: Backend, connection: sa.Connection, progress: Callable[[int, int], None]
) -> None:
    """Fill empty tables from those of another database at the same revision."""
    layout = target.layout(driver_of(connection))
    tables = {
        table: names
        for table in schema.metadata.sorted_tables
        if (names := [it.name for it in table.columns if (table.name, it.name) in layout])
    }
    done = 0
    total = sum(source.rows(f"SELECT count(*) FROM {table.name}")[0][0] for table in tables)
    for table, names in tables.items():
        # In the order of the key, in which either engine inserts fastest.
        key = ", ".join(column.name for column in table.primary_key)
        select = f"SELECT {', '.join(names)} FROM {table.name} ORDER BY {key}"
        with closing(source.backend.stream(source.driver, select)) as batches:
            for rows in batches:
                columns = dict(zip(names, zip(*rows, strict=True), strict=True))
                target.insert_many(connection, table, {}, columns)
                done += len(rows)
                progress(done, total)


def restore(store: Store, path: str, progress: Progress) -> None:
    """Upgrade and check a scratch copy of the backup, and only then write over the database."""
    store.require_writable()
    backend, source = store.backend, _Backup(os.path.abspath(path), readonly=True)
    if backend.owns(path):
        raise InvalidInputError(f"{source.label} is the database itself. Name a backup of it.")
    if not os.path.exists(path):
        raise NotFoundError(f"There is no backup at {source.label}. Check the path.")
    try:
        if isinstance(backend, SQLite):
            _restore_file(store, backend, source, progress)
        else:
            _restore_server(store, source, progress)
    except DamagedError:
        cure = "Restore into a new database."
        if isinstance(backend, SQLite):
            cure = (
                "Stop whatever uses it, move it aside with any -wal and -shm files, and restore "
                "again."
            )
        raise StorageError(f"{backend.label} is too damaged to write over. {cure}") from None


def other_tables(backend: Backend) -> list[str]:
    """The tables and views that someone has added to a SQLite file, if it can be read."""
    if isinstance(backend, SQLite) and backend.exists():
        with (
            suppress(sqlite3.Error, StorageError, UnicodeDecodeError),
            closing(backend.connect_to_identify() or backend.connect()) as driver,
        ):
            ours = {*schema.metadata.tables, *schema.VIEWS, VERSION_TABLE}
            if backend.tables(driver):
                return [name for (name,) in driver.execute(_TABLES_AND_VIEWS) if name not in ours]
    return []


def _restore_server(store: Store, source: SQLite, progress: Progress) -> None:
    backend = store.backend
    # A server that cannot be reached is found before the backup's long check.
    with suppress(DamagedError):
        store.require_known(store.revision())
    with (
        _checked_copy(source, progress) as copy,
        closing(Store(copy, readonly=True)) as backup,
        backup.transaction() as reader,
    ):
        if others := other_tables(copy):
            store.notify(f"Only ladderdb's tables are restored, not {_listed(others)}.")
        with store.locked(migrating=True) as connection:
            progress("Restoring", 0, None)
            _prepare_empty_tables(store, connection)
            _copy_rows(reader, backend, connection, partial(progress, "Restoring"))
            connection.exec_driver_sql(_PASS_THE_RESTORED_IDS)
            backend.after_bulk_load(driver_of(connection))


def _prepare_empty_tables(store: Store, connection: sa.Connection) -> None:
    """Empty our tables, which keeps their grants and views. Drop and recreate damaged ones."""
    backend, driver = store.backend, driver_of(connection)
    try:
        revision = backend.revision(driver)
        store.require_known(revision)
        is_whole = revision != HEAD or not check.incomplete_tables(backend.layout(driver))
    except DamagedError:
        is_whole = False
    if not is_whole:
        store.notify(f"{backend.label} is damaged, so its tables are made anew, without grants.")
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {', '.join(schema.VIEWS)}")
        tables = ", ".join([*schema.metadata.tables, VERSION_TABLE])
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {tables}")
    run_alembic(connection, HEAD)
    # Not TRUNCATE, which would block queries, and show empty tables to those under way.
    for table in reversed(schema.metadata.sorted_tables):
        connection.execute(table.delete())
    check.create_what_is_missing(backend, connection)


def _restore_file(store: Store, backend: SQLite, source: SQLite, progress: Progress) -> None:
    with store.translated():
        if backend.exists():
            with closing(backend.connect_to_identify() or backend.connect()) as target:
                _require_replaceable(store, backend, target)
        with _checked_copy(source, progress) as copy:
            if others := other_tables(backend):
                store.notify(
                    f"The whole file is replaced, and with it {_listed(others)}. Only what the "
                    "backup holds will be left."
                )
            progress("Restoring", 0, None)
            _write_over(store, backend, copy)


def _write_over(store: Store, backend: SQLite, copy: SQLite) -> None:
    with (
        closing(copy.connect()) as checked,
        closing(backend.connect(write=True, create=True)) as target,
    ):
        _require_replaceable(store, backend, target)
        _match_page_size(checked, target)
        try:
            store.wait_for(lambda: _overwrite(target, checked))
            # Now, before readers come: the switch needs the file to itself.
            with suppress(sqlite3.Error):
                target.execute("PRAGMA journal_mode = WAL").fetchall()
        finally:
            backend.after_write(target)


def _listed(tables: list[str]) -> str:
    return f"the {'table' if len(tables) == 1 else 'tables'} {', '.join(map(quoted, tables))}"


@contextmanager
def _checked_copy(source: SQLite, progress: Progress) -> Iterator[SQLite]:
    """A scratch copy of a backup, which has been upgraded and has passed `db check`."""
    with _scratch_folder() as folder:
        copy = SQLite(os.path.join(folder, "restore.db"))
        copy.label = source.label
        try:
            _copy_and_check(source, copy, progress)
        except DamagedError as error:
            raise StorageError(
                f"The backup {source.label} fails its check, so nothing was restored. Try an "
                f"earlier one. The check said: {error}"
            ) from None
        yield copy


def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="ladderdb-")
    except OSError as error:
        raise _no_scratch(error) from None


def _no_scratch(error: Exception) -> StorageError:
    return StorageError(
        f"Cannot make a scratch copy of the backup to check: {error}. Nothing was restored. "
        "Set TMPDIR to a folder with room for it."
    )


def _copy_and_check(source: SQLite, copy: SQLite, progress: Progress) -> None:
    with closing(Store(source, readonly=True)) as backup, backup.transaction() as reader:
        if (revision := source.revision(reader.driver)) is None:
            raise source.foreign()
        backup.require_known(revision)
        assert isinstance(reader.driver, sqlite3.Connection)
        try:
            with closing(copy.connect(create=True)) as scratch:
                reader.driver.backup(scratch)
        except sqlite3.OperationalError as error:
            raise _no_scratch(error) from None
    with closing(Store(copy)) as checked:
        if problems := check.problems(checked, progress):
            raise DamagedError(problems[0])


def _require_replaceable(store: Store, backend: SQLite, target: Driver) -> None:
    """Refuse to write over someone else's file, or a newer schema. A damaged one may go."""
    # Without this, SQLite refuses to touch a file that was cut short.
    target.execute("PRAGMA writable_schema = ON")
    if target.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
        with suppress(sqlite3.DatabaseError, DamagedError, UnicodeDecodeError):
            store.require_known(backend.revision(target))
    else:
        backend.revision(target)


def _match_page_size(copy: Driver, target: Driver) -> None:
    """Give the copy the target's page size, which a database in WAL mode cannot change."""
    theirs, wanted = (it.execute("PRAGMA page_size").fetchone()[0] for it in (copy, target))
    if theirs != wanted:
        for statement in ("PRAGMA journal_mode = DELETE", f"PRAGMA page_size = {wanted}", "VACUUM"):
            copy.execute(statement).fetchall()


class _Busy(Exception):
    pass


def _overwrite(target: sqlite3.Connection, source: sqlite3.Connection) -> bool:
    """Copy one database over another in one transaction. Give `False` if the target is busy."""

    def watch(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise _Busy

    target.execute("PRAGMA busy_timeout = 100")
    try:
        source.backup(target, progress=watch)
    except _Busy:
        return False
    return True
