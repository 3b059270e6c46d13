"""Counting the shortest ladders of many pairs at once.

One search spreads from 64 starts. Then all their pairs walk back from their ends together, a level
at a time, and each word hands on the number of ways from it to the end.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.grouping import Lists
from ladderdb._puzzles.distance_levels import BIT, SOURCES, Bits, Numbers, Wave, waves
from ladderdb._puzzles.move_graph import MoveGraph
from ladderdb._search.deadline import Deadline

# Counts are floats, which cannot overflow, and are exact below this.
_EXACT = 2**53
# Pairs walk in groups so small that they could not cross more links than this between them.
_MOST_LINKS = 3_000_000


class _Walk(NamedTuple):
    """A row for each word or clique that a pair has come to."""

    pairs: Numbers
    nodes: Numbers
    ways: NDArray[np.float64]


def ladder_counts(
    graph: MoveGraph, ladders: Sequence[Sequence[str]], deadline: Deadline
) -> list[int | None]:
    """For each shortest ladder, how many there are between its ends: `None` if too many to tell."""
    number = {word: at for at, word in enumerate(graph.words)}
    starts, ends, steps = np.array(
        [(number[it[0]], number[it[-1]], len(it) - 1) for it in ladders]
    ).T
    sources, source_of = np.unique(starts, return_inverse=True)
    by_source = source_of.argsort()
    firsts = np.arange(0, len(sources), SOURCES)
    groups = np.split(by_source, source_of[by_source].searchsorted(firsts[1:]))
    together = max(1, _MOST_LINKS // len(graph.members.items))
    counts = np.zeros(len(ladders))
    for first, pairs in zip(firsts, groups, strict=True):
        spread = waves(graph, sources[first : first + SOURCES])
        levels = [next(spread) for _ in range(steps[pairs].max() + 1)]
        for at in range(0, len(pairs), together):
            deadline.check()
            some = pairs[at : at + together]
            bits = BIT[source_of[some] - first]
            counts[some] = _counts(graph, levels, bits, ends[some], steps[some])
    return [int(count) if count < _EXACT else None for count in counts.tolist()]


def _counts(
    graph: MoveGraph, levels: Sequence[Wave], bits: Bits, ends: Numbers, steps: Numbers
) -> NDArray[np.float64]:
    walk = _Walk(ends[:0], ends[:0], np.zeros(0))
    for distance in range(steps.max(), 0, -1):
        joining = np.flatnonzero(steps == distance)
        walk = _Walk(
            np.concatenate((walk.pairs, joining)),
            np.concatenate((walk.nodes, ends[joining])),
            np.concatenate((walk.ways, np.ones(len(joining)))),
        )
        # Each word that is one step from the start leads there in one way.
        if distance > 1:
            walk = _step(walk, graph.cliques, levels[distance - 1].cliques, bits)
            walk = _step(walk, graph.members, levels[distance - 1].words, bits)
    return np.bincount(walk.pairs, walk.ways, len(ends)).astype(np.float64)


def _step(walk: _Walk, links: Lists, reached: Bits, bits: Bits) -> _Walk:
    """Follow the links to what each pair's start has `reached`, and merge the rows that meet."""
    sizes = links.starts[walk.nodes + 1] - links.starts[walk.nodes]
    rows, nodes = np.repeat(np.arange(len(sizes)), sizes), links.gather(walk.nodes)
    kept = np.flatnonzero((reached.take(nodes) & bits[walk.pairs].take(rows)) != 0)
    rows = rows[kept]
    keys, merged = np.unique(walk.pairs[rows] << 32 | nodes[kept], return_inverse=True)
    ways = np.bincount(merged, walk.ways[rows]).astype(np.float64)
    return _Walk(keys >> 32, keys & 0xFFFFFFFF, ways)
