"""From pairs of words to puzzles: the par of each, its count of ladders, and its solution.

The solution is the ladder of par steps with the commonest words, as in `ShortestDag.commonest`.
An unfit word counts as rarer than any other. In a dictionary that folds, a step such as vote to
côté does not look like one move in print. A ladder without such steps is preferred, unless its
rarest word is not well known and is also of a rarer tier than every word of the commonest ladder.

There are two ways to the same result. A few pairs get a search each, with `ShortestDag`. Many
pairs share their searches, in `_walked_back`, which stays because it draws a large data set
more than twice as fast (`benchmarks/twins.py`).
"""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._games.par import at_par
from ladderdb._games.puzzles import Puzzle
from ladderdb._games.setting.board import UNCOUNTED, WELL_KNOWN_TIER, Board, board_for
from ladderdb._games.setting.graph import (
    BIT,
    SOURCES,
    Bits,
    Mask,
    MoveGraph,
    Numbers,
    printed_forms,
    waves,
)
from ladderdb._games.setting.preferences import length_groups
from ladderdb._games.setting.request import ANY_STEPS, Pair, Request
from ladderdb._games.shown_words import unfit
from ladderdb._model.progress import Progress, silent
from ladderdb._search.bfs import ShortestDag
from ladderdb._search.index import frequencies
from ladderdb._search.lookup import find
from ladderdb._search.moves import move_between
from ladderdb._search.solver import Solver

Words = tuple[str, ...]

# A search for one pair costs about as much as putting this many words into a `MoveGraph`.
_WORDS_PER_SEARCH = 200
# A pair can have billions of solutions. Only so many are offered as alternatives to its best.
_MOST_SOLUTIONS = 1000
# Counts are floats, which cannot overflow, and are exact below this.
_EXACT = 2**53
# To bound memory, pairs walk in groups so small that they cannot cross more links than this.
_MOST_LINKS = 3_000_000


class Shortest(NamedTuple):
    """The shortest ladders of a pair, over every word that a player may type.

    `best` is the one to show, or `None` if the rules bar a word of each.
    """

    steps: int
    ladders: int
    best: Words | None


class PuzzleMaker:
    """Makes puzzles of normalized ladders. It reads what it needs of their `words` at once."""

    def __init__(self, solver: Solver, words: Iterable[str]) -> None:
        self._solver, self._rules = solver, replace(solver.rules, timeout=None)
        index, distinct = solver.index, list(set(words))
        # The solver keeps the spellings that it has read.
        solver.shown(distinct)
        self._rarity = dict.fromkeys(distinct, 0.0)
        if index.has_frequencies:
            rarity = index.ranking().rarity
            self._rarity = {word: rarity(it) for word, it in frequencies(index, distinct).items()}

    def puzzle(
        self, solution: Words, count: int, difficulty: Any = None, date: str | None = None
    ) -> Puzzle:
        """`count` is how many ladders make par. The difficulty is worked out unless it is given."""
        self._solver.deadline.check()
        shown = self._solver.shown(solution)
        return Puzzle(
            start=shown[0],
            end=shown[-1],
            steps=len(solution) - 1,
            solution=shown,
            count=count,
            difficulty=difficulty or self._difficulty(solution, count),
            rules=self._rules,
            date=date,
        )

    def _difficulty(self, solution: Words, count: int) -> float:
        """A point a step, more for forced detours, for rare words, and for having few solutions."""
        split, steps = self._solver.index.letters.split, len(solution) - 1
        start, end = split(solution[0]), split(solution[-1])
        differing = max(len(start), len(end)) - sum(map(operator.eq, start, end))
        detours = max(0, steps - differing)
        rarity = max(map(self._rarity.__getitem__, solution[1:-1]), default=0.0)
        return round(steps + 1.5 * detours + 5 * rarity + 2 * math.sqrt(1 / count), 1)


def solved(
    solver: Solver, request: Request, pairs: Sequence[Pair], progress: Progress = silent
) -> list[Puzzle]:
    """The puzzle of each pair. The pairs must have been chosen for `request`."""
    groups = {length: tuple(group) for group in length_groups(solver, request) for length in group}
    by_group = defaultdict[tuple[int, ...], list[Pair]](list)
    for start, end in pairs:
        anchor = end if request.is_searched_from_end else start
        by_group[groups[len(solver.index.letters.split(anchor))]].append((start, end))
    found: dict[Pair, Shortest] = {}
    for lengths, some in by_group.items():
        for pair, shortest in in_bulk(solver, board_for(solver, request, lengths), some):
            found[pair] = shortest
            progress("Solving them", len(found), len(pairs))
    return puzzles_of(solver, [found[pair] for pair in pairs])


def puzzles_of(solver: Solver, found: Sequence[Shortest]) -> list[Puzzle]:
    """Make a puzzle of each of `found`, leaving out those that have no solution to show."""
    maker = PuzzleMaker(solver, chain.from_iterable(it.best or () for it in found))
    return [maker.puzzle(it.best, it.ladders) for it in found if it.best]


