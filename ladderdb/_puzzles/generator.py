"""Choosing puzzles.

Every choice is made by hashing the seed with words, never by a position in a list. So a seed
gives the same puzzles anywhere, and an edit moves only the puzzles that it touches.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING

from ladderdb._model.errors import InvalidInputError, NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.on_demand import OnDemand
from ladderdb._model.progress import Progress
from ladderdb._model.results import Puzzle
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._puzzles.distance_levels import DistanceLevels
from ladderdb._puzzles.play import at_par, par
from ladderdb._puzzles.quality import Vocabulary, difficulty, well_matched
from ladderdb._puzzles.request import Request
from ladderdb._search.batches import in_large_components
from ladderdb._search.bfs import Level
from ladderdb._search.ruled_graph import CachedGraph
from ladderdb._search.solver import Solver
from ladderdb._search.solving import solve

if TYPE_CHECKING:
    from ladderdb._memory import analysis
else:
    analysis = OnDemand("ladderdb._memory.analysis")

# The lengths that players like best come first. Any others follow, shortest first.
_FAVOURITE_LENGTHS = ((4, 5), (3, 6))
# After this many words in a row without a good puzzle, lesser ones will do.
_PATIENCE = 30
# From this many steps, it pays to measure first whether a length has any ladder so long.
_LONG = 12
# A range of steps wider than this is first cut down to what the graph can reach.
_WIDE_RANGE = 50

# A word to pair with another, after its number of flaws.
_Partner = tuple[int, str]


class PuzzleGenerator:
    def __init__(self, solver: Solver, request: Request, progress: Progress) -> None:
        self._solver, self._request, self._progress = solver, request, progress
        self._index = solver.index
        self._par = at_par(solver)
        self._start = None if request.start is None else solver.place(request.start, "listed")
        self._end = None if request.end is None else solver.place(request.end, "listed")
        given = [end for end in (self._start, self._end) if end]
        if request.length is not None and any(end.length != request.length for end in given):
            raise InvalidInputError(
                f"{option('length')} disagrees with the word given as an end. Leave it out."
            )
        self._anchor = given[0] if given else None
        if not given:
            self._index.require(request.length)
        max_steps = solver.rules.max_steps
        self._most = request.most if max_steps is None else min(request.most, max_steps)
        self._changes_only = solver.rules.moves == CHANGE_ONLY
        self._graph = CachedGraph(self._par.graph(), solver.deadline)
        self._words = Vocabulary(self._index, solver.word_filter)
        self._too_near: set[str] = set()
        self._hash = cache(self._hash_anew)

    def puzzles(self) -> list[Puzzle]:
        wanted = self._request.count_wanted
        pairs: dict[frozenset[str], tuple[str, str]] = {}
        for anchor, partner in chain.from_iterable(map(self._pairs, self._length_groups())):
            pair = (partner, anchor) if self._end and not self._start else (anchor, partner)
            pairs.setdefault(frozenset(pair), pair)
            self._progress("Choosing puzzles", len(pairs), wanted)
            if len(pairs) == wanted:
                return [self._puzzle(*pair) for pair in pairs.values()]
        found = (
            f"Only {len(pairs):,} of the {wanted:,} puzzles exist" if pairs else "No puzzle fits"
        )
        raise NoLadderError(f"{found}. {self._advice()}", code="no_puzzle")

    def _advice(self) -> str:
        if self._start and self._end:
            steps = par(self._par, self._start.word, self._end.word)
            if steps is None:
                return "No ladder joins those ends. Choose others."
            return (
                f"Their par is {steps}. Ask for {option('steps', steps)}, with fewer rules and "
                f"without {option('unique')}."
            )
        advice = f"Try other {option('steps')} or {option('length')}, or fewer rules"
        if self._index.has_frequencies:
            advice += f", or a large {option('top')} to allow less familiar ends"
        return f"{advice}."

    def _length_groups(self) -> list[Sequence[int]]:
        if self._most < self._request.fewest:
            return []
        if length := self._anchor.length if self._anchor else self._request.length:
            return [[length]]
        others = sorted(self._index.lengths.keys() - chain(*_FAVOURITE_LENGTHS))
        return [*_FAVOURITE_LENGTHS, *([length] for length in others)]

    def _hash_anew(self, *parts: object) -> int:
        text = "\n".join(map(str, (self._request.seed, *parts)))
        return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())

    def _pairs(self, lengths: Sequence[int]) -> Iterator[tuple[str, str]]:
        """Each anchor's best pair, then each one's second best, and so on."""
        anchors: list[str] = []
        passed_over: list[tuple[str, str]] = []
        misses = 0
        for anchor, (flaws, partner) in self._anchors(lengths):
            anchors.append(anchor)
            if flaws and misses < _PATIENCE:
                passed_over.append((anchor, partner))
                misses += 1
            else:
                misses = misses if misses >= _PATIENCE else 0
                yield anchor, partner
        yield from passed_over
        waiting: deque[tuple[str, Iterator[_Partner] | None]] = deque((it, None) for it in anchors)
        while waiting:
            self._solver.deadline.check()
            anchor, rest = waiting.popleft()
            rest = rest or iter(list(self._partners(anchor))[1:])
            if following := next(rest, None):
                yield anchor, following[1]
                waiting.append((anchor, rest))

    def _anchors(self, lengths: Sequence[int]) -> Iterator[tuple[str, _Partner]]:
        """The words that begin a puzzle, in the seed's order, each with its best partner."""
        if self._anchor:
            candidates = [self._anchor.word]
        else:
            candidates = [word for length in lengths for word in self._candidates(length)]
        for word in sorted(candidates, key=lambda w: (w in self._words.inflected, self._hash(w))):
            if word not in self._too_near and (best := next(self._partners(word), None)):
                yield word, best

    def _candidates(self, length: int) -> Iterator[str]:
        fewest = self._request.fewest
        self._solver.deadline.check()
        self._progress("Looking for words far enough apart", 0, None)
        if self._changes_only and fewest >= _LONG and not analysis.spans(self._par, length, fewest):
            return
        if words := in_large_components(
            self._index, length, fewest if self._changes_only else 0
        ).words:
            self._words.read(length)
            yield from filter(self._words.familiar.__contains__, words)

    def _partners(self, anchor: str) -> Iterator[_Partner]:
        """Every word that makes a puzzle with `anchor`: fewest flaws first, then by the seed."""
        request, words, split = self._request, self._words, self._index.letters.split
        words.read(len(split(anchor)))
        reach = DistanceLevels(self._graph, anchor, words, self._read_lengths)
        ends = {self._end.word} if self._start and self._end else words.familiar
        # Odd, so that each anchor shuffles the words in its own way.
        shuffle = self._hash(anchor) | 1
        flawed = []
        # The steps are drawn first, or the largest level would win nearly always.
        for steps in self._step_order(anchor, reach):
            found = reach.solvable[steps] & ends
            if request.unique:
                found &= reach.single(steps)
            for word in sorted(found, key=lambda w: (self._hash(w) * shuffle % 2**64, w)):
                if request.length in (None, len(split(word))):
                    flaws = (
                        2 * (word not in reach.easy[steps])
                        + (word in words.inflected or anchor in words.inflected)
                        + (not well_matched(split(anchor), split(word), steps))
                    )
                    if flaws:
                        flawed.append((flaws, word))
                    else:
                        yield flaws, word
        if not reach.reaches(self._most):
            self._rule_out_near_words(reach.levels, ends)
        yield from sorted(flawed, key=itemgetter(0))

    def _step_order(self, anchor: str, reach: DistanceLevels) -> Iterator[int]:
        """The pars that were asked for and are within reach, in the seed's order."""
        fewest, most = self._request.fewest, self._most
        if most - fewest > _WIDE_RANGE and not reach.reaches(most):
            most = len(reach.levels) - 1
        order = sorted(range(fewest, most + 1), key=lambda steps: self._hash_anew(anchor, steps))
        return filter(reach.reaches, order)

    def _read_lengths(self, level: Level) -> None:
        if "resize" in self._solver.rules.moves:
            for length in self._index.by_length(level):
                self._words.read(length)

    def _rule_out_near_words(self, levels: list[Level], ends: set[str]) -> None:
        """With a whole component in view: a word `d` off is at most `d + farthest` from any end."""
        farthest = max((d for d, level in enumerate(levels) if level.keys() & ends), default=0)
        self._too_near.update(*levels[: max(0, self._request.fewest - farthest)])

    def _puzzle(self, start: str, end: str) -> Puzzle:
        ends = self._solver.place(start, "listed"), self._solver.place(end, "listed")
        solution, every_way = solve(self._solver, *ends).words, self._par.shortest(*ends)
        assert every_way is not None
        count = every_way.count()
        return Puzzle(
            start=solution[0],
            end=solution[-1],
            steps=every_way.steps,
            solution=solution,
            count=count,
            difficulty=difficulty(
                self._index, list(map(self._index.letters.normalize, solution)), count
            ),
            rules=replace(self._solver.rules, timeout=None),
        )
