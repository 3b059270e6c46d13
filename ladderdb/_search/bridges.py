"""The missing words that would join two words which no ladder joins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ladderdb._search.bfs import levels_from
from ladderdb._search.ruled_graph import End
from ladderdb._search.solver import Solver
from ladderdb._search.solving import why_not


def bridges(solver: Solver, start: End, end: End) -> list[str]:
    """A bridge stands between two words, one from each side, that differ in two places."""
    if start.length != end.length:
        raise why_not(solver, start, end)
    if solver.shortest(start, end):
        return []
    graph, split = solver.graph(start, end), solver.index.letters.split
    sides = [
        [split(w) for level in levels_from(graph, e.word) for w in level] for e in (start, end)
    ]
    few, many = sorted(sides, key=len)
    found = set()
    for i, j in combinations(range(start.length), 2):
        solver.deadline.check()
        alike: dict[tuple[str, ...], list[Sequence[str]]] = {}
        for a in few:
            alike.setdefault((*a[:i], *a[i + 1 : j], *a[j + 1 :]), []).append(a)
        for b in many:
            for a in alike.get((*b[:i], *b[i + 1 : j], *b[j + 1 :]), ()):
                for letters in _between(a, b, i, j):
                    # With sequences as letters, joined letters can read back as other ones.
                    if list(split("".join(letters))) == letters:
                        found.add("".join(letters))
    return sorted(
        found - solver.index.entries(start.length, found).keys() - solver.word_filter.avoid
    )


def _between(a: Sequence[str], b: Sequence[str], *places: int) -> Iterator[list[str]]:
    for at in places:
        yield [*a[:at], b[at], *a[at + 1 :]]
