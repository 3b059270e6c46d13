"""The graph of changes among the words of one length.

Blank out one letter of a word, and you have a pattern. Words that share a pattern are neighbours.
`shared_patterns` finds those by sorting hashes, and `PatternGraph` holds the result.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple
from unicodedata import unidata_version

import numpy as np
from numpy.typing import NDArray

from ladderdb._model.errors import StorageError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted, quoted
from ladderdb._model.reports import Figures
from ladderdb._search.hashed_words import place_weights
from ladderdb._search.index import ALONE


class PatternGraph:
    """Words, numbered in order, and the patterns they share.

    Edges are not held: the words of a pattern are all neighbours, and ten thousand one-letter
    Chinese words would make fifty million of them. This grows in step with the list.
    """

    def __init__(
        self,
        words: Sequence[str],
        length: int,
        letters: Letters,
        coded: tuple[NDArray[np.uint32], list[str]] | None = None,
    ) -> None:
        """`coded` is what `letter_codes` gives for these words, if the caller has it already."""
        self.words = words
        self._split = letters.split
        codes, self.alphabet = coded or letter_codes(words, length, letters)
        self.members, self.places = shared_patterns(codes)
        self.patterns = self._patterns_of_words()

    def _each_place(self) -> Iterator[tuple[Ids, Ids]]:
        """For each place in a word, the words that share a pattern blank there, and those patterns.

        A word occurs at most once for each place, so callers can assign by these arrays of words.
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

    @cached_property
    def degrees(self) -> NDArray[np.int64]:
        """How many neighbours each word has."""
        others, degrees = self.members.sizes() - 1, np.zeros(len(self.words), np.int64)
        for words, patterns in self._each_place():
            degrees[words] += others[patterns]
        return degrees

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


Ids = NDArray[np.int32]


class Lists(NamedTuple):
    """Many lists in two arrays: list `i` is `items[starts[i]:starts[i + 1]]`."""

    starts: NDArray[np.int64]
    items: Ids

    @classmethod
    def of_sizes(cls, sizes: NDArray[np.integer], items: Ids) -> Lists:
        return cls(np.concatenate(([0], np.cumsum(sizes, dtype=np.int64))), items)

    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def owners(self) -> Ids:
        """For each item, the list that it is in."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), self.sizes())

    def gather(self, which: NDArray[np.integer]) -> Ids:
        """The items of some lists, end to end."""
        starts = self.starts[which]
        sizes = self.starts[which + 1] - starts
        offsets = np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
        offsets += np.arange(len(offsets))
        return self.items.take(offsets)


def letter_codes(
    words: Sequence[str], length: int, letters: Letters
) -> tuple[NDArray[np.uint32], list[str]]:
    """The words as rows of one number a letter, and the letters that occur, in order."""
    codes = np.frombuffer("".join(words).encode("utf-32-le"), dtype="<u4")
    if len(codes) == len(words) * length:
        occurs = np.zeros(int(codes.max(initial=0)) + 1, dtype=bool)
        occurs[codes] = True
        alphabet = [chr(code) for code in np.flatnonzero(occurs)]
    else:
        split = list(chain.from_iterable(map(letters.split, words)))
        if len(split) != len(words) * length:
            raise _stored_at_another_length(words, length, letters)
        alphabet = sorted(set(split))
        numbers = {letter: number for number, letter in enumerate(alphabet)}
        codes = np.fromiter(map(numbers.__getitem__, split), np.uint32, len(split))
    return codes.reshape(len(words), length), alphabet


def _stored_at_another_length(words: Sequence[str], length: int, letters: Letters) -> StorageError:
    word = next(word for word in words if len(letters.split(word)) != length)
    return StorageError(
        f"{quoted(word)} is stored as {counted(length, 'letter')}, but this Python's Unicode "
        f"({unidata_version}) makes it {len(letters.split(word))}. Use the Python that loaded it, "
        "or run `ladderdb db reindex` with this one."
    )


class PatternHashes:
    """Iterating gives, for each place, the hashes of the words' patterns with the blank there."""

    def __init__(self, codes: NDArray[np.uint32]) -> None:
        self._columns = list(zip(codes.T, place_weights(codes.shape[1]), strict=True))
        self._of_words = np.zeros(len(codes), dtype=np.uint64)
        for column, weight in self._columns:
            self._of_words += column * weight

    def __iter__(self) -> Iterator[NDArray[np.uint64]]:
        return (self._of_words - column * weight for column, weight in self._columns)


def shared_patterns(codes: NDArray[np.uint32]) -> tuple[Lists, Ids]:
    """The words that fit each shared pattern, in order, and the place of each pattern's blank."""
    members, sizes = [], []
    for place, hashes in enumerate(PatternHashes(codes)):
        ids, first = _alike_but_for(codes, place, hashes)
        members.append(ids)
        sizes.append(np.diff(np.flatnonzero(first), append=len(ids)))
    places = np.repeat(np.arange(len(sizes), dtype=np.int32), [len(s) for s in sizes])
    return Lists.of_sizes(np.concatenate(sizes), np.concatenate(members)), places


def _alike_but_for(
    codes: NDArray[np.uint32], place: int, hashes: NDArray[np.uint64]
) -> tuple[Ids, NDArray[np.bool_]]:
    """The words that match another outside `place`, in groups, and where each group begins."""
    # Sorting hashes with the word's number in their low bits is far quicker than an argsort.
    bits = np.uint64(len(codes).bit_length())
    packed = np.sort(hashes >> bits << bits | np.arange(len(codes), dtype=np.uint64))
    ids = (packed & (np.uint64(1) << bits) - np.uint64(1)).astype(np.int32)
    ids, first = _without_loners(ids, packed[1:] >> bits != packed[:-1] >> bits)
    rest = codes.take(ids, axis=0)
    rest[:, place] = 0
    if (rest[1:] != rest[:-1]).compress(~first[1:], axis=0).any():
        # Two patterns have one hash, so sort by the letters themselves.
        order = np.lexsort(rest.T)
        ids, rest = ids[order], rest[order]
        return _without_loners(ids, np.any(rest[1:] != rest[:-1], axis=1))
    return ids, first


def _without_loners(ids: Ids, differs: NDArray[np.bool_]) -> tuple[Ids, NDArray[np.bool_]]:
    edges = np.ones(len(ids) + 1, dtype=bool)
    edges[1:-1] = differs
    shared = ~(edges[:-1] & edges[1:])
    return ids[shared], edges[:-1][shared]
