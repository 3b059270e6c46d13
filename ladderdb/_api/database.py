"""A database of dictionaries, and its upkeep."""

from __future__ import annotations

import os
from contextlib import closing
from typing import TYPE_CHECKING, Self

from ladderdb._api.catalog import Catalog
from ladderdb._api.dictionary import Dictionary, repeatable
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._model.progress import Notify, Progress, log, silent
from ladderdb._store import statements
from ladderdb._store.connections import Connections
from ladderdb._store.locations import Caller, Location, connections_to
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.sqlite import SQLite
from ladderdb._store.store import BUSY_TIMEOUT, HEAD, Store

if TYPE_CHECKING:
    from ladderdb._model import reports

CACHE_MB = 256


class Database:
    """A SQLite file or a PostgreSQL database that holds dictionaries. Threads may share one.

    Args:
        location: A path, a `postgresql://` URL, `":memory:"`, or a SQLAlchemy `URL` or `Engine`:
            each call is then a transaction of its own. With a `Connection` or a `Session`, each
            runs inside your transaction, and never ends it. Without a location it is
            `LADDERDB_DB`, else the database in the user's data folder, made on first need.
        create: Make the database if it is missing, or add the tables to an application's.
        readonly: Refuse every write, upgrades of the schema too.
        busy_timeout: Seconds that a write waits for another. Without it,
            `LADDERDB_BUSY_TIMEOUT`, else 600.
        cache_mb: About how much memory to keep between queries.
        notify: Called with a sentence when a call must wait or do unasked work.
    """

    def __init__(
        self,
        location: Location | Caller = None,
        *,
        create: bool = False,
        readonly: bool = False,
        busy_timeout: float | None = None,
        cache_mb: int = CACHE_MB,
        notify: Notify | None = None,
    ) -> None:
        validation.switches(create=create, readonly=readonly)
        if create and readonly:
            raise InvalidInputError("A database cannot be created read-only. Give one of the two.")
        self._store = _store(
            connections_to(location, readonly=readonly), notify, readonly, busy_timeout, cache_mb
        )
        self._catalog = Catalog(self._store)
        try:
            self._store.start(create=create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Let go of its own connections. Snapshots live on, and so does all that you gave it."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Database {self.location}>"

    @property
    def location(self) -> str:
        """Its path or URL, without any password."""
        return self._store.backend.label

    def dictionary(self, name: str | None = None, *, create: bool = False) -> Dictionary:
        """Get a dictionary. Without a name it is `LADDERDB_DICT`, else `default`.

        In the default database, the built-in `english` stands in while there is no `default`,
        and is indexed on first need. With `create`, a missing dictionary is made, empty.
        """
        return self._catalog.created(name) if create else self._catalog.for_queries(name)

    @repeatable
    def dictionaries(self) -> list[reports.DictionaryInfo]:
        """Each dictionary's name, size and settings, in order of name."""
        if not self._catalog.open():
            return []
        with self._store.transaction() as reader:
            self._store.require_current(reader.schema_revision())
            return [
                SqlIndex(reader, key, self._store.cache).info() for key in reader.dictionaries()
            ]

    def rename(self, old: str, new: str) -> None:
        """Rename a dictionary. The new name must be free."""
        from ladderdb._ingest.changes import editing

        editing.rename(self._store, self._catalog.existing(old), validation.dictionary_name(new))

    def drop(self, name: str) -> None:
        """Delete a dictionary with its words, marks, tags and history, without asking."""
        from ladderdb._ingest.changes import editing

        editing.drop(self._store, self._catalog.existing(name))

    @repeatable
    def diff(self, old: str, new: str) -> reports.Diff:
        """The words added and removed on the way from one dictionary to another."""
        from ladderdb._model import reports

        names = [self.dictionary(validation.dictionary_name(name)).name for name in (old, new)]
        added: dict[str, str] = {}
        removed: dict[str, str] = {}
        with self._store.transaction() as reader:
            before, after = (self._store.index(reader, name) for name in names)
            for length in before.lengths.keys() | after.lengths.keys():
                was, now = (set(it.words_of_length(length).words) for it in (before, after))
                added |= after.spellings(now - was)
                removed |= before.spellings(was - now)
        # Under different letter settings, one word can have two lengths or two folded forms.
        in_both = set(added.values()) & set(removed.values())
        return reports.Diff(
            added=tuple(added[it] for it in sorted(added) if added[it] not in in_both),
            removed=tuple(removed[it] for it in sorted(removed) if removed[it] not in in_both),
        )

    @repeatable
    def info(self) -> reports.DatabaseInfo:
        """Where it is, what runs it, and how much it holds."""
        from ladderdb._model import reports

        store = self._store
        # An older file can say this much without an upgrade.
        if (schema := store.revision()) is None:
            raise store.empty()
        (store.require_current if store.backend.is_remote else store.require_known)(schema)
        with store.transaction() as reader:
            version, size = store.backend.describe(reader.driver)
            [(dictionaries, words)] = reader.rows(statements.TOTALS)
        return reports.DatabaseInfo(
            location=store.backend.label,
            backend=store.backend.name,
            version=version,
            schema=schema,
            size=size,
            dictionaries=dictionaries,
            words=words,
        )

    def check(self, *, progress: Progress | None = None) -> reports.CheckReport:
        """Run the engine's own check, then derive the index anew and compare. Changes nothing."""
        from ladderdb._model import reports
        from ladderdb._store import check

        found = check.problems(self._store, progress or silent)
        return reports.CheckReport(ok=not found, problems=tuple(found))

    def reindex(self, name: str | None = None, *, progress: Progress | None = None) -> None:
        """Rebuild the index of one dictionary, or of each, from its words."""
        from ladderdb._store import check

        self._store.open()
        names = self._catalog.names() if name is None else [self._catalog.existing(name)]
        check.mend(self._store)
        for each in names:
            check.reindex(self._store, each, progress or silent)

    def prune(self, *, keep: int) -> reports.PruneReport:
        """Forget all but each dictionary's last `keep` changes. No word changes."""
        from ladderdb._model import reports
        from ladderdb._store import writer

        keep = validation.whole_number("keep", keep, 0)
        return reports.PruneReport(forgotten=writer.prune(self._store, keep))

    def vacuum(self) -> None:
        """Give back the space of dropped and replaced words."""
        self._store.open()
        self._store.vacuum()

    def backup(
        self, path: str | os.PathLike[str], *, force: bool = False, progress: Progress | None = None
    ) -> None:
        """Copy ladderdb's tables into a SQLite file, even while they are in use, and check it.

        Only with `force` is an existing file replaced.
        """
        from ladderdb._store import backups

        validation.switches(force=force)
        backups.back_up(self._store, _path(path), progress or silent, overwrite=force)

    def restore(self, path: str | os.PathLike[str], *, progress: Progress | None = None) -> None:
        """Check a backup, then put it in place of every dictionary. It may be of either engine."""
        from ladderdb._store import backups

        backups.restore(self._store, _path(path), progress or silent)


def migrate(
    location: Location | Caller = None, *, notify: Notify | None = None
) -> reports.Migration:
    """Create a database's schema, or bring it up to date, all or nothing.

    The database may be an application's. With its `Connection`, this is part of its transaction.
    """
    from ladderdb._model import reports

    connections = connections_to(location, one_shot=True)
    if isinstance(connections.backend, SQLite):
        connections.backend.adopts = True
    with closing(_store(connections, notify)) as store:
        if store.backend.exists():
            revision = store.revision()
            if revision == HEAD:
                return reports.Migration(was=HEAD, now=HEAD)
            store.require_known(revision)
        return store.upgrade()


def unopened(
    location: Location,
    notify: Notify | None,
    *,
    readonly: bool = False,
    cache_mb: int = CACHE_MB,
    one_shot: bool = False,
    only_looks: bool = False,
) -> Database:
    """A database that is not touched until it is used, so it may still be missing or damaged.

    `one_shot` is for one command of the shell. One that `only_looks` upgrades no file.
    """
    connections = connections_to(location, readonly=readonly, one_shot=one_shot)
    database = Database.__new__(Database)
    database._store = _store(connections, notify, readonly, None, cache_mb, only_looks=only_looks)
    database._catalog = Catalog(database._store)
    return database


def catalog_of(database: Database) -> Catalog:
    """A database's `Catalog`, for the command line and the server. It is not public."""
    return database._catalog


def _path(path: object) -> str:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text or "\0" in text:
        raise InvalidInputError(f"{quoted(text)} is not a path. Name a file.")
    return text


def _store(
    connections: Connections,
    notify: Notify | None,
    readonly: bool = False,
    busy_timeout: float | None = None,
    cache_mb: int = 0,
    *,
    only_looks: bool = False,
) -> Store:
    if busy_timeout is None:
        text = os.environ.get("LADDERDB_BUSY_TIMEOUT")
        try:
            busy_timeout = float(text or BUSY_TIMEOUT)
        except ValueError:
            busy_timeout = -1
        if not 0 <= busy_timeout < float("inf"):
            raise InvalidInputError(
                f"LADDERDB_BUSY_TIMEOUT is {quoted(text)}. Set it to a number of seconds."
            )
    return Store(
        connections,
        readonly=readonly,
        only_looks=only_looks,
        notify=notify or log,
        busy_timeout=validation.finite_number("busy_timeout", busy_timeout),
        memory=validation.whole_number("cache_mb", cache_mb, 0) * 1_000_000,
    )
