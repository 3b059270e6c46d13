"""A dictionary seen through some rules: the graph that searches walk."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from collections.abc import Set as AbstractSet
from itertools import compress
from typing import NamedTuple

from ladderdb._errors import InvalidInputError
from ladderdb._rules import Rules
from ladderdb._search import moves
from ladderdb._search.bfs import Graph, Level
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import ALONE, Column, Entry, Index
from ladderdb._search.ranking import commonness

# Unstored moves take long to find, so the clock is read between batches of this many words.
_BATCH = 20_000


class End(NamedTuple):
    """A word that the user named. `entry` is `None` if it is not listed."""

    word: str
    length: int
    entry: Entry | None


class Bars:
    """Which listed words the rules keep a ladder off."""

    def __init__(self, index: Index, rules: Rules) -> None:
        self._index = index
        self.avoid = frozenset(map(index.letters.word, rules.avoid))
        self.hidden_too = not rules.include_hidden
        self.floor: float | None = None
        if rules.top is not None or rules.min_frequency is not None:
            require_frequencies(index, "--top" if rules.top else "--min-frequency")
            floors = [rules.min_frequency, rules.top and index.ranking().floor(rules.top)]
            self.floor = max((float(f) for f in floors if f is not None), default=None)

    def unbarred(self, length: int, words: AbstractSet[str]) -> AbstractSet[str]:
        """Drop the avoided and the hidden words. The floor needs a look at each word's row."""
        if self.avoid:
            words = words - self.avoid
        if self.hidden_too and (hidden := self._index.hidden(length)):
            words = words - hidden
        return words

    def allowed(self, words: Iterable[str]) -> list[str]:
        """Those of some listed words that may be offered, in order."""
        kept: list[str] = []
        for length, group in by_length(self._index, words).items():
            unbarred = self.unbarred(length, group)
            if self.floor is None:
                kept += unbarred
            else:
                entries = self._index.entries(length, unbarred)
                kept += [w for w, entry in entries.items() if commonness(entry[0]) >= self.floor]
        return sorted(kept)

    def whole_length(self, length: int, spanning: int = 0) -> list[str]:
        """Every word of a length that may be offered, in order.

        With `spanning`, only those whose component has room for a ladder of so many steps.
        """
        column, floor = roomy(self._index, length, spanning), commonness(self.floor)
        barred = self.avoid | self._index.hidden(length) if self.hidden_too else self.avoid
        return [
            word
            for word, frequency in zip(column.words, column.frequencies, strict=True)
            if word not in barred and commonness(frequency) >= floor
        ]


class RuledGraph:
    """The words that `bars` allows, and `ends`, which are exempt from them and may be unlisted."""

    def __init__(
        self,
        index: Index,
        allowed_moves: Collection[str],
        bars: Bars,
        ends: Sequence[End],
        deadline: Deadline,
    ) -> None:
        self._index = index
        self._moves = allowed_moves
        self._bars = bars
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
        groups = {self._length: inner} if self._length else by_length(self._index, inner)
        for length, words in groups.items():
            if words := self._bars.unbarred(length, words):
                found.update(self._neighbors(length, words, self._bars.floor))
        for word in self._into_unlisted.keys() & found.keys():
            found[word] = [*found[word], *self._into_unlisted[word]]
        return found

    def _neighbors(self, length: int, words: Collection[str], floor: float | None) -> Level:
        found = self._index.links(length, words, floor)
        if "change" not in self._moves:
            found = dict.fromkeys(found, ())
        self._add_unstored_moves(length, found)
        return found

    def _add_unstored_moves(self, length: int, found: dict[str, Sequence[str]]) -> None:
        for name, find in (("resize", moves.resizes), ("anagram", moves.anagrams)):
            if name in self._moves:
                words = list(found)
                for at in range(0, len(words), _BATCH):
                    self._deadline.check()
                    for word, more in find(self._index, length, words[at : at + _BATCH]).items():
                        found[word] = [*found[word], *more]

    def _link_ends(self, ends: set[End]) -> None:
        listed = [end.word for end in ends if end.entry]
        for length, words in by_length(self._index, listed).items():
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


class Remembered:
    """A graph that reads each word once, for work that passes over it many times."""

    def __init__(self, graph: Graph, deadline: Deadline) -> None:
        self._graph = graph
        self._deadline = deadline
        self._asked: set[str] = set()
        self._known: dict[str, Sequence[str]] = {}

    def expand(self, frontier: AbstractSet[str]) -> Level:
        self._deadline.check()
        if new := frontier - self._asked:
            self._known.update(self._graph.expand(new))
            self._asked |= new
        known = self._known
        return {word: known[word] for word in frontier if word in known}


def roomy(index: Index, length: int, steps: int) -> Column:
    """The words whose component is large enough to hold a ladder of so many changes."""
    if steps <= 0:
        return index.column(length)
    known = index.lengths.get(length)
    if known is None or (known.figures and known.figures.largest_component <= steps):
        return Column((), (), ())
    column = index.column(length)
    large = {c for c, size in Counter(column.components).items() if size > steps} - {ALONE}
    kept = [component in large for component in column.components]
    words, frequencies, components = column
    return Column(
        list(compress(words, kept)),
        list(compress(frequencies, kept)),
        list(compress(components, kept)),
    )


def by_length(index: Index, words: Iterable[str]) -> dict[int, set[str]]:
    groups: dict[int, set[str]] = {}
    for word in words:
        groups.setdefault(len(index.letters.split(word)), set()).add(word)
    return groups


def frequencies(index: Index, words: Iterable[str]) -> dict[str, float | None]:
    """The frequency of each listed word of `words`, whatever their lengths."""
    return {
        word: entry[0]
        for length, group in by_length(index, words).items()
        for word, entry in index.entries(length, group).items()
    }


def require_frequencies(index: Index, flag: str) -> None:
    if not index.has_frequencies:
        raise InvalidInputError(
            f"{flag} needs frequencies, and this dictionary has none. Load a list with counts "
            "(add --frequencies-only to keep its words out), or one sorted by use with --ranked."
        )
