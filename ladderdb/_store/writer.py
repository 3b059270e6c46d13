"""Writes to one dictionary, inside a transaction. Start with `writing`.

`Writer` changes rows, and its `Journal` records the change in the history.
"""

from __future__ import annotations

import getpass
import json
import os
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import repeat
from typing import Any, NamedTuple

import sqlalchemy as sa

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import printable, quoted, redacted
from ladderdb._store import history, marks, schema
from ladderdb._store.connections import DictionaryKey, Reader, driver_of
from ladderdb._store.history import Listing, Settings, WordState, word_states
from ladderdb._store.marks import Flag, Mark
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.store import Store

INDEX_TABLES = (schema.words, schema.patterns, schema.lengths)

_SPELLINGS_OF_LENGTH = """
    SELECT word, frequency, spellings FROM ladderdb_words
    WHERE dictionary_id = :dictionary AND length = :length ORDER BY word
"""


class Listings(NamedTuple):
    """Words of one length, in order, with their frequencies and packed spellings.

    A column that would hold only `None` may be `None` itself.
    """

    words: Sequence[str]
    frequencies: Sequence[float | None] | None = None
    spellings: Sequence[str | None] | None = None

    @classmethod
    def of(cls, listed: Mapping[str, tuple[float | None, str | None]]) -> Listings:
        words = sorted(listed)
        rows = [listed[word] for word in words]
        return cls(words, [frequency for frequency, _ in rows], [packed for _, packed in rows])

    def part(self, which: slice) -> Listings:
        words, frequencies, spellings = self
        return Listings(
            words[which], frequencies and frequencies[which], spellings and spellings[which]
        )

    def get(self, word: str) -> Listing | None:
        at = bisect_left(self.words, word)
        found = self.part(slice(at, at + 1)).by_word().get(word)
        return found and Listing(*found)

    def changed(self, wanted: Mapping[str, Listing | None]) -> Listings:
        """These words, with the listings in `wanted` put in. `None` takes a word out."""
        if not wanted:
            return self
        blank = [None] * len(self.words)
        old = self.words, self.frequencies or blank, self.spellings or blank
        new: tuple[list[Any], list[Any], list[Any]] = [], [], []
        done = 0
        for word in sorted(wanted):
            at, listing = bisect_left(self.words, word, done), wanted[word]
            for column, was in zip(new, old, strict=True):
                column += was[done:at]
            if listing is not None:
                for column, value in zip(new, (word, *listing), strict=True):
                    column.append(value)
            done = at + (word in self.words[at : at + 1])
        for column, was in zip(new, old, strict=True):
            column += was[done:]
        return Listings(*new)

    @classmethod
    def stored(cls, index: SqlIndex, length: int) -> Listings:
        rows = index.rows(_SPELLINGS_OF_LENGTH, length=length)
        return cls(*zip(*rows, strict=True)) if rows else cls(())

    def by_word(self) -> dict[str, tuple[float | None, str | None]]:
        """Each word's frequency and spellings, in a tuple: quicker to make than a `Listing`."""
        columns = self.frequencies or repeat(None), self.spellings or repeat(None)
        return dict(zip(self.words, zip(*columns, strict=False), strict=False))


class _DryRun(Exception):
    """Rolls a write back."""


@contextmanager
def writing(
    store: Store, name: str, *, create: bool = False, dry_run: bool = False
) -> Iterator[Writer]:
    """Change a dictionary. It gets a new revision, so every cache lets go of the old state."""
    store.open(create=create)
    with (
        suppress(_DryRun),
        store.write(dry_run=dry_run) as connection,
        closing(Reader(store.backend, driver_of(connection))) as reader,
    ):
        created = create and store.find(reader, name, cached=False) is None
        if created:
            connection.execute(
                schema.dictionaries.insert().values(name=name, revision="", **_columns(Settings()))
            )
        writer = Writer(connection, store.index(reader, name, cached=False), created, dry_run)
        # First, so that a caller whose snapshot has missed another's write fails here, and so that
        # nothing half written can be cached under the old revision.
        writer.update(revision=os.urandom(12).hex())
        yield writer
        if dry_run:
            raise _DryRun
        writer.update(revision=os.urandom(12).hex())
        store.backend.after_bulk_load(reader.driver)


