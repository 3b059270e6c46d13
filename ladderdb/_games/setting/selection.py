"""Choosing among the eligible pairs, in one of four ways.

`best_puzzles` takes the best pairs first, and is the one to start with. The others are
`daily_puzzle` for a date, `uniform_puzzles` for data sets, and `featured_puzzles` for a word list.
"""

from __future__ import annotations

import datetime
import math
from bisect import insort
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product, zip_longest
from typing import NamedTuple

import numpy as np

from ladderdb._games.par import par
from ladderdb._games.puzzles import Puzzle, Puzzles
from ladderdb._games.setting.candidates import (
    HARD_SOLUTION,
    LAST_TIER,
    Batch,
    EligiblePairs,
    Hashes,
    Partners,
    choices_of_ends,
    featured_words,
    hashed,
    length_groups,
    mixed,
    resolved,
)
from ladderdb._games.setting.graph import SOURCES, Numbers
from ladderdb._games.setting.request import Pair, Request, Span, either_way
from ladderdb._games.setting.solutions import Shortest, in_bulk, puzzles_of, solved
from ladderdb._games.shown_words import for_players
from ladderdb._model.errors import GaveUpError, NoLadderError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.rules import CLASSIC, RULES, changed
from ladderdb._search.solver import Solver


def best_puzzles(solver: Solver, request: Request, count: int, progress: Progress) -> list[Puzzle]:
    """The first `count` of `preferred_pairs`, as puzzles."""
    solver, request = for_players(solver), resolved(solver, request)
    progress("Choosing puzzles", 0, count)
    pairs = []
    for pair in preferred_pairs(solver, request):
        pairs.append(pair)
        progress("Choosing puzzles", len(pairs), count)
        if len(pairs) == count:
            break
    if len(pairs) < count:
        raise too_few(solver, request, len(pairs), count)
    return solved(solver, request, pairs, progress)


def too_few(solver: Solver, request: Request, found: int, wanted: int) -> NoLadderError:
    said = f"Only {found:,} of the {wanted:,} puzzles exist" if found else "No puzzle fits"
    return no_puzzle(solver, request, said, found)


def no_puzzle(solver: Solver, request: Request, said: str, found: int = 0) -> NoLadderError:
    """The error for a request that only `found` pairs meet. It names what is in the way."""
    advice = f"Try other {option('steps')} or {option('length')}, or fewer rules"
    if request.ends or solver.rules.within:
        advice += ", or tag more words"
    elif solver.index.has_frequencies:
        advice += f", or a large {option('top')} to allow less familiar ends"
    if request.start and request.end:
        steps = par(solver, request.start, request.end)
        if not steps:
            advice = "No ladder joins those ends. Choose others"
        elif request.steps.holds(steps):
            advice = f"Their par is {steps}. Try fewer rules, or {option('include_hidden', True)}"
        else:
            advice = (
                f"Their par is {steps}. Ask for {option('steps', steps)}, with fewer rules and "
                f"without {option('unique')}"
            )
    return _blamed(_in_the_way(solver, request, found), said, advice)


def _blamed(blockers: dict[str, object], said: str, advice: str) -> NoLadderError:
    if blockers:
        names = " or ".join(option(name, value) for name, value in blockers.items())
        said += f" because of {names}"
    return NoLadderError(f"{said}. {advice}.", code="no_puzzle", blocked_by=list(blockers))


def _in_the_way(solver: Solver, request: Request, found: int) -> dict[str, object]:
    """Each rule or option that, if lifted, would give more than `found` pairs, with its value."""
    rules = solver.rules
    loosened = {
        name: (solver.under(replace(rules, **{name: getattr(CLASSIC, name)})), request)
        for name in changed(rules)
        if RULES[name].narrows
    }
    if request.ends:
        loosened["ends"] = solver, request._replace(ends=None)
    if request.unique:
        loosened["unique"] = solver, request._replace(unique=False)
    values = {**request._asdict(), **changed(rules), "avoid": None}
    blockers = {}
    # The request has failed already. If time runs out while looking for why, give less advice.
    with suppress(GaveUpError):
        for name, looser in loosened.items():
            if any(islice(preferred_pairs(*looser, LAST_TIER), found, None)):
                blockers[name] = values[name]
    return blockers


