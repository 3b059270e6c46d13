"""The pairs that meet a request, found for 64 words at a time.

A search starts from an *anchor*, and finds its *partners*: the words that make a puzzle with it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._puzzles import quality
from ladderdb._puzzles.distance_levels import BIT, SOURCES, Bits, Numbers, distance_levels
from ladderdb._puzzles.hashing import word_hashes
from ladderdb._puzzles.move_graph import Mask
from ladderdb._puzzles.reading import graph_and_vocabulary
from ladderdb._puzzles.request import Pair, Request, Span
from ladderdb._search.solver import Solver
from ladderdb._search.word_filter import require_tag

# The lengths that players like best come first. Any others follow, shortest first.
_FAVOURITE_LENGTHS = ((4, 5), (3, 6))

# Which words may be ends: the familiar dictionary forms, all familiar words, or any allowed word.
Ends = Literal["base", "familiar", "any"]


def resolved(solver: Solver, request: Request) -> Request:
    """Check a request against the dictionary. Its ends come back normalized."""
    start, end = (
        None if word is None else solver.place(word, "listed")
        for word in (request.start, request.end)
    )
    given = [it for it in (start, end) if it]
    if request.length and not all(request.length.holds(it.length) for it in given):
        raise InvalidInputError(
            f"{option('length')} disagrees with the word given as an end. Leave it out."
        )
    if request.ends is not None:
        require_tag(solver.index, request.ends)
    if request.length:
        # No word is anywhere near this long, and the range may be vast.
        for length in range(request.length.least, request.length.most + 1)[:1000]:
            solver.index.require(length)
    elif not given:
        solver.index.require(None)
    steps, max_steps = request.steps, solver.rules.max_steps
    return request._replace(
        steps=steps if max_steps is None else Span(steps.least, min(steps.most, max_steps)),
        start=start.word if start else None,
        end=end.word if end else None,
    )


def length_groups(solver: Solver, request: Request) -> list[Sequence[int]]:
    """The lengths that an anchor may have, the preferred ones first."""
    index = solver.index
    groups: list[Sequence[int]]
    if request.steps.most < request.steps.least:
        groups = []
    elif given := request.start or request.end:
        groups = [[len(index.letters.split(given))]]
    elif request.length or request.uniform:
        lengths = [
            n for n in sorted(index.lengths) if not request.length or request.length.holds(n)
        ]
        # A uniform draw has no order to keep, and a graph of one length is quicker to search.
        apart = request.uniform and "resize" not in solver.rules.moves
        groups = [[length] for length in lengths] if apart else [lengths]
    else:
        others = sorted(index.lengths.keys() - chain(*_FAVOURITE_LENGTHS))
        groups = [*_FAVOURITE_LENGTHS, *([length] for length in others)]
    return [listed for group in groups if (listed := list(filter(index.size, group)))]


def choices_of_ends(solver: Solver, request: Request) -> list[Ends]:
    """Dictionary forms are used up first, where a dictionary tells them."""
    prefers_base = request.ends is None and quality.BASE in solver.index.tag_names()
    return ["base", "familiar"] if prefers_base else ["familiar"]


class Reach(NamedTuple):
    """The ends that are so many steps from some anchors, and a bit for each of those anchors."""

    steps: int
    words: Numbers
    solvable: Bits
    easy: Bits


class Batch(NamedTuple):
    """Bit `i` is for anchor `i`. `reaches` has those of the pars asked for that there are."""

    anchors: Numbers
    reaches: list[Reach]


class Partners(NamedTuple):
    anchor: int
    words: Numbers
    steps: Numbers
    easy: Mask

    def only(self, kept: Mask) -> Partners:
        return Partners(self.anchor, self.words[kept], self.steps[kept], self.easy[kept])


class EligiblePairs:
    """The pairs whose anchor has one of some lengths. Words go by their number in `graph`."""

    def __init__(
        self, solver: Solver, request: Request, lengths: Sequence[int], ends: Ends
    ) -> None:
        self._request, self._deadline = request, solver.deadline
        self.graph, words = graph_and_vocabulary(solver, request, lengths)
        if ends == "any":
            any_end = words.allowed if request.ends is None else words.ends
            words = words._replace(familiar=words.allowed, ends=any_end)
        elif ends == "base":
            words = words._replace(ends=words.ends & ~words.inflected)
        self.vocabulary = words
        self._ends = words.ends
        if request.start and request.end:
            self._ends = self._just(request.end)
        elif request.length:
            least, most = request.length
            self._ends = words.ends & (self.graph.lengths >= least) & (self.graph.lengths <= most)
        given = request.start or request.end
        anchors = self._just(given) if given else self._ends & np.isin(self.graph.lengths, lengths)
        self.anchors = np.flatnonzero(anchors)
        in_play = np.flatnonzero(anchors | self._ends)
        self.hashes = np.zeros(len(anchors), dtype=np.uint64)
        self.hashes[in_play] = word_hashes(
            request.seed, map(self.graph.words.__getitem__, in_play.tolist())
        )
        self._too_near = np.zeros(len(anchors), dtype=bool)

    def _just(self, word: str) -> Mask:
        return np.fromiter(map(word.__eq__, self.graph.words), bool, len(self.graph.words))

    def pair(self, anchor: int, partner: int) -> Pair:
        words = self.graph.words
        if self._request.end and not self._request.start:
            return words[partner], words[anchor]
        return words[anchor], words[partner]

    def flaws(self, partners: Partners) -> Numbers:
        return quality.flaws(self.graph, self.vocabulary, *partners)

    def partners(self, batch: Batch) -> Iterator[Partners]:
        """For each anchor that has any, in order."""
        for anchor, bit in zip(batch.anchors.tolist(), BIT, strict=False):
            self._deadline.check()
            words, easy = [], []
            for reach in batch.reaches:
                rows = ((reach.solvable & bit) != 0).nonzero()
                words.append(reach.words[rows])
                easy.append((reach.easy[rows] & bit) != 0)
            steps = np.repeat([it.steps for it in batch.reaches], list(map(len, words)))
            if len(steps):
                yield Partners(anchor, np.concatenate(words), steps, np.concatenate(easy))
        # Its caller may hold the batch for long yet, and a dense list has no room for two.
        batch.reaches.clear()

    def batches(self, anchors: Numbers) -> Iterator[Batch]:
        waiting = (anchor for anchor in anchors if not self._too_near[anchor])
        while some := list(islice(waiting, SOURCES)):
            if batch := self._search(np.array(some, dtype=np.intp)):
                yield batch

    def _search(self, anchors: Numbers) -> Batch | None:
        wanted, words = self._request.steps, self.vocabulary
        reaches = []
        near: list[tuple[Numbers, Bits]] = []
        farthest = np.zeros(SOURCES, dtype=np.intp)
        for level in distance_levels(
            self.graph, anchors, words.allowed, words.familiar, unique=self._request.unique
        ):
            self._deadline.check()
            ends = np.flatnonzero((level.reached != 0) & self._ends)
            farthest[(np.bitwise_or.reduce(level.reached[ends]) & BIT) != 0] = level.steps
            if 2 * level.steps < wanted.least:
                near.append((ends, level.reached[ends]))
            if level.steps >= wanted.least and len(ends := ends[level.solvable[ends] != 0]):
                solvable = level.solvable[ends]
                easy = solvable if level.easy is level.solvable else level.easy[ends]
                reaches.append(Reach(level.steps, ends, solvable, easy))
            if level.steps == wanted.most:
                break
        else:
            # With a whole component in view, a word `d` steps from an anchor is at most
            # `d + farthest` from any end. Where that is too few, it needs no search of its own.
            for distance, (ends, reached) in enumerate(near, 1):
                short = np.bitwise_or.reduce(BIT[distance + farthest < wanted.least])
                self._too_near[ends[(reached & short) != 0]] = True
        return Batch(anchors, reaches) if reaches else None
