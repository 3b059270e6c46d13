"""Backups of a SQLite database, made and restored by SQLite itself.

Copying a live file misses what is still in its log, and moving a file over one whose log is
left corrupts it.
"""

from __future__ import annotations

import os
import sqlite3
import tempfile
from contextlib import closing, suppress

from ladderdb._errors import InvalidInputError, NotFoundError, StorageError
from ladderdb._files import replacing
from ladderdb._progress import Progress
from ladderdb._store import check
from ladderdb._store.sqlite import APPLICATION_ID, SIDE_FILES, SQLite
from ladderdb._store.store import Store


def _sqlite_of(store: Store, instead: str) -> SQLite:
    if not isinstance(store.backend, SQLite):
        raise InvalidInputError(
            f"PostgreSQL has its own tool for this. Use {instead}; or move one dictionary with "
            "`ladderdb export --format json` and `ladderdb load`."
        )
    return store.backend


def back_up(store: Store, path: str, *, overwrite: bool) -> None:
    """The copy is in rollback mode, so it can be read from a read-only folder."""
    backend = _sqlite_of(store, "`pg_dump --format custom --table 'ladderdb_*'`")
    target = SQLite(os.path.abspath(path))
    if backend.owns(path):
        raise InvalidInputError(f"{target.label} is the database itself. Choose another path.")
    if os.path.lexists(path) and not overwrite:
        raise InvalidInputError(f"{target.label} exists. Choose another path, or use --force.")
    if any(os.path.exists(path + suffix) for suffix in SIDE_FILES):
        raise InvalidInputError(f"{target.label} is a database in use. Choose another path.")
    with replacing(path) as temporary, store.translated(), closing(backend.connect()) as driver:
        try:
            driver.execute("VACUUM INTO ?", (temporary,))
        except sqlite3.OperationalError as error:
            raise StorageError(
                f"Cannot write {target.label}: {error}. Check that its disk has room."
            ) from None


def restore(store: Store, path: str, progress: Progress) -> None:
    """Upgrade and check a scratch copy of the backup, and only then write over the database."""
    backend = _sqlite_of(store, "`pg_restore --clean --single-transaction`")
    store.require_writable()
    source = SQLite(os.path.abspath(path), readonly=True)
    if not os.path.exists(path):
        raise NotFoundError(f"There is no backup at {source.label}. Check the path.")
    if backend.owns(path):
        raise InvalidInputError(f"{source.label} is the database itself. Name a backup of it.")
    with store.translated(), tempfile.TemporaryDirectory(prefix="ladderdb-") as folder:
        copy = SQLite(os.path.join(folder, "restore.db"))
        copy.label = source.label
        _copy_and_check(source, copy, progress)
        progress("Restoring", 0, None)
        with closing(copy.connect()) as checked, closing(backend.connect(create=True)) as target:
            _require_replaceable(store, backend, target)
            store.wait_for(lambda: _overwrite(target, checked))
            backend.after_commit(target)


def _copy_and_check(source: SQLite, copy: SQLite, progress: Progress) -> None:
    with closing(Store(source, readonly=True)) as backup, backup.transaction() as reader:
        if source.revision(reader.driver) is None:
            raise source.foreign()
        assert isinstance(reader.driver, sqlite3.Connection)
        with closing(copy.connect(create=True)) as scratch:
            reader.driver.backup(scratch)
    with closing(Store(copy)) as checked:
        checked.open()
        if problems := check.problems(checked, progress):
            raise StorageError(
                f"The backup {source.label} fails its check, so nothing was restored. Try an "
                f"earlier one. The check said: {problems[0]}"
            )


def _require_replaceable(store: Store, backend: SQLite, target: sqlite3.Connection) -> None:
    """A damaged database of ours may be replaced. Someone else's, or a newer one, may not."""
    # Without this, SQLite refuses to touch a file that was cut short.
    target.execute("PRAGMA writable_schema = ON")
    if target.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
        with suppress(sqlite3.DatabaseError):
            store.require_known(backend.revision(target))
    else:
        backend.revision(target)


class _Busy(Exception):
    pass


def _overwrite(target: sqlite3.Connection, source: sqlite3.Connection) -> bool:
    """Copy in one transaction. Gives `False` where the driver would wait for ever."""

    def watch(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise _Busy

    target.execute("PRAGMA busy_timeout = 100")
    try:
        source.backup(target, progress=watch)
    except _Busy:
        return False
    return True
