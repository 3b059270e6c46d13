"""All that a dictionary knows of a word and of itself: what history keeps and undo restores."""

from __future__ import annotations

import json
from collections.abc import Collection
from typing import NamedTuple

from ladderdb._model.letters import Letters
from ladderdb._store import statements
from ladderdb._store.sql_index import SqlIndex

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Listing(NamedTuple):
    """What a listed word's row holds besides the index. `spellings` are packed."""

    frequency: float | None = None
    spellings: str | None = None


class WordState(NamedTuple):
    """`listing` is `None` for a word that is not listed. It may have marks all the same."""

    listing: Listing | None = None
    hidden: bool = False
    tags: tuple[str, ...] = ()

    def packed(self) -> str:
        return "" if self == UNKNOWN else _to_json(self)

    @classmethod
    def unpacked(cls, text: str) -> WordState:
        if not text:
            return UNKNOWN
        listing, hidden, tags = json.loads(text)
        return cls(listing and Listing(*listing), hidden, tuple(tags))


UNKNOWN = WordState()


class Settings(NamedTuple):
    letters: Letters = Letters()
    language: str | None = None

    @classmethod
    def of(cls, index: SqlIndex) -> Settings:
        return cls(index.letters, index.language)

    def packed(self) -> str:
        return _to_json({**self.letters._asdict(), "language": self.language})

    @classmethod
    def unpacked(cls, text: str) -> Settings:
        given = json.loads(text)
        language, sequences = given.pop("language"), tuple(given.pop("sequences"))
        return cls(Letters(**given, sequences=sequences), language)


def listings(index: SqlIndex, length: int, words: Collection[str]) -> dict[str, Listing]:
    """Those of `words` that are listed."""
    entries = index.entries(length, words)
    # Not only where the dictionary folds: in the middle of a write, it may just have ceased to.
    batch = index.reader.backend.batch(entries)
    spellings = dict(index.rows(statements.SPELLINGS, words=batch, length=length))
    return {word: Listing(it.frequency, spellings.get(word)) for word, it in entries.items()}


def word_states(index: SqlIndex, length: int, words: Collection[str]) -> dict[str, WordState]:
    listed, hidden = listings(index, length, words), index.hidden(length)
    tags: dict[str, tuple[str, ...]] = {}
    for tag in index.tag_names():
        for word in index.with_tag(tag, length, words):
            tags[word] = (*tags.get(word, ()), tag)
    states = dict.fromkeys(words, UNKNOWN)
    for word in listed.keys() | tags.keys() | (states.keys() & hidden):
        states[word] = WordState(listed.get(word), word in hidden, tags.get(word, ()))
    return states


def marked_words(index: SqlIndex) -> set[str]:
    """Every word that is hidden or tagged, listed or not."""
    return set(index.all_hidden()).union(*index.all_tags().values())
