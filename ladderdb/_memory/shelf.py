"""One length of a dictionary in memory, answering what `Index` asks of that length."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory import kernel
from ladderdb._memory.layer import Layer
from ladderdb._search.index import Column, Entry, Index
from ladderdb._search.ladders import ShortestLadders
from ladderdb._search.ranking import commonness

_NONE = -np.inf


class Shelf:
    def __init__(self, index: Index, length: int) -> None:
        column = index.column(length)
        self.words = column.words
        self.layer = layer = Layer(column.words, length, index.letters)
        self._frequencies = np.array(column.frequencies, dtype=np.float64)
        self._frequencies[np.isnan(self._frequencies)] = _NONE
        self._hidden = np.zeros(len(self.words), dtype=bool)
        self._hidden[self._ids(index.hidden(length))] = True
        self._arrays = (*layer.patterns, *layer.members)
        # Python reads single items from a memory view three times as fast as from an array.
        self._views = tuple(array.data for array in self._arrays)
        self._frequency_view = self._frequencies.data
        self._component_view = layer.components().data

    def _ids(self, words: Collection[str]) -> list[int]:
        listed = self.words
        return [
            at for word in words if (at := bisect_left(listed, word)) < len(listed)
            if listed[at] == word
        ]  # fmt: skip

    def _frequency(self, at: int) -> float | None:
        frequency = self._frequency_view[at]
        return None if frequency == _NONE else frequency

    def column(self) -> Column:
        frequencies = [None if f == _NONE else f for f in self._frequencies.tolist()]
        return Column(self.words, frequencies, self._component_view)

    def entries(self, words: Collection[str]) -> dict[str, Entry]:
        return {
            self.words[at]: (self._frequency(at), self._component_view[at])
            for at in self._ids(words)
        }

    def links(self, words: Collection[str], floor: float | None) -> dict[str, Sequence[str]]:
        pattern_starts, patterns, member_starts, members = self._views
        listed, least = self.words, commonness(floor)
        return {
            listed[at]: [
                listed[other]
                for pattern in patterns[pattern_starts[at] : pattern_starts[at + 1]]
                for other in members[member_starts[pattern] : member_starts[pattern + 1]]
            ]
            for at in self._ids(words)
            if self._frequency_view[at] >= least
        }

    def _barred(
        self, avoid: Collection[str], floor: float | None, hidden_too: bool
    ) -> NDArray[np.bool_]:
        if hidden_too and not avoid and floor is None:
            return self._hidden
        barred = self._frequencies < commonness(floor)
        if hidden_too:
            barred |= self._hidden
        barred[self._ids(avoid)] = True
        return barred

    def search(
        self,
        compile_it: bool,
        start: str,
        end: str,
        avoid: Collection[str],
        floor: float | None,
        hidden_too: bool,
    ) -> ShortestLadders | None:
        """With `compile_it` bound, this is the length's `Shortcut`."""
        if start == end:
            return ShortestLadders(start, end, 0, {})
        words = self.words
        ends = bisect_left(words, start), bisect_left(words, end)
        barred = self._barred(avoid, floor, hidden_too)
        depth, used = np.zeros(len(words), np.int32), np.zeros(len(self.layer.places), np.uint8)
        if compile_it and (compiled := kernel.compiled()):
            found = compiled(*self._arrays, barred, depth, used, *ends)
        else:
            arguments: list[Any] = [*self._views, barred.data, depth.data, used.data, *ends]
            found = kernel.shortest_edges(*arguments)
        if not found:
            return None
        steps = found.pop()
        following: dict[str, list[str]] = {}
        for move in found:
            following.setdefault(words[move >> 32], []).append(words[move & 0xFFFFFFFF])
        return ShortestLadders(start, end, steps, following)
