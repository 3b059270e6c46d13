"""The history of a dictionary: how it is stored, and how it is read.

Each change has a row in `ladderdb_changes`, and for each word that it altered a row in
`ladderdb_changed_words` with that word's state before. A load into an empty dictionary is marked
`from_empty` and needs no such rows: a word without one was unknown. `writer.Journal` writes them.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ladderdb._model import spellings
from ladderdb._model.letters import Letters
from ladderdb._model.reports import Change, ChangeSource, History, WordVersion
from ladderdb._search.rarity import as_given
from ladderdb._store import statements
from ladderdb._store.marks import Flag, Mark
from ladderdb._store.sql_index import SqlIndex

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Listing(NamedTuple):
    """What a listed word's row holds besides the index. `spellings` are packed."""

    frequency: float | None = None
    spellings: str | None = None


class WordState(NamedTuple):
    """All that a dictionary knows of a word. An unlisted one has no `listing`, only marks."""

    listing: Listing | None = None
    hidden: bool = False
    tags: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()

    def marks(self) -> set[Mark]:
        return {*self.tags, *map(Flag, self.edits), *([Flag.HIDDEN] if self.hidden else [])}

    def packed(self) -> str:
        """A JSON array of the fields, of which `edits` is left off if there are none."""
        return "" if self == UNKNOWN else _to_json(self if self.edits else self[:-1])

    @classmethod
    def unpacked(cls, text: str) -> WordState:
        if not text:
            return UNKNOWN
        listing, hidden, *lists = json.loads(text)
        return cls(listing and Listing(*listing), hidden, *map(tuple, lists))


UNKNOWN = WordState()


class Settings(NamedTuple):
    """A dictionary's letter settings, its language, and its sources' copyright notices."""

    letters: Letters = Letters()
    language: str | None = None
    notices: Mapping[str, str] = {}

    @classmethod
    def of(cls, index: SqlIndex) -> Settings:
        return cls(index.letters, index.language, index.notices())

    def packed(self) -> str:
        return _to_json(
            {**self.letters._asdict(), "language": self.language, "notices": self.notices}
        )

    @classmethod
    def unpacked(cls, text: str) -> Settings:
        given = json.loads(text)
        language, sequences = given.pop("language"), tuple(given.pop("sequences"))
        notices = given.pop("notices", {})
        return cls(Letters(**given, sequences=sequences), language, notices)


def listings(index: SqlIndex, length: int, words: Collection[str]) -> dict[str, Listing]:
    """The frequency and spellings of those of `words` that are listed."""
    entries = index.entries(length, words)
    # Read spellings even without `fold`: a write under way may just have cleared that setting.
    batch = index.reader.backend.batch(entries)
    spellings = dict(index.rows(statements.SPELLINGS, words=batch, length=length))
    return {word: Listing(it.frequency, spellings.get(word)) for word, it in entries.items()}


def word_states(index: SqlIndex, length: int, words: Collection[str]) -> dict[str, WordState]:
    listed, hidden = listings(index, length, words), index.hidden(length)
    tags: dict[str, tuple[str, ...]] = {}
    for tag in index.tag_names():
        for word in index.with_tag(tag, length, words):
            tags[word] = (*tags.get(word, ()), tag)
    edits: dict[str, tuple[str, ...]] = {}
    for word, edit in sorted(index.edits_of(words)):
        edits[word] = (*edits.get(word, ()), edit)
    states = dict.fromkeys(words, UNKNOWN)
    for word in listed.keys() | tags.keys() | edits.keys() | (states.keys() & hidden):
        states[word] = WordState(
            listed.get(word), word in hidden, tags.get(word, ()), edits.get(word, ())
        )
    return states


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
    """A dictionary's changes, newest first."""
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
    """The number of the newest change, even if that has been pruned."""
    [(number,)] = index.rows(LAST_CHANGE)
    return int(number)


def touches(now: WordState, stored: Mapping[int, str], from_empty: Iterable[int]) -> list[Touch]:
    """What each change did to one word, newest first.

    `now` is its present state, `stored` its packed state before each change that has a row for it,
    and `from_empty` the numbers of the loads into an empty dictionary.
    """
    found = []
    for number in sorted({*stored, *from_empty}, reverse=True):
        before = WordState.unpacked(stored.get(number, ""))
        if before != now:
            found.append(Touch(number, before, now))
        now = before
    return found


def history(index: SqlIndex, typed: str | None, limit: int | None) -> History:
    """The changes to a dictionary, or only those that touched the word `typed`."""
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
    if state._replace(edits=()) == UNKNOWN:
        return None
    listing = state.listing or Listing()
    return WordVersion(
        word=spellings.shown(listing.spellings or word),
        listed=state.listing is not None,
        frequency=as_given(listing.frequency),
        hidden=state.hidden,
        tags=state.tags,
    )
