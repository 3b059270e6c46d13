"""What differs between SQLite and PostgreSQL."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from ladderdb._model.errors import DamagedError, LadderDBError
from ladderdb._store.statements import Statement

if TYPE_CHECKING:
    from sqlalchemy import Connection, Table

VERSION_TABLE = "ladderdb_version"
ROWS_PER_BATCH = 20_000


class Driver(Protocol):
    """A connection of `sqlite3` or `psycopg`."""

    def execute(self, sql: str, parameters: Any = ..., /) -> Any: ...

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
    # The arguments of `sqlalchemy.create_engine`, for writes.
    sqlalchemy_settings: ClassVar[Mapping[str, Any]]
    begin_read: str
    # How many connections of readers to keep open between queries.
    idle_connections = 8

    @abstractmethod
    def exists(self) -> bool:
        """Whether there is anything to connect to."""

    def owns(self, path: str | os.PathLike[str] | int) -> bool:
        """Whether a path or descriptor is a file of this database."""
        return False

    @abstractmethod
    def connect(self, *, write: bool = False, create: bool = False) -> Driver: ...

    def connect_to_identify(self) -> Driver | None:
        """A connection for finding out whose a file is, where the usual one might write to it."""
        return None

    def end_read(self, driver: Driver) -> None:
        """Let go of a reader's snapshot, so that its connection can serve another."""
        # COMMIT, since psycopg forgets its prepared statements at a ROLLBACK.
        driver.execute("COMMIT")

    @abstractmethod
    def interrupt(self, driver: Driver) -> None:
        """From another thread, stop the statement that a reader is running, if there is one."""

    @abstractmethod
    def is_interruption(self, error: Exception) -> bool:
        """Whether a statement failed because it was told to stop."""

    def after_interruption(self, driver: Driver) -> None:  # noqa: B027
        """Let the reader's transaction go on, with the snapshot that it had."""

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
    def try_lock(self, driver: Driver) -> bool:
        """Begin a transaction as the only writer. Give `False` if another has the lock."""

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
    def stream(self, driver: Driver, sql: str) -> Generator[list[Any]]:
        """The rows of a query in batches, of which only one is in memory at a time."""

    def before_migration(self, driver: Driver) -> None:  # noqa: B027
        """Prepare a new connection, before it takes the lock, to change the schema."""

    def broken_references(self, driver: Driver) -> int:
        """Count the rows that break a foreign key, where a migration runs without them."""
        return 0

    def after_bulk_load(self, driver: Driver) -> None:  # noqa: B027
        """Finish a large write, before it commits."""

    def after_write(self, driver: Driver) -> None:  # noqa: B027
        """Tidy up after a commit or a rollback. This must not raise."""

    def is_lost_connection(self, error: Exception) -> bool:
        """Whether a new connection might succeed where this one failed."""
        return False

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
    def vacuum(self, driver: Driver) -> bool:
        """Give unused space back, outside any transaction. `False` if a writer is in the way."""