# After this many anchors in a row without a flawless pair, flawed pairs are taken as they come.
_PATIENCE = 30
# How many of an anchor's partners are kept at first. Keeping all would take memory by the square.
_KEPT = 8


class _Ranked(NamedTuple):
    """An anchor, some of its partners in order, and whether even the best has a flaw."""

    anchor: int
    partners: list[int]
    flawed: bool


def preferred_pairs(solver: Solver, request: Request, first_tier: int = 0) -> Iterator[Pair]:
    """Every eligible pair, best first. Each comes once, in one direction only.

    Solutions through the words up to `first_tier` count as equally good.
    """
    seen = set(request.excluded)
    for ends, lengths in product(choices_of_ends(solver, request), length_groups(solver, request)):
        for eligible in EligiblePairs(solver, request, lengths, ends).by_solution(first_tier):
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
        # A list, so that the batch's large arrays are freed even if the caller stops reading.
        yield from [_best(eligible, request, it, kept) for it in eligible.partners(batch)]


def _best(eligible: EligiblePairs, request: Request, partners: Partners, kept: int) -> _Ranked:
    """The first `kept` of an anchor's partners: fewest flaws first, then in the seed's order."""
    flaws = eligible.flaws(partners)
    # The seed picks a par before a partner, or the par with most partners would nearly always win.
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
# How many of a day's pairs are solved and compared, if none has a familiar solution.
_DAILY_COMPARED = 128


class _Choice(NamedTuple):
    """A pair that a day could have. `steps_off` is how far its par is from the day's own."""

    flaws: int
    steps_off: int
    pair: Pair


def daily_puzzle(solver: Solver, request: Request, day: datetime.date) -> Puzzle:
    """The puzzle of a day, with nothing stored.

    A hash puts each pair in one of 1,024 classes, and a day draws only from its own class. So no
    pair recurs within 1,024 days, and an edit moves only the days whose pairs it touches. With few
    pairs some classes would be empty, so then the best pairs simply take turns.
    """
    solver, request = for_players(solver), resolved(solver, request)
    pair = _daily_pair(solver, request._replace(seed=_series(solver, request)), day)
    if pair is None:
        raise too_few(solver, request, 0, 1)
    [puzzle] = solved(solver, request, [pair])
    return replace(puzzle, date=day.isoformat())


def _daily_pair(solver: Solver, request: Request, day: datetime.date) -> Pair | None:
    # The cache key. The seed alone would not do, since `_series` leaves out rules set to 0.
    asked = request, solver.word_filter, tuple(solver.rules.moves)
    remember = solver.index.remember
    if remember(("plenty of pairs", asked), 500, lambda: _has_plenty(solver, request)):
        for eligible in _groups(solver, request):
            if choices := _from_class(eligible, request, day):
                return _most_familiar(solver, eligible, choices)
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
    ends = choices_of_ends(solver, request)[0]
    for lengths in length_groups(solver, request):
        yield EligiblePairs(solver, request, lengths, ends)


def _has_plenty(solver: Solver, request: Request) -> bool:
    """Whether there are pairs enough for every class to have some."""
    # Unless an end is given, a pair is met from both of its ends.
    times = 1 if request.start or request.end else 2
    wanted = (_PLENTY + len(request.excluded)) * times
    for eligible in _groups(solver, request):
        for batch in eligible.batches(eligible.anchors):
            wanted -= sum(int(np.bitwise_count(it.solvable).sum()) for it in batch.reaches)
            if wanted <= 0:
                return True
    return False


def _taking_turns(solver: Solver, request: Request) -> list[Pair]:
    """The best pairs, shuffled, for the days to go through again and again."""
    pairs = islice(preferred_pairs(solver, request), CYCLE)
    return sorted(pairs, key=lambda pair: hashed(request.seed, *pair))


