"""Which dictionary a name means: the default, the built-in list, and creation by a first load.

`Database`, the command line and the server all ask here, so the policy stands in one place:

- No name means `LADDERDB_DICT`, else `default`.
- In the default database, the built-in `english` stands in while there is no `default`. It is
  indexed on first need.
- A load or an `add` creates its dictionary, and its database, only if it succeeds.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ladderdb._api.dictionary import Dictionary
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._store.store import Store, unknown_dictionary

if TYPE_CHECKING:
    from ladderdb._ingest.changes import editing
    from ladderdb._ingest.wordlists import Source

DEFAULT = "default"
BUILTIN = "english"


def named(name: str | None) -> str | None:
    """The name that the caller or the environment gives, if either does."""
    if name is None:
        name = os.environ.get("LADDERDB_DICT") or None
    return None if name is None else validation.dictionary_name(name)


class Catalog:
    def __init__(self, store: Store) -> None:
        self._store = store

    def open(self) -> bool:
        """Whether the database is there. Only the default one may be missing."""
        return self._store.open(required=not self._store.backend.is_default)

    def ping(self) -> None:
        """Read the schema's revision, in a transaction like any query's."""
        if self.open():
            with self._store.transaction() as reader:
                self._store.require_current(reader.schema_revision())

    def names(self) -> list[str]:
        return self._store.names()

    def existing(self, name: str) -> str:
        name = validation.dictionary_name(name)
        if name not in (names := self.names()):
            raise unknown_dictionary(name, names)
        return name

    def builtin_stands_in(self) -> bool:
        """Whether a query that names no dictionary gets the built-in list."""
        return self._store.backend.is_default and DEFAULT not in self.names()

    def for_queries(self, name: str | None) -> Dictionary:
        return Dictionary(self._store, self.existing(self._meant(name, stand_in=True)))

    def created(self, name: str | None) -> Dictionary:
        """The dictionary, made empty if it is missing."""
        from ladderdb._ingest.changes import editing

        name = self._meant(name, stand_in=False)
        if name not in self.names():
            editing.create(self._store, name)
        return Dictionary(self._store, name)

    def for_editing(self, name: str | None) -> Dictionary:
        """The dictionary that queries would use. If that is missing, an `add` creates it."""
        return Dictionary(self._store, self._meant(name, stand_in=True), create=True)

    def for_loading(self, name: str | None, *, merges: bool) -> Dictionary:
        """The dictionary for a load. To merge into a missing `english`, that is indexed first."""
        name = self._meant(name, stand_in=False) if merges else named(name) or DEFAULT
        return Dictionary(self._store, name, create=True)

    def for_serving(self, name: str) -> Dictionary:
        """The dictionary for a server's requests, whose busy lengths move into memory."""
        name = validation.dictionary_name(name)
        if not self.open():
            raise unknown_dictionary(name, [])
        return Dictionary(self._store, name, adaptive=True)

    def refuse_callers_transaction(self) -> None:
        """A server's requests run on threads of their own, which cannot share one transaction."""
        if self._store.connections.is_callers:
            raise InvalidInputError("A server cannot use a Session or Connection. Give the engine.")

    def prepare_to_serve(self, name: str | None) -> None:
        """A server only reads, so the built-in list is indexed first if queries would use it."""
        if named(name) or self._store.backend.is_default:
            self.for_queries(name)

    def _meant(self, name: str | None, *, stand_in: bool) -> str:
        """Resolve a name, and index the built-in list if that is meant and is still missing.

        With `stand_in`, no name means the built-in list while there is no `default`.
        """
        name = named(name)
        if name is None:
            name = BUILTIN if stand_in and self.builtin_stands_in() else DEFAULT
        may_index = self._store.backend.is_default and not self._store.readonly
        if name == BUILTIN and may_index and BUILTIN not in self.names():
            self._store.notify("Indexing the built-in English list. This happens only once.")
            Dictionary(self._store, BUILTIN, create=True).load(builtin=BUILTIN)
        return name

    def refuse_own_file(self, file: object) -> None:
        """Keep the database's own file from being read or written as anything else."""
        self._store.refuse_own_file(file)

    def cached_bytes(self) -> int:
        return self._store.cache.used()

    def completions(self, name: str, typed: str, limit: int) -> list[str]:
        with self._store.transaction() as reader:
            return self._store.index(reader, name).completions(typed, limit)

    def listed_words(
        self, name: str, typed: Iterable[str], sources: Sequence[Source]
    ) -> editing.ListedWords:
        """The words for an edit of a dictionary: some typed, and some read from word lists."""
        from ladderdb._ingest.changes import editing

        for source in sources:
            self.refuse_own_file(source)
        return editing.listed_words(self._store, name, typed, sources)
