"""A database of dictionaries, and its upkeep."""

from __future__ import annotations

import os
from contextlib import closing
from typing import TYPE_CHECKING, Self

from ladderdb._api.dictionary import Dictionary
from ladderdb._model import checks
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._model.progress import Notify, Progress, log, silent
from ladderdb._store.location import Location, backend_for
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.store import BUSY_TIMEOUT, HEAD, Store, unknown_dictionary

if TYPE_CHECKING:
    from ladderdb._model.reports import CheckReport, DatabaseInfo, DictionaryInfo, Diff, Migration

DEFAULT = "default"
BUILTIN = "english"
CACHE_MB = 256


class Database:
    """A SQLite file or a PostgreSQL database that holds dictionaries. Threads may share one.

    Args:
        location: A path or a `postgresql://` URL. Without one it is `LADDERDB_DB`, else the
            database in the user's data folder, which is made on first need.
        create: Make the database if it is missing.
        readonly: Refuse every write, upgrades of the schema too.
        busy_timeout: Seconds that a write waits for another. Without it,
            `LADDERDB_BUSY_TIMEOUT`, else 600.
        cache_mb: About how much memory to keep between queries.
        notify: Called with a sentence when a call must wait or do unasked work.
    """

    def __init__(
        self,
        location: Location = None,
        *,
        create: bool = False,
        readonly: bool = False,
        busy_timeout: float | None = None,
        cache_mb: int = CACHE_MB,
        notify: Notify | None = None,
    ) -> None:
        checks.switches(create=create, readonly=readonly)
        if create and readonly:
            raise InvalidInputError("A database cannot be created read-only. Give one of the two.")
        self._store = _store(location, readonly, busy_timeout, cache_mb, notify)
        try:
            self._open(create=create)
        except BaseException:
            self.close()
            raise

    @classmethod
    def _unopened(
        cls,
        location: Location,
        notify: Notify | None,
        *,
        readonly: bool = False,
        cache_mb: int = CACHE_MB,
    ) -> Self:
        """One that is not touched until it is used, so it may still be missing or damaged."""
        database = cls.__new__(cls)
        database._store = _store(location, readonly, None, cache_mb, notify)
        return database

    def _open(self, *, create: bool = False) -> bool:
        """Whether it is there. Only the default database may be missing."""
        return self._store.open(create=create, required=not self._store.backend.is_default)

    def close(self) -> None:
        """Let go of its connections. Snapshots live on."""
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
        name = self._stand_in(name, unnamed_too=not create)
        if name not in (names := self._names()):
            if not create:
                raise unknown_dictionary(name, names)
            from ladderdb._writes import naming

            naming.create(self._store, name)
        return Dictionary(self._store, name)

    def _deferred(self, name: str | None, *, merges: bool, as_queries_do: bool) -> Dictionary:
        """A dictionary that its first successful load or add will create.

        What `merges` into `english` finds the built-in words there, queried before or not.
        """
        name = (
            self._stand_in(name, unnamed_too=as_queries_do) if merges else _named(name) or DEFAULT
        )
        return Dictionary(self._store, name, create=True)

    def _warm(self, name: str) -> Dictionary:
        """A dictionary for a server: its busy lengths move into memory."""
        name = checks.dictionary_name(name)
        if not self._open():
            raise unknown_dictionary(name, [])
        return Dictionary(self._store, name, warm=True)

    def _stand_in(self, name: str | None, *, unnamed_too: bool) -> str:
        """The name that is meant. If that is the built-in list, it is there afterwards."""
        name = _named(name)
        if self._store.backend.is_default and name in (None, BUILTIN):
            names = self._names()
            if name is None and unnamed_too and DEFAULT not in names:
                name = BUILTIN
            if name == BUILTIN and BUILTIN not in names and not self._store.readonly:
                self._store.notify("Indexing the built-in English list. This happens only once.")
                Dictionary(self._store, BUILTIN, create=True).load(builtin=BUILTIN)
        return name or DEFAULT

    def _names(self) -> list[str]:
        if not self._store.open(required=False):
            return []
        with self._store.transaction() as reader:
            return [head.name for head in reader.heads()]

    def dictionaries(self) -> list[DictionaryInfo]:
        """Each dictionary's name, size and settings, in order of name."""
        if not self._open():
            return []
        with self._store.transaction() as reader:
            self._store.require_current(reader.head("")[0])
            return [SqlIndex(reader, head, self._store.cache).info() for head in reader.heads()]

    def _existing(self, name: str) -> str:
        name = checks.dictionary_name(name)
        if name not in (names := self._names()):
            raise unknown_dictionary(name, names)
        return name

    def rename(self, old: str, new: str) -> None:
        """Rename a dictionary. The new name must be free."""
        from ladderdb._writes import naming

        naming.rename(self._store, self._existing(old), checks.dictionary_name(new))

    def drop(self, name: str) -> None:
        """Delete a dictionary with its words and hidden marks, without asking."""
        from ladderdb._writes import naming

        naming.drop(self._store, self._existing(name))

    def diff(self, old: str, new: str) -> Diff:
        """The words added and removed on the way from one dictionary to another."""
        from ladderdb._model.reports import Diff

        names = [self.dictionary(checks.dictionary_name(name)).name for name in (old, new)]
        added: set[str] = set()
        removed: set[str] = set()
        with self._store.transaction() as reader:
            before, after = (self._store.index(reader, name) for name in names)
            for length in before.lengths.keys() | after.lengths.keys():
                was, now = (
                    set(before.words_of_length(length).words),
                    set(after.words_of_length(length).words),
                )
                added |= now - was
                removed |= was - now
        # Under different --letters, one word can have two lengths.
        return Diff(added=tuple(sorted(added - removed)), removed=tuple(sorted(removed - added)))

    def info(self) -> DatabaseInfo:
        """Where it is, what runs it, and how much it holds."""
        from ladderdb._model.reports import DatabaseInfo

        store = self._store
        store.open()
        with store.transaction() as reader:
            store.require_current(reader.head("")[0])
            version, size = store.backend.describe(reader.driver)
            sizes = [SqlIndex(reader, head, store.cache).total() for head in reader.heads()]
        return DatabaseInfo(
            location=store.backend.label,
            backend=store.backend.name,
            version=version,
            schema=HEAD,
            size=size,
            dictionaries=len(sizes),
            words=sum(sizes),
        )

    def check(self, *, progress: Progress | None = None) -> CheckReport:
        """Run the engine's own check, then derive the index anew and compare. Changes nothing."""
        from ladderdb._model.reports import CheckReport
        from ladderdb._store.check import problems

        found = problems(self._store, progress or silent)
        return CheckReport(ok=not found, problems=tuple(found))

    def reindex(self, name: str | None = None, *, progress: Progress | None = None) -> None:
        """Rebuild the index of one dictionary, or of each, from its words."""
        from ladderdb._store.check import mend
        from ladderdb._writes.reindexing import reindex

        self._store.open()
        names = self._names() if name is None else [self._existing(name)]
        mend(self._store)
        for each in names:
            reindex(self._store, each, progress or silent)

    def vacuum(self) -> None:
        """Give back the space of dropped and replaced words."""
        self._store.open()
        self._store.vacuum()

    def backup(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a whole copy of a SQLite database, even while it is in use.

        Only with `force` is an existing file replaced.
        """
        from ladderdb._store.backups import back_up

        checks.switches(force=force)
        back_up(self._store, _path(path), overwrite=force)

    def restore(self, path: str | os.PathLike[str], *, progress: Progress | None = None) -> None:
        """Check a backup, then put it in place of all that a SQLite database holds."""
        from ladderdb._store.backups import restore

        restore(self._store, _path(path), progress or silent)


def migrate(location: Location = None, *, notify: Notify | None = None) -> Migration:
    """Create a database's schema, or bring it up to date, all or nothing."""
    from ladderdb._model.reports import Migration
    from ladderdb._store.migrate import upgrade

    with closing(_store(location, False, None, 0, notify)) as store:
        if store.backend.exists():
            revision = store.revision()
            if revision == HEAD:
                return Migration(was=HEAD, now=HEAD)
            store.require_known(revision)
        return upgrade(store)


def _named(name: str | None) -> str | None:
    if name is None:
        name = os.environ.get("LADDERDB_DICT") or None
    return None if name is None else checks.dictionary_name(name)


def _path(path: object) -> str:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text or "\0" in text:
        raise InvalidInputError(f"{quoted(text)} is not a path. Name a file.")
    return text


def _store(
    location: Location,
    readonly: bool,
    busy_timeout: float | None,
    cache_mb: int,
    notify: Notify | None,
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
        backend_for(location, readonly=readonly),
        readonly=readonly,
        notify=notify or log,
        busy_timeout=checks.finite_number("busy_timeout", busy_timeout),
        memory=checks.whole_number("cache_mb", cache_mb, 0) * 1_000_000,
    )
