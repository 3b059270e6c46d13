"""From chosen pairs to puzzles: the solution of each, its count of ladders, its difficulty."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import Lists
from ladderdb._model.progress import Progress, silent
from ladderdb._model.puzzles import Puzzle
from ladderdb._puzzles.candidates import Vocabulary, difficulty, graph_and_vocabulary, length_groups
from ladderdb._puzzles.graph import BIT, SOURCES, Bits, MoveGraph, Numbers, waves
from ladderdb._puzzles.play import at_par
from ladderdb._puzzles.request import Pair, Request
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import frequencies
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

Words = tuple[str, ...]


def solved(
    solver: Solver, request: Request, pairs: Sequence[Pair], progress: Progress = silent
) -> list[Puzzle]:
    """The puzzle of each pair, which must be eligible under `request`."""
    groups = {length: tuple(group) for group in length_groups(solver, request) for length in group}
    by_group = defaultdict[tuple[int, ...], list[Pair]](list)
    for start, end in pairs:
        anchor = end if request.end and not request.start else start
        by_group[groups[len(solver.index.letters.split(anchor))]].append((start, end))
    found: dict[Pair, Solution] = {}
    for lengths, some in by_group.items():
        graph, vocabulary = graph_and_vocabulary(solver, request, lengths)
        for solution in solutions(graph, vocabulary, some, solver.deadline):
            found[solution.words[0], solution.words[-1]] = solution
            progress("Solving them", len(found), len(pairs))
    counts = [found[pair].ladders or _exact_count(solver, pair) for pair in pairs]
    return puzzles_of(solver, [found[pair].words for pair in pairs], counts)


def _exact_count(solver: Solver, pair: Pair) -> int:
    every_way = at_par(solver).shortest(*(find(solver.index, word) for word in pair))
    assert every_way is not None
    return every_way.count()


def puzzles_of(solver: Solver, ladders: Sequence[Words], counts: Sequence[int]) -> list[Puzzle]:
    """Each ladder is normalized, and one of so many that make par."""
    index, rules = solver.index, solver.rules
    if rules.timeout is not None:
        rules = replace(rules, timeout=None)
    words = list(set(chain.from_iterable(ladders)))
    # All the spellings in one read, which the solver keeps.
    solver.shown(words)
    rarity = dict.fromkeys(words, 0.0)
    if index.has_frequencies:
        rarity_of = index.ranking().rarity
        rarity = {word: rarity_of(it) for word, it in frequencies(index, words).items()}
    puzzles = []
    for solution, count in zip(ladders, counts, strict=True):
        solver.deadline.check()
        start, end = index.letters.split(solution[0]), index.letters.split(solution[-1])
        steps, shown = len(solution) - 1, solver.shown(solution)
        rarest = max(map(rarity.__getitem__, solution[1:-1]), default=0.0)
        puzzles.append(
            Puzzle(
                start=shown[0],
                end=shown[-1],
                steps=steps,
                solution=shown,
                count=count,
                difficulty=difficulty(start, end, steps, rarest, count),
                rules=rules,
            )
        )
    return puzzles


# Counts are floats, which cannot overflow, and are exact below this.
_EXACT = 2**53
# Pairs walk in groups so small that they could not cross more links than this between them.
_MOST_LINKS = 3_000_000


class Solution(NamedTuple):
    """`ladders` is how many make par, or `None` if they are too many to tell."""

    words: tuple[str, ...]
    ladders: int | None


class _Walk(NamedTuple):
    """A row for each word or clique that a pair has come to.

    `best` is the row of `paths`, kept beside it, that holds the best way on to the end.
    """

    pairs: Numbers
    nodes: Numbers
    ways: NDArray[np.float64]
    best: Numbers


def solutions(
    graph: MoveGraph, vocabulary: Vocabulary, pairs: Sequence[Pair], deadline: Deadline
) -> Iterator[Solution]:
    """Of pairs that a ladder joins, in no particular order."""
    named = {word for pair in pairs for word in pair}
    number = {word: at for at, word in enumerate(graph.words) if word in named}
    starts, ends = np.array([(number[start], number[end]) for start, end in pairs]).T
    sources, source_of = np.unique(starts, return_inverse=True)
    by_source = source_of.argsort()
    firsts = np.arange(0, len(sources), SOURCES)
    groups = np.split(by_source, source_of[by_source].searchsorted(firsts[1:]))
    commonness = np.unique(vocabulary.commonness, return_inverse=True)[1]
    rarity = np.where(vocabulary.allowed, -commonness, 1)
    together = max(1, _MOST_LINKS // len(graph.members.items))
    for first, group in zip(firsts, groups, strict=True):
        bits, steps = BIT[source_of[group] - first], np.full(len(group), -1)
        levels: list[Bits] = []
        for wave in waves(graph, sources[first : first + SOURCES]):
            deadline.check()
            steps[(wave.words[ends[group]] & bits) != 0] = len(levels)
            if steps.min() >= 0:
                break
            levels.append(wave.words)
        for at in range(0, len(group), together):
            deadline.check()
            some = slice(at, at + together)
            paths, ways = _walked(graph, rarity, levels, bits[some], ends[group[some]], steps[some])
            paths[:, 0] = starts[group[some]]
            for path, last, count in zip(paths.tolist(), steps[some].tolist(), ways, strict=True):
                words = tuple(map(graph.words.__getitem__, path[: last + 1]))
                yield Solution(words, int(count) if count < _EXACT else None)


def _walked(
    graph: MoveGraph,
    rarity: Numbers,
    levels: Sequence[Bits],
    bits: Bits,
    ends: Numbers,
    steps: Numbers,
) -> tuple[Numbers, list[float]]:
    """Each pair's best path, with a column for each distance from its start, and its ways."""
    width = int(steps.max()) + 1
    walk = _Walk(ends[:0], ends[:0], np.zeros(0), ends[:0])
    paths = np.zeros((0, width), dtype=np.intp)
    for distance in range(width - 1, 0, -1):
        joining = np.flatnonzero(steps == distance)
        pairs = np.concatenate((walk.pairs, joining))
        words = np.concatenate((walk.nodes, ends[joining]))
        ways = np.concatenate((walk.ways, np.ones(len(joining))))
        # The columns past a path's end stay alike in all the rows of its pair, and decide nothing.
        paths = np.concatenate((paths[walk.best], np.zeros((len(joining), width), dtype=np.intp)))
        paths[:, distance] = words
        rarest_last = np.sort(rarity[paths[:, distance:]], axis=1)
        order = np.lexsort((graph.alphabetical[words], *rarest_last.T))
        walk = _Walk(pairs[order], words[order], ways[order], np.arange(len(order)))
        paths = paths[order]
        if distance > 1:
            walk = _step(graph, walk, levels[distance - 1], bits)
    # Every word that is left is next to its pair's start.
    walk = _merged(walk._replace(nodes=np.zeros_like(walk.nodes)))
    return paths[walk.best], walk.ways.tolist()


