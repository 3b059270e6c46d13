"""`db check` and `db reindex`: compare the index with the words, and build it anew."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap, zip_longest
from operator import ne

import numpy as np
import sqlalchemy as sa
from alembic.script import ScriptDirectory

from ladderdb._model import spellings
from ladderdb._model.errors import DamagedError, InvalidInputError
from ladderdb._model.messages import printable, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.reports import Figures
from ladderdb._search.index import ALONE, WordsOfLength
from ladderdb._store import history, schema
from ladderdb._store.backend import VIEWS, Backend, Driver
from ladderdb._store.bulk import LengthRows, refile, stored_lengths
from ladderdb._store.connections import DictionaryKey, Reader, driver_of
from ladderdb._store.history import WordState
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.store import Store
from ladderdb._store.upgrades import scripts_folder
from ladderdb._store.writer import is_known_here, writing

_REINDEX = "Rebuild the index with `ladderdb db reindex`."
_ORPHANED = "WHERE dictionary_id NOT IN (SELECT id FROM ladderdb_dictionaries)"
# What Python makes of a value that no ladderdb wrote: SQLite lets any column hold any type.
_BAD_VALUE = (TypeError, ValueError, AttributeError, LookupError, OverflowError)


def problems(store: Store, progress: Progress) -> list[str]:
    """A sentence for each problem, with its cure. Nothing is changed."""
    try:
        store.open()
        with store.transaction() as reader:
            store.require_current(reader.backend.revision(reader.driver))
            return list(_problems(reader, progress))
    except DamagedError as error:
        return [str(error)]


def mend(store: Store) -> None:
    """Recreate dropped indexes and views, and delete rows that belong to no dictionary.

    A new dictionary could otherwise get the same id, and inherit those rows.
    """
    with store.write(migrating=True) as connection:
        for table in schema.OF_A_DICTIONARY:
            connection.exec_driver_sql(f"DELETE FROM {table.name} {_ORPHANED}")
        create_what_is_missing(store.backend, connection)


def create_what_is_missing(backend: Backend, connection: sa.Connection) -> None:
    """Make the indexes and views that someone has dropped."""
    driver = driver_of(connection)
    for index in _missing_indexes(backend.layout(driver)):
        # PostgreSQL may have it, marked invalid.
        connection.exec_driver_sql(f"DROP INDEX IF EXISTS {index.name}")
        index.create(connection)
    revision = ScriptDirectory(scripts_folder()).get_revision(schema.VIEWS_REVISION)
    for view in _missing_views(backend, driver):
        select = revision.module.VIEWS[backend.name][view]
        connection.exec_driver_sql(f"CREATE VIEW {view} AS {select}")


def incomplete_tables(layout: set[tuple[str, str]]) -> list[str]:
    """Those of our tables that are missing or lack a column."""
    return [
        table.name
        for table in schema.metadata.tables.values()
        if any((table.name, column.name) not in layout for column in table.columns)
    ]


def _missing_indexes(layout: set[tuple[str, str]]) -> list[sa.Index]:
    names = {name for _, name in layout}
    return [index for index in schema.INDEXES if index.name not in names]


def _missing_views(backend: Backend, driver: Driver) -> list[str]:
    return sorted(set(VIEWS) - backend.views(driver))


def _problems(reader: Reader, progress: Progress) -> Iterator[str]:
    backend = reader.backend
    progress("Checking the storage", 0, None)
    layout = backend.layout(reader.driver)
    damage = backend.damage(reader.driver) or [
        f"the table {name} is missing or lacks a column" for name in incomplete_tables(layout)
    ]
    if damage:
        yield from (str(backend.damaged(printable(it))) for it in damage)
        return
    for index in _missing_indexes(layout):
        yield f"The index {index.name} is missing or invalid. {_REINDEX}"
    for view in _missing_views(backend, reader.driver):
        yield f"The view {view} is missing. Make it again with `ladderdb db reindex`."
    for table in schema.OF_A_DICTIONARY:
        [(count,)] = reader.rows(f"SELECT count(*) FROM {table.name} {_ORPHANED}")
        if count:
            yield (
                f"Rows of {table.name} belong to no dictionary ({count:,}). If one has gone "
                "missing, put a backup back with `ladderdb db restore`. Otherwise delete "
                "them with `ladderdb db reindex`."
            )
    for key in reader.dictionaries():
        try:
            yield from _dictionary_problems(reader, key, progress)
        except _BAD_VALUE:
            yield str(backend.damaged(f"{quoted(key.name)} holds a value of the wrong kind"))


def _dictionary_problems(reader: Reader, key: DictionaryKey, progress: Progress) -> Iterator[str]:
    index, done = SqlIndex(reader, key), 0
    for length in stored_lengths(index):
        progress(f"Checking {key.name}", done, index.total())
        where = f"In {quoted(key.name)}, at length {length}"
        column = index.words_of_length(length)
        # sum() is the quickest way to refuse whatever is not a number.
        sum(filter(None, column.frequencies))
        # Letters that are newer than this Python cannot be checked.
        if not is_known_here("".join(column.words)):
            continue
        if (word := _misspelled(index, column.words)) is not None:
            yield (
                f"{where}, {quoted(word)} is not spelled as a load would store it. Pipe "
                "`ladderdb export --format json` into `ladderdb load --replace -`."
            )
        else:
            for problem in _disagreements(index, length, column):
                yield f"{where}, {problem}. {_REINDEX}"
        done += index.size(length)
    yield from record_problems(index)


def _misspelled(index: SqlIndex, words: Sequence[str]) -> str | None:
    """The first word that is not normalized, such as one inserted by hand in capitals."""
    joined = "".join(words)
    if joined.isalpha() and index.letters.normalize(joined) == joined:
        return None
    for word in words:
        try:
            if index.letters.word(word) != word:
                return word
        except InvalidInputError:
            return word
    return None


def _disagreements(index: SqlIndex, length: int, column: WordsOfLength) -> Iterator[str]:
    """Work out the index of one length from its words, and say where the stored one differs."""

    def stored(columns: str, table: str, order: str = "") -> Iterable[tuple[object, ...]]:
        sql = f"SELECT {columns} FROM ladderdb_{table} WHERE dictionary_id = :dictionary"
        sql += f" AND length = :length {order}"
        return index.reader.each_row(sql, dictionary=index.key.id, length=length)

    def differ(found: Iterable[object], wanted: Iterable[object]) -> bool:
        return any(starmap(ne, zip_longest(found, wanted)))

    words, _, components = column
    if not words:
        yield "the index has rows but no words"
        return
    is_plain = not index.letters.sequences and "".join(words).isalpha()
    if set(map(len, words if is_plain else map(index.letters.split, words))) != {length}:
        misfit = next(word for word in words if len(index.letters.split(word)) != length)
        yield f"{quoted(misfit)} is filed under the wrong length"
        return
    rows = LengthRows(words, length, index.letters)
    graph = rows.graph
    shared = sorted(row for batch in rows.each_batch_of_patterns() for row in batch.items())
    if differ(stored("pattern, members", "patterns", "ORDER BY pattern"), shared):
        yield "the patterns disagree with the words"
    links = (row for _, batch in rows.each_batch_of_links() for row in zip(*batch, strict=True))
    if differ(stored("neighbors, patterns", "words", "ORDER BY word"), links):
        yield "the stored neighbours disagree with the words"
    numbers = np.array(components, dtype=np.int64)
    if ((numbers != numbers[graph.roots]) | ((graph.degrees > 0) & (numbers == ALONE))).any():
        yield "words that a ladder joins are stored in different components"
    known = index.lengths.get(length)
    if (
        known is None
        or known.words != len(words)
        or (known.counts and Figures(words=known.words, **known.counts) != graph.figures())
        or not set(graph.alphabet) <= set(known.alphabet)
        or list(stored("last_component", "lengths")) < [(max(components, default=0),)]
    ):
        yield "the stored figures disagree with the words"


_SPELLED = """
    SELECT word, frequency, spellings FROM ladderdb_words
    WHERE dictionary_id = :dictionary AND spellings IS NOT NULL