def _from_class(eligible: EligiblePairs, request: Request, day: datetime.date) -> list[_Choice]:
    """Pairs of the day's class, best first. Anchors are tried in an order that the day decides."""
    anchors, hashes = eligible.anchors, eligible.hashes
    shuffled = mixed(hashes[anchors] + np.uint64(hashed(request.seed, day)))
    anchors = anchors[np.lexsort((shuffled, eligible.vocabulary.inflected[anchors]))]
    # The par is drawn first, or the longest would win nearly always.
    pars = request.steps.most - request.steps.least + 1
    drawn = request.steps.least + hashed(request.seed, day, "steps") % pars
    choices: list[_Choice] = []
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
                if either_way(pair) not in request.excluded:
                    # The words are not compared, or those that begin with `a` would often win.
                    choice = _Choice(flaws, abs(steps - drawn), pair)
                    insort(choices, choice, key=lambda it: (it.flaws, it.steps_off))
        if choices and (choices[0].flaws == choices[0].steps_off == 0 or tried >= _DAILY_PATIENCE):
            break
    return choices[:_DAILY_COMPARED]


def _most_familiar(solver: Solver, eligible: EligiblePairs, choices: Sequence[_Choice]) -> Pair:
    """The first choice or, if its solution may have a rare word, the one with the least rare."""
    if choices[0].flaws < HARD_SOLUTION:
        return choices[0].pair
    graph, words, pairs = eligible.graph, eligible.vocabulary, [it.pair for it in choices]
    found = dict(in_bulk(solver, graph, words, pairs))
    tiers = dict(zip(graph.words, words.tier.tolist(), strict=True))
    return min(pairs, key=lambda it: max(tiers[word] for word in found[it].best or it))


_FIRST_ANCHORS = 512
_FEWEST_ANCHORS = 200
# Rows are unpacked into 64 bytes each, and then into pairs, so many at a time.
_ROWS = 4096
_LARGEST_HASH = 2**64 - 1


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


def uniform_puzzles(
    solver: Solver, request: Request, count: int, progress: Progress
) -> list[Puzzle]:
    """Puzzles for data sets: an equal share of each par, and within it every pair equally likely.

    A hash gives each pair a lot and a direction, and the lowest lots win. Searching from every word
    would make that exact, but is too slow for a few puzzles from a large list. So the anchors are a
    random share of the words, which grows until the pairs drawn seldom have an anchor in common.
    """
    request = resolved(solver, request._replace(uniform=True))
    return solved(solver, request, _uniform_pairs(solver, request, count, progress), progress)


