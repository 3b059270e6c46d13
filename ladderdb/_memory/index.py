"""A dictionary held in memory.

`MemoryIndex` is a snapshot's `Index`. It holds a `LengthIndex` for each length, as a busy server or
batch does too, and that in turn holds the words' links in an `Adjacency`.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Collection, Hashable, Sequence
from concurrent.futures import Executor
from functools import cached_property, partial
from itertools import chain, repeat
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory import fast
from ladderdb._memory.graph import Lists, PatternGraph
from ladderdb._model.cache import Cache
from ladderdb._model.errors import InvalidInputError
from ladderdb._search.bfs import ShortestDag
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import ALONE, Awaited, Entry, Index, MemorySearch, T, WordsOfLength
from ladderdb._search.links import Group, GroupedLinks, Level, joined, narrowed, reached
from ladderdb._search.rarity import Ranking
from ladderdb._search.word_filter import WordFilter


class MemoryIndex(Index):
    """A copy of another index, or of some of its lengths."""

    def __init__(self, source: Index, lengths: Collection[int] | None, memory: int) -> None:
        self.name = source.name
        self.letters = source.letters
        self.language = source.language
        self.has_frequencies = source.has_frequencies
        self.lengths = {
            length: known
            for length, known in source.lengths.items()
            if lengths is None or length in lengths
        }
        self._left_out = source.lengths.keys() - self.lengths.keys()
        self._ranking = source.ranking()
        self._notices = source.notices()
        self._hidden = {length: source.hidden(length) for length in self.lengths}
        self._unhidden = source.unhidden()
        self._in_memory = {length: LengthIndex(source, length) for length in self.lengths}
        self._tagged = {
            tag: {length: source.tagged(tag, length) for length in self.lengths}
            for tag in source.tag_names()
        }
        self._spellings: dict[str, str] = {}
        if self.letters.fold:
            for length in self.lengths:
                self._spellings.update(source.packed_spellings(length, self.only_words(length)))
        self._cache = Cache(memory)

    def entries(self, length: int, words: Collection[str]) -> dict[str, Entry]:
        return self._in_memory[length].entries(words) if length in self._in_memory else {}

    def entry(self, length: int, word: str) -> Entry | None:
        return self._in_memory[length].entry(word) if length in self._in_memory else None

    def links(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        return self._in_memory[length].links(words, floor) if length in self._in_memory else {}

    def words_of_length(self, length: int) -> WordsOfLength:
        return (
            self._in_memory[length].words_of_length()
            if length in self._in_memory
            else WordsOfLength((), (), ())
        )

    def only_words(self, length: int) -> Sequence[str]:
        return self._in_memory[length].adjacency.words if length in self._in_memory else ()

    def hidden(self, length: int) -> frozenset[str]:
        return self._hidden.get(length, frozenset())

    def unhidden(self) -> frozenset[str]:
        return self._unhidden

    def notices(self) -> dict[str, str]:
        return self._notices

    def tag_names(self) -> Sequence[str]:
        return list(self._tagged)

    def tagged(self, tag: str, length: int) -> frozenset[str]:
        return self._tagged[tag].get(length, frozenset())

    def packed_spellings(self, length: int, words: Collection[str]) -> dict[str, str]:
        return {word: self._spellings[word] for word in words if word in self._spellings}

    def ranking(self) -> Ranking:
        return self._ranking

    def remember(
        self, key: Hashable, size: int, build: Callable[[], T], wait: Deadline | None = None
    ) -> T:
        return self._cache.get(key, size, build, wait.check if wait else None)

    def memory_search(self, length: int, word_filter: WordFilter) -> MemorySearch | None:
        held = self._in_memory.get(length)
        return held.search(self, word_filter) if held else None

    def require(self, length: int | None) -> None:
        if self._left_out and (length is None or length in self._left_out):
            wanted = "every length" if length is None else f"words of {length} letters"
            raise InvalidInputError(
                f"This query needs {wanted}, and the snapshot holds only {sorted(self.lengths)}. "
                "Take one with more lengths."
            )


# Stands for a missing frequency, and is below every real one.
_NONE = -np.inf
_NODE = np.dtype(np.uint32)
# The kernel cannot be interrupted, so one call is given no more pairs than could cross so many
# links in all: a fraction of a second's work.
_LINKS_PER_CALL = 200_000_000


class LengthIndex:
    """One length of a dictionary, answering what `Index` asks of that length."""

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
        """Pickle without the compiled search, since the other process may not have Numba."""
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
        """The compiled search under a filter, or `None` without the extra `fast`."""
        compiled = fast.compiled()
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
        compiled: fast.Kernel,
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

    def best_of_each(self, pairs: Sequence[tuple[str, str]], threads: Executor) -> Awaited:
        numbers = map(self._adjacency.numbers.get, chain.from_iterable(pairs), repeat(-1))
        ends = np.fromiter(numbers, np.int64, 2 * len(pairs)).reshape(-1, 2)
        ours, theirs = np.frombuffer(self._components, np.int32)[ends].T
        joinable = (ends >= 0).all(axis=1) & (ends[:, 0] != ends[:, 1])
        joinable &= (ours == theirs) & (ours != ALONE)
        # Only the kernel goes to a thread. Anything more would keep waiting there for the GIL.
        searching = threads.submit(self._kernel, ends[joinable].astype(_NODE).ravel(), False)

        def ladders() -> list[tuple[str, ...] | None]:
            each: list[tuple[str, ...] | None] = [None] * len(pairs)
            found, words, at = searching.result(), self._adjacency.words, 0
            for place in np.flatnonzero(joinable).tolist():
                first, at = at + 1, at + 1 + found[at]
                if at > first:
                    each[place] = itemgetter(*found[first:at])(words)
            return each

        return ladders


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


# The words of a larger pattern than this share one `Group`, and do not each list all the others.
CROWD = 32
_WORDS_AT_ONCE = 5000


class Adjacency(dict[str, Sequence[str]]):
    """A `PatternGraph` as the searches read it. Its nodes are words, and then crowded patterns.

    For the kernel, node `n` links to `links[starts[n]:starts[n + 1]]`. For the search in Python,
    this maps a word to its neighbours, and spells them out when first asked.

    Links from word to word keep the kernel ahead of NetworKit (`benchmarks/in_memory.py`).
    """

    def __init__(self, graph: PatternGraph) -> None:
        self.words = words = graph.words
        self.starts, self.links = _links(graph)
        self.numbers = dict(zip(words, range(len(words)), strict=True))
        self._groups: dict[int, Group] = {}

    def _linked(self, node: int) -> list[int]:
        linked: list[int] = self.links[self.starts[node] : self.starts[node + 1]].tolist()
        return linked

    def _members(self, crowd: int) -> Group:
        if crowd not in self._groups:
            self._groups[crowd] = Group(map(self.words.__getitem__, self._linked(crowd)))
        return self._groups[crowd]

    def __missing__(self, word: str) -> Sequence[str]:
        words, nodes = self.words, self._linked(self.numbers[word])
        links: Sequence[str] = tuple(words[node] for node in nodes if node < len(words))
        if crowds := [self._members(node) for node in nodes if node >= len(words)]:
            links = joined(GroupedLinks(crowds), links)
        self[word] = links
        return links


def _links(graph: PatternGraph) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """A word links to the other words of each of its patterns, or to a crowded one's own node."""
    words, (starts, members), sizes = len(graph.words), graph.members, graph.members.sizes()
    crowds = np.flatnonzero(sizes > CROWD)
    # Where each pattern leads. A crowded one keeps one place, for its own node.
    kept = np.repeat(sizes <= CROWD, sizes)
    kept[starts[crowds]] = True
    targets = Lists.of_sizes(np.where(sizes > CROWD, 1, sizes), members[kept])
    targets.items[targets.starts[crowds]] = words + np.arange(len(crowds))
    target_counts, pattern_counts = targets.sizes(), graph.patterns.sizes()
    to_crowds = int(sizes[crowds].sum())
    of_words = int((sizes * (target_counts - 1)).sum()) + to_crowds
    links = np.zeros(of_words + to_crowds + fast.BLOCK, _NODE)
    links[of_words : of_words + to_crowds] = graph.members.gather(crowds)
    degrees, filled = [], 0
    for first in range(0, words, _WORDS_AT_ONCE):
        batch = np.arange(first, min(first + _WORDS_AT_ONCE, words), dtype=np.int32)
        patterns = graph.patterns.gather(batch)
        own = np.repeat(np.repeat(batch, pattern_counts[batch]), target_counts[patterns])
        reached = targets.gather(patterns)
        own, reached = own[reached != own], reached[reached != own]
        degrees.append(np.bincount(own - first, minlength=len(batch)))
        links[filled : filled + len(reached)] = reached
        filled += len(reached)
    return np.cumsum(np.concatenate([[0], *degrees, sizes[crowds]]), dtype=_NODE), links