def _columns(settings: Settings) -> dict[str, object]:
    letters = settings.letters
    return {
        "keep_case": letters.keep_case,
        "locale": letters.locale,
        "allow": letters.allow,
        "letters": "\n".join(letters.sequences),
        "fold": letters.fold or None,
        "language": settings.language,
        "notices": json.dumps(settings.notices) if settings.notices else None,
    }


def _place_of(mark: Mark, length: int) -> tuple[sa.Table, dict[str, int | str]]:
    """The table of a mark, and what its rows hold besides the dictionary and the word."""
    if isinstance(mark, str):
        return schema.tags, {"tag": mark, "length": length}
    if mark is Flag.HIDDEN:
        return schema.hidden, {"length": length}
    return schema.edits, {"edit": mark.value}


def is_known_here(text: str) -> bool:
    """Whether this Python's Unicode has all of its characters."""
    return text.isalpha() or all(unicodedata.category(it) != "Cn" for it in set(text))


class Writer:
    """Changes the rows of one dictionary. Keeping its index true is up to the caller."""

    def __init__(
        self, connection: sa.Connection, before: SqlIndex, created: bool, dry_run: bool
    ) -> None:
        self.connection = connection
        self.reader = before.reader
        self.key: DictionaryKey = before.key
        self.letters = before.letters
        self.created = created
        self.journal = Journal(connection, before)
        self._dry_run = dry_run

    def index(self) -> SqlIndex:
        """The dictionary with all that has been written so far."""
        return SqlIndex(self.reader, self.key)

    def record(self, purpose: Purpose, undid: int | None = None) -> int | None:
        """Enter the change in the history. Give its number, or `None` if nothing is stored."""
        number = self.journal.record(self.index(), purpose, undid)
        return None if self._dry_run else number

    def rows_of(self, table: sa.Table, **where: int | str) -> sa.ColumnElement[bool]:
        """A condition for this dictionary's rows that have the given values."""
        given = {"dictionary_id": self.key.id, **where}
        return sa.and_(*(table.c[name] == value for name, value in given.items()))

    def update(self, **columns: object) -> None:
        """Set columns of the dictionary's own row."""
        table = schema.dictionaries
        self.connection.execute(table.update().where(table.c.id == self.key.id).values(columns))

    def insert(
        self, table: sa.Table, columns: Mapping[str, Iterable[Any]], **same: int | str
    ) -> None:
        """Insert rows that share the values in `same`, and differ in `columns`."""
        shared = {"dictionary_id": self.key.id, **same}
        self.reader.backend.insert_many(self.connection, table, shared, dict(columns))

    def delete(self, table: sa.Table, keys: Collection[str], **where: int | str) -> None:
        """Delete the rows whose one key column that `where` leaves open has one of `keys`."""
        self._for_each(table.delete().where(self._keyed(table, **where)), {"key": sorted(keys)})

    def update_words(self, length: int, words: Iterable[str], **columns: list[Any]) -> None:
        """Set some columns of many words. Each column has a value for each word."""
        statement = schema.words.update().where(self._keyed(schema.words, length=length))
        self._for_each(statement, {"key": list(words), **columns})

    def _for_each(self, statement: sa.Update | sa.Delete, columns: dict[str, list[Any]]) -> None:
        """Run a statement for each row of `columns`, without SQLAlchemy's slow work on each."""
        if not columns["key"]:
            return
        compiled = statement.compile(self.connection, column_keys=list(columns))
        given = {name: repeat(value) for name, value in compiled.params.items()} | columns
        names = compiled.positiontup or list(given)
        rows: list[Any] = list(zip(*(given[name] for name in names), strict=False))
        if not compiled.positional:
            rows = [dict(zip(names, row, strict=True)) for row in rows]
        self.connection.exec_driver_sql(str(compiled), rows)

    def update_length(self, length: int, **columns: object) -> None:
        mine = self.rows_of(schema.lengths, length=length)
        self.connection.execute(schema.lengths.update().where(mine).values(columns))

    def new_components(self, length: int, count: int) -> int:
        """Reserve `count` consecutive component numbers, and return the first."""
        last = schema.lengths.c.last_component
        mine = self.rows_of(schema.lengths, length=length)
        used = int(self.connection.execute(sa.select(last).where(mine)).scalar_one())
        self.update_length(length, last_component=used + count)
        return used + 1

    def _keyed(self, table: sa.Table, **where: int | str) -> sa.ColumnElement[bool]:
        [key] = (it for it in table.primary_key if it.name not in ("dictionary_id", *where))
        return self.rows_of(table, **where) & (key == sa.bindparam("key"))

    def clear(self, tables: Iterable[sa.Table], **where: int | str) -> None:
        for table in tables:
            self.connection.execute(table.delete().where(self.rows_of(table, **where)))

    def drop(self) -> None:
        self.clear(schema.OF_A_DICTIONARY)
        table = schema.dictionaries
        self.connection.execute(table.delete().where(table.c.id == self.key.id))

    def set_settings(self, settings: Settings) -> None:
        """Store new settings. If the letters change, the caller must refile words and marks."""
        self.update(**_columns(settings))
        self.letters = settings.letters

    def mark(self, words: Iterable[str], mark: Mark, *, on: bool) -> set[str]:
        """Set or lift a mark. Give the words that it changed."""
        index, changed = self.index(), set()
        for length, group in index.by_length(words).items():
            marked = marks.bearing(index, mark, length, group)
            group = group - marked if on else marked
            self.journal.touch(group)
            table, where = _place_of(mark, length)
            if on:
                self.insert(table, {"word": sorted(group)}, **where)
            else:
                self.delete(table, group, **where)
            changed |= group
        return changed

    def require_known_letters(self, length: int) -> None:
        """Refuse to index words of which this Python cannot tell where a letter ends."""
        index = self.index()
        if length not in index.lengths or is_known_here("".join(index.lengths[length].alphabet)):
            return
        for word in index.only_words(length):
            if not is_known_here(word):
                raise InvalidInputError(
                    f"{quoted(index.name)} has the word {quoted(word)}, with a letter that is not "
                    f"in this Python's Unicode {unicodedata.unidata_version}, so nothing was "
                    "changed. Use a Python as new as the one that loaded it."
                )

    def insert_words(
        self,
        length: int,
        listed: Listings,
        components: Sequence[int],
        neighbors: Sequence[str | None],
        patterns: Sequence[str | None] | None = None,
    ) -> None:
        columns: dict[str, Sequence[Any]] = {
            "word": listed.words,
            "component": components,
            "neighbors": neighbors,
        }
        # Columns of nulls are left out: binding None is slow in sqlite3.
        optional = {
            "frequency": listed.frequencies,
            "spellings": listed.spellings,
            "patterns": patterns,
        }
        for name, values in optional.items():
            if values and values.count(None) < len(values):
                columns[name] = values
        self.insert(schema.words, columns, length=length)

    def insert_patterns(self, length: int, members: Mapping[str, str]) -> None:
        self.insert(
            schema.patterns, {"pattern": members, "members": members.values()}, length=length
        )

    def set_listings(self, length: int, changes: Mapping[str, Listing]) -> None:
        frequencies = [it.frequency for it in changes.values()]
        spellings = [it.spellings for it in changes.values()]
        self.update_words(length, changes, frequency=frequencies, spellings=spellings)

    def set_links(self, length: int, links: Mapping[str, tuple[str | None, str | None]]) -> None:
        """Set the columns `neighbors` and `patterns`."""
        neighbors, patterns = ([it[column] for it in links.values()] for column in (0, 1))
        self.update_words(length, links, neighbors=neighbors, patterns=patterns)


