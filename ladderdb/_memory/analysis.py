"""Questions about the whole graph of changes."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import PatternGraph
from ladderdb._model.errors import InvalidInputError, NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._model.reports import Figures, Hub
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index, T, in_large_components
from ladderdb._search.solver import Solver

_EDGE_BATCH = 100_000


def figures(index: Index, length: int, deadline: Deadline) -> Figures:
    """Compute a length's figures from its words. The result is cached, and threads share it."""

    def count() -> Figures:
        deadline.check()
        words = index.only_words(length)
        deadline.check()
        graph = PatternGraph(words, length, index.letters)
        deadline.check()
        return graph.figures()

    return index.remember(("figures", length), 500, count, deadline)


def _graph(solver: Solver, length: int, spanning: int = 0) -> PatternGraph:
    index, check = solver.index, solver.deadline.check
    check()
    listed = in_large_components(index, length, spanning)
    check()
    allowed = solver.word_filter.allowed_in(index, length, listed)
    check()
    graph = PatternGraph(allowed, length, index.letters)
    check()
    return graph


def _lengths_asked(solver: Solver, length: int | None) -> list[int]:
    if solver.rules.moves != CHANGE_ONLY:
        raise InvalidInputError(
            f"The whole graph is studied for changes only. Leave out {option('moves')}."
        )
    solver.index.require(length)
    return [n for n in sorted(solver.index.lengths) if length in (None, n)]


def graphs(solver: Solver, length: int | None, progress: Progress) -> Iterator[PatternGraph]:
    """The allowed words of one length or of each, one graph at a time to bound memory."""
    lengths = _lengths_asked(solver, length)

    def each() -> Iterator[PatternGraph]:
        done, total = 0, sum(map(solver.index.size, lengths))
        for n in lengths:
            progress("Reading the graph", done, total)
            yield _graph(solver, n)
            done += solver.index.size(n)

    return each()


def components(
    solver: Solver, length: int | None, limit: int | None, progress: Progress
) -> tuple[list[list[str]], bool]:
    """The components, largest first and then by first word, and whether `limit` left any out."""
    index = solver.index

    def largest(n: int) -> int:
        """Rules only take words away, so no component outgrows the stored figure."""
        return index.lengths[n].counts.get("largest_component", index.size(n))

    lengths = sorted(_lengths_asked(solver, length), key=largest, reverse=True)
    # The groups of each length or, with a limit, the one list of those that are winning.
    found: list[list[list[str]]] = []
    done, total, count = 0, sum(map(index.size, lengths)), 0
    for n in lengths:
        if limit is not None and count > limit and len(found[0][-1]) > largest(n):
            break
        progress("Reading the graph", done, total)
        graph = _graph(solver, n)
        sizes = np.bincount(graph.roots)
        roots = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        groups: dict[int, list[str]] = {root: [] for root in roots[:limit].tolist()}
        solver.deadline.check()
        for word, root in zip(graph.words, graph.roots.tolist(), strict=True):
            if root in groups:
                groups[root].append(word)
        found.append(list(groups.values()))
        if limit is not None:
            found = [list(_merged(found, limit, solver.deadline, _largest_first))]
        done, count = done + index.size(n), count + len(roots)
    kept = list(_merged(found, limit, solver.deadline, _largest_first))
    return kept, count > len(kept)


def _largest_first(words: list[str]) -> tuple[int, str]:
    return -len(words), words[0]


def isolated(parts: Iterator[PatternGraph], limit: int | None, deadline: Deadline) -> list[str]:
    each = [
        [graph.words[at] for at in np.flatnonzero(graph.degrees == 0)[:limit].tolist()]
        for graph in parts
    ]
    return list(_merged(each, limit, deadline))


def hubs(parts: Iterator[PatternGraph], limit: int | None, deadline: Deadline) -> list[Hub]:
    each = []
    for graph in parts:
        best = np.argsort(-graph.degrees, kind="stable")[:limit]
        words = [graph.words[at] for at in best.tolist()]
        each.append(zip((-graph.degrees[best]).tolist(), words, strict=True))
    return [Hub(word=word, degree=-degree) for degree, word in _merged(each, limit, deadline)]


def _merged(
    parts: Sequence[Iterable[T]],
    limit: int | None,
    deadline: Deadline,
    key: Callable[[T], Any] | None = None,
) -> Iterator[T]:
    """Merge sorted parts, up to `limit` items. Unlike a sort, this can stop at the deadline."""
    merged: Iterable[T] = heapq.merge(*parts, key=cast(Any, key))
    for item in islice(merged, limit):
        deadline.check()
        yield item