def _step(graph: MoveGraph, walk: _Walk, nearer: Bits, bits: Bits) -> _Walk:
    """Through the cliques of each word, to their members that are `nearer` to the pair's start."""
    rows, cliques = _followed(graph.cliques, walk.nodes)
    walk = _merged(_Walk(walk.pairs[rows], cliques, walk.ways[rows], walk.best[rows]))
    rows, words = _followed(graph.members, walk.nodes)
    kept = np.flatnonzero((nearer.take(words) & bits[walk.pairs].take(rows)) != 0)
    rows = rows[kept]
    return _merged(_Walk(walk.pairs[rows], words[kept], walk.ways[rows], walk.best[rows]))


def _followed(links: Lists, nodes: Numbers) -> tuple[Numbers, Numbers]:
    """For each link of each node, the node's row and where the link leads."""
    sizes = links.starts[nodes + 1] - links.starts[nodes]
    return np.repeat(np.arange(len(nodes)), sizes), links.gather(nodes).astype(np.intp)


def _merged(walk: _Walk) -> _Walk:
    """Where a pair has come to a node in several rows, add their ways and keep the best."""
    keys, merged = np.unique(walk.pairs << 32 | walk.nodes, return_inverse=True)
    best = np.full(len(keys), walk.best.max())
    np.minimum.at(best, merged, walk.best)
    ways = np.bincount(merged, walk.ways).astype(np.float64)
    return _Walk(keys >> 32, keys & 0xFFFFFFFF, ways, best)
