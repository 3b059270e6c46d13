"""Reading a dictionary's history.

A change stores, for each word that it touched, only the state before. The state after is the
next change's state before, or else the present one. A load into an empty dictionary is marked
`from_empty` and stores no row for a word that was unknown until then, which is nearly all.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ladderdb._model import spellings
from ladderdb._model.reports import Change, ChangeSource, History, WordVersion
from ladderdb._search.rarity import as_given
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.states import UNKNOWN, Listing, Settings, WordState, word_states

CHANGES = """
    SELECT number, made_at, kind, made_by, message, sources, added, removed, updated, undid,
        undone, from_empty, settings_before
    FROM ladderdb_changes WHERE dictionary_id = :dictionary ORDER BY number DESC
"""

# One lookup by the primary key for each change.
STATES_OF_WORD = """
    SELECT c.number, (
        SELECT w.state_before FROM ladderdb_changed_words AS w
        WHERE w.dictionary_id = c.dictionary_id AND w.number = c.number AND w.word = :word)
    FROM ladderdb_changes AS c WHERE c.dictionary_id = :dictionary
"""

STATES_OF_CHANGE = """
    SELECT word, state_before FROM ladderdb_changed_words
    WHERE dictionary_id = :dictionary AND number = :number
"""

STATES_AFTER_CHANGE = """
    SELECT number, word, state_before FROM ladderdb_changed_words
    WHERE dictionary_id = :dictionary AND number > :number
"""

LAST_CHANGE = "SELECT last_change FROM ladderdb_dictionaries WHERE id = :dictionary"


class Record(NamedTuple):
    """A change, with what only `undo` needs of it."""

    change: Change
    from_empty: bool
    settings_before: Settings | None


class Touch(NamedTuple):
    """What one change did to one word."""

    number: int
    before: WordState
    after: WordState


def records(index: SqlIndex) -> Iterator[Record]:
    """Newest first."""
    for row in index.reader.each_row(CHANGES, dictionary=index.key.id):
        number, time, kind, user, message, sources, added, removed, updated, *rest = row
        undid, undone, from_empty, settings = rest
        change = Change(
            number=number,
            time=time,
            kind=kind,
            user=user,
            message=message,
            sources=tuple(ChangeSource(name=it, sha256=sha) for it, sha in json.loads(sources)),
            added=added,
            removed=removed,
            updated=updated,
            undid=undid,
            undone=bool(undone),
        )
        yield Record(change, bool(from_empty), settings and Settings.unpacked(settings))


def last_number(index: SqlIndex) -> int:
    """It stays when changes are pruned, so that no number is given twice."""
    [(number,)] = index.rows(LAST_CHANGE)
    return int(number)


def touches(now: WordState, stored: Mapping[int, str], from_empty: Iterable[int]) -> list[Touch]:
    """Walk one word back from the present, newest first. `stored` has its rows by number."""
    found = []
    for number in sorted({*stored, *from_empty}, reverse=True):
        before = WordState.unpacked(stored.get(number, ""))
        if before != now:
            found.append(Touch(number, before, now))
        now = before
    return found


def history(index: SqlIndex, typed: str | None, limit: int | None) -> History:
    every = list(records(index))
    changes, older = [record.change for record in every], False
    if typed is not None:
        word = index.letters.word(typed)
        now = word_states(index, len(index.letters.split(word)), [word])[word]
        rows = index.rows(STATES_OF_WORD, word=word)
        touched = touches(
            now,
            {number: state for number, state in rows if state is not None},
            [record.change.number for record in every if record.from_empty],
        )
        older = (touched[-1].before if touched else now).listing is not None
        by_number = {change.number: change for change in changes}
        changes = [
            replace(by_number[number], before=_version(word, before), after=_version(word, after))
            for number, before, after in touched
        ]
    return History(
        changes=tuple(changes[:limit]),
        truncated=limit is not None and len(changes) > limit,
        older_than_history=older,
    )


def _version(word: str, state: WordState) -> WordVersion | None:
    if state == UNKNOWN:
        return None
    listing = state.listing or Listing()
    return WordVersion(
        word=spellings.shown(listing.spellings or word),
        listed=state.listing is not None,
        frequency=as_given(listing.frequency),
        hidden=state.hidden,
        tags=state.tags,
    )
