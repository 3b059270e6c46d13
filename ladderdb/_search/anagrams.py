"""The move `anagram`, which is not stored."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence

from ladderdb._model.letters import Letters
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index
from ladderdb._search.links import Group, GroupedLinks, Level

# A string of nine DNA letters has thousands of anagrams, which it must share and not copy.
_CROWD = 32
_BYTES_PER_WORD = 300


def anagrams(index: Index, length: int, words: Collection[str], deadline: Deadline) -> Level:
    """The listed words with the same letters as each of `words`."""
    groups = index.remember(
        ("anagrams", length),
        _BYTES_PER_WORD * index.size(length),
        lambda: _Anagrams(index.only_words(length), index.letters),
        deadline,
    )
    found = {}
    for word in words:
        deadline.check()
        found[word] = groups.of(word)
    return found


class _Anagrams:
    """The words of one length, by their letters.

    Sorting the letters of every word is slow, and adding up its bytes is quick. Anagrams have
    the same sum, so only the words with a sum that is asked for are ever sorted.
    """

    def __init__(self, words: Sequence[str], letters: Letters) -> None:
        self._split = letters.split
        self._by_sum = defaultdict[int, list[str]](list)
        for word, total in zip(words, map(sum, map(str.encode, words)), strict=True):
            self._by_sum[total].append(word)
        self._by_letters: dict[int, dict[str, Sequence[str]]] = {}

    def of(self, word: str) -> Sequence[str]:
        total = sum(word.encode())
        if total not in self._by_letters:
            groups = defaultdict[str, list[str]](list)
            for other in self._by_sum.get(total, ()):
                groups[self._letters(other)].append(other)
            self._by_letters[total] = {
                letters: GroupedLinks([Group(group)]) if len(group) > _CROWD else group
                for letters, group in groups.items()
            }
        return self._by_letters[total].get(self._letters(word), ())

    def _letters(self, word: str) -> str:
        return "\n".join(sorted(self._split(word)))
