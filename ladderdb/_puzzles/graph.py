"""The words that a player may type and the moves between them, as arrays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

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


Bits = NDArray[np.uint64]
Numbers = NDArray[np.intp]

SOURCES = 64
BIT = np.uint64(1) << np.arange(SOURCES, dtype=np.uint64)
_LISTS_AT_ONCE = 32_768


class Wave(NamedTuple):
    """The sources that reach each word at one distance, and those that so reach each clique."""

    words: Bits
    cliques: Bits


class Level(NamedTuple):
    """For each word, the sources that it is `steps` from.

    `reached` is over every word a player may type. `solvable` needs a shortest ladder through
    allowed words only, and `easy` one through familiar words only.
    """

    steps: int
    reached: Bits
    solvable: Bits
    easy: Bits


def waves(graph: MoveGraph, sources: Numbers) -> Iterator[Wave]:
    """From 0 steps on, until nothing new is reached."""
    words = np.zeros(len(graph.words), dtype=np.uint64)
    words[sources] = BIT[: len(sources)]
    unseen = ~words
    while words.any():
        cliques = _any(graph.members, words)
        yield Wave(words, cliques)
        words = _any(graph.cliques, cliques) & unseen
        unseen ^= words


def distance_levels(
    graph: MoveGraph, sources: Numbers, allowed: Mask, familiar: Mask, *, unique: bool
) -> Iterator[Level]:
    """From 1 step on. With `unique`, a word with several shortest ladders is not solvable."""
    all_allowed, all_familiar = allowed.all(), np.array_equal(allowed, familiar)
    solvable = easy = several = np.zeros(len(graph.words), dtype=np.uint64)
    for steps, (before, wave) in enumerate(pairwise(waves(graph, sources)), 1):
        reached = wave.words
        # The source itself is exempt from the rules.
        if steps == 1:
            solvable = easy = reached
        else:
            solvable = reached if all_allowed else _onward(graph, solvable, allowed) & reached
            easy = solvable if all_familiar else _onward(graph, easy, familiar) & reached
        if unique:
            forks = _any(graph.members, several) | _twice(graph.members, before.words)
            several = (_any(graph.cliques, forks) | _twice(graph.cliques, before.cliques)) & reached
        yield Level(steps, reached, solvable & ~several if unique else solvable, easy)


def _onward(graph: MoveGraph, bits: Bits, through: Mask) -> Bits:
    return _any(graph.cliques, _any(graph.members, np.where(through, bits, np.uint64(0))))


def _any(lists: Lists, bits: Bits) -> Bits:
    """For each list, the bits that any of its items has."""
    return np.concatenate(
        [np.bitwise_or.reduceat(bits.take(part.items), part.starts[:-1]) for part in _parts(lists)]
    )


def _twice(lists: Lists, bits: Bits) -> Bits:
    """For each list, the bits that two or more of its items have.

    Along a list, a running XOR clears a bit at the second item that has it.
    """
    found = []
    for part in _parts(lists):
        items, firsts = bits.take(part.items), part.starts[:-1]
        running = np.bitwise_xor.accumulate(items)
        running ^= np.repeat(running[firsts] ^ items[firsts], part.sizes())
        found.append(np.bitwise_or.reduceat(items & ~running, firsts))
    return np.concatenate(found)


def _parts(lists: Lists) -> Iterator[Lists]:
    """A few lists at a time, since each item takes 16 bytes while it is worked on."""
    for first in range(0, len(lists.starts) - 1, _LISTS_AT_ONCE):
        starts = lists.starts[first : first + _LISTS_AT_ONCE + 1]
        yield Lists(starts - starts[0], lists.items[starts[0] : starts[-1]])
