"""Backups. Whatever the engine, a backup is one SQLite file, so it can be restored to either.

Both ways, our tables are copied in one transaction, and nothing else is. A copy is checked before
it takes the place of anything. Only a damaged SQLite file is written over whole.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

import sqlalchemy as sa

from ladderdb._io.writing import replacing
from ladderdb._model.errors import DamagedError, InvalidInputError, NotFoundError, StorageError
from ladderdb._model.messages import first_few, option, quoted
from ladderdb._model.progress import Progress
from ladderdb._store import check, schema
from ladderdb._store.backend import TABLES, VERSION_TABLE, VIEWS, Backend, Driver
from ladderdb._store.connections import Reader, driver_of
from ladderdb._store.locations import pooled
from ladderdb._store.sqlite import (
    APPLICATION_ID,
    SIDE_FILES,
    Scratch,
    SQLite,
    file_uri,
    keep_as_private,
)
from ladderdb._store.store import HEAD, Store
from ladderdb._store.upgrades import run_alembic

_MOST_NAMED = 10
_LAST_CHANGES = "SELECT id, name, last_change FROM ladderdb_dictionaries"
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
    # An older schema is copied as it is: a backup is what one makes before an upgrade.
    if (revision := store.revision()) is None:
        raise store.empty()
    store.require_known(revision)
    if backend.owns(path):
        raise InvalidInputError(f"{target.label} is the database itself. Choose another path.")
    if os.path.isfile(path) and not overwrite:
        raise InvalidInputError(
            f"{target.label} exists. Choose another path, or use {option('force', True)}."
        )
    if any(os.path.exists(os.path.realpath(path) + suffix) for suffix in SIDE_FILES):
        raise InvalidInputError(f"{target.label} is a database in use. Choose another path.")
    progress("Backing up", 0, None)
    with replacing(path, over_database=True) as temporary:
        others = _copy_out(store, Scratch(temporary, backend), revision, progress)
        with closing(Store(pooled(Scratch(temporary, backend)), only_looks=True)) as copy:
            if problems := check.problems(copy, progress):
                raise StorageError(
                    f"{backend.label} fails its check, so no backup was made. {problems[0]}"
                )
    if others:
        store.notify(f"The backup holds only ladderdb's tables, not {_listed(others)}.")


def _copy_out(store: Store, file: Scratch, revision: str, progress: Progress) -> list[str]:
    """Copy our tables into a new file, and give the names of the others."""
    with closing(Store(pooled(file))) as copy:
        copy.upgrade(revision)
        with copy.locked(migrating=False) as connection:
            return _copy_tables(store, file, connection, partial(progress, "Backing up"))


def _copy_tables(
    store: Store, target: Backend, connection: sa.Connection, progress: Callable[[int, int], None]
) -> list[str]:
    """Fill empty tables from a database at the same revision. Give the names of its others."""
    source, driver = store.connections.backend, driver_of(connection)
    revision, layout = target.revision(driver), target.layout(driver)
    tables = {
        table: names
        for table in schema.metadata.sorted_tables
        if (names := [it.name for it in table.columns if (table.name, it.name) in layout])
    }
    with store.transaction() as reader:
        if source.revision(reader.driver) != revision:
            raise StorageError(f"{source.label} was upgraded meanwhile. Try again.", code="busy")
        others = source.other_tables(reader.driver)
        if not (isinstance(source, SQLite) and source.is_own and _is_own_file(target)):
            _copy_rows(reader, target, connection, tables, progress)
            return others
        if missing := {(it.name, name) for it in tables for name in tables[it]}.difference(
            source.layout(reader.driver)
        ):
            raise source.damaged(f"the table {min(missing)[0]} is missing or lacks a column")
    # From file to file, SQLite copies whole rows by itself, several times as fast.
    # The connection is not used again, since a file cannot be detached inside a transaction.
    connection.detach()
    # As bytes, since a folder's name need not be UTF-8.
    uri = os.fsencode(f"{file_uri(source.path)}?mode=ro")
    driver.execute("ATTACH CAST(? AS TEXT) AS source", (uri,))
    for done, table in enumerate(tables):
        progress(done, len(tables))
        driver.execute(f"INSERT INTO main.{table.name} SELECT * FROM source.{table.name}")
    progress(len(tables), len(tables))
    return others


def _is_own_file(backend: Backend) -> bool:
    return isinstance(backend, SQLite) and backend.is_own


def _copy_rows(
    source: Reader,
    target: Backend,
    connection: sa.Connection,
    tables: dict[sa.Table, list[str]],
    progress: Callable[[int, int], None],
) -> None:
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


def _listed(tables: list[str]) -> str:
    names = first_few(list(map(quoted, tables)), _MOST_NAMED)
    return f"the {'table' if len(tables) == 1 else 'tables'} {names}"


def restore(store: Store, path: str, progress: Progress) -> None:
    """Check a backup, upgraded if it is older, and only then put it in place of our tables."""
    store.require_writable()
    backend, source = store.backend, _Backup(os.path.abspath(path), readonly=True)
    # A place that cannot take it is found before the backup's long check.
    if backend.exists():
        with suppress(DamagedError):
            store.require_known(store.revision())
    if backend.owns(path):
        raise InvalidInputError(f"{source.label} is the database itself. Name a backup of it.")
    if not os.path.exists(path):
        raise NotFoundError(f"There is no backup at {source.label}. Check the path.")
    with closing(Store(pooled(source), readonly=True, only_looks=True)) as backup:
        _require_sound(backup, source, progress)
        progress("Restoring", 0, None)
        if isinstance(backend, SQLite) and not backend.exists():
            with store.translated():
                backend.create()
            keep_as_private(backend.path, source)
        try:
            others = _copy_in(store, backup, progress)
        except DamagedError:
            others = _rescue(store, backup, progress)
    if others:
        store.notify(f"Only ladderdb's tables are restored, not {_listed(others)}.")


def _require_sound(backup: Store, source: SQLite, progress: Progress) -> None:
    try:
        with backup.transaction() as reader:
            [(program,)] = reader.rows("PRAGMA application_id")
            if program not in (0, APPLICATION_ID) or source.revision(reader.driver) is None:
                raise source.foreign()
        problems = check.problems(backup, progress)
    except DamagedError as error:
        problems = [str(error)]
    if problems:
        raise StorageError(
            f"The backup {source.label} fails its check, so nothing was restored. Try an "
            f"earlier one. The check said: {problems[0]}"
        )


def _copy_in(store: Store, backup: Store, progress: Progress) -> list[str]:
    backend = store.backend
    with store.locked(migrating=True) as connection:
        driver = driver_of(connection)
        if isinstance(backend, SQLite) and backend.is_own and backend.is_ours_alone(driver):
            # The old rows' pages are about to be written over, so zeroing them is wasted work.
            driver.execute("PRAGMA secure_delete = FAST").fetchall()
            # New rows would not mend a file that is damaged outside its tables.
            [(found,)] = driver.execute("PRAGMA quick_check(1)").fetchall()
            if found != "ok":
                raise backend.damaged(found)
        layout = backend.layout(driver)
        has_history = ("ladderdb_dictionaries", "last_change") in layout
        last_changes = driver.execute(_LAST_CHANGES).fetchall() if has_history else []
        _empty_our_tables(store, connection, layout)
        others = _copy_tables(backup, backend, connection, partial(progress, "Restoring"))
        _keep_numbering(connection, last_changes)
        if backend.is_remote:
            connection.exec_driver_sql(_PASS_THE_RESTORED_IDS)
        backend.after_bulk_load(driver)
    return others


def _empty_our_tables(
    store: Store, connection: sa.Connection, layout: set[tuple[str, str]]
) -> None:
    """Empty our tables, which keeps their grants and views. Drop and recreate damaged ones."""
    backend = store.backend
    try:
        revision = backend.revision(driver_of(connection))
        store.require_known(revision)
        is_whole = revision != HEAD or not check.incomplete_tables(layout)
    except DamagedError:
        is_whole = False
    children_first = schema.metadata.sorted_tables[::-1]
    if not is_whole:
        grants = ", without grants" if backend.is_remote else ""
        store.notify(f"{backend.label} is damaged, so its tables are made anew{grants}.")
        for view in VIEWS:
            connection.exec_driver_sql(f"DROP VIEW IF EXISTS {view}")
        for name in (*(table.name for table in children_first), VERSION_TABLE):
            connection.exec_driver_sql(f"DROP TABLE IF EXISTS {name}")
    run_alembic(connection, HEAD)
    # Not TRUNCATE, which would block queries, and show empty tables to those under way.
    for table in children_first:
        connection.execute(table.delete())
    check.create_what_is_missing(backend, connection)


def _keep_numbering(connection: sa.Connection, before: Sequence[Any]) -> None:
    """Let each dictionary number its changes on from where it was, so that none is given twice."""
    table = schema.dictionaries
    by_id = {number: last for number, _, last in before}
    by_name = {name: last for _, name, last in before}
    for number, name, restored in connection.exec_driver_sql(_LAST_CHANGES).all():
        # It may have been renamed since the backup.
        last = by_name.get(name, by_id.get(number))
        if isinstance(last, int) and last > restored:
            connection.execute(table.update().where(table.c.id == number).values(last_change=last))


def _rescue(store: Store, backup: Store, progress: Progress) -> list[str]:
    """Write over a damaged SQLite file page by page, if it holds nothing of anyone else's.

    Moving a file into its place instead would let a leftover log corrupt that.
    """
    backend = store.backend
    if not (isinstance(backend, SQLite) and backend.is_own):
        raise StorageError(
            f"{backend.label} is too damaged to write to. Restore to a new database."
        )
    try:
        with store.translated(), closing(backend.connect()) as target:
            last_changes = _require_ours_alone(backend, target)
            others = _copy_out(backup, file := backup.scratch(), HEAD, progress)
            with closing(Store(pooled(file))) as copy, copy.write() as connection:
                _keep_numbering(connection, last_changes)
            _write_over(store, target, file)
    except DamagedError:
        raise StorageError(
            f"{backend.label} is too damaged to write over. Stop whatever uses it, move it aside "
            "with any -wal and -shm files, and restore again."
        ) from None
    return others


def _require_ours_alone(backend: SQLite, target: Driver) -> list[Any]:
    """Refuse a damaged file that has other tables. Give what can be read of its last changes."""
    # Without this, SQLite refuses to touch a file that was cut short.
    target.execute("PRAGMA writable_schema = ON")
    [(program,)] = target.execute("PRAGMA application_id").fetchall()
    others: list[str] = []
    last_changes: list[Any] = []
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        others += (str(name) for (name,) in target.execute(tables) if name not in TABLES)
        last_changes += target.execute(_LAST_CHANGES)
    if others or program != APPLICATION_ID:
        held = _listed(others) if others else "another program's data"
        raise StorageError(
            f"{backend.label} is damaged, and holds {held} too, so it was left untouched. Restore "
            "to a new file, or put back the application's own backup of this one first."
        )
    return last_changes


def _write_over(store: Store, target: sqlite3.Connection, file: SQLite) -> None:
    with closing(file.connect()) as copy:
        # A database in WAL mode cannot change its page size.
        [(size,)] = target.execute("PRAGMA page_size").fetchall()
        if copy.execute("PRAGMA page_size").fetchall() != [(size,)]:
            copy.executescript(f"PRAGMA page_size = {size}; VACUUM")
        target.execute("PRAGMA busy_timeout = 100")
        try:
            store.wait_for(lambda: _copied(copy, target))
            # Now, before readers come: the switch needs the file to itself.
            with suppress(sqlite3.Error):
                target.execute("PRAGMA journal_mode = WAL").fetchall()
        finally:
            store.backend.after_write(target)


class _Busy(Exception):
    pass


def _copied(source: sqlite3.Connection, target: sqlite3.Connection) -> bool:
    """Copy one database over another in one transaction. Give `False` if the target is busy."""

    def watch(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise _Busy

    try:
        source.backup(target, progress=watch)
    except _Busy:
        return False
    return True
