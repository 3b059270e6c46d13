"""Pairs for data sets: an equal share of each par, and within it every pair equally likely.

A hash gives each pair a lot and a direction, and the lowest lots win. Searching from every word
would make that exact, but is too slow for a few puzzles from a large list. So the anchors are a
random share of the words, which grows until the pairs drawn seldom have an anchor in common.
Start at `uniform_pairs`.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from ladderdb._games.setting.board import LAST_TIER
from ladderdb._games.setting.candidates import Batch, EligiblePairs, Grade
from ladderdb._games.setting.graph import Numbers
from ladderdb._games.setting.hashing import Hashes, hashed, mixed
from ladderdb._games.setting.no_puzzle import blamed, in_the_way
from ladderdb._games.setting.preferences import length_groups
from ladderdb._games.setting.request import Pair, Request, Span, either_way
from ladderdb._model.errors import NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._search.solver import Solver

_FIRST_ANCHORS = 512
_FEWEST_ANCHORS = 200
# To bound memory, the pairs of so many ends at a time are listed.
_ENDS_AT_ONCE = 4096
_LARGEST_HASH = 2**64 - 1
_ANY_LADDER = Grade(LAST_TIER, in_print=False)


class _Draw:
    """A random sample of the pairs of one par: those with the lowest lots so far.

    A pair's lot is a hash of the seed and its words. The draw keeps `spare` more than are `wanted`,
    in case excluded pairs are among them. A lot above `limit` can no longer win.
    """

    def __init__(self, wanted: int, spare: int) -> None:
        self.wanted = wanted
        self.limit = np.uint64(_LARGEST_HASH)
        self._kept = wanted + spare
        self._lots: list[Hashes] = []
        self._pairs: list[Numbers] = []
        self._held = self._sum = self._sum_of_squares = 0

    def add(self, lots: Hashes, part: int, anchors: Numbers, partners: Numbers) -> None:
        self._lots.append(lots)
        self._pairs.append(np.column_stack((np.full(len(lots), part), anchors, partners)))
        self._held += len(lots)
        if self._held > 2 * self._kept:
            self._drop_losers()

    def _drop_losers(self) -> None:
        lots = np.concatenate(self._lots)
        lowest = lots.argsort()[: self._kept]
        self._lots, self._pairs = [lots[lowest]], [np.concatenate(self._pairs)[lowest]]
        self._held = len(lowest)
        if self._held == self._kept:
            self.limit = lots[lowest[-1]]

    def weigh(self, pairs_of_each_anchor: Numbers) -> None:
        """Record how many pairs some more anchors have, for `has_enough`."""
        self._sum += int(pairs_of_each_anchor.sum())
        self._sum_of_squares += int((pairs_of_each_anchor**2).sum())

    def has_enough(self) -> bool:
        """Whether enough anchors have been searched for the sample to be fair.

        They are counted as an effective sample size, which is low if a few have most of the pairs.
        """
        effective = self._sum**2 / max(self._sum_of_squares, 1)
        return self._held >= self._kept and effective >= max(self.wanted, _FEWEST_ANCHORS)

    def winners(self, parts: list[EligiblePairs]) -> Iterator[Pair]:
        if self._lots:
            self._drop_losers()
            for part, anchor, partner in self._pairs[0].tolist():
                yield parts[part].pair(anchor, partner)


def uniform_pairs(solver: Solver, request: Request, count: int, progress: Progress) -> list[Pair]:
    """The pars take turns, so that any first part of the list is balanced too."""
    shares = _shares(solver, request, count)
    draws = {par: _Draw(share, len(request.excluded)) for par, share in shares.items()}
    groups = length_groups(solver, request)
    parts = [EligiblePairs(solver, request, it, "any") for it in groups]
    total, done = sum(len(part.anchors) for part in parts), 0
    for low, high in _growing_ranges(total, max(_FIRST_ANCHORS, count)):
        for number, part in enumerate(parts):
            hashes = part.hashes[part.anchors]
            anchors = part.anchors[(hashes >= low) & (hashes <= high)]
            for batch in part.batches(anchors, _ANY_LADDER):
                progress("Drawing pairs", done := done + len(batch.anchors), total)
                _enter(batch, part, number, draws, one_way=not (request.start or request.end))
        if all(draw.has_enough() for draw in draws.values()):
            break
    columns = []
    for steps, draw in draws.items():
        pairs = [it for it in draw.winners(parts) if either_way(it) not in request.excluded]
        if len(pairs) < draw.wanted:
            of_par = request._replace(steps=Span(steps, steps))
            blockers = in_the_way(solver, of_par, len(pairs))
            raise _too_few_of_par(steps, len(pairs), draw.wanted, blockers)
        columns.append(pairs[: draw.wanted])
    return [pair for row in zip_longest(*columns) for pair in row if pair]


def _shares(solver: Solver, request: Request, count: int) -> dict[int, int]:
    """How many puzzles of each par. The seed picks the pars that get the remainder."""
    pars = range(request.steps.least, request.steps.most + 1)
    if not pars or pars[-1] >= solver.index.total():
        raise _too_few_of_par(max(request.steps), 0, 1, {})
    share, rest = divmod(count, len(pars))
    lucky = set(sorted(pars, key=lambda par: hashed(request.seed, par))[:rest])
    return {par: share + 1 if par in lucky else share for par in pars if share or par in lucky}


def _too_few_of_par(
    par: int, found: int, wanted: int, blockers: dict[str, object]
) -> NoLadderError:
    said = f"Only {found:,} of the {wanted:,} puzzles" if found else "No puzzles"
    return blamed(
        blockers,
        f"{said} of par {par} exist",
        f"{option('uniform')} gives each par an equal share. Try other {option('steps')}, a "
        f"smaller {option('count')}, or fewer rules",
    )


def _growing_ranges(total: int, first: int) -> Iterator[tuple[np.uint64, np.uint64]]:
    """Successive ranges of hashes that together cover them all.

    The first holds about `first` of `total` words, and each later one doubles the number so far.
    """
    low, high = 0, _LARGEST_HASH * first // max(total, 1)
    while low <= _LARGEST_HASH:
        yield np.uint64(low), np.uint64(min(high, _LARGEST_HASH))
        low, high = high + 1, 2 * high


def _enter(
    batch: Batch, part: EligiblePairs, number: int, draws: dict[int, _Draw], *, one_way: bool
) -> None:
    """Enter every pair of a batch in the draw of its par.

    A pair is met from both of its ends. With `one_way`, its lot says which of the two counts.
    """
    anchor_hashes, rows = part.hashes[batch.anchors], np.arange(len(batch.anchors) + 1)
    for steps, draw in draws.items():
        pairs_of_each_anchor = np.zeros(len(batch.anchors), dtype=np.intp)
        for first in range(0, len(part.ends), _ENDS_AT_ONCE):
            ends = part.ends[first : first + _ENDS_AT_ONCE]
            cells = np.flatnonzero(batch.pars[:, first : first + len(ends)] == steps)
            in_each_row = np.diff(cells.searchsorted(rows * len(ends)))
            pairs_of_each_anchor += in_each_row
            columns = cells - (rows[:-1] * len(ends)).repeat(in_each_row)
            lots = mixed(anchor_hashes.repeat(in_each_row) + part.hashes[ends].take(columns))
            low = np.flatnonzero(lots <= draw.limit)
            anchors, partners = batch.anchors[cells[low] // len(ends)], ends[columns[low]]
            lots = lots[low]
            if one_way:
                kept = (part.hashes[anchors] < part.hashes[partners]) == (lots % np.uint64(2) == 0)
                lots, anchors, partners = lots[kept], anchors[kept], partners[kept]
            draw.add(lots, number, anchors, partners)
        draw.weigh(pairs_of_each_anchor)
