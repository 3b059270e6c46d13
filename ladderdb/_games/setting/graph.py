"""The graph that puzzles are drawn from, and a breadth-first search from 64 words at once.

Choosing puzzles needs the distances from hundreds of words. So each word holds a 64-bit number,
with a bit for each source. One step ORs those numbers from words to their cliques and back,
which costs the same for 64 sources as for one.

`_memory.graph.PatternGraph` is a graph in arrays too, and the two share the code that finds
patterns. This one stays because it spans several lengths and all three moves, and because its
search draws a large data set more than twice as fast (`benchmarks/twins.py`).
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import Lists, letter_codes, shared_patterns
from ladderdb._model.letters import Letters
from ladderdb._search.index import Index
from ladderdb._search.solver import Solver

Mask = NDArray[np.bool_]
Numbers = NDArray[np.intp]
Bits = NDArray[np.uint64]
# The words of one length, as a row for each word and a number for each letter.
Codes = NDArray[np.uint32]

# Finding a word in a sorted list costs about so many look-ups in a set.
_BISECTION_COST = 20


class MoveGraph:
    """The words of some lengths, numbered, and the moves between them.

    The moves are held as cliques. A clique is a group of words that are all one move apart: those
    that fit a pattern, the anagrams of some letters, or a word and one a letter longer. Two words
    share at most one. Cliques grow in step with the list, where edges would grow with its square.

    With `in_print`, only the moves count that still look like one when the words are printed. In a
    dictionary that folds accents, vote to côté is then no move.

    Attributes:
        members: The words of each clique.
        cliques: The cliques of each word.
        realms: A number for each word. No ladder joins words whose numbers differ.
        letters: The letters of all words end to end, each as a number. Word `n` has
            `lengths[n]` of them, from `first_letters[n]`.
    """

    def __init__(
        self, solver: Solver, by_length: Mapping[int, Sequence[str]], *, in_print: bool = False
    ) -> None:
        self._by_length = by_length
        self.words = list(chain.from_iterable(by_length.values()))
        sizes = [len(words) for words in by_length.values()]
        self.lengths = np.repeat(np.array(list(by_length), dtype=np.int16), sizes)
        self.first_letters = np.cumsum(self.lengths) - self.lengths
        self.realms = self.lengths * ("resize" not in solver.rules.moves)
        letters = _numbered_letters(solver.index.letters, by_length)
        if in_print and (respelled := printed_forms(solver.index, self.words)):
            printed = {n: [respelled.get(it, it) for it in its] for n, its in by_length.items()}
            # Two letters are then the same only if they are also printed the same.
            both = letters.astype(np.int64) << 32 | _numbered_letters(solver.index.letters, printed)
            letters = np.unique(both, return_inverse=True)[1].astype(np.uint32)
        self.letters = letters.astype(np.min_scalar_type(letters.max(initial=0)))
        del letters
        members = _joined(list(self._cliques(solver, by_length)))
        self.cliques = Blocks(_inverted(members, len(self.words)))
        self.members = Blocks(members)

    def among(self, chosen: Collection[str]) -> Mask:
        """For each word, whether it is one of `chosen`."""
        each = (among(words, chosen) for words in self._by_length.values())
        return np.concatenate([np.zeros(0, dtype=bool), *each])

    @cached_property
    def alphabetical(self) -> Numbers:
        """Each word's place in the order of the alphabet, among the words of its realm."""
        if np.array_equal(self.realms, self.lengths):
            return np.arange(len(self.words))
        return np.argsort(sorted(range(len(self.words)), key=self.words.__getitem__))

    def _cliques(self, solver: Solver, by_length: Mapping[int, Sequence[str]]) -> Iterator[Lists]:
        moves, first = solver.rules.moves, 0
        codes: dict[int, Codes] = {}
        for length, words in by_length.items():
            solver.deadline.check()
            if not words:
                continue
            letters = self.letters[self.first_letters[first] :][: len(words) * length]
            codes[length] = letters.reshape(-1, length)
            found = []
            if "change" in moves:
                found.append(shared_patterns(codes[length])[0])
            if "anagram" in moves:
                found.append(_anagrams(codes[length]))
            if "resize" in moves and length - 1 in codes:
                found.append(_resizes(codes[length], codes[length - 1]))
            yield from (Lists(it.starts, it.items + first) for it in found)
            first += len(words)


