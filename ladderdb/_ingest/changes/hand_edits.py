"""What was said of a word by hand overrules the files of a load.

A removed word stays out, and an unhidden one is not hidden again. An added word is merged with the
files, even by a replace. Exports bring edits too: in a replace they take the place of the
dictionary's, and in a merge they count where the dictionary says nothing to the contrary.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ladderdb._ingest.changes import merging
from ladderdb._ingest.wordlists import WordList
from ladderdb._model import spellings
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted
from ladderdb._search.index import frequencies
from ladderdb._store import history, marks
from ladderdb._store.history import Listing
from ladderdb._store.marks import HAND_EDITS, Flag, Marks
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.writer import Listings


class Overruling(NamedTuple):
    spelling: str
    edit: Flag


class HandEdits:
    """The edits that hold through one load, under its letter settings.

    `marks` has the words of each edit. `overruled` fills with those on which the files disagreed.
    """

    def __init__(
        self, old: SqlIndex | None, words: WordList, *, replace: bool, discard: bool
    ) -> None:
        self.overruled: dict[str, Overruling] = {}
        self._letters, self._hidden_by_files = words.letters, words.hidden
        self._old_letters = old.letters if old else words.letters
        brought = {edit: set((words.edits or {}).get(edit.value, ())) for edit in HAND_EDITS}
        self.marks: Marks = {edit: set() for edit in HAND_EDITS}
        self._removed_before: set[str] = set()
        self._added: dict[int, Listings] = {}
        if old and not (discard or (replace and words.edits is not None)):
            stored = marks.hand_edits(old)
            self._removed_before = stored[Flag.REMOVED]
            self.marks = respelled(stored, old, words.letters)
            if replace:
                self._added = _listings_under(words.letters, old, stored[Flag.ADDED])
                self.marks[Flag.ADDED] = {w for it in self._added.values() for w in it.words}
        if old and old.letters != words.letters:
            # Two words may have become one. It is then listed, and hidden, if either was.
            hidden = respelled({Flag.HIDDEN: set(old.all_hidden())}, old, words.letters)
            self.marks[Flag.UNHIDDEN] -= hidden[Flag.HIDDEN]
        if old and not replace:
            brought[Flag.ADDED] -= self.marks[Flag.REMOVED]
            brought[Flag.REMOVED] -= frequencies(old, brought[Flag.REMOVED]).keys()
            brought[Flag.UNHIDDEN] -= set(old.all_hidden())
        for edit in HAND_EDITS:
            self.marks[edit] |= brought[edit]
        self.marks[Flag.REMOVED] -= self.marks[Flag.ADDED]
        self._by_length: dict[int, Marks] = {}
        for edit in HAND_EDITS:
            for word in self.marks[edit]:
                self._of_length(len(words.letters.split(word)))[edit].add(word)

    def _of_length(self, length: int) -> Marks:
        if length not in self._by_length:
            self._by_length[length] = {edit: set() for edit in HAND_EDITS}
        return self._by_length[length]

    def lengths(self) -> set[int]:
        return set(self._by_length)

    def applied(self, length: int, listed: Listings) -> tuple[Listings, Marks]:
        """The files' words of one length as the edits leave them, and those edits."""
        edits = self._of_length(length)
        if self._old_letters != self._letters:
            also_removed = set(marked_before(self._old_letters, self._removed_before, listed))
            edits[Flag.REMOVED] |= also_removed - edits[Flag.ADDED]
        wanted: dict[str, Listing | None] = {}
        for word in sorted(edits[Flag.REMOVED]):
            if given := listed.get(word):
                wanted[word] = None
                self._overrule(word, given, Flag.REMOVED)
        for word, stored in self._added.get(length, Listings(())).by_word().items():
            wanted[word] = own = Listing(*stored)
            if given := listed.get(word):
                wanted.update(merging.merged({word: own}, Listings.of({word: given})))
            else:
                self._overrule(word, own, Flag.ADDED)
        listed = listed.changed(wanted)
        for word in sorted(edits[Flag.UNHIDDEN] & self._hidden_by_files):
            if given := listed.get(word):
                self._overrule(word, given, Flag.UNHIDDEN)
        return listed, edits

    def _overrule(self, word: str, listing: Listing, edit: Flag) -> None:
        spelling = spellings.shown(listing.spellings or word)
        self.overruled.setdefault(word, Overruling(spelling, edit))


def _listings_under(letters: Letters, old: SqlIndex, words: set[str]) -> dict[int, Listings]:
    """Stored words with their spellings and frequencies, as these settings would hold them."""
    spelled: dict[str, float | None] = {}
    for length, group in old.by_length(words).items():
        for word, listing in history.listings(old, length, group).items():
            for spelling, frequency in spellings.unpacked(word, *listing).items():
                new = letters.normalize(spelling)
                if not new or letters.strays(new) or letters.too_long(new):
                    raise InvalidInputError(
                        f"{quoted(spelling)} was added by hand, but is not a word under "
                        f"{letters.as_options()}, so nothing was loaded. Remove it first, or give "
                        f"{option('discard_edits', True)}."
                    )
                merging.keep_largest(spelled, letters.spell(spelling), frequency)
    return merging.by_length(letters, spelled)


def respelled(marked: Marks, old: SqlIndex, letters: Letters) -> Marks:
    """Marks as other letter settings would hold them."""
    if letters == old.letters:
        return {mark: set(words) for mark, words in marked.items()}
    # A folded form has lost what its spelling had, and the new settings may keep that.
    spelled = old.spellings(set[str]().union(*marked.values()))
    return {
        mark: {letters.normalize(spelled[it]) for it in words} - {""}
        for mark, words in marked.items()
    }


def marked_before(old: Letters, marked: set[str], listed: Listings) -> Iterator[str]:
    """The new words whose spelling the old settings would have read as a marked word.

    So if `cot` was hidden and the new settings keep case, `COT` is hidden too.
    """
    for word, listing in listed.by_word().items() if marked else ():
        if not marked.isdisjoint(map(old.normalize, spellings.unpacked(word, *listing))):
            yield word
