"""Finding the ladders of a list of pairs ahead of their turn, on every core."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple

from ladderdb._model.errors import InvalidInputError
from ladderdb._search.deadline import Deadline
from ladderdb._search.solver import Solver

_PAIRS_AHEAD = 2000

Words = tuple[str, ...]


class _Job(NamedTuple):
    """One call of the kernel, and where in their window its pairs are."""

    places: list[int]
    ladders: Future[list[Words | None]]


def with_ladders(solver: Solver, pairs: Iterable[Any]) -> Iterator[tuple[Any, Words | None]]:
    """Each pair in order, with its best ladder of changes if the compiled search has found one.

    The others are left to the caller, who can search in other ways and say what is wrong.
    """
    threads = ThreadPoolExecutor(_cores(), "ladderdb-search")
    unread = iter(pairs)
    window: list[Any] = []
    jobs: list[_Job] = []
    try:
        while (upcoming := list(islice(unread, _PAIRS_AHEAD))) or window:
            # The threads work on the next window while the caller goes through this one.
            upcoming_jobs = _started(solver, upcoming, threads)
            found: dict[int, Words | None] = {}
            for job in jobs:
                found.update(zip(job.places, job.ladders.result(), strict=True))
            yield from zip(window, map(found.get, range(len(window))), strict=True)
            window, jobs = upcoming, upcoming_jobs
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _started(solver: Solver, window: list[Any], threads: ThreadPoolExecutor) -> list[_Job]:
    index, word_filter = solver.index, solver.word_filter
    spell, split, avoid = index.letters.word, index.letters.split, word_filter.avoid
    ends: dict[int, tuple[str, str]] = {}
    by_length = defaultdict[int, list[int]](list)
    for at, pair in enumerate(window):
        # Any other kind of pair might be used up by a look at it.
        if type(pair) in (tuple, list) and len(pair) == 2:
            try:
                start, end = ends[at] = spell(pair[0]), spell(pair[1])
            except InvalidInputError:
                continue
            if start not in avoid and end not in avoid:
                by_length[len(split(start))].append(at)
    # A timeout is for one pair, and copying a length into memory is for all of them.
    index.stop_at(Deadline(None))
    jobs = []
    for length, places in by_length.items():
        if search := index.memory_search(length, word_filter):
            size = min(search.pairs_per_call, _PAIRS_AHEAD // _cores() + 1)
            for first in range(0, len(places), size):
                some = places[first : first + size]
                ladders = threads.submit(search.best_of_each, [ends[at] for at in some])
                jobs.append(_Job(some, ladders))
    return jobs


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