class Purpose(NamedTuple):
    """What the history is to say of a write. Each source is a file's name and its SHA-256."""

    kind: str
    message: str | None = None
    # Without one, it is the login name.
    user: str | None = None
    sources: Sequence[tuple[str, str | None]] = ()


class Journal:
    """Records a change in the history.

    Call `touch` with words before changing them, which notes their states. `record` then stores the
    earlier state of each word that has come out different.
    """

    def __init__(self, connection: sa.Connection, before: SqlIndex) -> None:
        self.counts = Counter[str]()
        self._connection = connection
        # The index as it was before the write. Words not yet touched are filed by its settings.
        self._before = before
        self._settings = Settings.of(before)
        self._number = history.last_number(before) + 1
        self._states: dict[int, dict[str, WordState]] = {}
        self._from_empty = False

    def start_from_empty(self) -> None:
        """Mark the change as a load into an empty dictionary, which needs no row for each word."""
        self.touch(marks.marked_words(self._before))
        self._from_empty = True

    def touch(self, words: Iterable[str]) -> None:
        """Note the states of words that may be about to change."""
        if self._from_empty:
            return
        for length, group in self._before.by_length(words).items():
            known = self._states.setdefault(length, {})
            if new := group - known.keys():
                known.update(word_states(self._before, length, new))

    def finish_length(self, now: SqlIndex, length: int) -> None:
        """Store the rows of a length that will change no more, to free their memory."""
        # Under other sequences, a word may yet turn up at another length.
        if now.letters.sequences == self._before.letters.sequences:
            self._store(now, self._states.pop(length, {}))

    def _store(self, now: SqlIndex, before: dict[str, WordState]) -> None:
        rows = {}
        for length, group in now.by_length(before).items():
            for word, after in word_states(now, length, group).items():
                was = before[word]
                # In a first load, the lack of a row means that the word was unknown.
                if was != after or self._from_empty:
                    rows[word] = was.packed()
                if was != after:
                    self.counts[_effect(was, after)] += 1
        if rows:
            same: dict[str, int | str] = {"dictionary_id": now.key.id, "number": self._number}
            words = sorted(rows)
            columns: dict[str, Iterable[str]] = {
                "word": words,
                "state_before": map(rows.__getitem__, words),
            }
            now.reader.backend.insert_many(self._connection, schema.changed_words, same, columns)

    def record(self, now: SqlIndex, purpose: Purpose, undid: int | None = None) -> int | None:
        """Store the change, and give its number. If nothing differs, store nothing."""
        while self._states:
            self._store(now, self._states.popitem()[1])
        if self._from_empty:
            self.counts["added"] = now.total()
        resettled = self._settings != Settings.of(now)
        if not (self.counts.total() or resettled):
            return None
        sources = [(printable(redacted(name)), sha256) for name, sha256 in purpose.sources]
        self._connection.execute(
            schema.changes.insert().values(
                dictionary_id=now.key.id,
                number=self._number,
                made_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
                kind=purpose.kind,
                made_by=printable(purpose.user or _login()),
                message=purpose.message,
                sources=json.dumps(sources, ensure_ascii=False),
                added=self.counts["added"],
                removed=self.counts["removed"],
                updated=self.counts["updated"],
                undid=undid,
                undone=False,
                from_empty=self._from_empty,
                settings_before=self._settings.packed() if resettled else None,
            )
        )
        mine = schema.dictionaries.c.id == now.key.id
        self._connection.execute(
            schema.dictionaries.update().where(mine).values(last_change=self._number)
        )
        return self._number

    def set_undone(self, number: int, undone: bool) -> None:
        table = schema.changes
        mine = (table.c.dictionary_id == self._before.key.id) & (table.c.number == number)
        self._connection.execute(table.update().where(mine).values(undone=undone))


