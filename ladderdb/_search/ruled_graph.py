"""A dictionary seen through some rules: the graph that searches walk."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from collections.abc import Set as AbstractSet
from functools import partial
from typing import NamedTuple

from ladderdb._search import moves
from ladderdb._search.bfs import Graph
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Entry, Index
from ladderdb._search.links import Level, joined
from ladderdb._search.word_filter import WordFilter


class End(NamedTuple):
    """A word that the user named. `entry` is `None` if it is not listed."""

    word: str
    length: int
    entry: Entry | None


class RuledGraph:
    """The words that the filter allows, and `ends`, which are exempt and may be unlisted."""

    def __init__(
        self,
        index: Index,
        allowed_moves: Collection[str],
        word_filter: WordFilter,
        ends: Sequence[End],
        deadline: Deadline,
    ) -> None:
        self._index = index
        self._moves = allowed_moves
        self._unstored_moves: list[Callable[[int, Collection[str]], Level]] = []
        if "resize" in allowed_moves:
            self._unstored_moves.append(moves.Resizes(index, deadline).of)
        if "anagram" in allowed_moves:
            self._unstored_moves.append(partial(moves.anagrams, index, deadline=deadline))
        self._word_filter = word_filter
        self._deadline = deadline
        self._length = ends[0].length if ends and "resize" not in allowed_moves else None
        self._ends: dict[str, Sequence[str]] = {}
        # No row names an unlisted end, so the moves that lead to one are kept here.
        self._into_unlisted: dict[str, list[str]] = {}
        self._link_ends(set(ends))

    def expand(self, frontier: AbstractSet[str]) -> Level:
        self._deadline.check()
        found = {word: links for word, links in self._ends.items() if word in frontier}
        inner = frontier - found.keys() if found else frontier
        groups = {self._length: inner} if self._length else self._index.by_length(inner)
        for length, words in groups.items():
            if words := self._word_filter.by_name(self._index, length, words):
                more = self._neighbors(length, words, self._word_filter.floor)
                found = found | more if found else more
        for word in self._into_unlisted.keys() & found.keys():
            found[word] = joined(found[word], self._into_unlisted[word])
        return found

    def read_ahead(self, words: AbstractSet[str], *, neighbors: bool) -> None:
        """The `ReadAhead` of a graph that keeps to one length."""
        assert self._length is not None
        words = self._word_filter.by_name(self._index, self._length, words)
        self._index.read_ahead(self._length, words, neighbors=neighbors)

    def _neighbors(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        found = self._index.links(length, words, floor)
        if "change" not in self._moves:
            found = dict.fromkeys(found, ())
        self._add_unstored_moves(length, found)
        return found

    def _add_unstored_moves(self, length: int, found: dict[str, Sequence[str]]) -> None:
        for find in self._unstored_moves:
            for word, more in find(length, list(found)).items():
                found[word] = joined(found[word], more)

    def _link_ends(self, ends: set[End]) -> None:
        listed = [end.word for end in ends if end.entry]
        for length, words in self._index.by_length(listed).items():
            self._ends.update(self._neighbors(length, words, None))
        split = self._index.letters.split
        for word, length, entry in ends:
            if entry:
                continue
            changes = moves.changes(self._index, length, word) if "change" in self._moves else []
            found: dict[str, Sequence[str]] = {word: changes}
            self._add_unstored_moves(length, found)
            self._ends.update(found)
            unlisted_ends = [
                other.word
                for other in ends
                if not other.entry
                and moves.move_between(split(word), split(other.word)) in self._moves
            ]
            for neighbor in (*found[word], *unlisted_ends):
                self._into_unlisted.setdefault(neighbor, []).append(word)


class CachedGraph:
    """A graph that reads each word once, for work that passes over it many times."""

    def __init__(self, graph: Graph, deadline: Deadline) -> None:
        self._graph = graph
        self._deadline = deadline
        self._known: dict[str, Sequence[str]] = {}
        self._left_out: set[str] = set()

    def expand(self, frontier: AbstractSet[str]) -> Level:
        self._deadline.check()
        known, left_out = self._known, self._left_out
        if new := {word for word in frontier if word not in known and word not in left_out}:
            known.update(self._graph.expand(new))
            left_out.update(word for word in new if word not in known)
        return {word: known[word] for word in frontier if word in known}
