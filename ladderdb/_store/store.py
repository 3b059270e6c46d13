"""An open database: its schema, and the transactions that run on it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from time import monotonic, sleep
from typing import TYPE_CHECKING, TypeVar

from ladderdb._model.errors import (
    DamagedError,
    InvalidInputError,
    LadderDBError,
    NotFoundError,
    SchemaError,
    StorageError,
)
from ladderdb._model.messages import option, printable, quoted
from ladderdb._model.progress import Notify, log
from ladderdb._store.connections import Connections, Moved, Reader, driver_of, is_repeatable
from ladderdb._store.locations import pooled
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.sqlite import Scratch, SQLite

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ladderdb._model import reports

T = TypeVar("T")

# Alembic's revisions, oldest first. They are listed here so that a query need not import it.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007", "0008")
HEAD = REVISIONS[-1]

BUSY_TIMEOUT = 600.0
_PATIENCE = 0.5
_TRIES_WITHOUT_A_LOCK = 3


class Store:
    """One database. `transaction` reads it, `write` changes it, and `open` checks its schema.

    One that `only_looks` leaves an older SQLite file as it is, and works on an upgraded copy.
    """

    def __init__(
        self,
        connections: Connections,
        *,
        readonly: bool = False,
        only_looks: bool = False,
        notify: Notify = log,
        busy_timeout: float = BUSY_TIMEOUT,
        memory: int = 0,
    ) -> None:
        self.connections = connections
        self.backend = connections.backend
        self.readonly = readonly
        self.notify = notify
        self.cache = connections.cache(memory)
        self._only_looks = only_looks
        self._busy_timeout = busy_timeout
        self._ready = connections.has_tables
        self._closed = False
        self._at_close = ExitStack()

    def start(self, *, create: bool) -> None:
        """Open the database for a new `Database`, which alone may add tables to an application's.

        That never begins a caller's transaction just to look, since the caller may be about to.
        """
        if create or self.connections.is_new:
            self._ready = False
            self._open(create=True, required=True)
        elif not self.connections.would_begin():
            self.open(required=not self.backend.is_default)

    def open(self, *, create: bool = False, required: bool = True) -> bool:
        """Check the schema, and make or upgrade it where that is allowed.

        Gives `False`, unless `required`, when there is no database of ours yet.
        """
        is_own = self.backend.is_own
        return self._open(create=create and is_own, required=required or not is_own)

    def _open(self, *, create: bool, required: bool) -> bool:
        self._require_open()
        if self._ready:
            return True
        # Connecting to a missing file raises the error that says so.
        look = self.backend.exists() or (required and not create)
        revision = self.revision() if look else None
        if revision is None and not create:
            if not required:
                return False
            raise self.empty()
        if revision is None:
            revision = self.upgrade().now
        elif revision in REVISIONS[:-1] and isinstance(self.backend, SQLite):
            # Never on a server, which older installations may share.
            if self._only_looks:
                revision = self._move_to_upgraded_copy(self.backend)
            elif not (self.readonly or self.connections.is_callers) and self.backend.is_writable():
                revision = self.upgrade().now
        self.require_current(revision)
        self._ready = True
        self.connections.note_tables(found=True)
        return True

    def upgrade(self, target: str = HEAD) -> reports.Migration:
        """Create or upgrade the schema, all or nothing."""
        from ladderdb._model import reports
        from ladderdb._store import upgrades

        backend = self.backend
        with ExitStack() as until_committed, self.write(migrating=True) as connection:
            # Another process may have done the work while this one waited for the lock.
            was = backend.revision(driver_of(connection))
            if was not in (None, target):
                note = f"Upgrading {backend.label} from schema {was} to {target}."
                if was and (file := self._file_to_keep()):
                    copy = until_committed.enter_context(upgrades.keeping_a_copy(file, was))
                    note += f" It is kept as it was in {printable(copy)}."
                self.notify(note)
            if was != target:
                upgrades.run_alembic(connection, target)
        return reports.Migration(was=was, now=target)

    def _file_to_keep(self) -> SQLite | None:
        """The file to copy before an upgrade. A caller takes one back by rolling back instead."""
        file = self.backend
        if not isinstance(file, SQLite) or isinstance(file, Scratch) or not file.path:
            return None
        return None if self.connections.is_callers else file

    def scratch(self) -> Scratch:
        """A new file in TMPDIR, which lasts as long as this store."""
        from tempfile import TemporaryDirectory

        try:
            folder = self._at_close.enter_context(TemporaryDirectory(prefix="ladderdb-"))
        except OSError as error:
            raise StorageError(
                f"Cannot make a scratch copy of {self.backend.label}: {error}. Set TMPDIR to a "
                "folder with room for it."
            ) from None
        return Scratch(os.path.join(folder, "scratch.db"), self.backend)

    def _move_to_upgraded_copy(self, file: SQLite) -> str:
        with self.translated():
            (copy := self.scratch()).fill(file)
        with closing(Store(pooled(copy), notify=lambda note: None)) as store:
            store.upgrade()
        self.connections.close()
        self.connections = pooled(copy)
        return HEAD

    def empty(self) -> NotFoundError:
        """The error for a location that has none of our tables."""
        cure = f"Check {option('location')}, or load a word list with `ladderdb load`."
        if not self.backend.is_own:
            cure = "Add its tables with Database(..., create=True), or `ladderdb db migrate`."
        return NotFoundError(f"{self.backend.label} holds no ladderdb database yet. {cure}")

    def revision(self) -> str | None:
        """The schema's revision, or `None`. If the file is someone else's, it stays untouched."""
        self._require_open()
        with self.translated():
            if driver := self.backend.connect_to_identify():
                with closing(driver):
                    self.backend.begin(driver, write=False)
                    return self.backend.revision(driver)

        def read() -> str | None:
            with self.transaction() as reader:
                return self.backend.revision(reader.driver)

        return self.repeating(read)

    def require_known(self, revision: str | None) -> None:
        """Refuse a schema that a newer release wrote."""
        if revision is not None and revision not in REVISIONS:
            raise SchemaError(
                f"{self.backend.label} was written by a newer ladderdb (schema "
                f"{quoted(revision)}), so it was left untouched. Upgrade ladderdb.",
                code="schema_too_new",
            )

    def require_current(self, revision: str | None) -> None:
        """Refuse any schema but this release's."""
        if revision is None:
            raise self.backend.damaged("its schema revision is missing")
        if revision != HEAD:
            self.require_known(revision)
            raise SchemaError(
                f"{self.backend.label} has an older schema ({revision}, not {HEAD}). Run "
                "`ladderdb db migrate` on it, as a user who may write to it."
            )

    @contextmanager
    def translated(self) -> Iterator[None]:
        """Turn the errors of SQLAlchemy and of the drivers into ladderdb's."""
        try:
            yield
        except LadderDBError:
            raise
        except Exception as error:
            explained = self.connections.backend.explain(getattr(error, "orig", None) or error)
            if explained is None:
                raise
            raise explained from None

    @contextmanager
    def transaction(self) -> Iterator[Reader]:
        """A read that sees one state of the database, however many statements it takes."""
        self._require_open()
        with self.translated(), self.connections.reading(self.wait_for) as reader:
            yield reader

    def repeating(self, call: Callable[[], T]) -> T:
        """Make a call that only reads, and again if another's write gets into the middle of it.

        Only a caller's READ COMMITTED transaction lets that happen. There a read that cannot be
        repeated keeps writers out instead, and so does the last try.
        """
        if not self.connections.is_shared or is_repeatable.get():
            return call()
        token = is_repeatable.set(True)
        try:
            for _ in range(_TRIES_WITHOUT_A_LOCK):
                with suppress(Moved):
                    return call()
        finally:
            is_repeatable.reset(token)
        return call()

    def names(self) -> list[str]:
        """The dictionaries' names, in order."""
        if not self.open(required=False):
            return []
        try:
            with self.translated():
                return self.connections.names(self.wait_for)
        except DamagedError:
            # The transaction that made the tables may have been rolled back.
            if self.connections.is_callers and self.revision() is None:
                self.connections.note_tables(found=False)
                self._ready = False
                raise self.empty() from None
            raise

    def _require_open(self) -> None:
        if self._closed:
            raise StorageError("This Database is closed. Open a new one.")

    def find(self, reader: Reader, name: str, *, cached: bool = True) -> SqlIndex | None:
        """The dictionary of that name as `reader` sees it, or `None`."""
        schema, key = reader.find(name)
        self.require_current(schema)
        return key and SqlIndex(reader, key, self.cache if cached else None)

    def index(self, reader: Reader, name: str, *, cached: bool = True) -> SqlIndex:
        """As `find`, but a missing dictionary is an error that lists the others."""
        found = self.find(reader, name, cached=cached)
        if found is None:
            raise unknown_dictionary(name, [key.name for key in reader.dictionaries()])
        return found

    @contextmanager
    def write(self, *, migrating: bool = False, dry_run: bool = False) -> Iterator[Connection]:
        """A transaction as the only writer. Any error rolls all of it back."""
        with self.locked(migrating=migrating, dry_run=dry_run) as connection:
            driver = driver_of(connection)
            revision = self.backend.revision(driver)
            (self.require_known if migrating else self.require_current)(revision)
            broken = self.backend.broken_references(driver) if migrating else 0
            yield connection
            if migrating and self.backend.broken_references(driver) > broken:
                raise StorageError(
                    f"Upgrading {self.backend.label} would part rows from their dictionary, "
                    "so it was left as it was. This is a bug in ladderdb: please report it."
                )

    @contextmanager
    def locked(self, *, migrating: bool, dry_run: bool = False) -> Iterator[Connection]:
        """As `write`, but with no check of the schema, so that a restore can mend it."""
        self.require_writable()
        with self.translated():
            if migrating:
                self.backend.create()
            with self.connections.writing(self.wait_for, dry_run=dry_run) as connection:
                if migrating:
                    self.backend.before_migration(driver_of(connection))
                yield connection

    def vacuum(self) -> None:
        self.require_writable()
        with self.transaction() as reader:
            statement = self.backend.vacuum_statement(reader.driver)
        with self.translated(), self.connections.without_transaction("vacuum") as driver:
            self.backend.vacuum(driver, statement, self.wait_for)

    def refuse_own_file(self, file: object) -> None:
        """Refuse the database's own file as an input or output.

        Writing would destroy it, and even closing it after a read would drop SQLite's locks.
        """
        handle = file if isinstance(file, str | os.PathLike) else None
        if hasattr(file, "fileno"):
            with suppress(OSError, ValueError):
                handle = file.fileno()
        if handle is not None and self.connections.is_callers:
            self.open()
        if handle is not None and self.backend.owns(handle):
            raise InvalidInputError(
                f"{self.backend.label} is the database itself. Name another file."
            )

    def require_writable(self) -> None:
        self._require_open()
        if self.readonly:
            raise StorageError(
                f"{self.backend.label} was opened read-only. Open it without readonly to change it."
            )

    def wait_for(self, attempt: Callable[[], bool]) -> None:
        """Repeat `attempt` until it succeeds or the busy timeout passes. Ctrl-C can stop it."""
        began, told = monotonic(), False
        while not attempt():
            waited = monotonic() - began
            if waited >= self._busy_timeout:
                raise StorageError(
                    f"Another process is still writing to {self.backend.label} after "
                    f"{self._busy_timeout:g} seconds. Try again when it is done.",
                    code="busy",
                )
            if waited >= _PATIENCE and not told:
                self.notify(f"Waiting for another process that is writing to {self.backend.label}.")
                told = True
            # Uneven, so that processes that collided once do not collide again.
            sleep(0.01 + os.urandom(1)[0] / 5000)

    def close(self) -> None:
        self._closed = True
        self.connections.close()
        self._at_close.close()
        if not self.connections.is_callers:
            self.cache.forget(lambda key: True)


def unknown_dictionary(name: str, names: list[str]) -> NotFoundError:
    there = (
        f"The dictionaries are: {', '.join(map(quoted, names))}."
        if names
        else "There are none yet; `ladderdb load` makes one."
    )
    return NotFoundError(
        f"There is no dictionary {quoted(name)}. {there}",
        code="unknown_dictionary",
        dictionaries=names,
    )
