"""Making puzzles: pairs are chosen in one of three ways, and each gets its solution."""

from __future__ import annotations

import datetime
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product, zip_longest
from typing import NamedTuple

import numpy as np

from ladderdb._model.errors import NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._model.puzzles import Puzzle
from ladderdb._model.rules import changed
from ladderdb._puzzles.candidates import (
    Batch,
    EligiblePairs,
    Hashes,
    Partners,
    choices_of_ends,
    hashed,
    length_groups,
    mixed,
    resolved,
)
from ladderdb._puzzles.graph import SOURCES, Numbers
from ladderdb._puzzles.play import at_par, par
from ladderdb._puzzles.request import Pair, Request, either_way
from ladderdb._puzzles.solutions import solved
from ladderdb._search.solver import Solver


def best_puzzles(solver: Solver, request: Request, count: int, progress: Progress) -> list[Puzzle]:
    request = resolved(solver, request)
    progress("Choosing puzzles", 0, count)
    pairs = []
    for pair in preferred_pairs(solver, request):
        pairs.append(pair)
        progress("Choosing puzzles", len(pairs), count)
        if len(pairs) == count:
            break
    if not pairs:
        raise no_puzzle(solver, request)
    if len(pairs) < count:
        raise no_puzzle(solver, request, f"Only {len(pairs):,} of the {count:,} puzzles exist")
    return solved(solver, request, pairs, progress)


def uniform_puzzles(
    solver: Solver, request: Request, count: int, progress: Progress
) -> list[Puzzle]:
    request = resolved(solver, request._replace(uniform=True))
    pairs = uniform_pairs(solver, request, count, progress)
    return solved(solver, request, pairs, progress)


def daily_puzzle(solver: Solver, request: Request, day: datetime.date) -> Puzzle:
    request = resolved(solver, request)
    pair = daily_pair(solver, request, day)
    if pair is None:
        raise no_puzzle(solver, request)
    [puzzle] = solved(solver, request, [pair])
    return replace(puzzle, date=day.isoformat())


def no_puzzle(solver: Solver, request: Request, said: str = "No puzzle fits") -> NoLadderError:
    return NoLadderError(f"{said}. {_advice(solver, request)}", code="no_puzzle")


def _advice(solver: Solver, request: Request) -> str:
    if request.start and request.end:
        steps = par(at_par(solver), request.start, request.end)
        if steps is None:
            return "No ladder joins those ends. Choose others."
        return (
            f"Their par is {steps}. Ask for {option('steps', steps)}, with fewer rules and "
            f"without {option('unique')}."
        )
    advice = f"Try other {option('steps')} or {option('length')}, or fewer rules"
    if request.ends or solver.rules.within:
        advice += ", or tag more words"
    elif solver.index.has_frequencies:
        advice += f", or a large {option('top')} to allow less familiar ends"
    return f"{advice}."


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


CYCLE = 1024
# With 16 pairs a class on average, about one series in 10,000 has an empty class.
_PLENTY = 16 * CYCLE
# After this many anchors without a flawless pair of the day's par, the best so far will do.
_DAILY_PATIENCE = 640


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
        if best and (best.flaws == best.steps_off == 0 or tried >= _DAILY_PATIENCE):
            break
    return best.pair if best else None


def _is_better(choice: _Choice, best: _Choice | None) -> bool:
    """Of equals the first stays, since the alphabet is no merit."""
    return not best or (choice.flaws, choice.steps_off) < (best.flaws, best.steps_off)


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
    for steps, draw in draws.items():
        pairs = [it for it in draw.winners(parts) if either_way(it) not in request.excluded]
        if len(pairs) < draw.wanted:
            raise _too_few(steps, len(pairs), draw.wanted)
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
