"""The puzzle of a day, with nothing stored.

A hash puts each pair in one of 1,024 classes, and a day draws only from its own class. So no pair
recurs within 1,024 days, and an edit moves only the days whose pairs it touches. With few pairs
some classes would be empty, so then the best pairs simply take turns.
"""

from __future__ import annotations

import datetime
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ladderdb._model.rules import changed
from ladderdb._puzzles.eligible import EligiblePairs, choices_of_ends, length_groups
from ladderdb._puzzles.hashing import hashed, mixed
from ladderdb._puzzles.preferred import preferred_pairs
from ladderdb._puzzles.request import Pair, Request, either_way
from ladderdb._search.solver import Solver

CYCLE = 1024
# With 16 pairs a class on average, about one series in 10,000 has an empty class.
_PLENTY = 16 * CYCLE
# After this many anchors without a flawless pair of the day's par, the best so far will do.
_PATIENCE = 640


class _Choice(NamedTuple):
    """Lesser is better. `steps_off` is how far its par is from the one drawn for the day."""

    flaws: int
    steps_off: int
    pair: Pair


def daily_pair(solver: Solver, request: Request, day: datetime.date) -> Pair | None:
    request = request._replace(seed=_series(solver, request))
    if _has_plenty(solver, request):
        for eligible in _groups(solver, request):
            if pair := _from_class(eligible, request, day):
                return pair
    pairs = solver.index.remember(
        ("daily pairs", request), 200 * CYCLE, lambda: _taking_turns(solver, request)
    )
    return pairs[day.toordinal() % len(pairs)] if pairs else None


def _series(solver: Solver, request: Request) -> str:
    """A seed made of every argument, so that two sizes of a game never run in step."""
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
    """Only the best choice of ends. Where those are few, taking turns makes the most of them."""
    ends = choices_of_ends(solver, request)[0]
    for lengths in length_groups(solver, request):
        yield EligiblePairs(solver, request, lengths, ends)


def _has_plenty(solver: Solver, request: Request) -> bool:
    def count() -> bool:
        # Unless an end is given, a pair is met from both of its ends.
        times = 1 if request.start or request.end else 2
        wanted = (_PLENTY + len(request.excluded)) * times
        for eligible in _groups(solver, request):
            for batch in eligible.batches(eligible.anchors):
                wanted -= sum(int(np.bitwise_count(it.solvable).sum()) for it in batch.reaches)
                if wanted <= 0:
                    return True
        return False

    return solver.index.remember(("plenty of pairs", request), 500, count)


def _taking_turns(solver: Solver, request: Request) -> list[Pair]:
    pairs = islice(preferred_pairs(solver, request), CYCLE)
    return sorted(pairs, key=lambda pair: hashed(request.seed, *pair))


def _from_class(eligible: EligiblePairs, request: Request, day: datetime.date) -> Pair | None:
    anchors, hashes = eligible.anchors, eligible.hashes
    shuffled = mixed(hashes[anchors] + np.uint64(hashed(request.seed, day)))
    anchors = anchors[np.lexsort((shuffled, eligible.vocabulary.inflected[anchors]))]
    # The par is drawn first, or the longest would win nearly always.
    pars = request.steps.most - request.steps.least + 1
    drawn = request.steps.least + hashed(request.seed, day, "steps") % pars
    best: _Choice | None = None
    every = chain.from_iterable(map(eligible.partners, eligible.batches(anchors)))
    for tried, partners in enumerate(every):
        classes = mixed(hashes[partners.words] + hashes[partners.anchor]) % np.uint64(CYCLE)
        todays = partners.only(classes == day.toordinal() % CYCLE)
        if len(todays.words):
            for word, steps, flaws in zip(
                todays.words.tolist(),
                todays.steps.tolist(),
                eligible.flaws(todays).tolist(),
                strict=True,
            ):
                pair = eligible.pair(todays.anchor, word)
                choice = _Choice(flaws, abs(steps - drawn), pair)
                if either_way(pair) not in request.excluded and _is_better(choice, best):
                    best = choice
        if best and (best.flaws == best.steps_off == 0 or tried >= _PATIENCE):
            break
    return best.pair if best else None


def _is_better(choice: _Choice, best: _Choice | None) -> bool:
    """Of equals the first stays, since the alphabet is no merit."""
    return not best or (choice.flaws, choice.steps_off) < (best.flaws, best.steps_off)
