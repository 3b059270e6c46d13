"""An open database: its connections, and the transactions that run on them."""

from __future__ import annotations

import os
import re
import sys
from _thread import allocate_lock
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from time import monotonic, sleep
from typing import TYPE_CHECKING, TypeAlias

from ladderdb._model.cache import Cache
from ladderdb._model.errors import (
    InvalidInputError,
    LadderDBError,
    NotFoundError,
    SchemaError,
    StorageError,
)
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Notify, log
from ladderdb._store.backend import Backend, Driver
from ladderdb._store.connections import Pool, Reader
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.sqlite import SQLite

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, Engine

    from ladderdb._model import reports

Location: TypeAlias = "str | os.PathLike[str] | URL | Engine | None"

# Alembic's revisions, oldest first. They are listed here so that a query need not import it.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007", "0008")
HEAD = REVISIONS[-1]

BUSY_TIMEOUT = 600.0
_PATIENCE = 0.5
# Alembic keeps its context in module globals.
_one_migration_at_a_time = allocate_lock()


class Store:
    """One database. `transaction` reads it, `write` changes it, and `open` checks its schema."""

    def __init__(
        self,
        backend: Backend,
        *,
        readonly: bool = False,
        notify: Notify = log,
        busy_timeout: float = BUSY_TIMEOUT,
        memory: int = 0,
    ) -> None:
        self.backend = backend
        self.readonly = readonly
        self.notify = notify
        self.cache = Cache(memory)
        self._busy_timeout = busy_timeout
        self._pool = Pool(backend)
        self._engine: Engine | None = None
        self._ready = False

    def open(self, *, create: bool = False, required: bool = True) -> bool:
        """Check the schema, and make or upgrade it where that is allowed.

        Gives `False`, unless `required`, when there is no database of ours yet.
        """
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
        if revision is None or (revision in REVISIONS[:-1] and self._upgrades_itself()):
            revision = self.upgrade().now
        self.require_current(revision)
        self._ready = True
        return True

    def upgrade(self, target: str = HEAD) -> reports.Migration:
        """Create or upgrade the schema, all or nothing."""
        from ladderdb._model import reports

        with self.write(migrating=True) as connection:
            # Another process may have done the work while this one waited for the lock.
            was = self.backend.revision(driver_of(connection))
            if was != target:
                if was is not None:
                    self.notify(f"Upgrading {self.backend.label} from schema {was} to {target}.")
                run_alembic(connection, target)
        return reports.Migration(was=was, now=target)

    def _upgrades_itself(self) -> bool:
        """Whether to upgrade unasked. Never on a server, which older installations may share."""
        return not self.readonly and isinstance(self.backend, SQLite) and self.backend.is_writable()

    def empty(self) -> NotFoundError:
        """The error for a location that has none of our tables."""
        return NotFoundError(
            f"{self.backend.label} holds no ladderdb database yet. Check {option('location')}, or "
            "load a word list with `ladderdb load`."
        )

    def revision(self) -> str | None:
        """The schema's revision, or `None`. If the file is someone else's, it stays untouched."""
        self._require_open()
        with self.translated():
            if driver := self.backend.connect_to_identify():
                with closing(driver):
                    driver.execute(self.backend.begin_read)
                    return self.backend.revision(driver)
        with self.transaction() as reader:
            return self.backend.revision(reader.driver)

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
            explained = self.backend.explain(getattr(error, "orig", None) or error)
            if explained is None:
                raise
            raise explained from None

    @contextmanager
    def transaction(self) -> Iterator[Reader]:
        """A read that sees one state of the database, however many statements it takes."""
        self._require_open()
        with self.translated(), self._pool.reading() as driver:
            yield Reader(self.backend, driver)

    def _require_open(self) -> None:
        if self._pool.closed:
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
    def write(self, *, migrating: bool = False) -> Iterator[Connection]:
        """A transaction as the only writer. Any error rolls all of it back."""
        with self.locked(migrating=migrating) as connection:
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
    def locked(self, *, migrating: bool) -> Iterator[Connection]:
        """As `write`, but with no check of the schema, so that a restore can mend it."""
        with self.connected() as connection:
            driver = driver_of(connection)
            if migrating:
                self.backend.before_migration(driver)
            with ExitStack() as afterwards, connection.begin():
                self.wait_for(lambda: self.backend.try_lock(driver))
                # After a failure too: the log of a load that filled the disk would keep it full.
                afterwards.callback(self.backend.after_write, driver)
                try:
                    yield connection
                except SchemaError:
                    # A database of another release is left untouched, down to its log.
                    afterwards.pop_all()
                    raise

    @contextmanager
    def connected(self) -> Iterator[Connection]:
        """A connection that may write, before any transaction."""
        self.require_writable()
        with self.translated(), self._sqlalchemy().connect() as connection:
            yield connection

    def vacuum(self) -> None:
        self.require_writable()
        with self.translated(), closing(self.backend.connect(write=True)) as driver:
            self.wait_for(lambda: self.backend.vacuum(driver))

    def refuse_own_file(self, file: object) -> None:
        """Refuse the database's own file as an input or output.

        Writing would destroy it, and even closing it after a read would drop SQLite's locks.
        """
        handle = file if isinstance(file, str | os.PathLike) else None
        if hasattr(file, "fileno"):
            with suppress(OSError, ValueError):
                handle = file.fileno()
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

    def _sqlalchemy(self) -> Engine:
        import sqlalchemy

        if self._engine is None:
            self._engine = sqlalchemy.create_engine(
                **self.backend.sqlalchemy_settings,
                creator=lambda: self.backend.connect(write=True, create=not self._ready),
                poolclass=sqlalchemy.NullPool,
            )
        return self._engine

    def close(self) -> None:
        self._pool.close()
        self.cache.forget(lambda key: True)


