"""The pairs of words that could make the puzzles of a request.

A pair is eligible if its par is wanted, and a ladder of par steps keeps to the words that may be
shown. So there are two searches: one over every word, for the par, and one over the words of a
`Grade` of solution, which must find the same distance.

Both run from many words at a time. A word that is searched from is an *anchor*, and the words that
make a puzzle with it are its *partners*.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._games.setting.board import BYTES_PER_WORD, Board, board_for
from ladderdb._games.setting.graph import (
    BIT,
    SOURCES,
    Bits,
    Mask,
    Numbers,
    as_table,
    waves,
    with_forks,
)
from ladderdb._games.setting.hashing import Hashes, word_hashes
from ladderdb._games.setting.request import Pair, Request
from ladderdb._search.solver import Solver

# Which words may be ends. Each kind adds to the one before: familiar dictionary forms, the other
# familiar words but for function words, those too, and any word that the rules allow.
Ends = Literal["base", "familiar", "function", "any"]
Pars = NDArray[np.unsignedinteger]

# The pars of a request are cached if it has no more anchors times ends than this.
_MOST_CACHED = 8_000_000


class Grade(NamedTuple):
    """Solutions that keep to the words up to `tier`, and perhaps to steps that show in print."""

    tier: int
    in_print: bool


class Batch(NamedTuple):
    """Some anchors, each with a row that has its par with each end, or 0 if that is no partner."""

    anchors: Numbers
    pars: Pars


class Partners(NamedTuple):
    """The words that make a puzzle with an anchor, with the par of each."""

    anchor: int
    words: Numbers
    steps: Numbers

    def only(self, kept: Mask) -> Partners:
        return Partners(self.anchor, self.words[kept], self.steps[kept])


class _Known(NamedTuple):
    """What searches have found: some anchors' rows of `pars`, and the words with no partner."""

    pars: dict[int, Pars]
    too_near: Mask


