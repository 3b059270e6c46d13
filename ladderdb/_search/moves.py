"""The three moves, and how to find those that the index does not store.

`change` is stored on each listed word's row, so only an unlisted word needs `changes`. `Resizes`
and `anagrams` work theirs out for a batch of words at a time. On a large length, both hand the
work to `hashed_words.py`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import ne
from typing import TYPE_CHECKING

from ladderdb._model.letters import Letters
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import LARGE_LENGTH, Index, batched, worth_hashing
from ladderdb._search.links import Group, GroupedLinks, Level

if TYPE_CHECKING:
    from ladderdb._search.hashed_words import HashedResizes


def move_between(a: Sequence[str], b: Sequence[str]) -> str | None:
    """The one move that turns these letters into those, or `None` if no move does."""
    if len(a) == len(b):
        differences = sum(map(ne, a, b))
        if differences == 1:
            return "change"
        return "anagram" if differences and sorted(a) == sorted(b) else None
    short, long = sorted((list(a), list(b)), key=len)
    at = next((i for i, letter in enumerate(short) if letter != long[i]), len(short))
    return "resize" if short[at:] == long[at + 1 :] else None


def around(letters: Sequence[str], width: int = 1) -> list[tuple[str, str]]:
    """The text before and after each letter, or with `width` 0, each gap between letters."""
    places = range(len(letters) + 1 - width)
    if isinstance(letters, str):
        return [(letters[:at], letters[at + width :]) for at in places]
    return [("".join(letters[:at]), "".join(letters[at + width :])) for at in places]


def changes(index: Index, length: int, word: str) -> list[str]:
    """The listed words one change from `word`, which need not be listed itself."""
    if not index.size(length):
        return []
    alphabet, split = index.lengths[length].alphabet, index.letters.split
    letters = split(word)
    candidates: Iterable[str]
    if length * len(alphabet) > index.size(length):
        candidates = index.only_words(length)
    else:
        tries = {a + letter + b for a, b in around(letters) for letter in alphabet}
        candidates = index.entries(length, tries)
    # One change leaves at least one half of the word as it was.
    head, tail = "".join(letters[: length // 2]), "".join(letters[length // 2 :])
    return [
        other
        for other in candidates
        if (other.startswith(head) or other.endswith(tail))
        and move_between(letters, split(other)) == "change"
    ]


_TRIES_AT_ONCE = 200_000
# A query stops looking up single strings, and reads the whole length, once it has made one lookup
# for every so many words. That is a little early, since each level outgrows all those before it.
_WORDS_PER_LOOKUP = 12
# So many tries in memory cost as much as taking one letter out of one word.
_STRINGS_PER_REMOVAL, _HASHES_PER_REMOVAL = 2, 30
_BYTES_IN_A_SET, _BYTES_HASHED = 130, 60

_Pairs = Iterator[tuple[str, str]]


class Resizes:
    """Finds the words that are one letter longer or shorter, for one query.

    It tries every string that the move could make, or reads through the longer length, whichever
    is less work. An alphabet of thousands of letters makes the second the cheaper.
    """

    def __init__(self, index: Index, deadline: Deadline) -> None:
        self._index, self._deadline, self._split = index, deadline, index.letters.split
        self._lookups = Counter[int]()

    def of(self, length: int, words: Collection[str]) -> Level:
        """The listed words one letter shorter or longer than each of `words`."""
        split, found = self._split, defaultdict[str, set[str]](set)
        for target in self._index.lengths.keys() & (length - 1, length + 1):
            for word, other in self._into(target, length, list(words)):
                # A new neighbour can form a sequence with a letter, and shift all the others.
                if not self._index.letters.sequences or move_between(split(word), split(other)):
                    found[word].add(other)
        return {word: list(others) for word, others in found.items()}

    def _into(self, target: int, length: int, words: Sequence[str]) -> _Pairs:
        size, alphabet = self._index.size(target), self._index.lengths[target].alphabet
        tries_each = length
        if target > length:
            per_removal = _HASHES_PER_REMOVAL if size >= LARGE_LENGTH else _STRINGS_PER_REMOVAL
            if len(words) * len(alphabet) > per_removal * size:
                yield from self._by_removals(target, set(words))
                return
            tries_each = target * len(alphabet)
        self._lookups[target] += len(words) * tries_each
        whole = self._lookups[target] * _WORDS_PER_LOOKUP > size
        hashed = self._hashed(target) if whole else None
        for batch in batched(words, _TRIES_AT_ONCE // (tries_each + 1) + 1, self._deadline):
            if hashed and sum(map(len, batch)) == len(batch) * length:
                yield from (
                    it for it in hashed.candidates(batch, length, alphabet) if move_between(*it)
                )
            else:
                yield from self._by_strings(target, batch, target > length, whole)

    def _by_removals(self, target: int, wanted: set[str]) -> _Pairs:
        longer = self._index.only_words(target)
        for batch in batched(longer, _TRIES_AT_ONCE // target, self._deadline):
            for other in batch:
                for before, after in around(self._split(other)):
                    if before + after in wanted:
                        yield before + after, other

    def _by_strings(self, target: int, words: Sequence[str], insert: bool, whole: bool) -> _Pairs:
        index, alphabet = self._index, self._index.lengths[target].alphabet
        tries: dict[str, list[str]] = {}
        for word in words:
            if insert:
                # Joining and splitting make them twice as fast as adding them up one by one.
                gaps = around(self._split(word), 0)
                each_gap = [a + f"{b}\n{a}".join(alphabet) + b for a, b in gaps]
                tries[word] = "\n".join(each_gap).split("\n")
            else:
                tries[word] = [before + after for before, after in around(self._split(word))]
        if whole:
            size = _BYTES_IN_A_SET * index.size(target)
            listed = index.remember(
                ("set", target), size, lambda: frozenset(index.only_words(target)), self._deadline
            )
        else:
            listed = frozenset(index.entries(target, set[str]().union(*tries.values())))
        return ((word, it) for word, its in tries.items() for it in listed.intersection(its))

    def _hashed(self, length: int) -> HashedResizes | None:
        if (words := self._index.size(length)) < LARGE_LENGTH:
            return None
        from ladderdb._search.hashed_words import HashedResizes

        def build() -> list[HashedResizes]:
            """A list, so that having none is remembered too."""
            packed = worth_hashing(self._index, length)
            return [HashedResizes(packed, length)] if packed else []

        kept = self._index.remember(
            ("hashed", length), _BYTES_HASHED * words, build, self._deadline
        )
        return kept[0] if kept else None


# A string of nine DNA letters has thousands of anagrams, which it must share and not copy.
_CROWD = 32
_WORDS_AT_ONCE = 10_000
_BYTES_PER_WORD = 300


def anagram_key(letters: Letters, word: str) -> str:
    """A key that a word shares with its anagrams and with no other word."""
    return "\n".join(sorted(letters.split(word)))


def anagrams(index: Index, length: int, words: Collection[str], deadline: Deadline) -> Level:
    """The listed words with the same letters as each of `words`."""
    size = _BYTES_PER_WORD * index.size(length)
    groups = index.remember(
        ("anagrams", length), size, lambda: _Anagrams(index, length, deadline), deadline
    )
    found: dict[str, Sequence[str]] = {}
    for batch in batched(list(words), _WORDS_AT_ONCE, deadline):
        found.update(groups.of(batch, deadline))
    return found


class _Anagrams:
    """The words of one length by their sorted letters. A large length is grouped only as asked."""

    def __init__(self, index: Index, length: int, deadline: Deadline) -> None:
        self._letters, self._length = index.letters, length
        self._groups: dict[str, Sequence[str]] = {}
        self._hashed = None
        if packed := worth_hashing(index, length):
            from ladderdb._search.hashed_words import HashedAnagrams

            self._hashed = HashedAnagrams(packed, length)
        else:
            self._group(index.only_words(length), deadline)

    def of(self, words: Sequence[str], deadline: Deadline) -> Level:
        keys = {word: anagram_key(self._letters, word) for word in words}
        if self._hashed:
            new = {
                key: word
                for word, key in keys.items()
                if key not in self._groups and len(word) == self._length
            }
            if new:
                self._group(self._hashed.candidates(list(new.values())), deadline)
        return {word: self._groups.get(key, ()) for word, key in keys.items()}

    def _group(self, words: Iterable[str], deadline: Deadline) -> None:
        groups = defaultdict[str, list[str]](list)
        for batch in batched(sorted(words), _WORDS_AT_ONCE, deadline):
            for word in batch:
                groups[anagram_key(self._letters, word)].append(word)
        for key, group in groups.items():
            self._groups[key] = GroupedLinks([Group(group)]) if len(group) > _CROWD else group
