"""Solving many pairs by the compiled search, without the overhead of a `Solver` for each.

That search takes less time than `Solver` does to check and describe its words, so `QuickSolver` is
nearly twice as fast for a batch (`benchmarks/twins.py`), and keeps a snapshot ahead of NetworKit.
It answers only the usual question: two listed words, and changes only. For anything else, and for a
bad word or no ladder, it gives `None` and the caller asks `Solver`. `with_ladders` runs it on every
core.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, NamedTuple

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.results import Ladder
from ladderdb._model.rules import CHANGE_ONLY, Rules
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Awaited, Index, MemorySearch
from ladderdb._search.word_filter import WordFilter


class QuickSolver:
    """Answers any number of questions under one set of rules. It keeps no time limit."""

    def __init__(self, index: Index, rules: Rules) -> None:
        self.rules = rules
        self._index = index
        self._folds, self._split = bool(index.letters.fold), index.letters.split
        self._word_filter = WordFilter.of(index, rules)
        self._searches: dict[int, MemorySearch] = {}

    def ends(self, start: object, end: object) -> tuple[str, str] | None:
        """A user's two words as the dictionary spells them."""
        if type(start) is not str or type(end) is not str:
            return None
        ends, both = (start, end), start + end
        # Without folding, the letters a to z are spelled as they are typed.
        if self._folds or not (both.isascii() and both.isalpha() and both.islower()):
            try:
                ends = self._index.letters.word(start), self._index.letters.word(end)
            except InvalidInputError:
                return None
        return ends if self._word_filter.avoid.isdisjoint(ends) else None

    def search(self, length: int) -> MemorySearch | None:
        search = self._searches.get(length)
        if search is None and self.rules.moves == CHANGE_ONLY:
            search = self._index.memory_search(length, self._word_filter)
            if search is not None:
                self._searches[length] = search
        return search

    def _within_steps(self, words: tuple[str, ...] | None) -> Ladder | None:
        if words is None:
            return None
        steps, max_steps = len(words) - 1, self.rules.max_steps
        if max_steps is not None and steps > max_steps:
            return None
        return Ladder(words=words, moves=("change",) * steps, cost=steps, unlisted=())

    def ladders(self, found: Sequence[tuple[str, ...] | None]) -> list[Ladder | None]:
        """Turn the words that searches found into ladders, reading all their spellings at once."""
        if self._folds:
            shown = self._index.spellings(chain.from_iterable(filter(None, found)))
            found = [words and tuple(shown[word] for word in words) for words in found]
        return list(map(self._within_steps, found))

    def solve(self, start: object, end: object) -> Ladder | None:
        if ends := self.ends(start, end):
            length = len(self._split(ends[0]))
            if search := self._searches.get(length) or self.search(length):
                words = search.best(*ends)
                return self.ladders([words])[0] if self._folds else self._within_steps(words)
        return None


_PAIRS_AHEAD = 2000


class _Job(NamedTuple):
    """One call of the kernel, and where in their window its pairs are."""

    places: list[int]
    ladders: Awaited


def with_ladders(
    index: Index, rules: Rules, pairs: Iterable[Any]
) -> Iterator[tuple[Any, Ladder | None]]:
    """Each pair in order, with its ladder if `QuickSolver` can give it."""
    solver = QuickSolver(index, rules)
    threads = ThreadPoolExecutor(_cores(), "ladderdb-search")
    unread = iter(pairs)
    window: list[Any] = []
    jobs: list[_Job] = []
    try:
        while (upcoming := list(islice(unread, _PAIRS_AHEAD))) or window:
            # A timeout is for one pair, and what is read here is for all of them.
            index.stop_at(Deadline(None))
            # The threads work on the next window while the caller goes through this one.
            upcoming_jobs = _started(index, solver, upcoming, threads)
            found: dict[int, Ladder | None] = {}
            for places, ladders in jobs:
                found.update(zip(places, solver.ladders(ladders()), strict=True))
            yield from zip(window, map(found.get, range(len(window))), strict=True)
            window, jobs = upcoming, upcoming_jobs
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _started(
    index: Index, solver: QuickSolver, window: list[Any], threads: ThreadPoolExecutor
) -> list[_Job]:
    ends: dict[int, tuple[str, str]] = {}
    by_length = defaultdict[int, list[int]](list)
    for at, pair in enumerate(window):
        # Any other kind of pair might be an iterator, which reading here would use up.
        if type(pair) in (tuple, list) and len(pair) == 2 and (spelled := solver.ends(*pair)):
            ends[at] = spelled
            by_length[len(index.letters.split(spelled[0]))].append(at)
    jobs = []
    for length, places in by_length.items():
        if search := solver.search(length):
            size = min(search.pairs_per_call, _PAIRS_AHEAD // _cores() + 1)
            for first in range(0, len(places), size):
                some = places[first : first + size]
                ladders = search.best_of_each([ends[at] for at in some], threads)
                jobs.append(_Job(some, ladders))
    return jobs


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
