"""Checks what cannot be derived from the words: spellings, marks, tags and the history."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from ladderdb._model import spellings
from ladderdb._model.messages import quoted
from ladderdb._store import history
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.states import WordState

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
    if number := _last_broken_change(index):
        keep = max(0, history.last_number(index) - number)
        yield (
            f"{where}, the record of change {number} is damaged, so it cannot be undone. Put a "
            f"backup back, or forget it with `ladderdb db prune --keep {keep}`."
        )


def _is_known_here(text: str) -> bool:
    """Whether this Python's Unicode has all of its characters."""
    return all(unicodedata.category(character) != "Cn" for character in text)


def _wrongly_spelled(index: SqlIndex) -> str | None:
    for word, frequency, packed in index.reader.each_row(_SPELLED, dictionary=index.key.id):
        listed = spellings.unpacked(word, frequency, packed)
        if (
            spellings.packed(word, listed) != packed
            or listed[spellings.shown(packed)] != frequency
            or any(index.letters.normalize(it) != word and _is_known_here(it) for it in listed)
        ):
            return str(word)
    return None


def _misfiled_mark(index: SqlIndex) -> str | None:
    for length, word in index.rows(_MARKS):
        if len(index.letters.split(word)) != length and _is_known_here(word):
            return str(word)
    return None


def _last_broken_change(index: SqlIndex) -> int | None:
    """The numbers run without a gap up to the last, and each has a row for each word counted."""
    for (state,) in index.reader.each_row(_STATES, dictionary=index.key.id):
        WordState.unpacked(state)
    rows = dict(index.rows(_ROWS_OF_EACH_CHANGE))
    expected = history.last_number(index)
    for change, from_empty, _ in list(history.records(index)):
        if change.number != expected:
            return max(change.number, expected)
        stored = rows.pop(change.number, 0)
        if not from_empty and stored != change.added + change.removed + change.updated:
            return change.number
        expected -= 1
    return max(rows, default=None)
