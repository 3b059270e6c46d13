"""From listed spellings to words: folding them, and merging them with what is stored."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from ladderdb._model import spellings
from ladderdb._model.letters import Letters
from ladderdb._store import history, incremental
from ladderdb._store.history import Listing
from ladderdb._store.writer import Listings, Writer


def folded(
    letters: Letters, spelled: Sequence[str], frequencies: Sequence[float | None] | None
) -> Listings:
    """Turn distinct, sorted spellings of one length into words. Those that fold alike are one."""
    if not letters.fold or not spelled:
        return Listings(spelled, frequencies)
    words = letters.folded("\n".join(spelled)).split("\n")
    listed: dict[str, tuple[float | None, str | None]] = {}
    for word, spelling, frequency in zip(words, spelled, frequencies or repeat(None), strict=False):
        if word in listed:
            listed[word] = _listing(
                word, spellings.unpacked(word, *listed[word]) | {spelling: frequency}
            )
        elif word == spelling:
            listed[word] = frequency, None
        else:
            listed[word] = frequency, spellings.packed(word, {spelling: frequency})
    return Listings.of(listed)


def _listing(word: str, listed: spellings.Spellings) -> Listing:
    frequency = max((it for it in listed.values() if it is not None), default=None)
    return Listing(frequency, spellings.packed(word, listed))


class Merged(NamedTuple):
    """How many words were listed already, and those of them that now show another spelling."""

    known: int
    respelled: list[str]


def merge(
    writer: Writer, length: int, given: Listings, *, add: bool, overwrite: bool = True
) -> Merged:
    """Merge words of one length into the dictionary.

    Without `add`, words that are not stored yet are left out. Without `overwrite`, a word that has
    a frequency keeps it.
    """
    stored = history.listings(writer.index(), length, given.words)
    wanted: dict[str, Listing | None] = {}
    respelled = []
    for word, (frequency, packed) in given.by_word().items():
        old = stored.get(word)
        if old is None:
            if add:
                wanted[word] = Listing(frequency, packed)
        elif packed is not None or old.spellings is not None:
            spelled = spellings.unpacked(word, frequency, packed)
            if not overwrite and old.frequency is not None:
                spelled = dict.fromkeys(spelled)
            wanted[word] = new = _with_spellings(word, old, spelled, add=add)
            shown = spellings.shown(new.spellings or word)
            if shown != spellings.shown(old.spellings or word):
                respelled.append(shown)
        elif frequency is not None and (overwrite or old.frequency is None):
            wanted[word] = Listing(frequency)
    incremental.change_words(writer, length, stored, wanted)
    return Merged(len(stored), respelled)


def _with_spellings(word: str, old: Listing, given: spellings.Spellings, *, add: bool) -> Listing:
    """A stored word's listing, once these spellings and their frequencies are merged into it."""
    listed = spellings.unpacked(word, *old)
    if not add:
        # A list of counts may know the word only by a spelling that the dictionary lacks.
        shared = {spelling: given[spelling] for spelling in given.keys() & listed.keys()}
        given = shared or {next(iter(listed)): _listing(word, given).frequency}
    for spelling, frequency in given.items():
        listed[spelling] = listed.get(spelling) if frequency is None else frequency
    return _listing(word, listed)
