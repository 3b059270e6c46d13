"""An index that moves a length into memory once enough searches have used it."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import TYPE_CHECKING

from ladderdb._memory import fast
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Entry, Index, MemorySearch, T, WordsOfLength
from ladderdb._search.rarity import Ranking
from ladderdb._search.word_filter import WordFilter
from ladderdb._store.sql_index import SqlIndex

if TYPE_CHECKING:
    from ladderdb._memory.index import LengthIndex

# What importing NumPy, copying a length and loading Numba cost, counted in searches through SQL.
# Each is paid once that many searches have been made without it. The total is then never more
# than twice that of the best choice in hindsight.
_NUMPY_COST = 50
_COPY_COST = 4
_WORDS_COPIED_PER_SEARCH = 400
_NUMBA_COST = 1500
_BYTES_PER_WORD = 250
_BYTES_PER_EDGE = 24
# The copy lists no edges for a pattern that very many words fit, which bounds its size.
_MOST_EDGES_PER_LETTER = 16


class _Searches:
    """How many searches there have been on this revision of the dictionary."""

    def __init__(self) -> None:
        self.in_all = 0
        self.by_length = Counter[int]()


class AdaptiveIndex(Index):
    """Reads from SQL through `source`, and from a copy in memory once making one is worth it.

    `expected` is how many searches the caller knows are still to come.
    """

    def __init__(self, source: SqlIndex, expected: int = 0) -> None:
        self.name = source.name
        self.letters = source.letters
        self.language = source.language
        self.lengths = source.lengths
        self.has_frequencies = source.has_frequencies
        self._source = source
        self._expected = expected
        self._in_memory: dict[int, LengthIndex | None] = {}
        self._searches = source.remember("searches", 1000, _Searches)

    def _length_index(self, length: int) -> LengthIndex | None:
        if length not in self._in_memory:
            self._in_memory[length] = self._source.recall(("length_index", length))
        return self._in_memory[length]

    def memory_search(self, length: int, word_filter: WordFilter) -> MemorySearch | None:
        self._searches.in_all += 1
        length_index = self._length_index(length) or self._copy_if_it_pays(length)
        compile_it = fast.is_loaded() or self._searches.in_all + self._expected >= _NUMBA_COST
        return length_index.search(self, word_filter) if length_index and compile_it else None

    def _copy_if_it_pays(self, length: int) -> LengthIndex | None:
        words = self.size(length)
        if not words:
            return None
        cost = _COPY_COST + words // _WORDS_COPIED_PER_SEARCH
        if "numpy" not in sys.modules:
            cost += _NUMPY_COST
        self._searches.by_length[length] += 1
        # Pairs spread over a few lengths, so each can expect about a tenth of them.
        if self._searches.by_length[length] + self._expected // 10 < cost:
            return None
        edges = self.lengths[length].counts.get("edges", words * length)
        edges = min(edges, words * length * _MOST_EDGES_PER_LETTER)
        size = words * _BYTES_PER_WORD + edges * _BYTES_PER_EDGE
        if size > self._source.memory:
            return None
        from ladderdb._memory.index import LengthIndex

        # Reset the count, so that other threads keep to SQL and do not start a second copy, and so
        # that a length which is evicted must earn its place again.
        self._searches.by_length[length] = -cost
        self._in_memory[length] = self.remember(
            ("length_index", length), size, lambda: LengthIndex(self, length)
        )
        return self._in_memory[length]

    def entries(self, length: int, words: Collection[str]) -> dict[str, Entry]:
        length_index = self._length_index(length)
        return length_index.entries(words) if length_index else self._source.entries(length, words)

    def links(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        if length_index := self._length_index(length):
            return length_index.links(words, floor)
        # In a dense graph one search can cost as much as dozens.
        self._searches.by_length[length] += len(words) // _WORDS_COPIED_PER_SEARCH
        return self._source.links(length, words, floor)

    def reads_ahead(self, length: int) -> bool:
        return self._source.reads_ahead(length) and not self._length_index(length)

    def read_ahead(self, length: int, words: Collection[str], *, neighbors: bool = False) -> None:
        self._source.read_ahead(length, words, neighbors=neighbors)

    def words_of_length(self, length: int) -> WordsOfLength:
        length_index = self._length_index(length)
        return (
            length_index.words_of_length() if length_index else self._source.words_of_length(length)
        )

    def only_words(self, length: int) -> Sequence[str]:
        length_index = self._length_index(length)
        return length_index.adjacency.words if length_index else self._source.only_words(length)

    def packed_words(self, length: int) -> str:
        return self._source.packed_words(length)

    def words_in_range(self, length: int, first: str, beyond: str) -> Sequence[str]:
        return self._source.words_in_range(length, first, beyond)

    def hidden(self, length: int) -> frozenset[str]:
        return self._source.hidden(length)

    def unhidden(self) -> frozenset[str]:
        return self._source.unhidden()

    def notices(self) -> dict[str, str]:
        return self._source.notices()

    def tag_names(self) -> Sequence[str]:
        return self._source.tag_names()

    def tagged(self, tag: str, length: int) -> frozenset[str]:
        return self._source.tagged(tag, length)

    def packed_spellings(self, length: int, words: Collection[str]) -> dict[str, str]:
        return self._source.packed_spellings(length, words)

    def stop_at(self, deadline: Deadline) -> None:
        self._source.stop_at(deadline)

    def ranking(self) -> Ranking:
        return self._source.ranking()

    def remember(
        self, key: Hashable, size: int, build: Callable[[], T], wait: Deadline | None = None
    ) -> T:
        return self._source.remember(key, size, build, wait)
