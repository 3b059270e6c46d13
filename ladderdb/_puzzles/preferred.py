"""Every eligible pair, in the order in which a seed picks them: the best puzzles first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ladderdb._puzzles.distance_levels import Numbers
from ladderdb._puzzles.eligible import EligiblePairs, Partners, choices_of_ends, length_groups
from ladderdb._puzzles.hashing import hashed
from ladderdb._puzzles.request import Pair, Request, either_way
from ladderdb._search.solver import Solver

# After this many words in a row without a good puzzle, lesser ones will do.
_PATIENCE = 30
# How many of an anchor's partners are kept at first. Keeping all would take memory by the square.
_KEPT = 8


class _Ranked(NamedTuple):
    """An anchor, some of its partners in order, and whether even the best has a flaw."""

    anchor: int
    partners: list[int]
    flawed: bool


def preferred_pairs(solver: Solver, request: Request) -> Iterator[Pair]:
    """Each pair once, in one direction only."""
    seen = set(request.excluded)
    for ends, lengths in product(choices_of_ends(solver, request), length_groups(solver, request)):
        eligible = EligiblePairs(solver, request, lengths, ends)
        for anchor, partner in _in_turns(eligible, request):
            solver.deadline.check()
            pair = eligible.pair(anchor, partner)
            if (key := either_way(pair)) not in seen:
                seen.add(key)
                yield pair


def _in_turns(eligible: EligiblePairs, request: Request) -> Iterator[tuple[int, int]]:
    """Each anchor's best pair, then each one's second best, and so on."""
    anchors = eligible.anchors
    anchors = anchors[
        np.lexsort((eligible.hashes[anchors], eligible.vocabulary.inflected[anchors]))
    ]
    ranked: list[_Ranked] = []
    passed_over = []
    misses = 0
    for each in _ranked(eligible, request, anchors, _KEPT):
        ranked.append(each)
        if each.flawed and misses < _PATIENCE:
            passed_over.append((each.anchor, each.partners[0]))
            misses += 1
        else:
            misses = misses if misses >= _PATIENCE else 0
            yield each.anchor, each.partners[0]
    yield from passed_over
    turn, kept = 1, _KEPT
    while ranked:
        if turn == kept:
            kept *= 4
            ranked = list(_ranked(eligible, request, np.array([it.anchor for it in ranked]), kept))
        ranked = [each for each in ranked if turn < len(each.partners)]
        yield from ((each.anchor, each.partners[turn]) for each in ranked)
        turn += 1


def _ranked(
    eligible: EligiblePairs, request: Request, anchors: Numbers, kept: int
) -> Iterator[_Ranked]:
    for batch in eligible.batches(anchors):
        # A whole batch at once, so that a series that is put aside holds no large arrays.
        yield from [_best(eligible, request, it, kept) for it in eligible.partners(batch)]


def _best(eligible: EligiblePairs, request: Request, partners: Partners, kept: int) -> _Ranked:
    """Fewest flaws first, then by the seed."""
    flaws = eligible.flaws(partners)
    # The steps are drawn first, or the largest level would win nearly always.
    merit = flaws << 32 | _drawn_steps(
        partners, request.seed, eligible.graph.words[partners.anchor]
    )
    last = min(kept, len(merit)) - 1
    running = np.flatnonzero(merit <= np.partition(merit, last)[last])
    words = partners.words[running]
    # Odd, so that each anchor shuffles the words in its own way.
    shuffled = eligible.hashes[words] * (eligible.hashes[partners.anchor] | np.uint64(1))
    best = np.lexsort((shuffled, merit[running]))[:kept]
    return _Ranked(partners.anchor, words[best].tolist(), bool(flaws.min()))


def _drawn_steps(partners: Partners, *seed: object) -> Numbers:
    """For each partner, the place of its par in an order that `seed` decides."""
    least, most = int(partners.steps[0]), int(partners.steps[-1])
    if least == most:
        return np.zeros_like(partners.steps)
    hashes = np.array([hashed(*seed, steps) for steps in range(least, most + 1)], dtype=np.uint64)
    return hashes.argsort().argsort()[partners.steps - least]
