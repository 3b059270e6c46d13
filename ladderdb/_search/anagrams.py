"""The move `anagram`, which is not stored."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ladderdb._model.letters import Letters
from ladderdb._search import hashed_words
from ladderdb._search.batches import batched, worth_hashing
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index
from ladderdb._search.links import Group, GroupedLinks, Level

# A string of nine DNA letters has thousands of anagrams, which it must share and not copy.
_CROWD = 32
_WORDS_AT_ONCE = 10_000
_BYTES_PER_WORD = 300


def anagram_key(letters: Letters, word: str) -> str:
    """The same for words with the same letters."""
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
            self._hashed = hashed_words.HashedWords(packed, length, hashed_words.in_any_order)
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
                codes = hashed_words.codes_of("\n".join(new.values()), self._length)
                matches = self._hashed.matching(hashed_words.in_any_order(codes)[:, None])
                self._group({word for _, word in matches}, deadline)
        return {word: self._groups.get(key, ()) for word, key in keys.items()}

    def _group(self, words: Iterable[str], deadline: Deadline) -> None:
        groups = defaultdict[str, list[str]](list)
        for batch in batched(sorted(words), _WORDS_AT_ONCE, deadline):
            for word in batch:
                groups[anagram_key(self._letters, word)].append(word)
        for key, group in groups.items():
            self._groups[key] = GroupedLinks([Group(group)]) if len(group) > _CROWD else group
