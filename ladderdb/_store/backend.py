"""What differs between SQLite and PostgreSQL."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from ladderdb._model.errors import DamagedError, LadderDBError
from ladderdb._store.statements import Statement

if TYPE_CHECKING:
    from sqlalchemy import Connection, Table

VERSION_TABLE = "ladderdb_version"
# By name, since an application may give its own tables the same prefix.
TABLES = (
    VERSION_TABLE,
    "ladderdb_dictionaries",
    "ladderdb_lengths",
    "ladderdb_hidden",
    "ladderdb_words",
    "ladderdb_patterns",
    "ladderdb_tags",
    "ladderdb_edits",
    "ladderdb_changes",
    "ladderdb_changed_words",
)
VIEWS = ("ladderdb_word_view", "ladderdb_neighbor_view", "ladderdb_tag_view")
ROWS_PER_BATCH = 20_000

# Repeats an attempt at a lock until it succeeds, or the wait has been too long.
Wait = Callable[[Callable[[], bool]], None]


class Driver(Protocol):
    """A connection of `sqlite3` or `psycopg`."""

    def execute(self, sql: str, parameters: Any = ..., /) -> Any: ...

    def commit(self) -> None: ...

    def rollback(self) -> None: ...

    def close(self) -> None: ...


class Backend(ABC):
    """How to reach one database, and all that its engine does in its own way."""

    name: str
    # The location as it may be shown: it never holds a password.
    label: str
    # Whether it is the database in the user's data folder, which needs no set-up.
    is_default = False
    # Whether each statement is a wait for a server, so that fewer and larger ones are quicker.
    is_remote = False
    # Whether ladderdb makes the connections. An application's keep their settings.
    is_own = True
    # The arguments of `sqlalchemy.create_engine`.
    sqlalchemy_settings: ClassVar[Mapping[str, Any]]
    # The attributes that our statements need of an application's connection.
    plain: ClassVar[Mapping[str, object]]

    # Connecting.

    def exists(self) -> bool:
        """Whether there is anything to connect to."""
        return True

    def create(self) -> None:  # noqa: B027
        """Make something to connect to, if that is ours to do."""

    def owns(self, path: str | os.PathLike[str] | int) -> bool:
        """Whether a path or descriptor is a file of this database."""
        return False

    @abstractmethod
    def connect(self) -> Driver:
        """A connection of our own, which begins no transaction by itself."""

    def connect_to_identify(self) -> Driver | None:
        """A connection for finding out whose a file is, where the usual one might write to it."""
        return None

    def refuse_after_fork(self, in_use: Iterable[Backend]) -> None:  # noqa: B027
        """Refuse to connect, if that is unsafe since some databases were in use at a fork."""

    def locate(self, driver: Driver) -> None:  # noqa: B027
        """Learn from an application's connection where its database is."""

    def arrive(self, driver: Driver) -> None:
        """Take a connection that has just come from a pool."""
        self.locate(driver)

    def is_lost(self, driver: Driver) -> bool:
        return False

    # Transactions.

    @abstractmethod
    def in_transaction(self, driver: Driver) -> bool: ...

    @abstractmethod
    def autocommits(self, driver: Driver) -> bool:
        """Whether the next statement would be a transaction of its own, with none to join."""

    @abstractmethod
    def attributes(self, driver: Driver, write: bool | None) -> Mapping[str, object]:
        """What to set on a connection for our own read or write, or with `None` for neither."""

    @abstractmethod
    def begin(self, driver: Driver, *, write: bool) -> None:
        """Begin our own transaction. An engine's listener may have run statements in it."""

    @abstractmethod
    def lock(self, driver: Driver, wait: Wait, *, dry_run: bool) -> None:
        """Become the only writer, until the transaction ends."""

    @abstractmethod
    def joined_read(self, driver: Driver, wait: Wait | None) -> AbstractContextManager[bool]:
        """Read inside the caller's transaction. Gives whether all statements see one state.

        With `wait` they do, if need be by waiting for a writer and keeping the next one out.
        """

    @abstractmethod
    def joined_write(self, driver: Driver, wait: Wait) -> AbstractContextManager[None]:
        """Write inside the caller's transaction, as the only writer. An error undoes only this."""

    @abstractmethod
    def names(self, driver: Driver) -> list[str]:
        """The dictionaries' names, at one wait, and with no harm to the caller's transaction."""

    @abstractmethod
    def interrupt(self, driver: Driver) -> None:
        """From another thread, stop the statement that a reader is running, if there is one."""

    @abstractmethod
    def is_interruption(self, error: Exception) -> bool:
        """Whether a statement failed because it was told to stop."""

    def after_interruption(self, driver: Driver) -> None:  # noqa: B027
        """Let the reader's transaction go on, with the snapshot that it had."""

    # Statements.

    @abstractmethod
    def sql(self, statement: Statement) -> str:
        """This engine's text of a statement, with the parameters as its driver spells them."""

    @abstractmethod
    def batch(self, words: Collection[str]) -> object:
        """Many words as one parameter."""

    @abstractmethod
    def tables(self, driver: Driver) -> set[str]:
        """The names of our tables. Refuses a database that cannot be ours."""

    @abstractmethod
    def views(self, driver: Driver) -> set[str]:
        """The names of the views beside our tables."""

    @abstractmethod
    def layout(self, driver: Driver) -> set[tuple[str, str]]:
        """Each of our tables' names with each of its columns' and indexes' names."""

    @abstractmethod
    def other_tables(self, driver: Driver) -> list[str]:
        """The names of the tables and views that stand beside ours."""

    def revision(self, driver: Driver) -> str | None:
        """The schema's revision, or `None` if it is still to be made."""
        tables = self.tables(driver)
        if VERSION_TABLE in tables:
            for (revision,) in driver.execute(
                f"SELECT version_num FROM {VERSION_TABLE}"
            ).fetchall():
                return str(revision)
        if tables - {VERSION_TABLE}:
            raise self.damaged("its schema revision is missing")
        return None

    def damaged(self, how: str) -> DamagedError:
        """The error for a damaged database. It names the cure."""
        return DamagedError(
            f"{self.label} is damaged: {how.rstrip('.')}. Put a backup in its place with "
            "`ladderdb db restore`, or load the lists into a new database."
        )

    @abstractmethod
    def insert_many(
        self,
        connection: Connection,
        table: Table,
        same: Mapping[str, int | str],
        columns: Mapping[str, Iterable[Any]],
    ) -> None:
        """Insert rows in the quickest way there is.

        `same` has the values that all rows share, and `columns` a value for each row.
        """

    @abstractmethod
    def stream(self, driver: Driver, select: str) -> Generator[list[Any]]:
        """The rows of a query in batches, of which only one is in memory at a time."""

    def before_migration(self, driver: Driver) -> None:  # noqa: B027
        """Prepare a write that may change the schema."""

    def broken_references(self, driver: Driver) -> int:
        """Count the rows that break a foreign key, where a migration runs without them."""
        return 0

    def after_bulk_load(self, driver: Driver) -> None:  # noqa: B027
        """Finish a large write, before it commits."""

    def after_write(self, driver: Driver) -> None:  # noqa: B027
        """Tidy up after a commit or a rollback. This must not raise."""

    @abstractmethod
    def explain(self, error: BaseException) -> LadderDBError | None:
        """Our error for one of the driver's, or `None` if it is not the driver's."""

    @abstractmethod
    def describe(self, driver: Driver) -> tuple[str, int]:
        """The engine's version, and the bytes in use."""

    @abstractmethod
    def damage(self, driver: Driver) -> list[str]:
        """The problems that the engine's own integrity check finds."""

    @abstractmethod
    def vacuum_statement(self, driver: Driver) -> str:
        """What gives our tables' unused space back. Only a transaction is sure to find them."""

    def vacuum(self, driver: Driver, statement: str, wait: Wait) -> None:
        """Run that statement, outside any transaction."""
        driver.execute(statement)
