"""From listed spellings to words: folding them, and merging them with what is stored."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat

from ladderdb._model import spellings
from ladderdb._model.letters import Letters
from ladderdb._store import incremental, states
from ladderdb._store.states import Listing
from ladderdb._store.writer import Listings, Writer


def folded(
    letters: Letters, spelled: Sequence[str], frequencies: Sequence[float | None] | None
) -> Listings:
    """The words that some distinct spellings of one length, in order, fold to."""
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


def merge(writer: Writer, length: int, given: Listings, *, add: bool) -> int:
    """Count the words that were listed already. Without `add`, only set their frequencies."""
    stored = states.listings(writer.index(), length, given.words)
    wanted: dict[str, Listing | None] = {}
    for word, (frequency, packed) in given.by_word().items():
        old = stored.get(word)
        if old is None:
            if add:
                wanted[word] = Listing(frequency, packed)
        elif packed is not None or old.spellings is not None:
            wanted[word] = _with_spellings(word, old, Listing(frequency, packed), add=add)
        elif frequency is not None:
            wanted[word] = Listing(frequency)
    incremental.change_words(writer, length, stored, wanted)
    return len(stored)


def _with_spellings(word: str, old: Listing, new: Listing, *, add: bool) -> Listing:
    listed, given = spellings.unpacked(word, *old), spellings.unpacked(word, *new)
    if not add:
        # A list of counts may know the word only by a spelling that the dictionary lacks.
        shared = {spelling: given[spelling] for spelling in given.keys() & listed.keys()}
        given = shared or {next(iter(listed)): new.frequency}
    for spelling, frequency in given.items():
        listed[spelling] = listed.get(spelling) if frequency is None else frequency
    return _listing(word, listed)