class EligiblePairs:
    """The pairs that meet a request, and whose anchor has one of some lengths.

    Words go by their number on `board`. Give some of `anchors`, in any order, to `partners`.
    `hashes` holds the hash of the seed and each of `anchors` and `ends`.
    """

    def __init__(
        self, solver: Solver, request: Request, lengths: Sequence[int], kind: Ends
    ) -> None:
        self._solver, self.request = solver, request
        self.board = board = board_for(solver, request, lengths)
        self.folds = bool(solver.index.letters.fold)
        anchors, ends = _anchors_and_ends(board, request, lengths, kind)
        self.anchors, self.ends = np.flatnonzero(anchors), np.flatnonzero(ends)
        self._in_play = anchors | ends
        in_play = np.flatnonzero(self._in_play)
        self.hashes = np.zeros(len(anchors), dtype=np.uint64)
        self.hashes[in_play] = word_hashes(
            request.seed, map(board.graph.words.__getitem__, in_play.tolist())
        )
        self._parts: dict[Grade, tuple[Board, Numbers]] = {}
        self._key = board.key, kind, tuple(lengths), request.start, request.end, request.length
        # The search over every word is the slow one, and serves each grade, seed and day.
        size = len(self.anchors) * (len(self.ends) + 200)
        self._keeps_pars = size <= _MOST_CACHED and not request.uniform
        self._known = solver.index.remember(
            ("pars", self._key, request.steps, request.unique),
            len(anchors) + size * self._keeps_pars,
            lambda: _Known({}, np.zeros(len(anchors), dtype=bool)),
        )

    def pair(self, anchor: int, partner: int) -> Pair:
        """The start and the end. The anchor is the start, unless it was asked for as an end."""
        words = self.board.graph.words
        if self.request.is_searched_from_end:
            return words[partner], words[anchor]
        return words[anchor], words[partner]

    def anchors_by(self, hashes: Hashes) -> Numbers:
        """The anchors in the order of their words' hashes, but the inflected ones last."""
        anchors = self.anchors
        return anchors[np.lexsort((hashes[anchors], self.board.words.inflected[anchors]))]

    # These three use `map` and not loops, so that no batch is held while the next is searched.

    def partners(self, anchors: Numbers, grade: Grade) -> Iterator[Partners]:
        """The partners of each anchor that has any with a solution of that grade."""
        return chain.from_iterable(map(self._partners_in, self.batches(anchors, grade)))

    def batches(self, anchors: Numbers, grade: Grade) -> Iterator[Batch]:
        """`at_par`, less the pairs that have no solution of that grade."""
        return map(partial(self._solvable, grade), self.at_par(anchors))

    def at_par(self, anchors: Numbers) -> Iterator[Batch]:
        """The pairs of a wanted par, solvable or not. It searches as far as the caller reads."""
        unknown = self._in_batches(it for it in map(int, anchors) if it not in self._known.pars)
        found = partial(self._recalled, unknown) if self._keeps_pars else self._searched
        return filter(lambda it: it.pars.any(), map(found, self._in_batches(map(int, anchors))))

    def _partners_in(self, batch: Batch) -> Iterator[Partners]:
        for anchor, pars in zip(batch.anchors.tolist(), batch.pars, strict=True):
            self._solver.deadline.check()
            if len(found := np.flatnonzero(pars != 0)):
                yield Partners(anchor, self.ends[found], pars[found].astype(np.intp))

    def _solvable(self, grade: Grade, batch: Batch) -> Batch:
        """Clear the batch's pars where the words of a grade give another distance."""
        self._solver.deadline.check()
        part, numbers = self.part(grade)
        through = part.words.allowed & (part.words.tier <= grade.tier)
        if part.graph is not self.board.graph or not through.all():
            sources, ends = numbers.searchsorted(batch.anchors), numbers.searchsorted(self.ends)
            search = waves(part.graph, sources, BIT[self._slots(batch.anchors)], through)
            levels = islice(enumerate(search), self.request.steps.least, int(batch.pars.max()) + 1)
            distances = self._table(batch.anchors, ((n, wave[ends]) for n, wave in levels))
            np.multiply(batch.pars, batch.pars == distances, out=batch.pars)
        return batch

    def part(self, grade: Grade) -> tuple[Board, Numbers]:
        """A board with the ends and the words of a grade, and their numbers on the whole one."""
        if grade not in self._parts:
            solver, whole = self._solver, self.board
            kept = self._in_play | (whole.words.allowed & (whole.words.tier <= grade.tier))
            numbers = np.flatnonzero(kept)
            if grade.in_print or 2 * len(numbers) < len(kept):
                self._parts[grade] = (
                    solver.index.remember(
                        ("part of board", self._key, grade),
                        BYTES_PER_WORD * len(numbers),
                        lambda: whole.only(solver, kept, in_print=grade.in_print),
                    ),
                    numbers,
                )
            else:
                self._parts[grade] = whole, np.arange(len(kept))
        return self._parts[grade]

    def _recalled(self, unknown: Iterator[Numbers], anchors: Numbers) -> Batch:
        """What `_searched` gives. It searches a full batch of `unknown`, which costs no more."""
        known = self._known.pars
        while not known.keys() >= set(anchors.tolist()):
            new = self._searched(next(unknown, anchors))
            known.update(zip(new.anchors.tolist(), new.pars.copy(), strict=True))
        return Batch(anchors, np.stack([known[anchor] for anchor in anchors.tolist()]))

    def _searched(self, anchors: Numbers) -> Batch:
        return Batch(anchors, self._table(anchors, self._wanted_levels(anchors)))

    def _in_batches(self, anchors: Iterable[int]) -> Iterator[Numbers]:
        """As many anchors at a time as one search can take: up to 64 of a realm, and 128 in all."""
        some: list[int] = []
        taken = Counter[int]()
        for anchor in anchors:
            if not self._known.too_near[anchor]:
                some.append(anchor)
                taken[realm := self.board.graph.realms[anchor]] += 1
                if taken[realm] == SOURCES or len(some) == 2 * SOURCES:
                    yield np.array(some)
                    some, taken = [], Counter()
        if some:
            yield np.array(some)

    def _slots(self, anchors: Numbers) -> Numbers:
        """Which bit stands for each anchor of a batch. Those of different realms can share one."""
        free = defaultdict[int, Iterator[int]](count)
        return np.array([next(free[realm]) for realm in self.board.graph.realms[anchors].tolist()])

    def _table(self, anchors: Numbers, levels: Iterable[tuple[int, Bits]]) -> Pars:
        """The distance from each anchor to each end, given the ends' bits at some distances."""
        realms = self.board.graph.realms
        by_slot = as_table(levels, len(self.ends), min(self.request.steps.most, len(realms)))
        if realms[0] == realms[-1]:
            # With one realm, the copy below would only cost memory.
            return by_slot[: len(anchors)]
        table = by_slot[self._slots(anchors)]
        for realm in set(realms[anchors].tolist()):
            # The ends are in order of length, so those of a realm stand together.
            first, beyond = realms[self.ends].searchsorted((realm, realm + 1))
            rows = realms[anchors] == realm
            table[rows, :first] = table[rows, beyond:] = 0
        return table

    def _wanted_levels(self, anchors: Numbers) -> Iterator[tuple[int, Bits]]:
        """Each wanted par, with the ends' bits for the anchors that they make it with."""
        wanted, graph = self.request.steps, self.board.graph
        search = waves(graph, anchors, BIT[self._slots(anchors)])
        if self.request.unique:
            levels = ((wave, wave ^ several) for wave, several in with_forks(graph, search))
        else:
            levels = ((wave, wave) for wave in islice(search, 1, None))
        near: list[Bits] = []
        farthest = np.zeros(SOURCES, dtype=np.intp)
        for steps, (wave, counted) in enumerate(levels, 1):
            self._solver.deadline.check()
            reached = wave[self.ends]
            farthest[(np.bitwise_or.reduce(reached) & BIT) != 0] = steps
            if 2 * steps < wanted.least:
                near.append(reached)
            if steps >= wanted.least:
                yield steps, counted[self.ends]
            if steps == wanted.most:
                return
        # The search has covered each anchor's whole component. A word `d` steps from an anchor is
        # thus at most `d + farthest` steps from any end. If that is below the wanted par, the word
        # has no partner, and is skipped when its own turn as an anchor comes.
        for distance, reached in enumerate(near, 1):
            short = np.bitwise_or.reduce(BIT[distance + farthest < wanted.least])
            self._known.too_near[self.ends[(reached & short) != 0]] = True


def _anchors_and_ends(
    board: Board, request: Request, lengths: Sequence[int], kind: Ends
) -> tuple[Mask, Mask]:
    graph, words = board.graph, board.words
    ends = words.allowed if kind == "any" and request.ends is None else words.ends
    if kind in ("base", "familiar"):
        ends = ends & ~words.function_word
    if kind == "base":
        ends = ends & ~words.inflected
    if request.start and request.end:
        ends = graph.among({request.end})
    elif request.length:
        least, most = request.length
        ends = ends & (graph.lengths >= least) & (graph.lengths <= most)
    if given := request.start or request.end:
        return graph.among({given}), ends
    if request.featuring:
        return ends & graph.among(set(request.featuring)), ends
    anchors = ends & np.isin(graph.lengths, lengths)
    # The pairs without a function word have been met already.
    return (anchors & words.function_word if kind == "function" else anchors), ends
