"""The SQLite backend.

The file is never opened except through SQLite: closing any other handle on it would drop this
process's locks, and another process's commit could then be lost.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Any, ClassVar

from ladderdb._model.errors import LadderDBError, NotFoundError, StorageError
from ladderdb._model.messages import option, printable, redacted
from ladderdb._store.backend import (
    ROWS_PER_BATCH,
    TABLES,
    VERSION_TABLE,
    VIEWS,
    Backend,
    Driver,
    Wait,
)
from ladderdb._store.statements import DICTIONARIES, Statement

if TYPE_CHECKING:
    from sqlalchemy import Connection, Table

APPLICATION_ID = 0x4C414444  # "LADD"
SIDE_FILES = ("-wal", "-shm", "-journal")

_SMALLEST_DATABASE = 512
# A reader waits only while another connection recovers or closes the log.
_READER_WAIT = 30.0
# In milliseconds. Ctrl-C is not served inside SQLite's own wait, so a writer waits in short turns.
_WRITER_WAIT = 100
_ROWS_PER_INSERT = 250
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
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
    plain: ClassVar = {"row_factory": None, "text_factory": str}

    def __init__(
        self, path: str, *, readonly: bool = False, is_default: bool = False, is_own: bool = True
    ) -> None:
        self.path = path
        self.label = printable(redacted(path)) or ":memory:"
        self.is_default = is_default
        self.is_own = is_own
        # Whether our tables may be added to a file that is another program's.
        self.adopts = not is_own
        self._is_located = is_own
        self._readonly = readonly

    def exists(self) -> bool:
        try:
            return not self.is_own or bool(os.stat(self.path))
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            raise self._unreachable(error) from None

    def create(self) -> None:
        if self.exists():
            return
        if self.is_default:
            try:
                os.makedirs(os.path.dirname(self.path), exist_ok=True)
            except OSError as error:
                raise self._unreachable(error) from None
        elif not os.path.isdir(os.path.dirname(self.path)):
            raise NotFoundError(f"The folder for {self.label} does not exist. Create it first.")
        sqlite3.connect(f"{file_uri(self.path)}?mode=rwc", uri=True).close()

    def _unreachable(self, error: OSError) -> StorageError:
        return StorageError(
            f"Cannot use {self.label}: {error.strerror}. Check its folder's permissions, "
            f"or give {option('location')} another path."
        )

    def owns(self, path: str | os.PathLike[str] | int) -> bool:
        real = os.path.realpath(self.path)
        for own in (real + suffix for suffix in ("", *SIDE_FILES) if self.path):
            with suppress(OSError, ValueError):
                if not isinstance(path, int) and os.path.realpath(path) == own:
                    return True
                # Windows gives the number 0 to a pipe, and to a file that it cannot identify.
                if (status := os.stat(path)).st_ino and os.path.samestat(status, os.stat(own)):
                    return True
        return False

    def connect(self) -> sqlite3.Connection:
        if not self.exists():
            raise NotFoundError(
                f"There is no database at {self.label}. Check the path, or create it with "
                "`ladderdb load`."
            )
        # SQLite would take a file of one byte for an empty database, and overwrite it.
        if not os.path.isfile(self.path) or 0 < os.path.getsize(self.path) < _SMALLEST_DATABASE:
            raise self.foreign()
        driver = sqlite3.connect(
            f"{file_uri(self.path)}?mode={'ro' if self._readonly else 'rw'}",
            uri=True,
            timeout=_READER_WAIT,
            isolation_level=None,
            check_same_thread=False,
        )
        # `after_write` checkpoints instead, in a mode that asks for the write lock. The
        # automatic one never does, and SQLite before 3.51.3 can then race with a writer.
        driver.execute("PRAGMA wal_autocheckpoint = 0")
        # 32 MB of pages. This reads the schema, whose faults the next statement will meet too.
        with suppress(sqlite3.Error, UnicodeDecodeError):
            driver.execute("PRAGMA cache_size = -32000")
        return driver

    def connect_to_identify(self) -> Driver | None:
        # The last connection to close folds a leftover log into the file, unless it is read-only.
        # Without such a log it is the read-only one that does harm: it leaves side files behind.
        with suppress(OSError):
            if self.is_own and os.path.getsize(os.path.realpath(self.path) + "-wal"):
                return SQLite(self.path, readonly=True).connect()
        return None

    def refuse_after_fork(self, in_use: Iterable[Backend]) -> None:
        # SQLite believes that it holds that call's locks, which stayed with the parent, so it would
        # take none for a new connection to the same file.
        if any(isinstance(it, SQLite) and self.owns(it.path) for it in in_use):
            raise StorageError(
                f"This process was forked in the middle of a call on {self.label}, so SQLite "
                "cannot lock it safely. Fork between calls, or use the start method `spawn`."
            )

    def locate(self, driver: Any) -> None:
        if not self._is_located:
            cursor = driver.cursor()
            cursor.row_factory = None
            self._require_utf8(cursor)
            cursor.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE seq = 0")
            self.path = os.fsdecode(cursor.fetchall()[0][0] or b"")
            self.label = printable(redacted(self.path)) or ":memory:"
            self._is_located = True

    def in_transaction(self, driver: Any) -> bool:
        return bool(driver.in_transaction)

    def autocommits(self, driver: Any) -> bool:
        told_to = driver.isolation_level is None or getattr(driver, "autocommit", None) is True
        return told_to and not driver.in_transaction

    def attributes(self, driver: Driver, write: bool | None) -> Mapping[str, object]:
        if self.is_own:
            return {}
        # From Python 3.12 on, `autocommit` can be set so that `commit` does nothing.
        legacy = getattr(sqlite3, "LEGACY_TRANSACTION_CONTROL", None)
        return {**self.plain, "autocommit": legacy} if legacy else self.plain

    def begin(self, driver: Any, *, write: bool) -> None:
        if not (write or driver.in_transaction):
            driver.execute("BEGIN")

    def lock(self, driver: Any, wait: Wait, *, dry_run: bool) -> None:
        def attempt() -> None:
            # A new file or a backup is not yet in WAL mode, where readers never wait for writers.
            if not dry_run and self._lacks_its_log(driver):
                driver.execute("PRAGMA journal_mode = WAL").fetchall()
            _take_write_lock(driver)

        with _waiting_briefly(driver):
            wait(lambda: _unless_busy(attempt))

    def _lacks_its_log(self, driver: Driver) -> bool:
        if not self.is_own or driver.execute("PRAGMA journal_mode").fetchall() == [("wal",)]:
            return False
        return self.is_ours_alone(driver)

    @contextmanager
    def joined_read(self, driver: Driver, wait: Wait | None) -> Iterator[bool]:
        # Outside a transaction, a savepoint is one.
        driver.execute("SAVEPOINT ladderdb")
        try:
            yield True
        finally:
            if self.in_transaction(driver):
                driver.execute("RELEASE ladderdb")

    @contextmanager
    def joined_write(self, driver: Any, wait: Wait) -> Iterator[None]:
        # The driver begins the caller's transaction only at its first INSERT, UPDATE or DELETE.
        # Without this, releasing the savepoint would commit.
        is_first = not driver.in_transaction
        if is_first:
            self.lock(driver, wait, dry_run=False)
        else:
            # Once: a transaction that has read must not wait for a writer, who may wait for it.
            _take_write_lock(driver)
        driver.execute("SAVEPOINT ladderdb")
        try:
            yield
        except BaseException as error:
            if driver.in_transaction:
                undo = ["ROLLBACK"] if is_first else ["ROLLBACK TO ladderdb", "RELEASE ladderdb"]
                for statement in undo:
                    driver.execute(statement)
            elif not is_first:
                raise StorageError(
                    f"Writing to {self.label} failed, and SQLite has rolled back your whole "
                    "transaction. Free some space on the disk, or check it, and begin again."
                ) from error
            raise
        driver.execute("RELEASE ladderdb")

    def names(self, driver: Driver) -> list[str]:
        return [name for _, name, _ in driver.execute(DICTIONARIES).fetchall()]

    def interrupt(self, driver: Any) -> None:
        with suppress(sqlite3.Error):
            driver.interrupt()

    def is_interruption(self, error: Exception) -> bool:
        return isinstance(error, sqlite3.Error) and _code(error) == sqlite3.SQLITE_INTERRUPT

    def sql(self, statement: Statement) -> str:
        return statement if isinstance(statement, str) else statement.sqlite

    def batch(self, words: Collection[str]) -> str:
        # In order, one word after another is found on the same page of the index.
        return _to_json(sorted(words))

    def foreign(self) -> StorageError:
        """The error for a file that is not a ladderdb database."""
        what = "a folder" if os.path.isdir(self.path) else "not a ladderdb database"
        return StorageError(
            f"{self.label} is {what}, so it was left untouched. Give {option('location')} "
            "another path. To add ladderdb's tables to an application's SQLite file, run "
            "`ladderdb db migrate` on it. If it is a damaged ladderdb database, move it aside and "
            "run `ladderdb db restore`."
        )

    def tables(self, driver: Driver) -> set[str]:
        is_ours, names = _contents(driver)
        tables = set(names).intersection(TABLES)
        if not (tables or is_ours or self.adopts):
            raise self.foreign()
        if not tables:
            self._require_utf8(driver)
        return tables

    def _require_utf8(self, driver: Driver) -> None:
        """In UTF-16, SQLite would sort words otherwise than Python does."""
        if driver.execute("SELECT encoding = 'UTF-8' FROM pragma_encoding").fetchall() != [(1,)]:
            raise StorageError(
                f"{self.label} is encoded in UTF-16, which ladderdb cannot use. Give it a file of "
                "its own."
            )

    def other_tables(self, driver: Driver) -> list[str]:
        return sorted(set(_contents(driver)[1]).difference(TABLES, VIEWS))

    def is_ours_alone(self, driver: Driver) -> bool:
        """Whether ladderdb made the file, or it is blank, and nobody has added a table."""
        return _contents(driver)[0] and not self.other_tables(driver)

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
        driver: Any = connection.connection.dbapi_connection
        for size, alike in groupby(groups, len):
            driver.executemany(f"{head} VALUES {', '.join([row] * (size // len(columns)))}", alike)

    def stream(self, driver: Driver, select: str) -> Generator[list[Any]]:
        with closing(driver.execute(select)) as cursor:
            while rows := cursor.fetchmany(ROWS_PER_BATCH):
                yield rows

    def before_migration(self, driver: Driver) -> None:
        if self.is_own:
            if self.is_ours_alone(driver):
                driver.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            # Without this, the views on a table would stop Alembic's rebuild of it halfway.
            # Foreign keys are off, or rebuilding a parent would delete every child row.
            driver.execute("PRAGMA legacy_alter_table = ON")

    def broken_references(self, driver: Driver) -> int:
        return sum(
            len(driver.execute(f"PRAGMA foreign_key_check({table})").fetchall())
            for table in self.tables(driver)
        )

    def after_write(self, driver: Driver) -> None:
        if self.is_own:
            # If readers or a full disk are in the way, the log stays until the next write.
            with suppress(sqlite3.Error), _waiting_briefly(driver):
                driver.execute("PRAGMA main.wal_checkpoint(TRUNCATE)").fetchall()

    def describe(self, driver: Driver) -> tuple[str, int]:
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return sqlite3.sqlite_version, driver.execute(size).fetchone()[0]

    def damage(self, driver: Driver) -> list[str]:
        found = [row[0] for row in driver.execute("PRAGMA integrity_check(5)")]
        return [" ".join(problem.split()) for problem in found if problem != "ok"]

    def vacuum_statement(self, driver: Driver) -> str:
        return "VACUUM"

    def vacuum(self, driver: Driver, statement: str, wait: Wait) -> None:
        self.lock(driver, wait, dry_run=False)
        driver.execute("ROLLBACK")
        try:
            wait(lambda: _unless_busy(lambda: driver.execute(statement)))
        finally:
            self.after_write(driver)

    def explain(self, error: BaseException) -> LadderDBError | None:
        if isinstance(error, UnicodeDecodeError) and error.object.startswith(b"malformed database"):
            # The driver chokes on a message that quotes the damaged bytes.
            return self.damaged("its schema is malformed")
        if not isinstance(error, sqlite3.Error):
            return None
        code = _code(error)
        if code in _BUSY:
            return StorageError(
                f"Another connection has locked {self.label}, or changed it since this transaction "
                "began. Try again when it is done.",
                code="busy",
            )
        if code == sqlite3.SQLITE_NOTADB:
            return self.foreign()
        said = printable(str(error)[:200])
        if code == sqlite3.SQLITE_CORRUPT or said.startswith(_SIGNS_OF_DAMAGE):
            return self.damaged(said)
        if code in _NO_ROOM:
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
        if not self.is_own and self.is_writable():
            return "The engine opens it read-only. Give one that may write."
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


class Scratch(SQLite):
    """A new file for a copy of a database. It needs no log: it is thrown away unless all goes well.

    It is as private as the `original`, and its errors bear that one's name.
    """

    def __init__(self, path: str, original: Backend) -> None:
        super().__init__(path)
        self.label = original.label
        self.create()
        keep_as_private(path, original)

    def connect(self) -> sqlite3.Connection:
        driver = super().connect()
        try:
            driver.execute("PRAGMA journal_mode = MEMORY").fetchall()
            driver.execute("PRAGMA synchronous = OFF")
        except BaseException:
            driver.close()
            raise
        return driver

    def _lacks_its_log(self, driver: Driver) -> bool:
        return False

    def fill(self, original: SQLite) -> None:
        """Copy a whole file into this one, page by page."""
        with closing(SQLite(original.path, readonly=original._readonly).connect()) as source:
            # Inside a read, the copy never has to wait or to start again.
            source.execute("BEGIN")
            _contents(source)
            try:
                with closing(self.connect()) as copy:
                    source.backup(copy)
                # This takes it out of WAL mode, so that it can be read from a read-only folder.
                self.connect().close()
            except sqlite3.Error as error:
                raise self.explain(error) or error from None

    def explain(self, error: BaseException) -> LadderDBError | None:
        if isinstance(error, sqlite3.Error) and _code(error) in _NO_ROOM:
            return StorageError(
                f"Cannot write a copy of {self.label} in {printable(os.path.dirname(self.path))}: "
                f"{error}. Nothing was changed. Free some space there, and try again."
            )
        return super().explain(error)


def keep_as_private(path: str, original: Backend) -> None:
    """Let nobody else read a copy who may not read its original."""
    if isinstance(original, SQLite) and original.path:
        # Some file systems have no modes to set.
        with suppress(OSError):
            os.chmod(path, os.stat(path).st_mode & (os.stat(original.path).st_mode | 0o600) & 0o777)


def _contents(driver: Driver) -> tuple[bool, list[str]]:
    """Whether a file bears our mark or is blank, and the names of its tables and views."""
    # One statement, so that another process cannot create the schema between its parts.
    rows = driver.execute(
        "SELECT application_id, user_version, name FROM pragma_application_id, pragma_user_version "
        "LEFT JOIN main.sqlite_master ON type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
    ).fetchall()
    is_ours = rows[0][0] == APPLICATION_ID or rows == [(0, 0, None)]
    return is_ours, [str(name) for *_, name in rows if name is not None]


def _take_write_lock(driver: Any) -> None:
    if not driver.in_transaction:
        driver.execute("BEGIN IMMEDIATE")
        return
    # In a transaction that has begun, only a write takes the lock. This one changes no row.
    try:
        driver.execute(f"DELETE FROM {VERSION_TABLE} WHERE 0")
    except sqlite3.OperationalError as error:
        # Making the tables will take it.
        if not str(error).startswith("no such table"):
            raise


def _unless_busy(attempt: Callable[[], object]) -> bool:
    """Whether an attempt went through. One that waiting cannot help is an error."""
    try:
        attempt()
    except sqlite3.OperationalError as error:
        if _code(error) in _BUSY and error.sqlite_errorcode != sqlite3.SQLITE_BUSY_SNAPSHOT:
            return False
        raise
    return True


@contextmanager
def _waiting_briefly(driver: Driver) -> Iterator[None]:
    [(usual,)] = driver.execute("PRAGMA busy_timeout").fetchall()
    driver.execute(f"PRAGMA busy_timeout = {_WRITER_WAIT}").fetchall()
    try:
        yield
    finally:
        driver.execute(f"PRAGMA busy_timeout = {usual:d}").fetchall()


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
