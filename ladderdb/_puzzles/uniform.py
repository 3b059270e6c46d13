"""Pairs for data sets: of each par an equal share, and within it every pair equally likely.

A hash gives each pair a lot and a direction, and the lowest lots win. Searching from every word
would make that exact, but is too dear for a few puzzles from a large list. So the anchors are a
random share of the words, which grows until the pairs drawn seldom have an anchor in common.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from ladderdb._model.errors import NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._puzzles.distance_levels import SOURCES, Numbers
from ladderdb._puzzles.eligible import Batch, EligiblePairs, length_groups
from ladderdb._puzzles.hashing import Hashes, hashed, mixed
from ladderdb._puzzles.request import Pair, Request, either_way
from ladderdb._search.solver import Solver

_FIRST_ANCHORS = 512
_FEWEST_ANCHORS = 200
# Rows are unpacked into 64 bytes each, and then into pairs, so many at a time.
_ROWS = 4096
_LARGEST_HASH = 2**64 - 1


class _Draw:
    """The pairs of one par that have the lowest lots so far."""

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
        self._sum += int(pairs_of_each_anchor.sum())
        self._sum_of_squares += int((pairs_of_each_anchor**2).sum())

    def has_enough(self) -> bool:
        """By the effective number of anchors, which a few with most of the pairs would lower."""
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
    parts = [EligiblePairs(solver, request, group, "any") for group in groups]
    total, done = sum(len(part.anchors) for part in parts), 0
    for low, high in _growing_ranges(total, max(_FIRST_ANCHORS, count)):
        for number, part in enumerate(parts):
            hashes = part.hashes[part.anchors]
            for batch in part.batches(part.anchors[(hashes >= low) & (hashes <= high)]):
                progress("Drawing pairs", done := done + len(batch.anchors), total)
                _enter(batch, part, number, draws, one_way=not (request.start or request.end))
        if all(draw.has_enough() for draw in draws.values()):
            break
    columns = []
    for par, draw in draws.items():
        pairs = [it for it in draw.winners(parts) if either_way(it) not in request.excluded]
        if len(pairs) < draw.wanted:
            raise _too_few(par, len(pairs), draw.wanted)
        columns.append(pairs[: draw.wanted])
    return [pair for row in zip_longest(*columns) for pair in row if pair]


def _shares(solver: Solver, request: Request, count: int) -> dict[int, int]:
    """How many puzzles of each par. The seed says which pars get what does not divide."""
    pars = range(request.steps.least, request.steps.most + 1)
    if not pars or pars[-1] >= solver.index.total():
        raise _too_few(max(request.steps), 0, 1)
    share, rest = divmod(count, len(pars))
    lucky = set(sorted(pars, key=lambda par: hashed(request.seed, par))[:rest])
    return {par: share + 1 if par in lucky else share for par in pars if share or par in lucky}


def _too_few(par: int, found: int, wanted: int) -> NoLadderError:
    said = f"Only {found:,} of the {wanted:,} puzzles" if found else "No puzzles"
    return NoLadderError(
        f"{said} of par {par} exist, and {option('uniform')} gives each par an equal share. "
        f"Try other {option('steps')}, a smaller {option('count')}, or fewer rules.",
        code="no_puzzle",
    )


def _growing_ranges(total: int, first: int) -> Iterator[tuple[np.uint64, np.uint64]]:
    """Ranges of hashes that hold about `first` of `total` words, then twice that in all, ..."""
    low, high = 0, _LARGEST_HASH * first // max(total, 1)
    while low <= _LARGEST_HASH:
        yield np.uint64(low), np.uint64(min(high, _LARGEST_HASH))
        low, high = high + 1, 2 * high


def _enter(
    batch: Batch, part: EligiblePairs, number: int, draws: dict[int, _Draw], *, one_way: bool
) -> None:
    """Give every pair of a batch its lot. With `one_way`, it counts from just one of its ends."""
    while batch.reaches:
        # Taken out, so that they are freed before the next batch is searched.
        reach = batch.reaches.pop()
        if (draw := draws.get(reach.steps)) is None:
            continue
        pairs_of_each_anchor = np.zeros(SOURCES, dtype=np.intp)
        for first in range(0, len(reach.words), _ROWS):
            some = slice(first, first + _ROWS)
            bits = np.unpackbits(reach.solvable[some].astype("<u8").view("u1"), bitorder="little")
            row, column = np.divmod(np.flatnonzero(bits.view(bool)), SOURCES)
            pairs_of_each_anchor += np.bincount(column, minlength=SOURCES)
            anchors, partners = batch.anchors[column], reach.words[some][row]
            lots = mixed(part.hashes[anchors] + part.hashes[partners])
            low = np.flatnonzero(lots <= draw.limit)
            if one_way:
                forward = part.hashes[anchors[low]] < part.hashes[partners[low]]
                low = low[forward == (lots[low] % np.uint64(2) == 0)]
            draw.add(lots[low], number, anchors[low], partners[low])
        draw.weigh(pairs_of_each_anchor)
