"""One length of a dictionary in memory, answering what `Index` asks of that length."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory import kernel
from ladderdb._memory.pattern_graph import PatternGraph
from ladderdb._search.index import Entry, Index, WordsOfLength
from ladderdb._search.rarity import commonness
from ladderdb._search.shortest_dag import ShortestDag
from ladderdb._search.word_filter import WordFilter

_NONE = -np.inf
_LOW_HALF = 0xFFFFFFFF


class LengthIndex:
    """Words are the nodes from 0, in order, and their patterns the nodes after them."""

    def __init__(self, index: Index, length: int) -> None:
        column = index.words_of_length(length)
        self._words = words = column.words
        self._numbers = dict(zip(words, range(len(words)), strict=True))
        graph = PatternGraph(words, length, index.letters)
        patterns, members = graph.patterns, graph.members
        starts = np.concatenate((patterns.starts, members.starts[1:] + len(patterns.items)))
        links = np.concatenate((patterns.items + len(words), members.items))
        self._starts, self._links = starts.astype(np.uint32), links.astype(np.uint32)
        frequencies = np.array(column.frequencies, dtype=np.float64)
        frequencies[np.isnan(frequencies)] = _NONE
        # Python reads single items from a memory view three times as fast as from an array.
        self._frequencies: Any = frequencies.data
        self._components = graph.components().data
        self._length = length

    def _listed(self, words: Collection[str]) -> list[int]:
        return [at for at in map(self._numbers.get, words) if at is not None]

    def words_of_length(self) -> WordsOfLength:
        frequencies = [None if f == _NONE else f for f in self._frequencies.tolist()]
        return WordsOfLength(self._words, frequencies, self._components)

    def entries(self, words: Collection[str]) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for word in words:
            if (at := self._numbers.get(word)) is not None:
                frequency = self._frequencies[at]
                found[word] = Entry(None if frequency == _NONE else frequency, self._components[at])
        return found

    def links(self, words: Collection[str], floor: float | None) -> dict[str, Sequence[str]]:
        starts, links, listed = self._starts.data, self._links.data, self._words
        least = commonness(floor)
        return {
            listed[at]: [
                listed[other]
                for pattern in links[starts[at] : starts[at + 1]]
                for other in links[starts[pattern] : starts[pattern + 1]]
            ]
            for at in self._listed(words)
            if self._frequencies[at] >= least
        }

    def _barred(self, index: Index, word_filter: WordFilter) -> NDArray[np.int32]:
        """A new `depth` for the kernel. Words to avoid change too often to be worth caching."""
        lasting = word_filter._replace(avoid=frozenset())

        def build() -> NDArray[np.int32]:
            depth = np.zeros(len(self._starts) - 1, dtype=np.int32)
            depth[: len(self._words)] = kernel.BARRED
            depth[self._listed(lasting.allowed_in(index, self._length, self.words_of_length()))] = 0
            return depth

        key = "barred", self._length, lasting
        depth = index.remember(key, 4 * len(self._starts), build).copy()
        if word_filter.avoid:
            depth[self._listed(word_filter.avoid)] = kernel.BARRED
        return depth

    def search(
        self, index: Index, compile_it: bool, start: str, end: str, word_filter: WordFilter
    ) -> ShortestDag | None:
        """With the first two bound, this is the length's `MemorySearch`."""
        if start == end:
            return ShortestDag(start, end, 0, {})
        depth = self._barred(index, word_filter)
        arrays: Any = self._starts, self._links, depth, np.empty(3 * len(depth), np.uint32)
        search: Any = compile_it and kernel.compiled()
        if not search:
            search, arrays = kernel.shortest_moves, [array.data for array in arrays]
        first = self._numbers[start]
        moves = search(*arrays, first, self._numbers[end])
        return _FoundLadders(self._words, first, end, moves) if moves else None


class _FoundLadders(ShortestDag):
    """The kernel's answer. Most callers want one ladder, so the rest is spelled only if asked."""

    def __init__(self, words: Sequence[str], first: int, end: str, moves: list[int]) -> None:
        self.start, self.end, self.steps = words[first], end, moves.pop()
        self._words, self._first, self._moves = words, first, moves

    @cached_property
    def following(self) -> dict[str, list[str]]:  # type: ignore[override]
        words = self._words
        following: dict[str, list[str]] = {}
        for move in self._moves:
            following.setdefault(words[move >> 32], []).append(words[move & _LOW_HALF])
        return following

    def first(self) -> tuple[str, ...]:
        at, moves, words, ladder = self._first, self._moves, self._words, [self.start]
        for _ in range(self.steps):
            at = moves[bisect_left(moves, at << 32)] & _LOW_HALF
            ladder.append(words[at])
        return tuple(ladder)