def shortest_of_each(solver: Solver, pairs: Collection[Pair]) -> Iterator[tuple[Pair, Shortest]]:
    """Solve pairs of different listed words, in any order. Those with no ladder are left out."""
    index = solver.index
    # Without resizing, a ladder keeps to the length of its start.
    all_lengths = tuple(sorted(index.lengths)) if "resize" in solver.rules.moves else ()
    by_lengths = defaultdict[tuple[int, ...], list[Pair]](list)
    for pair in pairs:
        by_lengths[all_lengths or (len(index.letters.split(pair[0])),)].append(pair)
    for lengths, some in by_lengths.items():
        # Only the graph knows which steps show in print, so a dictionary that folds always uses it.
        if index.letters.fold or len(some) * _WORDS_PER_SEARCH > sum(map(index.size, lengths)):
            yield from in_bulk(solver, board_for(solver, Request(ANY_STEPS, ""), lengths), some)
        else:
            yield from ((pair, it) for pair in some if (it := _shortest_of(solver, pair)))


def _shortest_of(solver: Solver, pair: Pair) -> Shortest | None:
    """Solve one pair with a search of its own. `None` if no ladder joins them."""
    every_way, offered = _ladders(solver, pair)
    if every_way is None:
        return None
    best = offered.commonest(_commonness(solver, offered)) if offered else None
    return Shortest(every_way.steps, every_way.count(), best)


def _commonness(solver: Solver, ladders: ShortestDag) -> dict[str, float]:
    """The `Vocabulary.commonness` of the inner words of some ladders."""
    inner = ladders.following.keys() - {ladders.start}
    known = frequencies(solver.index, inner)
    found = {word: UNCOUNTED if it is None else it for word, it in known.items()}
    return found | dict.fromkeys(inner & unfit(solver), -math.inf)


def _ladders(solver: Solver, pair: Pair) -> tuple[ShortestDag | None, ShortestDag | None]:
    """The ladders that make par, and those of them that keep to the rules."""
    start, end = (find(solver.index, word) for word in pair)
    every_way = at_par(solver).shortest(start, end)
    if every_way is None:
        return None, None
    return every_way, solver.under(replace(solver.rules, max_steps=every_way.steps)).shortest(
        start, end
    )


def solutions_of(solver: Solver, pair: Pair) -> Iterator[Words]:
    """The ladders that make par and keep to the rules: the best, then others, commonest first.

    If every step of the best shows as one move in print, so does every step of the others.
    """
    found, offered = dict(shortest_of_each(solver, [pair])), _ladders(solver, pair)[1]
    if offered and (best := found[pair].best):
        respelled = printed_forms(solver.index, [*offered.following, offered.end])

        def moves(words: Iterable[str]) -> list[str | None]:
            return list(starmap(move_between, pairwise(map(solver.index.letters.split, words))))

        def is_plain(ladder: Words) -> bool:
            return moves(ladder) == moves(respelled.get(word, word) for word in ladder)

        yield best
        commonness = _commonness(solver, offered)
        others = sorted(
            islice(offered, _MOST_SOLUTIONS),
            key=lambda ladder: sorted(commonness[word] for word in ladder[1:-1]),
            reverse=True,
        )
        yield from filter(is_plain, others) if respelled and is_plain(best) else others


def in_bulk(solver: Solver, board: Board, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Shortest]]:
    """What `shortest_of_each` gives, for pairs whose ladders all lie on `board`."""
    crossed = np.zeros(len(board.graph.words), dtype=bool)
    each = _walked_back(solver, board, pairs, crossed)
    if solver.index.letters.fold:
        each = _plain_in_print(solver, board, dict(each), crossed)
    for pair, found in each:
        if found.ladders >= _EXACT and (exact := _shortest_of(solver, pair)):
            found = found._replace(ladders=exact.ladders)
        yield pair, found


def _plain_in_print(
    solver: Solver, board: Board, commonest: dict[Pair, Shortest], crossed: Mask
) -> Iterator[tuple[Pair, Shortest]]:
    """Put a ladder whose steps all show in print in place of the commonest, where it is as good.

    Spellings are slow to read, so this looks only at the words that a shortest ladder `crossed`.
    """
    printed = board.only(solver, crossed, in_print=True)
    tiers = dict(zip(printed.graph.words, printed.words.tier.tolist(), strict=True))

    def tier_of(ladder: Words) -> int:
        return max([WELL_KNOWN_TIER, *(tiers[word] for word in ladder[1:-1])])

    for pair, plain in _walked_back(solver, printed, list(commonest)):
        found = commonest[pair]
        if found.best and plain.best and plain.steps == found.steps:
            commonest[pair] = found._replace(best=min(plain.best, found.best, key=tier_of))
    yield from commonest.items()


class _Walk(NamedTuple):
    """Where the pairs stand on their way back: a row for each pair and word (or clique).

    `ways` counts the ladders from that word to the pair's end. `best` is the row that holds the
    best of them in the array `paths`, which is sorted best first.
    """

    pairs: Numbers
    nodes: Numbers
    ways: NDArray[np.float64]
    best: Numbers