def among(words: Sequence[str], chosen: Collection[str]) -> Mask:
    """For each of `words`, which are in order, whether it is one of `chosen`."""
    if _BISECTION_COST * len(chosen) > len(words):
        return np.fromiter(map(chosen.__contains__, words), bool, len(words))
    found = np.zeros(len(words), dtype=bool)
    places = (bisect_left(words, word, hi=len(words) - 1) for word in chosen)
    found[[at for at in places if words[at] in chosen]] = True
    return found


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


def _numbered_letters(settings: Letters, by_length: Mapping[int, Sequence[str]]) -> Codes:
    """The letters of all words end to end. A letter has the same number in every length."""
    numbers = defaultdict[str, int](count().__next__)
    parts = [np.zeros(0, dtype=np.uint32)]
    for length, words in by_length.items():
        codes, alphabet = letter_codes(words, length, settings)
        renumbered = np.zeros(codes.max(initial=0) + 1, dtype=np.uint32)
        renumbered[codes] = 1
        renumbered[renumbered != 0] = [numbers[letter] for letter in alphabet]
        parts.append(renumbered[codes.ravel()])
    return np.concatenate(parts)


def _as_strings(codes: Codes) -> NDArray[np.bytes_]:
    """Each row as one value, which can be sorted and compared."""
    return np.ascontiguousarray(codes).view(f"S{codes.shape[1] * codes.itemsize}").ravel()


def _anagrams(codes: Codes) -> Lists:
    """The groups of words that have the same letters."""
    keys = _as_strings(np.sort(codes, axis=1))
    order = keys.argsort().astype(np.int32)
    sizes = np.unique(keys[order], return_counts=True)[1]
    return Lists.of_sizes(sizes[sizes > 1], order[np.repeat(sizes > 1, sizes)])


def _resizes(codes: Codes, shorter: Codes) -> Lists:
    """Each word with each that it becomes without a letter. Those are numbered just below 0."""
    order = _as_strings(shorter).argsort()
    known = _as_strings(shorter)[order]
    pairs = []
    for place in range(codes.shape[1]):
        rest = _as_strings(np.delete(codes, place, axis=1))
        at = known.searchsorted(rest).clip(max=len(known) - 1)
        found = known[at] == rest
        if place:
            # Either of a doubled letter leaves the same word.
            found &= codes[:, place] != codes[:, place - 1]
        pairs.append(np.column_stack((order[at[found]] - len(known), np.flatnonzero(found))))
    items = np.concatenate(pairs, dtype=np.int32).ravel()
    return Lists(np.arange(0, len(items) + 1, 2), items)


def _joined(parts: Sequence[Lists]) -> Lists:
    none = np.zeros(0, dtype=np.int32)
    sizes = np.concatenate([none, *(part.sizes() for part in parts)])
    return Lists.of_sizes(sizes, np.concatenate([none, *(part.items for part in parts)]))


def _inverted(members: Lists, words: int) -> Lists:
    """The cliques of each word, from the words of each clique."""
    sizes = np.bincount(members.items, minlength=words)
    # Sorting word and clique as one number is several times quicker than an argsort.
    packed = members.items.astype(np.int64)
    packed <<= 32
    packed |= members.owners()
    packed.sort()
    return Lists.of_sizes(sizes, packed.astype(np.int32))


SOURCES = 64
BIT = np.uint64(1) << np.arange(SOURCES, dtype=np.uint64)
_ITEMS_IN_BLOCK = 32_768
# Pushing bits along a link costs about so many times as much as pulling them along every link.
_PUSH_COST = 16