def _uniform_pairs(solver: Solver, request: Request, count: int, progress: Progress) -> list[Pair]:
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
            of_par = request._replace(steps=Span(steps, steps))
            blockers = _in_the_way(solver, of_par, len(pairs))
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
    return _blamed(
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


# How many of a featured word's best partners are tried for a ladder that repeats no word.
_FEATURED_KEPT = 64


def featured_puzzles(solver: Solver, request: Request, count: int, progress: Progress) -> Puzzles:
    """Puzzles that end on the words of `request.featuring`, and begin with one where they can.

    The words are used in rounds, each once in a round. Those with the fewest partners among the
    others go first, so that as many as can be are paired, and those with none go last.
    """
    typed = request.featuring
    words, request = featured_words(solver, typed), resolved(solver, request)
    groups = length_groups(solver, request) if words else []
    if not groups:
        raise _none_featured(solver, request, typed)
    solver = for_players(solver)
    eligible = EligiblePairs(solver, request, groups[0], "familiar")
    choices = _featured_pairs(eligible, request, _FEATURED_KEPT + count)
    if not choices:
        raise _none_featured(solver, request, typed)
    unused = [text for text in typed if words.get(text) not in choices]
    found: list[Shortest] = []
    for shortest in islice(_in_rounds(solver, eligible, choices), count):
        found.append(shortest)
        progress("Choosing puzzles", len(found), count)
    if len(found) < count:
        error = NoLadderError(
            f"Only {len(found):,} of the {count:,} puzzles exist. Give more words, other "
            f"{option('steps')}, or a smaller {option('count')}.",
            code="no_puzzle",
        )
        error.details["found"] = len(found)
        raise error
    return Puzzles(puzzles_of(solver, found), unused)


def _none_featured(solver: Solver, request: Request, typed: Sequence[str]) -> NoLadderError:
    return _blamed(
        _in_the_way(solver, request, 0) if request.featuring else {},
        f"No puzzle fits {quoted(typed[0])}" + (" or the other words" if typed[1:] else ""),
        "A word to feature must be listed, not hidden, and so many steps from a familiar word. "
        f"Try other {option('steps')} or shorter words",
    )


def _featured_pairs(eligible: EligiblePairs, request: Request, kept: int) -> dict[str, list[Pair]]:
    """The pairs of each featured word that has any: those with another, and the best `kept`."""
    words, choices = eligible.graph.words, {}
    is_featured = eligible.graph.among(set(request.featuring))
    for partners in chain.from_iterable(map(eligible.partners, eligible.batches(eligible.anchors))):
        pairs = []
        for kind in (is_featured[partners.words], ~is_featured[partners.words]):
            if kind.any():
                best = _best(eligible, request, partners.only(kind), kept + len(request.excluded))
                pairs += [eligible.pair(best.anchor, partner) for partner in best.partners]
        if pairs := [pair for pair in pairs if either_way(pair) not in request.excluded]:
            choices[words[partners.anchor]] = pairs
    return dict(sorted(choices.items(), key=lambda item: hashed(request.seed, item[0])))


def _in_rounds(
    solver: Solver, eligible: EligiblePairs, choices: dict[str, list[Pair]]
) -> Iterator[Shortest]:
    """Solve the pairs of `choices`, each once, using every featured word before any again."""
    taken: set[Pair] = set()
    featured = frozenset(choices)
    # The featured words count as shown from the start, so that they are kept for the ends.
    shown = set(featured)
    # The featured words that have not had their turn in this round.
    due: dict[str, list[Pair]] = {}

    def partners_due(word: str) -> int:
        # Its pairs with other featured words stand first.
        pairs = due[word][: len(featured)]
        return sum(pair[0] in due and either_way(pair) not in taken for pair in pairs)

    while due := due or dict(choices):
        word = min(due, key=lambda it: partners_due(it) or math.inf)
        left = [pair for pair in due.pop(word) if either_way(pair) not in taken]
        if not left:
            del choices[word]
            continue
        both_due = [pair for pair in left if pair[0] in due]
        others = [pair for pair in left if pair[0] not in choices]
        # A stable sort, so that new words come first and the best of them first.
        others.sort(key=lambda pair: pair[0] in shown)
        pairs = (both_due or others or left)[:_FEATURED_KEPT]
        pair, found = _with_fewest_repeats(solver, eligible, pairs, shown)
        taken.add(either_way(pair))
        shown.update(found.best or ())
        due.pop(pair[0], None)
        yield found


def _with_fewest_repeats(
    solver: Solver, eligible: EligiblePairs, pairs: Sequence[Pair], shown: set[str]
) -> tuple[Pair, Shortest]:
    """The first of `pairs` whose solution has the fewest words that are in `shown` already."""
    graph, words = eligible.graph, eligible.vocabulary
    # As the rarest of words, those shown are left out of a solution wherever they can be.
    commonness = np.where(graph.among(shown), -np.inf, np.nan_to_num(words.commonness))
    found = dict(in_bulk(solver, graph, words._replace(commonness=commonness), pairs))
    pair = min(pairs, key=lambda it: len(shown.intersection(found[it].best or ())))
    # If the rules bar the featured word, as when it has no clue, reverse the ladder to start there.
    if solver.word_filter.allowed(solver.index, pair) == [pair[0]]:
        return pair, found[pair]._replace(best=(found[pair].best or ())[::-1])
    return pair, found[pair]
