"""The move `anagram` on a length of many words, by hashes in NumPy.

`moves.py` finds the same words with strings. This second implementation stays because it is over
three times as fast on a list of millions (`benchmarks/twins.py`). A match here is only a candidate,
which the caller confirms on the letters.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_WORDS_AT_ONCE = 10_000
_HALF = np.uint64(32)


class HashedAnagrams:
    """Words sorted by a hash of their letters. `packed` has one a line, of `length` characters."""

    def __init__(self, packed: str, length: int) -> None:
        self._packed, self._length = packed, length
        step = _WORDS_AT_ONCE * (length + 1)
        parts = (packed[at : at + step - 1] for at in range(0, len(packed), step))
        hashes = np.concatenate([self._hashes_of(part) for part in parts])
        # Sorting each hash together with its line's number is far quicker than an argsort.
        keys = np.sort(hashes << _HALF | np.arange(len(hashes), dtype=np.uint64))
        self._hashes, self._lines = (keys >> _HALF).astype(np.uint32), keys.astype(np.uint32)

    def candidates(self, words: Sequence[str]) -> set[str]:
        """The words that may have the same letters as one of `words`."""
        wanted = self._hashes_of("\n".join(words)).astype(np.uint32)
        firsts = np.searchsorted(self._hashes, wanted).tolist()
        lasts = np.searchsorted(self._hashes, wanted, side="right").tolist()
        width = self._length + 1
        return {
            self._packed[line * width : line * width + self._length]
            for first, last in zip(firsts, lasts, strict=True)
            for line in self._lines[first:last].tolist()
        }

    def _hashes_of(self, lines: str) -> NDArray[np.uint64]:
        """A hash of 32 bits for each line, which does not depend on the order of its letters."""
        codes = np.frombuffer(f"{lines}\n".encode("utf-32-le"), dtype="<u4")
        mixed = codes.reshape(-1, self._length + 1)[:, :-1] * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> _HALF
        mixed *= mixed
        hashes: NDArray[np.uint64] = mixed.sum(axis=1) >> _HALF
        return hashes