def edges(graph: PatternGraph, deadline: Deadline) -> Iterator[tuple[int, int]]:
    """Each edge once, in order, as the numbers of its two words."""
    cuts = np.flatnonzero(np.diff(np.cumsum(graph.degrees) // _EDGE_BATCH)) + 1
    for batch in np.split(np.arange(len(graph.words)), cuts):
        deadline.check()
        neighbors = graph.neighbors(batch)
        a, b = batch[neighbors.owners()], neighbors.items
        for edge in np.sort((a << 32 | b)[a < b]).tolist():
            yield edge >> 32, edge & 0xFFFFFFFF


def farthest_pair(solver: Solver, length: int | None, progress: Progress) -> tuple[int, str, str]:
    """The steps and the ends of a longest shortest ladder."""
    index, word_filter = solver.index, solver.word_filter
    lengths = _lengths_asked(solver, length)

    def search() -> tuple[int, str, str]:
        best = (-1, "", "")
        for done, n in enumerate(lengths):
            progress("Searching each length", done, len(lengths))
            graph = _graph(solver, n, best[0] + 1)
            steps, a, b = _diameter(graph, best[0], solver.deadline)
            if steps > best[0]:
                best = steps, graph.words[a], graph.words[b]
        return best

    best = index.remember(("longest", length, word_filter), 999, search, solver.deadline)
    if best[0] < 0:
        words = "words" if length is None else f"words of {length} letters"
        raise NoLadderError(
            f"No ladder: there are no {words} to use. `ladderdb stats` shows its lengths.",
            reason="rules" if lengths else "disconnected",
        )
    return best


def spans(solver: Solver, length: int, steps: int) -> bool:
    """Whether any two words of a length are at least so many steps apart."""
    return _diameter(_graph(solver, length, steps), steps - 1, solver.deadline)[0] >= steps


def _diameter(graph: PatternGraph, to_beat: int, deadline: Deadline) -> tuple[int, int, int]:
    """The greatest distance and its two words, if it is above `to_beat`.

    A search from one word, whose farthest word is `e` steps off, shows that a word `d` steps
    off has its own farthest between `max(d, e - d)` and `e + d`. Searches alternate between
    central words, which lower many upper bounds, and the words that might still win. Every
    component that is still in the running is searched in the same pass.
    """
    best = (0, 0, 0) if to_beat < 0 and graph.words else (to_beat, 0, 0)
    ids, roots = np.arange(len(graph.words)), graph.roots
    lower, upper = np.zeros(len(ids), np.int64), np.bincount(roots)[roots] - 1
    if (places := graph.places_if_complete()) is not None:
        # Every word is then as far out as any other, and the bounds would rule out none.
        upper = np.minimum(upper, places)
    from_center = True
    while (hopeful := upper > max(best[0], 0)).any():
        deadline.check()
        running = np.isin(roots, roots[hopeful], kind="table")
        ids, lower, upper = ids[running], lower[running], upper[running]
        roots = graph.roots[ids]
        # Once a word's bounds have met, a search from it tells little.
        merit = np.where(lower < upper, -lower, -len(ids)) if from_center else upper
        sources = ids[_best_of_each(roots, merit, graph.degrees[ids])]
        distances = graph.distances(sources)[ids]
        farthest = np.zeros(len(graph.words), np.int32)
        np.maximum.at(farthest, roots, distances)
        lower = np.maximum(lower, np.maximum(distances, farthest[roots] - distances))
        upper = np.minimum(upper, farthest[roots] + distances)
        at = int(distances.argmax())
        if distances[at] > best[0]:
            source = sources[graph.roots[sources] == roots[at]][0]
            a, b = sorted((int(source), int(ids[at])))
            best = int(distances[at]), a, b
        from_center = not from_center
    return best


def _best_of_each(
    groups: NDArray[np.int32], merit: NDArray[np.int64], tie_break: NDArray[np.int64]
) -> NDArray[np.intp]:
    """The position of each group's best member."""
    score = merit * (int(tie_break.max()) + 1) + tie_break
    top = np.full(int(groups.max()) + 1, score.min())
    np.maximum.at(top, groups, score)
    winners = np.flatnonzero(score == top[groups])
    return winners[np.unique(groups[winners], return_index=True)[1]]
