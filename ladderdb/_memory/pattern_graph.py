"""The graph of changes among the words of one length."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.grouping import Ids, Lists, letter_codes, shared_patterns
from ladderdb._model.letters import Letters
from ladderdb._model.results import Figures
from ladderdb._search.index import ALONE


class PatternGraph:
    """Words, numbered in order, and the patterns they share.

    Edges are not held: the words of a pattern are all neighbours, and ten thousand one-letter
    Chinese words would make fifty million of them. This grows in step with the list.
    """

    def __init__(self, words: Sequence[str], length: int, letters: Letters) -> None:
        self.words = words
        self._split = letters.split
        codes, self.alphabet = letter_codes(words, length, letters)
        self.members, self.places = shared_patterns(codes)
        self.patterns = self._patterns_of_words()

    def _each_place(self) -> Iterator[tuple[Ids, Ids]]:
        """For each place, the words that share a pattern there, and those patterns.

        No word is twice among them. And a place at a time needs little memory.
        """
        starts, items = self.members
        bounds = np.flatnonzero(np.diff(self.places, prepend=-1, append=-1)).tolist()
        for first, last in pairwise(bounds):
            patterns = np.arange(first, last, dtype=np.int32)
            sizes = np.diff(starts[first : last + 1])
            yield items[starts[first] : starts[last]], np.repeat(patterns, sizes)

    def _patterns_of_words(self) -> Lists:
        counts = np.bincount(self.members.items, minlength=len(self.words))
        lists = Lists.of_sizes(counts, np.empty_like(self.members.items))
        free = lists.starts[:-1].copy()
        for words, patterns in self._each_place():
            lists.items[free[words]] = patterns
            free[words] += 1
        return lists

    def summed(self, per_pattern: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each word, the sum of a number over its patterns."""
        sums = np.zeros(len(self.words), np.int64)
        for words, patterns in self._each_place():
            sums[words] += per_pattern[patterns]
        return sums

    @cached_property
    def degrees(self) -> NDArray[np.int64]:
        return self.summed(self.members.sizes() - 1)

    @cached_property
    def roots(self) -> Ids:
        """For each word, the first word of its component: union-find, all edges at once."""
        roots = np.arange(len(self.words), dtype=np.int32)
        a = np.repeat(self.members.items[self.members.starts[:-1]], self.members.sizes())
        b = self.members.items
        while (apart := a != b).any():
            a, b = a[apart], b[apart]
            np.minimum.at(roots, np.maximum(a, b), np.minimum(a, b))
            while not np.array_equal(above := roots[roots], roots):
                roots = above
            a, b = roots[a], roots[b]
        return roots

    def components(self) -> Ids:
        """Each word's component as it is stored: from 1 to the number of words, or `ALONE`."""
        return np.where(self.degrees > 0, self.roots + 1, ALONE).astype(np.int32)

    def figures(self) -> Figures:
        sizes = np.bincount(self.roots)
        return Figures(
            words=len(self.words),
            edges=int(self.degrees.sum()) // 2,
            components=int(np.count_nonzero(sizes)),
            isolated=int(np.count_nonzero(sizes == 1)),
            largest_component=int(sizes.max(initial=0)),
        )

    def places_if_complete(self) -> int | None:
        """How many places vary, if every mix of their letters is a word, as in all DNA strings."""
        if not self.words or self.degrees.min() != self.degrees.max() or self.roots.any():
            return None
        split, places = self._split, range(len(self._split(self.words[0])))
        letters = [len({split(word)[at] for word in self.words}) for at in places]
        complete = math.prod(letters) == len(self.words)
        return len(letters) - letters.count(1) if complete else None

    def neighbors(self, words: NDArray[np.integer]) -> Lists:
        """The neighbours of each of `words`, pattern by pattern."""
        reached = self.members.gather(self.patterns.gather(words))
        degrees = self.degrees[words]
        # A word meets itself once in each of its patterns.
        own = np.repeat(words, degrees + self.patterns.sizes()[words])
        return Lists.of_sizes(degrees, reached[reached != own])

    def distances(self, sources: NDArray[np.integer]) -> Ids:
        """The steps to each word from the nearest source, or -1."""
        distances = np.full(len(self.words), -1, dtype=np.int32)
        used = np.zeros(len(self.places), dtype=bool)
        frontier, steps = sources, 0
        while len(frontier):
            distances[frontier] = steps
            patterns = self.patterns.gather(frontier)
            patterns = _distinct(patterns[~used[patterns]])
            used[patterns] = True
            reached = self.members.gather(patterns)
            frontier, steps = _distinct(reached[distances[reached] < 0]), steps + 1
        return distances


def _distinct(ids: Ids) -> Ids:
    """Several times quicker than `np.unique` on arrays of this size."""
    ids = np.sort(ids)
    keep = np.ones(len(ids), dtype=bool)
    keep[1:] = ids[1:] != ids[:-1]
    return ids[keep]
