"""Finds, for words of one length, every wildcard pattern that two or more of them share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from unicodedata import unidata_version

import numpy as np
from numpy.typing import NDArray

from ladderdb._model.errors import StorageError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted, quoted
from ladderdb._search.hashed_words import place_weights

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
        items: Ids = self.items[offsets + np.arange(len(offsets))]
        return items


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
    rest = codes[ids]
    rest[:, place] = 0
    if ((rest[1:] != rest[:-1]).any(axis=1) & ~first[1:]).any():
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