def prune(store: Store, keep: int) -> int:
    """Forget all but each dictionary's last changes, and count those forgotten."""
    store.open()
    with store.write() as connection:

        def forget(table: sa.Table, dictionary: int, before: int) -> int:
            old = (table.c.dictionary_id == dictionary) & (table.c.number < before)
            return connection.execute(table.delete().where(old)).rowcount

        forgotten = 0
        for dictionary in connection.scalars(sa.select(schema.dictionaries.c.id)).all():
            # A restore leaves gaps in the numbers.
            number, mine = schema.changes.c.number, schema.changes.c.dictionary_id == dictionary
            kept = sa.select(number).where(mine).order_by(number.desc()).limit(min(keep, 2**31))
            before = min(connection.scalars(kept), default=2**31 - 1)
            forget(schema.changed_words, dictionary, before)
            forgotten += forget(schema.changes, dictionary, before)
    return forgotten


def _effect(before: WordState, after: WordState) -> str:
    if (before.listing is None) == (after.listing is None):
        return "updated"
    return "added" if before.listing is None else "removed"


def _login() -> str:
    """The login name. A container may run as a user who has only a number."""
    try:
        return getpass.getuser()
    except (ImportError, KeyError, OSError):
        return str(os.getuid()) if hasattr(os, "getuid") else "unknown"
