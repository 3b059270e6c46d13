"""What lies at each distance from up to 64 words, in one breadth-first search for them all.

Each word has a 64-bit number, with a bit for each source. A step ORs those numbers over the
cliques and back, which costs the same for 64 sources as for one.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import Lists
from ladderdb._puzzles.move_graph import Mask, MoveGraph

Bits = NDArray[np.uint64]
Numbers = NDArray[np.intp]

SOURCES = 64
BIT = np.uint64(1) << np.arange(SOURCES, dtype=np.uint64)
_LISTS_AT_ONCE = 32_768


class Wave(NamedTuple):
    """The sources that reach each word at one distance, and those that so reach each clique."""

    words: Bits
    cliques: Bits


class Level(NamedTuple):
    """For each word, the sources that it is `steps` from.

    `reached` is over every word a player may type. `solvable` needs a shortest ladder through
    allowed words only, and `easy` one through familiar words only.
    """

    steps: int
    reached: Bits
    solvable: Bits
    easy: Bits


def waves(graph: MoveGraph, sources: Numbers) -> Iterator[Wave]:
    """From 0 steps on, until nothing new is reached."""
    words = np.zeros(len(graph.words), dtype=np.uint64)
    words[sources] = BIT[: len(sources)]
    unseen = ~words
    while words.any():
        cliques = _any(graph.members, words)
        yield Wave(words, cliques)
        words = _any(graph.cliques, cliques) & unseen
        unseen ^= words


def distance_levels(
    graph: MoveGraph, sources: Numbers, allowed: Mask, familiar: Mask, *, unique: bool
) -> Iterator[Level]:
    """From 1 step on. With `unique`, a word with several shortest ladders is not solvable."""
    all_allowed, all_familiar = allowed.all(), np.array_equal(allowed, familiar)
    solvable = easy = several = np.zeros(len(graph.words), dtype=np.uint64)
    for steps, (before, wave) in enumerate(pairwise(waves(graph, sources)), 1):
        reached = wave.words
        # The source itself is exempt from the rules.
        if steps == 1:
            solvable = easy = reached
        else:
            solvable = reached if all_allowed else _onward(graph, solvable, allowed) & reached
            easy = solvable if all_familiar else _onward(graph, easy, familiar) & reached
        if unique:
            forks = _any(graph.members, several) | _twice(graph.members, before.words)
            several = (_any(graph.cliques, forks) | _twice(graph.cliques, before.cliques)) & reached
        yield Level(steps, reached, solvable & ~several if unique else solvable, easy)


def _onward(graph: MoveGraph, bits: Bits, through: Mask) -> Bits:
    return _any(graph.cliques, _any(graph.members, np.where(through, bits, np.uint64(0))))


def _any(lists: Lists, bits: Bits) -> Bits:
    """For each list, the bits that any of its items has."""
    return np.concatenate(
        [np.bitwise_or.reduceat(bits.take(part.items), part.starts[:-1]) for part in _parts(lists)]
    )


def _twice(lists: Lists, bits: Bits) -> Bits:
    """For each list, the bits that two or more of its items have.

    Along a list, a running XOR clears a bit at the second item that has it.
    """
    found = []
    for part in _parts(lists):
        items, firsts = bits.take(part.items), part.starts[:-1]
        running = np.bitwise_xor.accumulate(items)
        running ^= np.repeat(running[firsts] ^ items[firsts], part.sizes())
        found.append(np.bitwise_or.reduceat(items & ~running, firsts))
    return np.concatenate(found)


def _parts(lists: Lists) -> Iterator[Lists]:
    """A few lists at a time, since each item takes 16 bytes while it is worked on."""
    for first in range(0, len(lists.starts) - 1, _LISTS_AT_ONCE):
        starts = lists.starts[first : first + _LISTS_AT_ONCE + 1]
        yield Lists(starts - starts[0], lists.items[starts[0] : starts[-1]])
