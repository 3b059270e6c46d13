"""Breadth-first search, a whole level at a time, so that each level is one batched read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Protocol

from ladderdb._search.shortest_dag import ShortestDag

# Words and their neighbours.
Level = Mapping[str, Sequence[str]]


class Graph(Protocol):
    def expand(self, frontier: AbstractSet[str]) -> Level:
        """The neighbours of each word in `frontier` that a ladder may stand on.

        The other words are left out. They may still turn up as neighbours: whether a word is
        common enough is written on its own row, which is read only when it is expanded.
        """
        ...


class BreadthFirst:
    """A search spreading from some words."""

    def __init__(self, graph: Graph, sources: Iterable[str]) -> None:
        self._graph = graph
        self.frontier = set(sources)
        self.seen = set(self.frontier)
        self.levels: list[Level] = []

    def advance(self) -> Level:
        level = self._graph.expand(self.frontier)
        self.levels.append(level)
        self.frontier = set[str]().union(*level.values()) - self.seen
        self.seen |= self.frontier
        return level


def levels_from(graph: Graph, start: str, max_steps: int | None = None) -> Iterator[Level]:
    """The words 0 steps from `start`, then 1, and so on."""
    search = BreadthFirst(graph, [start])
    while search.frontier and (max_steps is None or len(search.levels) <= max_steps):
        if level := search.advance():
            yield level


def shortest_ladders(
    graph: Graph, start: str, end: str, max_steps: int | None = None
) -> ShortestDag | None:
    """Search from both ends, always growing the smaller side, until the two meet."""
    if start == end:
        return ShortestDag(start, end, 0, {})
    forward, backward = BreadthFirst(graph, [start]), BreadthFirst(graph, [end])
    steps = 0
    while forward.frontier and backward.frontier and steps != max_steps:
        smaller = forward if len(forward.frontier) <= len(backward.frontier) else backward
        smaller.advance()
        steps += 1
        touching = forward.frontier & backward.frontier
        if touching and (middle := graph.expand(touching)):
            following: dict[str, list[str]] = {}
            edges = [(before, word) for word, before in _trace(middle, forward.levels)]
            for word, after in sorted([*edges, *_trace(middle, backward.levels)]):
                following.setdefault(word, []).append(after)
            return ShortestDag(start, end, steps, following)
    return None


def _trace(middle: Level, levels: list[Level]) -> Iterator[tuple[str, str]]:
    """The moves that lead from the middle back to where a search began, and no others."""
    current = middle
    for level in reversed(levels):
        nearer = {}
        for word, neighbors in current.items():
            for neighbor in level.keys() & neighbors:
                nearer[neighbor] = level[neighbor]
                yield word, neighbor
        current = nearer
