"""One length of a dictionary in memory, answering what `Index` asks of that length."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Sequence
from functools import cached_property, partial
from itertools import chain, islice, starmap
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory import kernel
from ladderdb._memory.adjacency import Adjacency
from ladderdb._memory.pattern_graph import PatternGraph
from ladderdb._search.index import ALONE, Entry, Index, WordsOfLength
from ladderdb._search.links import Level, narrowed, reached
from ladderdb._search.shortest_dag import ShortestDag
from ladderdb._search.word_filter import WordFilter

_NONE = -np.inf
_NODE = np.dtype(np.uint32)
# The kernel cannot be interrupted, so one call is given no more pairs than could cross so many
# links in all: a fraction of a second's work.
_LINKS_PER_CALL = 200_000_000


class LengthIndex:
    def __init__(self, index: Index, length: int) -> None:
        listed = index.words_of_length(length)
        graph = PatternGraph(listed.words, length, index.letters)
        frequencies = np.array(listed.frequencies, dtype=np.float64)
        frequencies[np.isnan(frequencies)] = _NONE
        # Python reads single items from these three times as fast as from NumPy's arrays.
        self.frequencies = array("d", frequencies.tobytes())
        self.components = array("i", graph.components().tobytes())
        # The largest part comes last, once the arrays that found the components are freed.
        self.adjacency = Adjacency(graph)
        self._length = length
        self._last_search: CompiledSearch | None = None

    def __getstate__(self) -> dict[str, object]:
        """The process that unpickles this may have no kernel."""
        return {**vars(self), "_last_search": None}

    def words_of_length(self) -> WordsOfLength:
        frequencies = [None if f == _NONE else f for f in self.frequencies]
        return WordsOfLength(self.adjacency.words, frequencies, self.components)

    def entry(self, word: str) -> Entry | None:
        if (at := self.adjacency.numbers.get(word)) is None:
            return None
        frequency = self.frequencies[at]
        return Entry(None if frequency == _NONE else frequency, self.components[at])

    def entries(self, words: Collection[str]) -> dict[str, Entry]:
        return {word: entry for word in words if (entry := self.entry(word))}

    def links(self, words: Collection[str], floor: float | None) -> dict[str, Sequence[str]]:
        adjacency, numbers, frequencies = self.adjacency, self.adjacency.numbers, self.frequencies
        if floor is not None:
            words = [it for it in words if it in numbers and frequencies[numbers[it]] >= floor]
        try:
            return {word: adjacency[word] for word in words}
        except KeyError:
            # A search asks only about listed words, and need not pay for the test.
            return {word: adjacency[word] for word in words if word in numbers}

    def search(self, index: Index, word_filter: WordFilter) -> CompiledSearch | None:
        """The kernel under a filter. Without one, `bfs` over `links` is the quickest there is."""
        compiled = kernel.compiled()
        if compiled is None:
            return None
        last = self._last_search
        if last is None or last.word_filter != word_filter:
            barred = self._barred(index, word_filter)
            last = self._last_search = CompiledSearch(compiled, self, word_filter, barred)
        return last

    def _barred(self, index: Index, word_filter: WordFilter) -> NDArray[np.bool_]:
        """For each node, whether the filter bars it."""
        words, numbers = self.adjacency.words, self.adjacency.numbers
        nodes = len(self.adjacency.starts) - 1
        lasting, passing = word_filter.lasting_part()

        def build() -> NDArray[np.bool_]:
            barred = np.arange(nodes) < len(words)
            allowed = lasting.allowed_in(index, self._length, self.words_of_length())
            barred[list(map(numbers.__getitem__, allowed))] = False
            return barred

        barred = index.remember(("barred", self._length, lasting), nodes, build).copy()
        barred[[numbers[word] for word in passing if word in numbers]] = True
        return barred


class CompiledSearch:
    """A length's `MemorySearch`."""

    def __init__(
        self,
        compiled: kernel.Kernel,
        length: LengthIndex,
        word_filter: WordFilter,
        barred: NDArray[np.bool_],
    ) -> None:
        self.word_filter = word_filter
        self._adjacency = adjacency = length.adjacency
        self._components = length.components
        self.pairs_per_call = max(1, _LINKS_PER_CALL // (len(adjacency.links) + len(barred) + 1))
        frequencies = np.frombuffer(length.frequencies)
        choose = bool((frequencies != _NONE).any())
        self._kernel = partial(
            compiled, adjacency.starts, adjacency.links, frequencies, choose, barred
        )

    def _joinable(self, start: str, end: str) -> tuple[int, int] | None:
        """The nodes of two different listed words that a ladder might join."""
        numbers = self._adjacency.numbers
        a, b = numbers.get(start), numbers.get(end)
        if a is None or b is None or a == b:
            return None
        return (a, b) if self._components[a] == self._components[b] != ALONE else None

    def shortest(self, start: str, end: str) -> ShortestDag | None:
        if not (ends := self._joinable(start, end)):
            return None
        size, *nodes = self._kernel(np.array(ends, _NODE), True)
        return _FoundLadders(self._adjacency, start, end, size - 1, nodes[size:]) if size else None

    def best(self, start: str, end: str) -> tuple[str, ...] | None:
        if not (ends := self._joinable(start, end)):
            return None
        size, *nodes = self._kernel(np.array(ends, _NODE), False)
        return itemgetter(*nodes)(self._adjacency.words) if size else None

    def best_of_each(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, ...] | None]:
        each = list(starmap(self._joinable, pairs))
        asked = np.fromiter(chain.from_iterable(filter(None, each)), _NODE)
        found, words = iter(self._kernel(asked, False)), self._adjacency.words
        return [
            itemgetter(*islice(found, size))(words) if ends and (size := next(found)) else None
            for ends in each
        ]


class _FoundLadders(ShortestDag):
    """The kernel's answer. Many callers want only the steps, so the moves are found if asked."""

    def __init__(
        self, adjacency: Adjacency, start: str, end: str, steps: int, nodes: list[int]
    ) -> None:
        self.start, self.end, self.steps = start, end, steps
        self._adjacency, self._nodes = adjacency, nodes

    @cached_property
    def following(self) -> Level:  # type: ignore[override]
        words = self._adjacency.words
        ahead = {words[node] for node in self._nodes if node < len(words)}
        following: dict[str, Sequence[str]] = {}
        level = {self.start}
        for _ in range(self.steps):
            ahead -= level
            moves = narrowed({word: self._adjacency[word] for word in level}, ahead)
            following.update(moves)
            level = reached(moves.values())
        return following