class Blocks:
    """Lists, stored in order of size, so that those of one size are the columns of a block.

    NumPy combines the rows of a block twice as fast as it goes through many short lists.
    """

    def __init__(self, lists: Lists) -> None:
        sizes = lists.sizes()
        order = sizes.astype(np.min_scalar_type(sizes.max(initial=0))).argsort(kind="stable")
        self.links = len(lists.items)
        self._places = np.empty(len(order), dtype=np.int32)
        self._places[order] = np.arange(len(order))
        self._sorted = starts, items = Lists.of_sizes(sizes[order], np.empty_like(lists.items))
        self._blocks = [np.zeros((0, 0), dtype=np.int32)]
        first = 0
        while first < len(order):
            size = sizes[order[first]]
            some = order[first : first + _ITEMS_IN_BLOCK // max(size, 1) + 1]
            some = some[sizes[some] == size]
            block = items[starts[first] : starts[first + len(some)]]
            block[:] = lists.gather(some)
            self._blocks.append(block.reshape(len(some), size).T)
            first += len(some)

    def __len__(self) -> int:
        return len(self._places)

    def followed(self, which: Numbers) -> tuple[Numbers, Numbers]:
        """For each item of some lists, the place of its list in `which`, and the item."""
        starts, items = self._sorted
        places = self._places.take(which)
        firsts = starts.take(places)
        sizes = starts[1:].take(places) - firsts
        rows = np.arange(len(which)).repeat(sizes)
        at = (firsts + sizes - sizes.cumsum()).take(rows)
        at += np.arange(len(at))
        return rows, items.take(at).astype(np.intp)

    def any(self, bits: Bits) -> Bits:
        """For each list, the bits that any of its items has."""
        found = [np.bitwise_or.reduce(bits.take(block)) for block in self._blocks]
        return np.concatenate(found).take(self._places)

    def twice(self, bits: Bits) -> Bits:
        """For each list, the bits that two or more of its items have."""
        found = []
        for block in self._blocks:
            items = bits.take(block)
            # A running XOR clears a bit at the second item that has it.
            found.append(np.bitwise_or.reduce(items & ~np.bitwise_xor.accumulate(items)))
        return np.concatenate(found).take(self._places)


def waves(
    graph: MoveGraph, sources: Numbers, bits: Bits, through: Mask | None = None
) -> Iterator[Bits]:
    """Wave `n` has, for each word, the `bits` of the sources that are `n` steps from it.

    With `through`, ladders may reach any word, but go on only from those.
    """
    leaving = np.zeros(len(graph.words), dtype=np.uint64)
    leaving[sources] = bits
    unseen = ~leaving
    yield leaving
    while True:
        cliques = _passed_on(leaving, graph.cliques, graph.members)
        wave = _passed_on(cliques, graph.members, graph.cliques) & unseen
        if not wave.any():
            return
        yield wave
        unseen ^= wave
        leaving = wave if through is None else wave * through


def _passed_on(bits: Bits, forward: Blocks, backward: Blocks) -> Bits:
    """Pass bits from words to their cliques, or from cliques to their words."""
    holders = np.flatnonzero(bits != 0)
    if _PUSH_COST * len(holders) > len(bits):
        return backward.any(bits)
    found = np.zeros(len(backward), dtype=np.uint64)
    rows, targets = forward.followed(holders)
    np.bitwise_or.at(found, targets, bits[holders][rows])
    return found


def with_forks(graph: MoveGraph, search: Iterator[Bits]) -> Iterator[tuple[Bits, Bits]]:
    """Each wave after the first, with the part of it that has several shortest ladders."""
    members, cliques = graph.members, graph.cliques
    several = np.zeros(len(graph.words), dtype=np.uint64)
    for before, wave in pairwise(search):
        # A word has several ladders if two words before it lead to it, or one that has several.
        forks = members.any(several) | members.twice(before)
        several = (cliques.any(forks) | cliques.twice(members.any(before))) & wave
        yield wave, several


def as_table(
    levels: Iterable[tuple[int, Bits]], words: int, most: int
) -> NDArray[np.unsignedinteger]:
    """A row for each source, with each word's level or else 0. No level is above `most`."""
    # Spreading bits over rows is the slow part, so it is done for each binary digit of the levels.
    digits = defaultdict[int, Bits](lambda: np.zeros(words, dtype="<u8"))
    for steps, bits in levels:
        for digit in (1 << n for n in range(steps.bit_length()) if steps >> n & 1):
            digits[digit] |= bits
    table = np.zeros((SOURCES, words), dtype=np.min_scalar_type(most))
    for digit, bits in digits.items():
        octets = np.ascontiguousarray(bits.view(np.uint8).reshape(-1, 8).T)
        for place in range(8):
            is_set = (octets & (1 << place)) != 0
            table[place::8] += is_set.view(np.uint8) * table.dtype.type(digit)
    return table
