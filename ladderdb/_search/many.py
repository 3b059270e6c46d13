"""Finding the ladders of a list of pairs ahead of their turn, on every core."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple

from ladderdb._model.ladder import Ladder
from ladderdb._model.rules import Rules
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index
from ladderdb._search.quick import QuickSolver

_PAIRS_AHEAD = 2000


class _Job(NamedTuple):
    """One call of the kernel, and where in their window its pairs are."""

    places: list[int]
    ladders: Future[list[tuple[str, ...] | None]]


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
                found.update(zip(places, solver.ladders(ladders.result()), strict=True))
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
        # Any other kind of pair might be used up by a look at it.
        if type(pair) in (tuple, list) and len(pair) == 2 and (spelled := solver.ends(*pair)):
            ends[at] = spelled
            by_length[len(index.letters.split(spelled[0]))].append(at)
    jobs = []
    for length, places in by_length.items():
        if search := solver.search(length):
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
