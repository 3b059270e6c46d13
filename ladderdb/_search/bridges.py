"""The missing words that would join two words which no ladder joins."""

from __future__ import annotations

from collections.abc import Container, Sequence
from itertools import combinations
from typing import NamedTuple

from ladderdb._search.bfs import levels_from
from ladderdb._search.no_ladder import why_not
from ladderdb._search.ruled_graph import End
from ladderdb._search.solver import Solver

# A word's letters before, between and after two places.
_Rest = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]


class _Letters(NamedTuple):
    first: set[str]
    second: set[str]


def bridges(solver: Solver, start: End, end: End) -> list[str]:
    """The unlisted strings that would each join `start` to `end`, in order.

    Take a word that the start can reach and one that the end can, which differ in just two places.
    A string with one place from each is one change from both.
    """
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
        ours = _letters_at(few, i, j)
        solver.deadline.check()
        for (head, middle, tail), theirs in _letters_at(many, i, j, ours).items():
            mine = ours[head, middle, tail]
            for firsts, seconds in ((mine.first, theirs.second), (theirs.first, mine.second)):
                for first in firsts:
                    solver.deadline.check()
                    for second in seconds:
                        letters = [*head, first, *middle, second, *tail]
                        # With sequences as letters, joined letters can read back as other ones.
                        if list(split(word := "".join(letters))) == letters:
                            found.add(word)
    return sorted(
        found - solver.index.entries(start.length, found).keys() - solver.word_filter.avoid
    )


def _letters_at(
    words: list[Sequence[str]], i: int, j: int, wanted: Container[_Rest] | None = None
) -> dict[_Rest, _Letters]:
    """For the words that are alike outside two places, the letters that they have there."""
    found: dict[_Rest, _Letters] = {}
    for word in words:
        rest = tuple(word[:i]), tuple(word[i + 1 : j]), tuple(word[j + 1 :])
        if wanted is None or rest in wanted:
            letters = found.get(rest) or found.setdefault(rest, _Letters(set(), set()))
            letters.first.add(word[i])
            letters.second.add(word[j])
    return found