def _walked_back(
    solver: Solver, board: Board, pairs: Sequence[Pair], crossed: Mask | None = None
) -> Iterator[tuple[Pair, Shortest]]:
    """Solve many pairs, and mark in `crossed` each word of their shortest ladders.

    One search spreads from 64 starts. Then all their pairs walk back from their ends together, a
    level at a time. Each word hands on its number of ways to the end, and the best of them.
    """
    graph, vocabulary = board.graph, board.words
    named = np.flatnonzero(graph.among(set(chain.from_iterable(pairs)))).tolist()
    number = {graph.words[at]: at for at in named}
    pairs = [(start, end) for start, end in pairs if start in number and end in number]
    if not pairs:
        return
    starts, ends = np.array([(number[start], number[end]) for start, end in pairs]).T
    sources, source_of = np.unique(starts, return_inverse=True)
    by_source = source_of.argsort()
    firsts = np.arange(0, len(sources), SOURCES)
    groups = np.split(by_source, source_of[by_source].searchsorted(firsts[1:]))
    ranks = np.unique(vocabulary.commonness).searchsorted(vocabulary.commonness)
    # A barred word is rarer than any other, so the best path has one only if every path has.
    rarity = np.where(vocabulary.allowed, -ranks, 1)
    crossed = np.zeros(len(rarity), dtype=bool) if crossed is None else crossed
    crossed[sources] = True
    spelled = np.array(graph.words, dtype=object)
    together = max(1, _MOST_LINKS // (graph.members.links + 1))
    for first, group in zip(firsts, groups, strict=True):
        bits, steps = BIT[source_of[group] - first], np.full(len(group), -1)
        levels: list[Bits] = []
        some_sources = sources[first : first + SOURCES]
        for wave in waves(graph, some_sources, BIT[: len(some_sources)]):
            solver.deadline.check()
            steps[(wave[ends[group]] & bits) != 0] = len(levels)
            if steps.min() >= 0:
                break
            levels.append(wave)
        joined = np.flatnonzero(steps > 0)
        for at in range(0, len(joined), together):
            solver.deadline.check()
            some = joined[at : at + together]
            rows, pars = group[some], steps[some]
            paths, ways = _best_paths(graph, rarity, crossed, levels, bits[some], ends[rows], pars)
            paths[:, 0] = starts[rows]
            is_inner = (np.arange(paths.shape[1]) < pars[:, None])[:, 1:]
            barred = np.count_nonzero(is_inner & ~vocabulary.allowed[paths[:, 1:]], axis=1).tolist()
            ladders = zip(*spelled[paths.T].tolist(), strict=True)
            each = zip(rows.tolist(), ladders, pars.tolist(), ways, barred, strict=True)
            for row, ladder, par, count, is_barred in each:
                best = None if is_barred else ladder[: par + 1]
                yield pairs[row], Shortest(par, count, best)


def _best_paths(
    graph: MoveGraph,
    rarity: Numbers,
    crossed: Mask,
    levels: Sequence[Bits],
    bits: Bits,
    ends: Numbers,
    steps: Numbers,
) -> tuple[Numbers, list[int]]:
    """Each pair's best path, as a row of words, and its number of paths up to `_EXACT`.

    `bits` picks each pair's start out of `levels`. A pair joins the walk at its own distance.
    """
    width = int(steps.max()) + 1
    walk = _Walk(ends[:0], ends[:0], np.zeros(0), ends[:0])
    paths = np.zeros((0, width), dtype=np.intp)
    for distance in range(width - 1, 0, -1):
        joining = np.flatnonzero(steps == distance)
        pairs = np.concatenate((walk.pairs, joining))
        words = np.concatenate((walk.nodes, ends[joining]))
        crossed[words] = True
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
    return paths[walk.best], np.minimum(walk.ways, _EXACT).astype(np.int64).tolist()


def _step(graph: MoveGraph, walk: _Walk, nearer: Bits, bits: Bits) -> _Walk:
    """Move from each word to those of its neighbours that are a level `nearer` to the start."""
    rows, cliques = graph.cliques.followed(walk.nodes)
    walk = _merged(_Walk(walk.pairs[rows], cliques, walk.ways[rows], walk.best[rows]))
    rows, words = graph.members.followed(walk.nodes)
    kept = np.flatnonzero((nearer.take(words) & bits[walk.pairs].take(rows)) != 0)
    rows = rows[kept]
    return _merged(_Walk(walk.pairs[rows], words[kept], walk.ways[rows], walk.best[rows]))


def _merged(walk: _Walk) -> _Walk:
    """Where a pair has come to a node in several rows, add their ways and keep the best."""
    keys, merged = np.unique(walk.pairs << 32 | walk.nodes, return_inverse=True)
    best = np.full(len(keys), walk.best.max())
    np.minimum.at(best, merged, walk.best)
    ways = np.bincount(merged, walk.ways).astype(np.float64)
    return _Walk(keys >> 32, keys & 0xFFFFFFFF, ways, best)
