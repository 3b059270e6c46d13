"""Writes to one dictionary, inside a transaction."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from ladderdb._model.letters import Letters
from ladderdb._store import schema
from ladderdb._store.reader import DictionaryKey, Reader
from ladderdb._store.rows import LengthRows
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.store import Store, driver_of

INDEX_TABLES = (schema.words, schema.patterns, schema.lengths)


@contextmanager
def writing(store: Store, name: str, *, create: bool = False) -> Iterator[Writer]:
    """Change a dictionary. It gets a new revision, so every cache lets go of the old state."""
    store.open(create=create)
    with store.write() as connection:
        reader = Reader(store.backend, driver_of(connection))
        created = create and store.find(reader, name, cached=False) is None
        if created:
            connection.execute(
                schema.dictionaries.insert().values(name=name, revision="", **_columns(Letters()))
            )
        writer = Writer(connection, reader, store.index(reader, name, cached=False).key, created)
        yield writer
        writer.update(revision=os.urandom(12).hex())
        if writer.wrote_much:
            store.backend.after_bulk_load(reader.driver)


def _columns(letters: Letters) -> dict[str, object]:
    return {
        "keep_case": letters.keep_case,
        "locale": letters.locale,
        "allow": letters.allow,
        "letters": "\n".join(letters.sequences),
    }


class Writer:
    def __init__(
        self, connection: sa.Connection, reader: Reader, key: DictionaryKey, created: bool
    ) -> None:
        self.connection = connection
        self.reader = reader
        self.key = key
        self.created = created
        self.wrote_much = False
        self.letters = self.index().letters

    def index(self) -> SqlIndex:
        """The dictionary with all that has been written so far."""
        return SqlIndex(self.reader, self.key)

    def rows_of(self, table: sa.Table, length: int | None = None) -> sa.ColumnElement[bool]:
        ours = table.c.dictionary_id == self.key.id
        return ours if length is None else ours & (table.c.length == length)

    def update(self, **columns: object) -> None:
        table = schema.dictionaries
        self.connection.execute(table.update().where(table.c.id == self.key.id).values(columns))

    def insert(self, table: sa.Table, length: int, **columns: Iterable[Any]) -> None:
        same = {"dictionary_id": self.key.id, "length": length}
        self.reader.backend.insert_many(self.connection, table, same, columns)

    def delete(self, table: sa.Table, length: int, keys: Collection[str]) -> None:
        if keys:
            statement = table.delete().where(self._keyed(table, length))
            self.connection.execute(statement, [{"key": key} for key in keys])

    def update_words(self, length: int, changes: Mapping[str, Mapping[str, object]]) -> None:
        """Set the same columns on many words."""
        if changes:
            statement = schema.words.update().where(self._keyed(schema.words, length))
            self.connection.execute(statement, [{"key": w, **new} for w, new in changes.items()])

    def _keyed(self, table: sa.Table, length: int) -> sa.ColumnElement[bool]:
        last = list(table.primary_key)[-1]
        return self.rows_of(table, length) & (last == sa.bindparam("key"))

    def clear(self, length: int | None = None) -> None:
        """Delete the words of one length or of all. Hidden marks stay."""
        for table in INDEX_TABLES:
            self.connection.execute(table.delete().where(self.rows_of(table, length)))

    def drop(self) -> None:
        self.clear()
        table = schema.dictionaries
        self.connection.execute(table.delete().where(table.c.id == self.key.id))

    def set_letters(self, letters: Letters) -> None:
        """Change the settings, and respell the hidden marks to suit."""
        marks = self.index().all_hidden()
        self.connection.execute(schema.hidden.delete().where(self.rows_of(schema.hidden)))
        self.update(**_columns(letters))
        self.letters = letters
        self.mark({letters.normalize(word) for word in marks}, hidden=True)

    def mark(self, words: Iterable[str], *, hidden: bool) -> set[str]:
        """Set or lift hidden marks, and give the words whose mark changed."""
        index, changed = self.index(), set()
        for length, group in index.by_length(words).items():
            if hidden:
                group -= index.hidden(length)
                self.insert(schema.hidden, length, word=sorted(group))
            else:
                group &= index.hidden(length)
                self.delete(schema.hidden, length, group)
            changed |= group
        return changed

    def rebuild(
        self, length: int, words: Sequence[str], frequencies: Sequence[float | None] | None
    ) -> None:
        """Put these words, which are in order, in place of all of one length, and index them."""
        from ladderdb._memory.pattern_graph import PatternGraph

        self.clear(length)
        if not words:
            return
        graph = PatternGraph(words, length, self.letters)
        rows = LengthRows(graph, self.letters)
        # Columns of nulls are left out: binding None is slow in sqlite3.
        optional: dict[str, Iterable[Any]] = {}
        if frequencies and any(frequency is not None for frequency in frequencies):
            optional["frequency"] = (None if f is None else float(f) for f in frequencies)
        if rows.any_crowded:
            optional["patterns"] = rows.patterns
        self.insert(
            schema.words,
            length,
            word=words,
            component=graph.components().tolist(),
            neighbors=rows.neighbors,
            **optional,
        )
        self.insert(
            schema.patterns,
            length,
            pattern=rows.shared,
            members=rows.members,
        )
        self.connection.execute(
            schema.lengths.insert().values(
                dictionary_id=self.key.id,
                length=length,
                alphabet="\n".join(graph.alphabet),
                last_component=len(words),
                **asdict(graph.figures()),
            )
        )
        self.wrote_much = True
