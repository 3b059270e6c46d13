"""The graph that puzzles are drawn from, and a breadth-first search from 64 words at once.

Choosing puzzles needs the distances from hundreds of words. So each word holds a 64-bit number,
with a bit for each source. One step ORs those numbers from words to their cliques and back,
which costs the same for 64 sources as for one.

`_memory.graph.PatternGraph` is a graph in arrays too, and the two share the code that finds
patterns. This one stays because it spans several lengths and all three moves, and because its
search draws a large data set more than twice as fast (`benchmarks/twins.py`).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import Lists, letter_codes, shared_patterns
from ladderdb._model.letters import Letters
from ladderdb._search.index import Index
from ladderdb._search.moves import anagram_key, around, move_between
from ladderdb._search.solver import Solver

Mask = NDArray[np.bool_]


class Links(NamedTuple):
    """The moves between numbered words: the members of each clique, and the cliques of each word.

    A clique is a group of words that are all one move apart: those that fit a pattern, the
    anagrams of some letters, or a word and one a letter longer. Two words share at most one.
    Cliques grow in step with the list, where edges would grow with the square of a pattern.
    """

    members: Lists
    cliques: Lists


class MoveGraph:
    """The words of some lengths, numbered, and the moves between them.

    Attributes:
        links: Every move that the rules allow.
        printed: Only the moves that still look like one when the words are printed. In a
            dictionary that folds accents, vote to côté is in `links` and not here.
        alphabetical: Each word's place in the order of the alphabet.
        letters: The letters of all words end to end, each as a number. Word `n` has
            `lengths[n]` of them, from `first_letters[n]`.
    """

    def __init__(self, solver: Solver, by_length: Mapping[int, Sequence[str]]) -> None:
        self._settings = solver.index.letters
        self.words = list(chain.from_iterable(by_length.values()))
        self.links = self.printed = self._links(solver, by_length, {})
        if respelled := printed_forms(solver.index, self.words):
            self.printed = self._links(solver, by_length, respelled)
        self.lengths = np.repeat(list(by_length), [len(words) for words in by_length.values()])
        # Words are numbered in order within a length, which is enough unless lengths mix.
        self.alphabetical = np.arange(len(self.words))
        if "resize" in solver.rules.moves:
            self.alphabetical = np.argsort(
                sorted(range(len(self.words)), key=self.words.__getitem__)
            )
        self.letters = self._numbered_letters()
        self.first_letters = np.cumsum(self.lengths) - self.lengths

    def among(self, chosen: Container[str]) -> Mask:
        """For each word, whether it is one of `chosen`."""
        return np.fromiter(map(chosen.__contains__, self.words), bool, len(self.words))

    def _links(
        self, solver: Solver, by_length: Mapping[int, Sequence[str]], respelled: Mapping[str, str]
    ) -> Links:
        """The moves that hold both between the words and between their forms in `respelled`."""
        cliques: list[Lists] = []
        first = 0
        for length, words in by_length.items():
            solver.deadline.check()
            if words and "change" in solver.rules.moves:
                patterns = self._patterns(words, length, respelled)
                cliques.append(Lists(patterns.starts, patterns.items + first))
            if "anagram" in solver.rules.moves:
                cliques.append(_as_lists(self._anagrams(words, first, respelled)))
            if "resize" in solver.rules.moves and (shorter := by_length.get(length - 1)):
                numbers = dict(zip(shorter, count(first - len(shorter))))
                cliques.append(_as_lists(self._resizes(words, first, numbers, respelled)))
            first += len(words)
        members = _joined(cliques, len(self.words))
        # A dense list has no memory to spare for the parts during the sort.
        cliques.clear()
        sizes = np.bincount(members.items, minlength=len(self.words))
        by_word = members.owners()[np.argsort(members.items, kind="stable")]
        return Links(members, Lists.of_sizes(sizes, by_word))

    def _patterns(self, words: Sequence[str], length: int, respelled: Mapping[str, str]) -> Lists:
        codes = letter_codes(words, length, self._settings)[0]
        if respelled:
            # Two letters are then the same only if they are also printed the same.
            printed = letter_codes([respelled.get(it, it) for it in words], length, self._settings)
            both = codes.astype(np.uint64) << np.uint64(32) | printed[0]
            codes = np.unique(both, return_inverse=True)[1].astype(np.uint32).reshape(codes.shape)
        return shared_patterns(codes)[0]

    def _anagrams(
        self, words: Sequence[str], first: int, respelled: Mapping[str, str]
    ) -> Iterator[list[int]]:
        groups = defaultdict[str, list[int]](list)
        for number, word in enumerate(words, first):
            key = anagram_key(self._settings, word)
            if word in respelled:
                key += anagram_key(self._settings, respelled[word])
            groups[key].append(number)
        return (group for group in groups.values() if len(group) > 1)

    def _resizes(
        self,
        words: Sequence[str],
        first: int,
        shorter: Mapping[str, int],
        respelled: Mapping[str, str],
    ) -> Iterator[list[int]]:
        split = self._settings.split
        # Where ch is one letter, dropping the a of c-a-h leaves one letter, and not two.
        in_doubt = self._settings.sequences or respelled
        for number, word in enumerate(words, first):
            for other in shorter.keys() & {before + after for before, after in around(split(word))}:
                if not in_doubt or prints_as_one_move(self._settings, respelled, word, other):
                    yield [shorter[other], number]

    def _numbered_letters(self) -> NDArray[np.unsignedinteger]:
        numbers = defaultdict[str, int](count().__next__)
        letters = chain.from_iterable(map(self._settings.split, self.words))
        numbered = np.fromiter(map(numbers.__getitem__, letters), np.int32, self.lengths.sum())
        return numbered.astype(np.min_scalar_type(len(numbers)))


def printed_forms(index: Index, words: Iterable[str]) -> dict[str, str]:
    """The spelling shown for each of `words` that is printed with other letters than its own.

    A spelling with another number of letters, as cœur for coeur, cannot be compared with its
    neighbours letter by letter, and is left out.
    """
    if not index.letters.fold:
        return {}
    split = index.letters.split
    return {
        word: shown
        for word, shown in index.spellings(words).items()
        if shown != word and len(split(shown)) == len(split(word))
    }


def prints_as_one_move(letters: Letters, respelled: Mapping[str, str], a: str, b: str) -> bool:
    """Whether two words are one move apart, and the same move when they are printed."""
    move = move_between(letters.split(a), letters.split(b))
    printed = (letters.split(respelled.get(word, word)) for word in (a, b))
    return move is not None and move == move_between(*printed)


def _joined(parts: Sequence[Lists], words: int) -> Lists:
    """All the cliques. A lone word gets one of its own, as `reduceat` misreads an empty list."""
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
    """One level of a search from 64 sources.

    `words` has, for each word, a bit for each source that is exactly this far from it. `cliques`
    has the OR of each clique's members.
    """

    words: Bits
    cliques: Bits


class Level(NamedTuple):
    """For each word, the sources that it is `steps` from.

    `reached` is over every word a player may type. `solvable` needs a shortest ladder through
    allowed words only, and `easy` one through familiar words only, by `printed` moves.
    """

    steps: int
    reached: Bits
    solvable: Bits
    easy: Bits


def waves(links: Links, sources: Numbers) -> Iterator[Wave]:
    """Search from up to 64 words. The first wave is the sources themselves."""
    words = np.zeros(len(links.cliques.starts) - 1, dtype=np.uint64)
    words[sources] = BIT[: len(sources)]
    unseen = ~words
    while words.any():
        cliques = _any(links.members, words)
        yield Wave(words, cliques)
        words = _any(links.cliques, cliques) & unseen
        unseen ^= words


def distance_levels(
    graph: MoveGraph, sources: Numbers, allowed: Mask, familiar: Mask, *, unique: bool
) -> Iterator[Level]:
    """The levels from 1 step on. With `unique`, only a word with one ladder is solvable."""
    links, all_printed = graph.links, graph.printed is graph.links
    all_allowed, all_easy = allowed.all(), all_printed and np.array_equal(allowed, familiar)
    solvable = easy = several = np.zeros(len(graph.words), dtype=np.uint64)
    for steps, (before, wave) in enumerate(pairwise(waves(links, sources)), 1):
        reached = wave.words
        # The source itself is exempt from the rules.
        if steps == 1:
            solvable = reached
            easy = reached if all_printed else _onward(graph.printed, before.words) & reached
        else:
            solvable = reached if all_allowed else _onward(links, solvable * allowed) & reached
            easy = solvable if all_easy else _onward(graph.printed, easy * familiar) & reached
        if unique:
            # A word has several ladders if two words before it lead to it, or one that has several.
            forks = _any(links.members, several) | _twice(links.members, before.words)
            several = (_any(links.cliques, forks) | _twice(links.cliques, before.cliques)) & reached
        yield Level(steps, reached, solvable & ~several if unique else solvable, easy)


def _onward(links: Links, bits: Bits) -> Bits:
    """Pass each word's bits on to its neighbours."""
    return _any(links.cliques, _any(links.members, bits))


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
