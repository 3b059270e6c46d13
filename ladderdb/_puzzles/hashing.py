"""Chance that a seed decides.

Every choice is made by hashing the seed with words, never by a position in a list. So a seed
gives the same puzzles anywhere, and an edit moves only the puzzles that it touches.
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
    return int.from_bytes(_digest("\n".join(map(str, parts))))


def word_hashes(seed: str, words: Iterable[str]) -> Hashes:
    """`hashed(seed, word)` for each word."""
    digests = np.fromiter((_digest(f"{seed}\n{word}") for word in words), "S8")
    return digests.view(">u8").astype(np.uint64)


def mixed(hashes: Hashes) -> Hashes:
    """Make sums of hashes independent of their terms. The constants are SplitMix64's."""
    hashes = (hashes ^ hashes >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    hashes = (hashes ^ hashes >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return hashes ^ hashes >> np.uint64(31)
