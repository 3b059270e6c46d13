"""The SQLite backend.

The file is never opened except through SQLite: closing any other handle on it would drop this
process's locks, and another process's commit could then be lost.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from ladderdb._errors import (
    DamagedError,
    LadderDBError,
    NotFoundError,
    StorageError,
    printable,
    redacted,
)
from ladderdb._store.backend import VERSION_TABLE, Backend, Driver

if TYPE_CHECKING:
    from sqlalchemy import Connection, Table

APPLICATION_ID = 0x4C414444  # "LADD"
SIDE_FILES = ("-wal", "-shm", "-journal")

_SMALLEST_DATABASE = 512
# A reader waits only while another connection recovers or closes the log.
_READER_WAIT = 30.0
_WRITER_WAIT = 0.1
_INSERT_BATCH = 20_000
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)

_to_json = json.JSONEncoder(ensure_ascii=False).encode


class SQLite(Backend):
    name = "sqlite"
    sqlalchemy_url = "sqlite://"
    begin_read = "BEGIN"

    # CROSS JOIN fixes the order of the loops. With JOIN, SQLite may scan the words instead.
    words_in = """json_each(?) AS batch CROSS JOIN ladderdb_words AS w
        WHERE w.dictionary_id = ? AND w.length = ? AND w.word = batch.value"""
    crowded_neighbors = """SELECT group_concat(p.members, char(10))
        FROM json_each(w.patterns) AS named CROSS JOIN ladderdb_patterns AS p
        WHERE p.dictionary_id = w.dictionary_id AND p.length = w.length
        AND p.pattern = named.value"""

    def __init__(self, path: str, *, readonly: bool = False, is_default: bool = False) -> None:
        self.path = path
        self.label = printable(redacted(path))
        self.is_default = is_default
        self._readonly = readonly

    def exists(self) -> bool:
        try:
            os.stat(self.path)
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            raise self._unreachable(error) from None
        return True

    def _unreachable(self, error: OSError) -> StorageError:
        return StorageError(
            f"Cannot use {self.label}: {error.strerror}. Check its folder's permissions, "
            "or give --db another path."
        )

    def owns(self, path: str | os.PathLike[str] | int) -> bool:
        real = os.path.realpath(self.path)
        for own in (real + suffix for suffix in ("", *SIDE_FILES)):
            with suppress(OSError, ValueError):
                if not isinstance(path, int) and os.path.realpath(path) == own:
                    return True
                if os.path.samestat(os.stat(path), os.stat(own)):
                    return True
        return False

    def connect(self, *, write: bool = False, create: bool = False) -> sqlite3.Connection:
        if self.exists():
            # SQLite would take a file of one byte for an empty database, and overwrite it.
            if os.path.isdir(self.path) or 0 < os.path.getsize(self.path) < _SMALLEST_DATABASE:
                raise self.foreign()
        elif not create:
            raise NotFoundError(
                f"There is no database at {self.label}. Check the path, or create it with "
                "`ladderdb load`."
            )
        elif self.is_default:
            try:
                os.makedirs(os.path.dirname(self.path), exist_ok=True)
            except OSError as error:
                raise self._unreachable(error) from None
        elif not os.path.isdir(os.path.dirname(self.path)):
            raise NotFoundError(f"The folder for {self.label} does not exist. Create it first.")
        path = self.path.replace("%", "%25").replace("?", "%3F").replace("#", "%23")
        mode = "ro" if self._readonly else "rwc" if create else "rw"
        driver = sqlite3.connect(
            f"file:///{path.replace(os.sep, '/').lstrip('/')}?mode={mode}",
            uri=True,
            timeout=_READER_WAIT,
            isolation_level=None,
            check_same_thread=False,
        )
        if write:
            driver.execute("PRAGMA foreign_keys = ON")
            # Only `after_commit` checkpoints, under the write lock. The automatic checkpoint
            # runs outside it, where SQLite before 3.51.3 can race with the next writer.
            driver.execute("PRAGMA wal_autocheckpoint = 0")
        return driver

    def batch(self, words: Collection[str]) -> str:
        return _to_json(list(words))

    def foreign(self) -> StorageError:
        what = "a folder" if os.path.isdir(self.path) else "not a ladderdb database"
        return StorageError(
            f"{self.label} is {what}, so it was left untouched. Give --db another path. "
            "If it is a damaged ladderdb database, move it aside and run `ladderdb db restore`."
        )

    def revision(self, driver: Driver) -> str | None:
        owner, version, tables = driver.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if (owner, version, tables) == (0, 0, 0):
            return None
        if owner != APPLICATION_ID:
            raise self.foreign()
        # 32 MB of pages, for this connection's later queries or its load.
        driver.execute("PRAGMA cache_size = -32000")
        row = driver.execute(f"SELECT version_num FROM {VERSION_TABLE}").fetchone()
        return row and str(row[0])

    def try_lock(self, driver: Driver) -> bool:
        driver.execute(f"PRAGMA busy_timeout = {_WRITER_WAIT * 1000:.0f}")
        try:
            # A new file or a backup is not yet in WAL mode, where readers never wait for writers.
            if driver.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
                self.revision(driver)
                driver.execute("PRAGMA journal_mode = WAL")
            driver.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if _code(error) in _BUSY:
                return False
            raise
        return True

    def insert_many(
        self, connection: Connection, table: Table, columns: dict[str, Iterable[Any]]
    ) -> None:
        # Tuples go straight to the driver, where dicts would be converted one by one.
        insert = table.insert().compile(connection, column_keys=list(columns))
        rows = zip(*(columns[name] for name in insert.positiontup or ()), strict=False)
        while batch := list(islice(rows, _INSERT_BATCH)):
            connection.exec_driver_sql(str(insert), batch)

    def before_migration(self, driver: Driver) -> None:
        # With them on, Alembic's rebuild of a parent table would delete every child row.
        driver.execute("PRAGMA foreign_keys = OFF")

    def after_migration(self, driver: Driver) -> None:
        if driver.execute("PRAGMA foreign_key_check").fetchone():
            raise StorageError(
                f"{self.label} has rows that belong to no dictionary, so it was not upgraded. "
                "Restore a backup with `ladderdb db restore`."
            )

    def after_commit(self, driver: Driver) -> None:
        # If readers or a full disk are in the way, the log stays until the next write.
        with suppress(sqlite3.Error):
            driver.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def describe(self, driver: Driver) -> tuple[str, int]:
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return sqlite3.sqlite_version, driver.execute(size).fetchone()[0]

    def damage(self, driver: Driver) -> list[str]:
        try:
            found = [row[0] for row in driver.execute("PRAGMA integrity_check(5)")]
        except sqlite3.DatabaseError as error:
            return [str(error)]
        return [" ".join(problem.split()) for problem in found if problem != "ok"]

    def vacuum(self, driver: Driver) -> bool:
        if not self.try_lock(driver):
            return False
        driver.execute("ROLLBACK")
        driver.execute("VACUUM")
        self.after_commit(driver)
        return True

    def explain(self, error: BaseException) -> LadderDBError | None:
        if not isinstance(error, sqlite3.Error):
            return None
        code = _code(error)
        if code in _BUSY:
            return StorageError(
                f"Another process has locked {self.label}. Try again when it is done.", code="busy"
            )
        if code == sqlite3.SQLITE_NOTADB:
            return self.foreign()
        said = f"Cannot use {self.label}: {printable(str(error))}."
        if code == sqlite3.SQLITE_CORRUPT:
            return DamagedError(
                f"{said} It is damaged: put a backup in its place with `ladderdb db restore`."
            )
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            cure = "Nothing was changed. Free some space on the disk, or check it, and try again."
        elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            cure = self._permission_cure()
        else:
            cure = "It may be damaged: run `ladderdb db check`."
        return StorageError(f"{said} {cure}")

    def _permission_cure(self) -> str:
        if not os.access(os.path.dirname(self.path), os.W_OK):
            return (
                "Its folder is read-only, and SQLite keeps two side files there, even to read. "
                "Make the folder writable, or query a copy made by `ladderdb db backup`."
            )
        if not os.access(self.path, os.R_OK | os.W_OK):
            return "Your user lacks permission on the file. Change that, or use a copy."
        return (
            "A reader without write permission has left its -wal and -shm side files. Make them "
            "writable for your user, and let readers query a copy made by `ladderdb db backup`."
        )


def _code(error: sqlite3.Error) -> int:
    """The primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
