"""The moves `anagram` and `resize` on a length of many words, by hashes in NumPy.

`moves.py` finds the same words with strings. This second implementation stays because, on a list of
millions, it finds anagrams over three times as fast (`benchmarks/twins.py`). It finds resizes
twice as fast, and in under half the memory.

A match here is only a candidate, which the caller confirms on the letters.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
Hashes = NDArray[np.uint64]

_ROWS_AT_ONCE = 10_000
_HALF = np.uint64(32)


class _HashedWords:
    """Words sorted by hash. `packed` has a word a line, each of `length` characters."""

    def __init__(self, packed: str, length: int, hash_rows: Callable[[Codes], Hashes]) -> None:
        self._packed, self._length = packed, length
        step = _ROWS_AT_ONCE * (length + 1)
        parts = (packed[at : at + step - 1] for at in range(0, len(packed), step))
        hashes = np.concatenate([hash_rows(codes_of(part, length)) for part in parts])
        # Sorting half of each hash with its line's number is far quicker than an argsort.
        keys = np.sort(hashes >> _HALF << _HALF | np.arange(len(hashes), dtype=np.uint64))
        self._hashes, self._lines = (keys >> _HALF).astype(np.uint32), keys.astype(np.uint32)
        # Most hashes that are asked for are absent, which their first bits show without a search.
        bits = len(keys).bit_length() + 3
        self._shift = np.uint64(64 - bits)
        self._taken = np.zeros(1 << bits, dtype=bool)
        self._taken[(keys >> self._shift).view(np.int64)] = True

    def _matching(self, hashes: Hashes) -> Iterator[tuple[int, str]]:
        """Yield a row's number and a word, for each word whose hash is in that row of `hashes`."""
        rows, columns = np.nonzero(self._taken[(hashes >> self._shift).view(np.int64)])
        wanted = (hashes[rows, columns] >> _HALF).astype(np.uint32)
        firsts = np.searchsorted(self._hashes, wanted)
        found = self._hashes.take(firsts, mode="clip") == wanted
        rows, firsts = rows[found], firsts[found]
        lasts = np.searchsorted(self._hashes, wanted[found], side="right")
        for row, first, last in zip(rows.tolist(), firsts.tolist(), lasts.tolist(), strict=True):
            for line in self._lines[first:last].tolist():
                begins = line * (self._length + 1)
                yield row, self._packed[begins : begins + self._length]


class HashedAnagrams(_HashedWords):
    def __init__(self, packed: str, length: int) -> None:
        super().__init__(packed, length, in_any_order)

    def candidates(self, words: Sequence[str]) -> set[str]:
        """The words that may have the same letters as one of `words`."""
        hashes = in_any_order(codes_of("\n".join(words), self._length))
        return {word for _, word in self._matching(hashes[:, None])}


class HashedResizes(_HashedWords):
    def __init__(self, packed: str, length: int) -> None:
        super().__init__(packed, length, in_order)

    def candidates(
        self, words: Sequence[str], length: int, alphabet: Sequence[str]
    ) -> Iterator[tuple[str, str]]:
        """Each of `words`, which have `length` letters, with each word that it may resize to."""
        codes = codes_of("\n".join(words), length)
        tries = (
            after_removals(codes) if length > self._length else after_insertions(codes, alphabet)
        )
        return ((words[row], other) for row, other in self._matching(tries))


def codes_of(packed: str, length: int) -> Codes:
    """A row of code points for each line."""
    codes = np.frombuffer(f"{packed}\n".encode("utf-32-le"), dtype="<u4")
    return codes.reshape(-1, length + 1)[:, :length]


def in_any_order(codes: Codes) -> Hashes:
    """A hash for each word that ignores the order of its letters, so anagrams share it."""
    mixed = codes * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(32)
    mixed *= mixed
    hashes: Hashes = mixed.sum(axis=1)
    return hashes


def in_order(codes: Codes) -> Hashes:
    """A hash for each word that depends on the order of its letters."""
    hashes: Hashes = codes @ place_weights(codes.shape[1])
    return hashes


def after_removals(codes: Codes) -> Hashes:
    """For each word, what `in_order` would give without its first letter, its second, and so on."""
    weights = place_weights(codes.shape[1] - 1)
    return _sums_before(codes[:, :-1] * weights) + _sums_from(codes[:, 1:] * weights)


def after_insertions(codes: Codes, alphabet: Sequence[str]) -> Hashes:
    """For each word, what `in_order` would give with each letter put into each gap."""
    weights = place_weights(codes.shape[1] + 1)
    around = _sums_before(codes * weights[:-1]) + _sums_from(codes * weights[1:])
    letters = np.array([ord(letter) for letter in alphabet if len(letter) == 1], np.uint64)
    hashes: Hashes = around[:, :, None] + np.outer(weights, letters)
    return hashes.reshape(len(codes), -1)


def _sums_before(terms: Hashes) -> Hashes:
    """For each gap in each row, the sum of the terms before it."""
    sums = np.zeros((len(terms), terms.shape[1] + 1), np.uint64)
    np.cumsum(terms, axis=1, out=sums[:, 1:])
    return sums


def _sums_from(terms: Hashes) -> Hashes:
    sums = _sums_before(terms)
    return sums[:, -1:] - sums


def place_weights(length: int) -> Hashes:
    """A word's hash is the sum of each letter times the weight of its place."""
    salt = random.Random(0)
    return np.array([salt.getrandbits(64) | 1 for _ in range(length)], np.uint64)
