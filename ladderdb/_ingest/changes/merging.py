"""From listed spellings to words: folding them, and merging them with what is stored."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import repeat

from ladderdb._model import spellings
from ladderdb._model.letters import Letters
from ladderdb._store.history import Listing
from ladderdb._store.writer import Listings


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


def keep_largest(spelled: dict[str, float | None], spelling: str, frequency: float | None) -> None:
    """Enter a spelling. If it is there already, the larger frequency counts."""
    known = [it for it in (frequency, spelled.get(spelling)) if it is not None]
    spelled[spelling] = max(known, default=None)


def by_length(letters: Letters, spelled: Mapping[str, float | None]) -> dict[int, Listings]:
    """Turn spellings of any lengths, with their frequencies, into the words of each length."""
    groups: dict[int, list[str]] = {}
    for spelling in sorted(spelled):
        groups.setdefault(len(letters.split(letters.folded(spelling))), []).append(spelling)
    return {
        length: folded(letters, group, [spelled[it] for it in group])
        for length, group in groups.items()
    }


def _listing(word: str, listed: spellings.Spellings) -> Listing:
    frequency = max((it for it in listed.values() if it is not None), default=None)
    return Listing(frequency, spellings.packed(word, listed))


def merged(
    stored: Mapping[str, Listing], given: Listings, *, add: bool = True, overwrite: bool = True
) -> dict[str, Listing]:
    """The new listings of the words that a merge of `given` into `stored` changes.

    Without `add`, words that are not stored yet are left out. Without `overwrite`, a word that has
    a frequency keeps it.
    """
    wanted: dict[str, Listing] = {}
    for word, (frequency, packed) in given.by_word().items():
        old = new = stored.get(word)
        if old is None:
            new = Listing(frequency, packed) if add else None
        elif packed is not None or old.spellings is not None:
            spelled = spellings.unpacked(word, frequency, packed)
            if not overwrite and old.frequency is not None:
                spelled = dict.fromkeys(spelled)
            new = _with_spellings(word, old, spelled, add=add)
        elif frequency is not None and (overwrite or old.frequency is None):
            new = Listing(frequency)
        if new is not None and new != old:
            wanted[word] = new
    return wanted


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
