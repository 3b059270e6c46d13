"""Breadth-first search, a whole level at a time, so that each level is one batched read.

`shortest_ladders` is the search. It returns a `ShortestDag`, the graph of all shortest ladders,
from which one ladder, all of them or their number is read.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Protocol

from ladderdb._search.links import Level, narrowed, per_group, reached


class Graph(Protocol):
    def expand(self, frontier: AbstractSet[str]) -> Level:
        """Map each word in `frontier` to its neighbours, leaving out words that the rules bar.

        A barred word may still be listed as a neighbour: whether a word is common enough is written
        on its own row, which is read only when it is expanded.
        """
        ...


class ReadAhead(Protocol):
    def __call__(self, words: AbstractSet[str], *, neighbors: bool) -> None:
        """Fetch what expanding `words` will need and, if asked, expanding their neighbours."""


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
        self.frontier = reached(level.values()) - self.seen
        self.seen |= self.frontier
        return level

    def likely_next_size(self) -> float:
        """The size of the next frontier, if it grows as the last one did."""
        before = len(self.levels[-1]) if self.levels else 1
        return len(self.frontier) ** 2 / before


def levels_from(graph: Graph, start: str, max_steps: int | None = None) -> Iterator[Level]:
    """Yield the words 0 steps from `start`, then 1, and so on, without keeping their links."""
    search, steps = BreadthFirst(graph, [start]), 0
    while search.frontier and (max_steps is None or steps <= max_steps):
        steps += 1
        if search.advance():
            yield search.levels.pop()


def _smaller(forward: BreadthFirst, backward: BreadthFirst) -> BreadthFirst:
    return forward if len(forward.frontier) <= len(backward.frontier) else backward


def _turns(
    forward: BreadthFirst, backward: BreadthFirst, read_ahead: ReadAhead | None
) -> Iterator[BreadthFirst]:
    """Which side grows next: the smaller.

    Where each read waits for a server, two turns are planned and read at once. Those are one for
    each side, or two for a side that will probably still be the smaller after one.
    """
    while True:
        small = _smaller(forward, backward)
        large = backward if small is forward else forward
        if read_ahead is None:
            yield small
        elif small.likely_next_size() < len(large.frontier):
            read_ahead(small.frontier, neighbors=True)
            yield from (small, small)
        else:
            read_ahead(small.frontier | large.frontier, neighbors=False)
            yield from (small, large)


def shortest_ladders(
    graph: Graph,
    start: str,
    end: str,
    max_steps: int | None = None,
    read_ahead: ReadAhead | None = None,
) -> ShortestDag | None:
    """Search from both ends, always growing the smaller side, until the two meet."""
    if start == end:
        return ShortestDag(start, end, 0, {})
    forward, backward = BreadthFirst(graph, [start]), BreadthFirst(graph, [end])
    turns, steps = _turns(forward, backward, read_ahead), 0
    while forward.frontier and backward.frontier and steps != max_steps:
        next(turns).advance()
        steps += 1
        touching = forward.frontier & backward.frontier
        if touching and read_ahead:
            read_ahead(touching, neighbors=False)
        if touching and (middle := graph.expand(touching)):
            before, after = _trace(middle, forward.levels), _trace(middle, backward.levels)
            levels = [*reversed(before), middle, *after]
            following: dict[str, Sequence[str]] = {}
            for at in range(steps):
                following.update(narrowed(levels[at], levels[at + 1].keys()))
            return ShortestDag(start, end, steps, following)
    return None


def _trace(middle: Level, levels: list[Level]) -> list[Level]:
    """Go back from where the searches met, and keep of each level only the words on a ladder."""
    traced = [middle]
    for level in reversed(levels):
        nearer = reached(traced[-1].values())
        traced.append({word: level[word] for word in nearer if word in level})
    return traced[1:]


def words_between(graph: Graph, start: str, end: str, steps: int) -> Level:
    """Every word that a walk of `steps` moves between two words could use, and a few others.

    The search grows some levels from the start and the rest of `steps` from the end. Any word of
    such a walk is then inside one side's levels, or on both frontiers at once.
    """
    forward, backward = BreadthFirst(graph, [start]), BreadthFirst(graph, [end])
    between: dict[str, Sequence[str]] = {}
    for _ in range(steps):
        side = _smaller(forward, backward)
        if not side.frontier:
            break
        between.update(side.advance())
        side.levels.clear()
    between.update(graph.expand(forward.frontier & backward.frontier))
    return between


class ShortestDag:
    """All the shortest ladders between two words, as a directed acyclic graph.

    `following` maps each word but the end to the words that may come next, in order.
    Every path from the start reaches the end in `steps` moves, so nothing here meets a dead
    end, and the work depends on the number of words, not of ladders.
    """

    def __init__(self, start: str, end: str, steps: int, following: Level) -> None:
        self.start = start
        self.end = end
        self.steps = steps
        self.following = following

    def levels(self) -> list[list[str]]:
        """The words at each step, in order."""
        levels = [[self.start]]
        for _ in range(self.steps):
            levels.append(sorted(reached([self.following[word] for word in levels[-1]])))
        return levels

    def count(self) -> int:
        ways = {self.end: 1}
        ways_by = per_group(lambda group: sum(map(ways.__getitem__, group)))
        for level in reversed(self.levels()[:-1]):
            for word in level:
                ways[word] = sum(ways_by(self.following[word]))
        return ways[self.start]

    def first(self) -> tuple[str, ...]:
        words = [self.start]
        for _ in range(self.steps):
            words.append(next(iter(self.following[words[-1]])))
        return tuple(words)

    def commonest(self, commonness: Mapping[str, float]) -> tuple[str, ...]:
        """The ladder whose rarest inner word is commonest, then its next rarest, and so on.

        Adding the same word to two ladders keeps their rank, so the best ladder from a word
        goes on as the best ladder from its next word. Of equals, `max` keeps the first in order.
        """
        rarest_first: dict[str, list[float]] = {self.end: []}
        chosen: dict[str, Sequence[str]] = {}
        rank = rarest_first.__getitem__
        best_by = per_group(lambda group: max(group, key=rank))
        for level in reversed(self.levels()[:-1]):
            for word in level:
                bests = best_by(self.following[word])
                best = max(sorted(bests), key=rank) if len(bests) > 1 else bests[0]
                chosen[word] = [best]
                rarest_first[word] = sorted([*rarest_first[best], commonness.get(word, 0.0)])
        return ShortestDag(self.start, self.end, self.steps, chosen).first()

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """Every ladder, lazily, in order."""
        words: list[str] = []
        choices = [iter([self.start])]
        while choices:
            word = next(choices[-1], None)
            if word is None:
                choices.pop()
                del words[-1:]
            elif word == self.end:
                yield (*words, word)
            else:
                words.append(word)
                choices.append(iter(self.following[word]))
