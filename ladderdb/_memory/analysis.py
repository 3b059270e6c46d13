"""Questions about the whole graph of changes."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import Ids, PatternGraph
from ladderdb._model.errors import InvalidInputError, NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._model.reports import Figures, Hub
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index, T, in_large_components
from ladderdb._search.solver import Solver

_EDGE_BATCH = 100_000
# How many of its latest searches `_diameter` goes on drawing bounds from.
_SEARCHES_KEPT = 64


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

    A word is *hopeful* while it might be an end of a longer ladder than the best so far. A search
    from any word, whose farthest hopeful word is `e` steps off, shows that a word `d` steps off
    ends no such ladder of more than `d + e`. As words drop out `e` falls, so that earlier searches
    rule out more.

    Searches alternate between outlying words, which find long ladders, and the words nearest to all
    of those, which rule out many. Every component is searched in the same pass.
    """
    best = (0, 0, 0) if to_beat < 0 and graph.words else (to_beat, 0, 0)
    roots, degrees = graph.roots, graph.degrees
    # In a complete list every word is as far out as any other, and no search would rule one out.
    most = np.minimum(np.bincount(roots)[roots] - 1, graph.places_if_complete() or len(roots))
    hopeful = np.flatnonzero(most > max(best[0], 0))
    # The words of a component stay side by side, as `_greatest` needs.
    unsearched = hopeful = hopeful[roots[hopeful].argsort(kind="stable")]
    # A row for each of the latest searches, with its distance to each hopeful word.
    searches: NDArray[np.unsignedinteger] = np.zeros((0, len(hopeful)), np.uint8)
    to_outliers = np.zeros(len(roots), np.int64)
    from_center = True
    while len(hopeful):
        deadline.check()
        if from_center:
            unsearched = unsearched[np.isin(roots[unsearched], roots[hopeful], kind="table")]
            among, merit = unsearched, -to_outliers[unsearched]
        else:
            among, merit = hopeful, searches.sum(axis=0, dtype=np.int64)
        sources = among[_best_of_each(roots[among], merit, degrees[among])]
        unsearched = unsearched[~np.isin(unsearched, sources, kind="table")]
        distances = _distances(graph, sources)
        if not from_center:
            to_outliers += distances
        from_center = not from_center
        if distances[at := int(distances.argmax())] > best[0]:
            a, b = sorted((int(sources[roots[sources] == roots[at]][0]), at))
            best = int(distances[at]), a, b
        latest = distances[hopeful].astype(np.min_scalar_type(2 * best[0]))
        searches = np.vstack((latest, searches[: _SEARCHES_KEPT - 1]))
        upper = (searches + _greatest(searches, roots[hopeful])).min(axis=0)
        kept = np.minimum(upper, most[hopeful]) > best[0]
        hopeful, searches = hopeful[kept], searches.compress(kept, axis=1)
    return best


def _distances(graph: PatternGraph, sources: NDArray[np.integer]) -> Ids:
    """The steps to each word from the nearest source, or -1."""
    distances = np.full(len(graph.words), -1, dtype=np.int32)
    new_words, new_patterns = np.ones(len(graph.words), bool), np.ones(len(graph.places), bool)
    frontier, steps = _first_met(sources, new_words), 0
    while len(frontier):
        distances[frontier] = steps
        patterns = _first_met(graph.patterns.gather(frontier), new_patterns)
        frontier, steps = _first_met(graph.members.gather(patterns), new_words), steps + 1
    return distances


def _first_met(ids: NDArray[np.integer], new: NDArray[np.bool_]) -> NDArray[np.integer]:
    """Those of `ids` that are marked as `new`, each once. It takes their marks away."""
    if 32 * len(ids) < len(new):
        # For a few, a sort is quicker than a pass over all the marks.
        ids = np.sort(ids[new[ids]])
        ids = np.concatenate((ids[:1], ids[1:][ids[1:] != ids[:-1]]))
        new[ids] = False
        return ids
    before = new.copy()
    new[ids] = False
    return np.flatnonzero(before ^ new)


def _best_of_each(
    roots: Ids, merit: NDArray[np.int64], tie_break: NDArray[np.int64]
) -> NDArray[np.intp]:
    """The position of each component's best word."""
    score = merit * (int(tie_break.max()) + 1) + tie_break
    winners = np.flatnonzero(score == _greatest(score, roots))
    return winners[np.flatnonzero(np.diff(roots[winners], prepend=-1))]


def _greatest(values: NDArray[Any], roots: Ids) -> NDArray[Any]:
    """For each word, the greatest value of a word of its component, in each row of `values`."""
    firsts = np.flatnonzero(np.diff(roots, prepend=-1))
    greatest: NDArray[Any] = np.maximum.reduceat(values, firsts, axis=-1)
    return greatest.repeat(np.diff(firsts, append=len(roots)), axis=-1)