def driver_of(connection: Connection) -> Driver:
    """The `sqlite3` or `psycopg` connection inside one of SQLAlchemy's."""
    driver: Driver | None = connection.connection.driver_connection
    assert driver is not None
    return driver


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


_MEANT_FOR_A_SERVER = (
    r"(?i)^\s*(?:(?:jdbc:)?postgres(?:ql)?(?:\+\w+)?:"
    r"|(?:host|port|dbname|user|password|service) ?="
    r"|\w[\w.-]+:\S+@[\w.:-]+/)"
)


def default_path() -> str:
    """The database in the user's data folder."""
    folder = os.environ.get("XDG_DATA_HOME", "")
    if not os.path.isabs(folder):
        folder = os.path.expanduser(
            {
                "win32": os.environ.get("LOCALAPPDATA", "~/AppData/Local"),
                "darwin": "~/Library/Application Support",
            }.get(sys.platform, "~/.local/share")
        )
    return os.path.abspath(os.path.join(folder, "ladderdb", "ladderdb.db"))


def backend_for(location: Location, *, readonly: bool = False) -> Backend:
    """The backend that reaches what a user calls a database. Nothing is opened yet."""
    if location is None:
        location = os.environ.get("LADDERDB_DB") or default_path()
    if not isinstance(location, str | os.PathLike):
        return _backend_for_sqlalchemy(location, readonly)
    text = os.fspath(location) if isinstance(location, os.PathLike) else location
    if not isinstance(text, str) or not text or "\0" in text or text == ":memory:":
        raise InvalidInputError(
            f"{quoted(text)} is not a database. Give a file's path, or a postgresql:// URL."
        )
    if ":" in text and (url := re.match(r"(\w\w+)(?:\+\w+)?://", text)):
        scheme, text = url[1].lower(), text[url.end() :]
        if scheme in ("postgres", "postgresql"):
            from ladderdb._store import postgres

            return postgres.PostgreSQL(text)
        if scheme != "sqlite" or not text.startswith("/"):
            raise InvalidInputError(
                f"ladderdb cannot open this {scheme}:// URL. Give a file's path, "
                "sqlite:///PATH, or postgresql://USER@HOST/NAME."
            )
        return backend_for(text[1:], readonly=readonly)
    # Taken for a path, it would become the name of a file, password and all.
    if (":" in text or "=" in text) and re.search(_MEANT_FOR_A_SERVER, text):
        raise InvalidInputError(
            "That looks like a server's address, but is not a URL. Give "
            "postgresql://USER@HOST/NAME as a string, or begin a file's path with ./"
        )
    if not os.path.basename(text):
        raise InvalidInputError(f"{quoted(text)} names a folder. Give the path of a file in it.")
    path = os.path.expanduser(text)
    # abspath() would cancel `link/..`, which is not where the system goes.
    path = os.path.realpath(path) if ".." in path else os.path.abspath(path)
    return SQLite(path, readonly=readonly, is_default=path == default_path())


def _backend_for_sqlalchemy(location: object, readonly: bool) -> Backend:
    from urllib.parse import unquote, urlsplit

    from sqlalchemy import URL, Engine

    url = location.url if isinstance(location, Engine) else location
    if not isinstance(url, URL):
        # Only its type is named, since its text may hold a password.
        raise InvalidInputError(
            f"{type(location).__name__} is not a database. Give a file's path, a postgresql:// "
            "URL, or a SQLAlchemy URL or Engine."
        )
    kind = url.get_backend_name()
    if kind == "sqlite":
        path = url.database or ""
        if "uri" in url.query and path.startswith("file:"):
            path = "" if url.query.get("mode") == "memory" else unquote(urlsplit(path).path)
        if path in ("", ":memory:"):
            raise InvalidInputError("That SQLite database has no file. Give one that is in a file.")
        # With the dot, no name is taken for a URL or a home folder.
        return backend_for(os.path.join(os.curdir, path), readonly=readonly)
    if kind in ("postgres", "postgresql"):
        from ladderdb._store import postgres

        if not isinstance(location, Engine):
            return postgres.PostgreSQL(postgres.address_of(url))
        if location.driver == "psycopg" and not location.dialect.is_async:
            return postgres.ThroughEngine(location)
        raise InvalidInputError(
            "ladderdb can borrow only the connections of psycopg 3, without asyncio. Give an "
            "engine for postgresql+psycopg://, or this engine's `url`."
        )
    raise InvalidInputError(f"ladderdb cannot use {quoted(kind)}. Give SQLite or PostgreSQL.")


def scripts_folder() -> str:
    """The folder of Alembic's revisions: inside an installed package, or beside a checkout's."""
    package = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    installed = os.path.join(package, "_migrations")
    beside = os.path.join(os.path.dirname(package), "migrations")
    return installed if os.path.isdir(installed) else beside


def run_alembic(connection: Connection, target: str) -> None:
    """Upgrade to a revision, on our connection and inside our transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", scripts_folder().replace("%", "%%"))
    with _one_migration_at_a_time:
        command.upgrade(config, target)