"""
_MARKS = """
    SELECT length, word FROM ladderdb_hidden WHERE dictionary_id = :dictionary
    UNION SELECT length, word FROM ladderdb_tags WHERE dictionary_id = :dictionary
"""
_ROWS_OF_EACH_CHANGE = """
    SELECT number, count(*) FROM ladderdb_changed_words
    WHERE dictionary_id = :dictionary GROUP BY number
"""
_STATES = "SELECT state_before FROM ladderdb_changed_words WHERE dictionary_id = :dictionary"


def record_problems(index: SqlIndex) -> Iterator[str]:
    """Problems with the spellings, the marks and the history."""
    where = f"In {quoted(index.name)}"
    if word := _wrongly_spelled(index):
        yield (
            f"{where}, the spellings of {quoted(word)} disagree with it. Remove that word, and "
            "add it again."
        )
    if word := _misfiled_mark(index):
        yield (
            f"{where}, a mark or tag of {quoted(word)} is filed under the wrong length. "
            "Rebuild the index with `ladderdb db reindex`."
        )
    # An edit of an unknown kind is a value that no ladderdb wrote.
    index.all_edits()
    if number := _last_broken_change(index):
        keep = sum(it.change.number > number for it in history.records(index))
        yield (
            f"{where}, the record of change {number} is damaged, so it cannot be undone. Put a "
            f"backup back, or forget it with `ladderdb db prune --keep {keep}`."
        )


def _wrongly_spelled(index: SqlIndex) -> str | None:
    """The first word whose stored spellings do not fold to it, or disagree on its frequency."""
    for word, frequency, packed in index.reader.each_row(_SPELLED, dictionary=index.key.id):
        listed = spellings.unpacked(word, frequency, packed)
        if (
            spellings.packed(word, listed) != packed
            or listed[spellings.shown(packed)] != frequency
            or any(index.letters.normalize(it) != word and is_known_here(it) for it in listed)
        ):
            return str(word)
    return None


def _misfiled_mark(index: SqlIndex) -> str | None:
    """The first word whose hidden mark or tag is stored under the wrong length."""
    for length, word in index.rows(_MARKS):
        if len(index.letters.split(word)) != length and is_known_here(word):
            return str(word)
    return None


def _last_broken_change(index: SqlIndex) -> int | None:
    """The number of the newest change that is missing, or lacks a row for a word it counted."""
    for (state,) in index.reader.each_row(_STATES, dictionary=index.key.id):
        WordState.unpacked(state)
    rows = dict(index.rows(_ROWS_OF_EACH_CHANGE))
    last = history.last_number(index)
    for change, from_empty, _ in list(history.records(index)):
        stored = rows.pop(change.number, 0)
        counted = change.added + change.removed + change.updated
        if change.number > last or not (from_empty or stored == counted):
            return max([change.number, *rows])
    return max(rows, default=None)


def reindex(store: Store, name: str, progress: Progress) -> None:
    with writing(store, name) as writer:
        refile(writer, progress)
