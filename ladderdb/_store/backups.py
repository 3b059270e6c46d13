"""Backups of a SQLite database, made and restored by SQLite itself.

Copying a live file misses what is still in its log, and moving a file over one whose log is
left corrupts it.
"""

from __future__ import annotations

import os
import sqlite3
import tempfile
from contextlib import closing, suppress

from ladderdb._model.errors import DamagedError, InvalidInputError, NotFoundError, StorageError
from ladderdb._model.files import replacing
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._store import check
from ladderdb._store.backend import Driver
from ladderdb._store.sqlite import APPLICATION_ID, SIDE_FILES, SQLite
from ladderdb._store.store import Store


class _Backup(SQLite):
    def foreign(self) -> StorageError:
        return StorageError(
            f"{self.label} is not a ladderdb database, so nothing was restored. Name a file made "
            "by `ladderdb db backup`."
        )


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
    with replacing(path) as temporary, store.translated(), closing(backend.connect()) as driver:
        try:
            # As bytes, since a folder's name need not be UTF-8.
            driver.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(temporary),))
        except sqlite3.OperationalError as error:
            raise StorageError(
                f"Cannot write {target.label}: {error}. Check that its disk has room."
            ) from None


def restore(store: Store, path: str, progress: Progress) -> None:
    """Upgrade and check a scratch copy of the backup, and only then write over the database."""
    backend = _sqlite_of(store, f"`{store.backend.restore_command}`")
    store.require_writable()
    source = _Backup(os.path.abspath(path), readonly=True)
    if backend.owns(path):
        raise InvalidInputError(f"{source.label} is the database itself. Name a backup of it.")
    if not os.path.exists(path):
        raise NotFoundError(f"There is no backup at {source.label}. Check the path.")
    try:
        _restore(store, backend, source, progress)
    except DamagedError:
        raise StorageError(
            f"{backend.label} is too damaged for SQLite to write over. Stop whatever uses it, move "
            "it aside with any -wal and -shm files, and restore again."
        ) from None


def _restore(store: Store, backend: SQLite, source: SQLite, progress: Progress) -> None:
    with store.translated(), _scratch_folder() as folder:
        if backend.exists():
            with closing(backend.connect_to_identify() or backend.connect()) as target:
                _require_replaceable(store, backend, target)
        copy = SQLite(os.path.join(folder, "restore.db"))
        copy.label = source.label
        try:
            _copy_and_check(source, copy, progress)
        except DamagedError as error:
            raise StorageError(
                f"The backup {source.label} fails its check, so nothing was restored. Try an "
                f"earlier one. The check said: {error}"
            ) from None
        progress("Restoring", 0, None)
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
    """A damaged database of ours may be replaced. Someone else's, or a newer one, may not."""
    # Without this, SQLite refuses to touch a file that was cut short.
    target.execute("PRAGMA writable_schema = ON")
    if target.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
        with suppress(sqlite3.DatabaseError, DamagedError, UnicodeDecodeError):
            store.require_known(backend.revision(target))
    else:
        backend.revision(target)


def _match_page_size(copy: Driver, target: Driver) -> None:
    """A database in WAL mode takes only pages of its own size."""
    theirs, wanted = (it.execute("PRAGMA page_size").fetchone()[0] for it in (copy, target))
    if theirs != wanted:
        for statement in ("PRAGMA journal_mode = DELETE", f"PRAGMA page_size = {wanted}", "VACUUM"):
            copy.execute(statement).fetchall()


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
