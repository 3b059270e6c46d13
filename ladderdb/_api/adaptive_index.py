"""An index that moves a length into memory once enough searches have used it."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ladderdb._memory import kernel
from ladderdb._search.index import Column, Entry, Index, Shortcut, T
from ladderdb._search.rarity import Ranking
from ladderdb._store.sql_index import SqlIndex

if TYPE_CHECKING:
    from ladderdb._memory.length_index import Shelf

# Each cost is counted in searches through SQL. Paying one when as much has been spent
# without it is never more than twice as dear as the best choice in hindsight.
_NUMPY_COST = 50
_SHELF_COST = 4
_WORDS_SHELVED_PER_SEARCH = 400
_NUMBA_COST = 1500
_SHELF_BYTES_PER_WORD = 200


class WarmingIndex(Index):
    """`expected` is how many searches the caller knows to be coming."""

    def __init__(self, source: SqlIndex, expected: int = 0) -> None:
        self.name = source.name
        self.letters = source.letters
        self.lengths = source.lengths
        self.has_frequencies = source.has_frequencies
        self._source = source
        self._expected = expected
        self._shelves: dict[int, Shelf | None] = {}
        # Searches so far by length, and under 0 in all.
        self._searches = source.remember("searches", 1000, Counter[int])

    def _shelf(self, length: int) -> Shelf | None:
        if length not in self._shelves:
            self._shelves[length] = self._source.recall(("shelf", length))
        return self._shelves[length]

    def shortcut(self, length: int) -> Shortcut | None:
        self._searches[0] += 1
        shelf = self._shelf(length) or self._shelve_if_it_pays(length)
        compile_it = kernel.is_loaded() or self._searches[0] + self._expected >= _NUMBA_COST
        return partial(shelf.search, compile_it) if shelf else None

    def _shelve_if_it_pays(self, length: int) -> Shelf | None:
        words = self.size(length)
        cost = _SHELF_COST + words // _WORDS_SHELVED_PER_SEARCH
        if "numpy" not in sys.modules:
            cost += _NUMPY_COST
        self._searches[length] += 1
        # Pairs spread over a few lengths, so each can expect about a tenth of them.
        if self._searches[length] + self._expected // 10 < cost:
            return None
        size = words * _SHELF_BYTES_PER_WORD
        if size > self._source.memory:
            return None
        from ladderdb._memory.length_index import Shelf

        # Other threads go on through SQL meanwhile, and an evicted shelf must earn its place anew.
        self._searches[length] = -cost
        self._shelves[length] = self.remember(("shelf", length), size, lambda: Shelf(self, length))
        return self._shelves[length]

    def entries(self, length: int, words: Collection[str]) -> dict[str, Entry]:
        shelf = self._shelf(length)
        return shelf.entries(words) if shelf else self._source.entries(length, words)

    def links(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        shelf = self._shelf(length)
        return shelf.links(words, floor) if shelf else self._source.links(length, words, floor)

    def column(self, length: int) -> Column:
        shelf = self._shelf(length)
        return shelf.column() if shelf else self._source.column(length)

    def hidden(self, length: int) -> frozenset[str]:
        return self._source.hidden(length)

    def ranking(self) -> Ranking:
        return self._source.ranking()

    def remember(self, key: Hashable, size: int, build: Callable[[], T]) -> T:
        return self._source.remember(key, size, build)
