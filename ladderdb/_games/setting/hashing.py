"""The hashes that stand in for chance.

Every choice hashes the seed with words, never with a position in a list. So a seed gives the same
puzzles on every machine, and an edit moves only those that it touches.
"""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=8).digest()


def hashed(*parts: object) -> int:
    """A 64-bit hash of the parts' text, which is the same in every process."""
    return int.from_bytes(_digest("\n".join(map(str, parts))))


def word_hashes(seed: str, words: Iterable[str]) -> Hashes:
    """`hashed(seed, word)` for each word."""
    digests = np.fromiter((_digest(f"{seed}\n{word}") for word in words), "S8")
    return digests.view(">u8").astype(np.uint64)


def mixed(hashes: Hashes) -> Hashes:
    """Scramble sums of hashes, so that pairs with a word in common look unrelated (SplitMix64)."""
    hashes = (hashes ^ hashes >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    hashes = (hashes ^ hashes >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return hashes ^ hashes >> np.uint64(31)
