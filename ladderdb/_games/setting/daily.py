"""The puzzle of a date, with nothing stored.

A hash puts each pair in one of 1,024 classes, and a day draws only from its own class. So no pair
recurs within 1,024 days, and an edit moves only the days whose pairs it touches. With few pairs
some classes would be empty, so then the best pairs simply take turns.
"""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ladderdb._games.setting.candidates import Batch, EligiblePairs, Partners
from ladderdb._games.setting.graph import Mask, Numbers
from ladderdb._games.setting.hashing import hashed, mixed
from ladderdb._games.setting.preferences import (
    flaws,
    grades,
    kinds_of_ends,
    length_groups,
    preferred_pairs,
)
from ladderdb._games.setting.request import Pair, Request, either_way
from ladderdb._model.rules import changed
from ladderdb._search.solver import Solver

CYCLE = 1024
# With 16 pairs a class on average, about one series in 10,000 has an empty class.
_PLENTY = 16 * CYCLE
# A day takes the best pair of so many anchors, and looks at more only if they have none.
_ANCHORS_COMPARED = 640


def daily_pair(solver: Solver, request: Request, day: datetime.date) -> Pair | None:
    request = request._replace(seed=_series(solver, request))
    # The cache key. The seed alone would not do, since `_series` leaves out rules set to 0.
    asked = request, solver.word_filter, tuple(solver.rules.moves)
    remember = solver.index.remember
    if remember(("plenty of pairs", asked), 500, lambda: _has_plenty(solver, request)):
        for eligible in _groups(solver, request):
            if pair := _from_class(eligible, day):
                return pair
    pairs = remember(("daily pairs", asked), 200 * CYCLE, lambda: _taking_turns(solver, request))
    return pairs[day.toordinal() % len(pairs)] if pairs else None


def _series(solver: Solver, request: Request) -> str:
    """A seed made of the arguments, so that an easy and a hard game get unrelated puzzles."""
    rules = changed(solver.rules) | {"avoid": sorted(solver.word_filter.avoid)}
    given = {
        "steps": request.steps,
        "length": request.length,
        "start": request.start,
        "end": request.end,
        "ends": request.ends,
        "unique": request.unique,
        **{name: value for name, value in rules.items() if name not in ("timeout", "unlisted")},
    }
    return str(hashed(request.seed, *(f"{name}={it}" for name, it in sorted(given.items()) if it)))


def _groups(solver: Solver, request: Request) -> Iterator[EligiblePairs]:
    """The pairs with the best kind of ends. If those are few, `_taking_turns` adds the others."""
    ends = kinds_of_ends(solver, request)[0]
    for lengths in length_groups(solver, request):
        yield EligiblePairs(solver, request, lengths, ends)


def _has_plenty(solver: Solver, request: Request) -> bool:
    """Whether there are pairs enough for every class to have some."""

    def are_plenty(batches: Callable[[EligiblePairs], Iterator[Batch]]) -> bool:
        # Unless an end is given, a pair is met from both of its ends.
        times = 1 if request.start or request.end else 2
        wanted = (_PLENTY + len(request.excluded)) * times
        for eligible in _groups(solver, request):
            for batch in batches(eligible):
                if (wanted := wanted - int(np.count_nonzero(batch.pars))) <= 0:
                    return True
        return False

    # If too few pairs have the par, there is no need to search for their solutions.
    return are_plenty(lambda it: it.at_par(it.anchors)) and are_plenty(
        lambda it: it.batches(it.anchors, grades(it)[-1])
    )


def _taking_turns(solver: Solver, request: Request) -> list[Pair]:
    """The best pairs, shuffled, for the days to go through again and again."""
    pairs = islice(preferred_pairs(solver, request), CYCLE)
    return sorted(pairs, key=lambda pair: hashed(request.seed, *pair))


def _from_class(eligible: EligiblePairs, day: datetime.date) -> Pair | None:
    """The best pair of the day's class. Anchors are tried in an order that the day decides."""
    shuffled = mixed(eligible.hashes + np.uint64(hashed(eligible.request.seed, day)))
    anchors = eligible.anchors_by(shuffled)
    for first in range(0, len(anchors), _ANCHORS_COMPARED):
        some = anchors[first : first + _ANCHORS_COMPARED]
        if len(eligible.ends) < CYCLE:
            # Many anchors then have no end in the class at all, and need no search.
            realms = eligible.board.graph.realms
            pairs = _in_class(eligible, some[:, None], eligible.ends, day)
            some = some[(pairs & (realms[some, None] == realms[eligible.ends])).any(axis=1)]
        for grade in grades(eligible):
            if pair := _least_flawed(eligible, eligible.partners(some, grade), day):
                return pair
    return None


def _in_class(
    eligible: EligiblePairs, anchors: Numbers | int, ends: Numbers, day: datetime.date
) -> Mask:
    """Whether each pair is in the day's class."""
    classes = mixed(eligible.hashes[anchors] + eligible.hashes[ends]) % np.uint64(CYCLE)
    found: Mask = classes == day.toordinal() % CYCLE
    return found


def _least_flawed(
    eligible: EligiblePairs, every: Iterator[Partners], day: datetime.date
) -> Pair | None:
    """The first pair of the day's class that has the fewest flaws, and then the nearest par."""
    request = eligible.request
    # The par is drawn first, or the longest would win nearly always.
    pars = request.steps.most - request.steps.least + 1
    drawn = request.steps.least + hashed(request.seed, day, "steps") % pars
    best: dict[tuple[int, int], Pair] = {}
    for partners in every:
        todays = partners.only(_in_class(eligible, partners.anchor, partners.words, day))
        if not len(todays.words):
            continue
        each = todays.words.tolist(), todays.steps.tolist(), flaws(eligible, todays).tolist()
        for word, steps, flaw in zip(*each, strict=True):
            pair = eligible.pair(todays.anchor, word)
            if either_way(pair) not in request.excluded:
                best.setdefault((flaw, abs(steps - drawn)), pair)
        if (0, 0) in best:
            break
    return best[min(best)] if best else None
