"""The words that a player may type and the moves between them, as arrays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import Lists, letter_codes, shared_patterns
from ladderdb._search.moves import anagram_key, around, move_between
from ladderdb._search.solver import Solver

Mask = NDArray[np.bool_]


class MoveGraph:
    """Words of some lengths, numbered, and the cliques that they form.

    A clique is a group of words that are all one move apart: those that fit a pattern, the
    anagrams of some letters, or a word and one a letter longer. Two words share at most one.
    Cliques grow in step with the list, where edges would grow with the square of a pattern.
    """

    def __init__(self, solver: Solver, by_length: Mapping[int, Sequence[str]]) -> None:
        self._settings = solver.index.letters
        self.words: list[str] = []
        cliques: list[Lists] = []
        for length, words in by_length.items():
            solver.deadline.check()
            first = len(self.words)
            self.words += words
            if words and "change" in solver.rules.moves:
                cliques.append(self._patterns(words, length, first))
            if "anagram" in solver.rules.moves:
                cliques.append(_as_lists(self._anagrams(words, first)))
            if "resize" in solver.rules.moves and (shorter := by_length.get(length - 1)):
                numbers = dict(zip(shorter, count(first - len(shorter))))
                cliques.append(_as_lists(self._resizes(words, first, numbers)))
        self.members = _joined(cliques, len(self.words))
        # A dense list has no memory to spare for the parts during the sort.
        cliques.clear()
        self.cliques = Lists.of_sizes(
            np.bincount(self.members.items, minlength=len(self.words)),
            self.members.owners()[np.argsort(self.members.items, kind="stable")],
        )
        self.lengths = np.repeat(list(by_length), [len(words) for words in by_length.values()])
        # Each word's place in the order of the alphabet, which its number is within one length.
        self.alphabetical = np.arange(len(self.words))
        if "resize" in solver.rules.moves:
            self.alphabetical = np.argsort(
                sorted(range(len(self.words)), key=self.words.__getitem__)
            )
        # Every word's letters end to end, each as a number.
        self.letters = self._numbered_letters()
        self.first_letters = np.cumsum(self.lengths) - self.lengths

    def _patterns(self, words: Sequence[str], length: int, first: int) -> Lists:
        patterns, _ = shared_patterns(letter_codes(words, length, self._settings)[0])
        return Lists(patterns.starts, patterns.items + first)

    def _anagrams(self, words: Sequence[str], first: int) -> Iterator[list[int]]:
        groups = defaultdict[str, list[int]](list)
        for number, word in enumerate(words, first):
            groups[anagram_key(self._settings, word)].append(number)
        return (group for group in groups.values() if len(group) > 1)

    def _resizes(
        self, words: Sequence[str], first: int, shorter: Mapping[str, int]
    ) -> Iterator[list[int]]:
        split = self._settings.split
        for number, word in enumerate(words, first):
            for other in shorter.keys() & {before + after for before, after in around(split(word))}:
                # Letters that come together can form a sequence, and shift all the others.
                if not self._settings.sequences or move_between(split(word), split(other)):
                    yield [shorter[other], number]

    def _numbered_letters(self) -> NDArray[np.unsignedinteger]:
        numbers = defaultdict[str, int](count().__next__)
        letters = chain.from_iterable(map(self._settings.split, self.words))
        numbered = np.fromiter(map(numbers.__getitem__, letters), np.int32, self.lengths.sum())
        return numbered.astype(np.min_scalar_type(len(numbers)))


def _joined(parts: Sequence[Lists], words: int) -> Lists:
    """No word's list may be empty, for `reduceat`, so a lone word gets a clique of its own."""
    alone = np.ones(words, dtype=bool)
    for part in parts:
        alone[part.items] = False
    parts = [*parts, _as_lists([word] for word in np.flatnonzero(alone).tolist())]
    sizes = np.concatenate([part.sizes() for part in parts])
    return Lists.of_sizes(sizes, np.concatenate([part.items for part in parts]))


def _as_lists(groups: Iterable[list[int]]) -> Lists:
    sizes, items = [], []
    for group in groups:
        sizes.append(len(group))
        items += group
    return Lists.of_sizes(np.array(sizes, dtype=np.int64), np.array(items, dtype=np.int32))
