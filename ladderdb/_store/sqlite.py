"""The SQLite backend.

The file is never opened except through SQLite: closing any other handle on it would drop this
process's locks, and another process's commit could then be lost.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Collection, Generator, Iterable, Mapping
from contextlib import suppress
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakSet, ref

from ladderdb._model.errors import LadderDBError, NotFoundError, StorageError
from ladderdb._model.messages import option, printable, redacted
from ladderdb._store.backend import ROWS_PER_BATCH, Backend, Driver
from ladderdb._store.statements import Statement

if TYPE_CHECKING:
    from sqlalchemy import Connection, Table

APPLICATION_ID = 0x4C414444  # "LADD"
SIDE_FILES = ("-wal", "-shm", "-journal")

_SMALLEST_DATABASE = 512
# A reader waits only while another connection recovers or closes the log.
_READER_WAIT = 30.0
_WRITER_WAIT = 0.1
_ROWS_PER_INSERT = 250
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
# Damage that has no result code of its own.
_SIGNS_OF_DAMAGE = (
    "no such table",
    "no such column",
    "unsupported file format",
    "Could not decode",
)

_to_json = json.JSONEncoder(ensure_ascii=False).encode


class SQLite(Backend):
    name = "sqlite"
    sqlalchemy_settings: ClassVar = {"url": "sqlite://"}
    begin_read = "BEGIN"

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
            f"or give {option('location')} another path."
        )

    def owns(self, path: str | os.PathLike[str] | int) -> bool:
        real = os.path.realpath(self.path)
        for own in (real + suffix for suffix in ("", *SIDE_FILES)):
            with suppress(OSError, ValueError):
                if not isinstance(path, int) and os.path.realpath(path) == own:
                    return True
                # Windows gives the number 0 to a pipe, and to a file that it cannot identify.
                if (status := os.stat(path)).st_ino and os.path.samestat(status, os.stat(own)):
                    return True
        return False

    def connect(self, *, write: bool = False, create: bool = False) -> sqlite3.Connection:
        if any(map(self.owns, open_at_fork())):
            raise StorageError(
                f"This process was forked in the middle of a call on {self.label}, so SQLite "
                "cannot lock it safely. Fork between calls, or use the start method `spawn`."
            )
        if self.exists():
            # SQLite would take a file of one byte for an empty database, and overwrite it.
            if not os.path.isfile(self.path) or 0 < os.path.getsize(self.path) < _SMALLEST_DATABASE:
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
        mode = "ro" if self._readonly else "rwc" if create else "rw"
        driver = sqlite3.connect(
            f"{file_uri(self.path)}?mode={mode}",
            uri=True,
            timeout=_READER_WAIT,
            isolation_level=None,
            check_same_thread=False,
            factory=TrackedConnection,
        )
        driver.track(self.path)
        if write:
            driver.execute("PRAGMA foreign_keys = ON")
            # `after_write` checkpoints instead, in a mode that asks for the write lock. The
            # automatic one never does, and SQLite before 3.51.3 can then race with a writer.
            driver.execute("PRAGMA wal_autocheckpoint = 0")
        return driver

    def connect_to_identify(self) -> Driver | None:
        # The last connection to close folds a leftover log into the file, unless it is read-only.
        # Without such a log it is the read-only one that does harm: it leaves side files behind.
        with suppress(OSError):
            if os.path.getsize(os.path.realpath(self.path) + "-wal"):
                return SQLite(self.path, readonly=True).connect()
        return None

    def end_read(self, driver: Any) -> None:
        driver.close_cursors()
        driver.execute("COMMIT")

    def interrupt(self, driver: Any) -> None:
        with suppress(sqlite3.Error):
            driver.interrupt()

    def is_interruption(self, error: Exception) -> bool:
        return isinstance(error, sqlite3.Error) and _code(error) == sqlite3.SQLITE_INTERRUPT

    def sql(self, statement: Statement) -> str:
        return statement if isinstance(statement, str) else statement.sqlite

    def batch(self, words: Collection[str]) -> str:
        return _to_json(list(words))

    def foreign(self) -> StorageError:
        """The error for a file that is not a ladderdb database."""
        what = "a folder" if os.path.isdir(self.path) else "not a ladderdb database"
        return StorageError(
            f"{self.label} is {what}, so it was left untouched. Give {option('location')} "
            "another path. If it is a damaged ladderdb database, move it aside and run "
            "`ladderdb db restore`."
        )

    def tables(self, driver: Driver) -> set[str]:
        # One statement, so that another process cannot create the schema between its parts.
        rows = driver.execute(
            "SELECT application_id, user_version, type, name "
            "FROM pragma_application_id, pragma_user_version LEFT JOIN sqlite_master"
        ).fetchall()
        if rows[0][0] != APPLICATION_ID and rows != [(0, 0, None, None)]:
            raise self.foreign()
        # 32 MB of pages, for this connection's later queries or its load.
        driver.execute("PRAGMA cache_size = -32000")
        return {name for *_, kind, name in rows if kind == "table" and _is_ours(name)}

    def views(self, driver: Driver) -> set[str]:
        return {
            it for (it,) in driver.execute("SELECT name FROM sqlite_master WHERE type = 'view'")
        }

    def layout(self, driver: Driver) -> set[tuple[str, str]]:
        return {
            (table, name)
            for table in self.tables(driver)
            for kind in ("table_info", "index_list")
            for (name,) in driver.execute(f"SELECT name FROM pragma_{kind}(?)", (table,))
        }

    def try_lock(self, driver: Driver) -> bool:
        driver.execute(f"PRAGMA busy_timeout = {_WRITER_WAIT * 1000:.0f}")
        try:
            # A new file or a backup is not yet in WAL mode, where readers never wait for writers.
            if driver.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
                self.tables(driver)
                driver.execute("PRAGMA journal_mode = WAL")
            driver.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if _code(error) in _BUSY:
                return False
            raise
        return True

    def insert_many(
        self,
        connection: Connection,
        table: Table,
        same: Mapping[str, int | str],
        columns: Mapping[str, Iterable[Any]],
    ) -> None:
        import sqlalchemy

        # What every row shares is written into the statement, and each statement takes many
        # rows: binding and stepping cost more than the insert itself. `inline` stops RETURNING.
        shared = table.insert().values(
            {name: sqlalchemy.literal_column(_literal(value)) for name, value in same.items()}
        )
        # With OR FAIL, SQLite keeps no journal for each statement. An error undoes the whole write.
        insert = (
            shared.prefix_with("OR FAIL").inline().compile(connection, column_keys=list(columns))
        )
        head, _, row = str(insert).partition(" VALUES ")
        rows = zip(*(columns[name] for name in insert.positiontup or ()), strict=True)
        values, width = chain.from_iterable(rows), len(columns) * _ROWS_PER_INSERT
        groups = iter(lambda: tuple(islice(values, width)), ())
        driver: Any = connection.connection.driver_connection
        for size, alike in groupby(groups, len):
            driver.executemany(f"{head} VALUES {', '.join([row] * (size // len(columns)))}", alike)

    def stream(self, driver: Driver, sql: str) -> Generator[list[Any]]:
        cursor = driver.execute(sql)
        while rows := cursor.fetchmany(ROWS_PER_BATCH):
            yield rows

    def before_migration(self, driver: Driver) -> None:
        # With foreign keys on, Alembic's rebuild of a parent table would delete every child row.
        driver.execute("PRAGMA foreign_keys = OFF")
        # And without this, the views on a table would stop its rebuild halfway.
        driver.execute("PRAGMA legacy_alter_table = ON")

    def broken_references(self, driver: Driver) -> int:
        return len(driver.execute("PRAGMA foreign_key_check").fetchall())

    def after_write(self, driver: Driver) -> None:
        # If readers or a full disk are in the way, the log stays until the next write.
        with suppress(sqlite3.Error):
            driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def describe(self, driver: Driver) -> tuple[str, int]:
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return sqlite3.sqlite_version, driver.execute(size).fetchone()[0]

    def damage(self, driver: Driver) -> list[str]:
        found = [row[0] for row in driver.execute("PRAGMA integrity_check(5)")]
        return [" ".join(problem.split()) for problem in found if problem != "ok"]

    def vacuum(self, driver: Driver) -> bool:
        if not self.try_lock(driver):
            return False
        driver.execute("ROLLBACK")
        try:
            driver.execute("VACUUM")
        except sqlite3.OperationalError as error:
            if _code(error) in _BUSY:
                return False
            raise
        finally:
            self.after_write(driver)
        return True

    def explain(self, error: BaseException) -> LadderDBError | None:
        if isinstance(error, UnicodeDecodeError) and error.object.startswith(b"malformed database"):
            # The driver chokes on a message that quotes the damaged bytes.
            return self.damaged("its schema is malformed")
        if not isinstance(error, sqlite3.Error):
            return None
        code = _code(error)
        if code in _BUSY:
            return StorageError(
                f"Another process has locked {self.label}. Try again when it is done.", code="busy"
            )
        if code == sqlite3.SQLITE_NOTADB:
            return self.foreign()
        said = printable(str(error)[:200])
        if code == sqlite3.SQLITE_CORRUPT or said.startswith(_SIGNS_OF_DAMAGE):
            return self.damaged(said)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            cure = "Nothing was changed. Free some space on the disk, or check it, and try again."
        elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            cure = self._permission_cure()
        else:
            cure = "It may be damaged: run `ladderdb db check`."
        return StorageError(f"Cannot use {self.label}: {said}. {cure}")

    def is_writable(self) -> bool:
        real = os.path.realpath(self.path)
        return os.access(real, os.W_OK) and os.access(os.path.dirname(real), os.W_OK)

    def _permission_cure(self) -> str:
        real = os.path.realpath(self.path)
        if not os.access(os.path.dirname(real), os.W_OK):
            return (
                "Its folder is read-only, and SQLite keeps two side files there, even to read. "
                "Make the folder writable, or query a copy made by `ladderdb db backup`."
            )
        if os.path.exists(real) and not os.access(real, os.R_OK | os.W_OK):
            return "Your user lacks permission on the file. Change that, or use a copy."
        sides = [real + suffix for suffix in SIDE_FILES]
        if any(os.path.exists(side) and not os.access(side, os.W_OK) for side in sides):
            return (
                "A reader without write permission has left its -wal and -shm side files. Make "
                "them writable for your user, and let readers query a copy made by "
                "`ladderdb db backup`."
            )
        return "Check the path, the disk's free space and the limit on open files."


def _is_ours(name: object) -> bool:
    return str(name).startswith("ladderdb_")


def _literal(value: int | str) -> str:
    """A value as SQL. Text is written in hexadecimal, so that it needs no escaping."""
    return f"CAST(x'{value.encode().hex()}' AS TEXT)" if isinstance(value, str) else f"{value:d}"


def _code(error: sqlite3.Error) -> int:
    """The primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def file_uri(path: str, separator: str = os.sep) -> str:
    """An absolute path as SQLite takes it. A Windows share keeps both its leading slashes."""
    path = path.replace("%", "%25").replace("?", "%3F").replace("#", "%23").replace(separator, "/")
    return f"file:///{path.removeprefix('/')}"


class TrackedConnection(sqlite3.Connection):
    """A connection that remembers its file and its open cursors."""

    path: str
    # Not a WeakSet: Python discards a Ctrl-C that lands in its callback.
    cursors: list[ref[sqlite3.Cursor]]

    def track(self, path: str) -> None:
        self.path, self.cursors = path, []
        _connections.add(self)

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        cursor = super().execute(sql, parameters)
        if self.cursors and self.cursors[-1]() is None:
            self.cursors.pop()
        self.cursors.append(ref(cursor))
        return cursor

    def close_cursors(self) -> None:
        """Close every cursor. A half-read one would keep its snapshot even after COMMIT."""
        while self.cursors:
            if cursor := self.cursors.pop()():
                cursor.close()

    def close(self) -> None:
        self.close_cursors()
        super().close()
        _connections.discard(self)


_connections: WeakSet[TrackedConnection] = WeakSet()
# Those that were open when this process was forked. SQLite believes that it holds their locks,
# which stayed with the parent, so it would take none for a new connection to the same file.
_inherited: list[TrackedConnection] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _inherited.extend(_connections))


def open_at_fork() -> list[str]:
    """The files that were open when this process was forked. It cannot lock them safely."""
    return [connection.path for connection in _inherited]
