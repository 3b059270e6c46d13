"""A puzzle for each day, chosen so that a regular player meets nothing twice.

A `Calendar` remembers what was set on which day, and `Supplies` gives each day the best puzzle that
repeats none of that too soon. A day is its date's ordinal, and 0 is no date.
"""

from __future__ import annotations

import datetime
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from ladderdb._games.puzzles import Puzzle
from ladderdb._games.setting.board import LAST_TIER
from ladderdb._games.setting.graph import SOURCES
from ladderdb._games.setting.no_puzzle import no_puzzle
from ladderdb._games.setting.preferences import preferred_pairs
from ladderdb._games.setting.request import Pair, Request, Span, either_way, is_hidden, resolved
from ladderdb._games.setting.solutions import solved
from ladderdb._games.shown_words import for_players
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._search.solver import Solver

_LAST_DAY = datetime.date.max.toordinal()
# Each rule, and the days within which a repeat breaks it. The last is the first to give way.
SPACING = {"pairs": _LAST_DAY, "end_words": 30, "shared_steps": 90}
_STEPS_IN_A_ROW = 3
# How many unused pairs of a tier are tried for a day. After the last tier, a rule gives way.
_MOST_TRIED = 2000
# A step is worn once it is in so many solutions within a year. That breaks no rule, but a day looks
# at some more puzzles for one without it.
_WORN_AFTER, _YEAR = 7, 365
_TRIED_FOR_WEAR = 500

# For each rule, the things in a puzzle that must not recur.
Traits = dict[str, list[Hashable]]


def ordinal(puzzle: Puzzle) -> int:
    return datetime.date.fromisoformat(puzzle.date).toordinal() if puzzle.date else 0


class Calendar:
    """The days on which each pair, end word and run of steps has been set."""

    def __init__(self, letters: Letters, request: Request) -> None:
        self._normalize = letters.normalize
        # A word that every day is to begin or end with is bound to recur.
        self._exempt = {letters.normalize(it) for it in (request.start, request.end) if it}
        self._days = defaultdict[Hashable, list[int]](list)
        self._relaxed: set[str] = set()

    @property
    def relaxed(self) -> tuple[str, ...]:
        """The rules that a chosen puzzle has broken."""
        return tuple(rule for rule in SPACING if rule in self._relaxed)

    def traits(self, puzzle: Puzzle, *rules: str) -> Traits:
        """The parts of a puzzle that must not recur, for each of `rules` or else for all rules."""
        start, end = self._normalize(puzzle.start), self._normalize(puzzle.end)
        words = tuple(map(self._normalize, puzzle.solution))
        runs = (words[at : at + _STEPS_IN_A_ROW + 1] for at in range(len(words) - _STEPS_IN_A_ROW))
        traits: Traits = {
            "pairs": [either_way((start, end))],
            "end_words": [word for word in (start, end) if word not in self._exempt],
            "shared_steps": [min(run, run[::-1]) for run in runs],
        }
        asked = {rule: traits[rule] for rule in rules or SPACING}
        if "shared_steps" in asked:
            asked["steps"] = list(map(frozenset, pairwise(words)))
        return asked

    def enter(self, traits: Traits, day: int) -> None:
        """Add a puzzle that was in the file already."""
        for rule in _rules_for(traits, day):
            for trait in traits[rule]:
                insort(self._days[trait], day)

    def choose(self, traits: Traits, day: int) -> None:
        """Add a new puzzle, and record any rule that it breaks."""
        self._relaxed.update(self.repeats(traits, day))
        self.enter(traits, day)

    def has_pair(self, traits: Traits) -> bool:
        return any(pair in self._days for pair in traits["pairs"])

    def repeats(self, traits: Traits, day: int) -> dict[str, int]:
        """The rules that a puzzle would break on a day, each with the nearest day of a repeat."""
        found = {}
        for rule in filter(SPACING.__contains__, _rules_for(traits, day)):
            limit = SPACING[rule]
            for trait in traits[rule]:
                if days := self._days.get(trait):
                    at = bisect_left(days, day)
                    for other in days[max(0, at - 1) : at + 1]:
                        if abs(other - day) <= limit:
                            found[rule], limit = other, abs(other - day)
        return found

    def harm(self, traits: Traits, day: int) -> tuple[int, ...]:
        """A sort key for a puzzle on a day, which is empty if it breaks no rule.

        Keeping a weightier rule comes first, and then putting the repeats as far apart as can be.
        """
        if not (repeats := self.repeats(traits, day)):
            return ()
        gaps = (-abs(repeats.get(rule, day) - day) for rule in SPACING)
        return (*(rule in repeats for rule in SPACING), *gaps)

    def wear(self, traits: Traits, day: int) -> int:
        """By how much a puzzle on a day would overuse its steps, in all."""
        nearby = (
            bisect_left(days, day + _YEAR) - bisect_right(days, day - _YEAR)
            for step in traits["steps"]
            if (days := self._days.get(step))
        )
        return sum(times + 1 - _WORN_AFTER for times in nearby if times >= _WORN_AFTER)


def _rules_for(traits: Traits, day: int) -> Iterable[str]:
    """Only the rule on pairs applies to a puzzle without a date."""
    return traits if day else traits.keys() & {"pairs"}


class _Candidate(NamedTuple):
    puzzle: Puzzle
    traits: Traits


class _Queue(NamedTuple):
    """The `pairs` not yet solved, and the solved puzzles `waiting` for a day to take them."""

    pairs: Iterator[Pair]
    waiting: list[_Candidate]


class _Supply:
    """The puzzles of one par or range, best first. One that a day cannot take waits for another."""

    def __init__(self, solver: Solver, request: Request, calendar: Calendar) -> None:
        self._solver, self._calendar = for_players(solver), calendar
        self._request = resolved(solver, request)
        for word in (self._request.start, self._request.end):
            if word and is_hidden(solver, word):
                raise InvalidInputError(
                    f"Every day is to have {quoted(word)} at an end, and it is hidden. Unhide it, "
                    "or plan a schedule with another word."
                )
        # Long ladders of familiar words often cross the same few steps. So the pairs with rarer
        # words have queues of their own, and are not stuck behind thousands that break a rule.
        tiers = range(LAST_TIER + 1 if solver.index.has_frequencies else 1)
        self._queues = [
            _Queue(preferred_pairs(self._solver, self._request, it), []) for it in tiers
        ]
        self._used: list[_Candidate] = []

    def take(self, day: int) -> Puzzle:
        """The best puzzle for a day. A pair is used again only when no new one is left."""
        chosen = self._least_harmful(self._unused(), day) or self._least_harmful(self._used, day)
        if chosen is None:
            raise no_puzzle(
                self._solver, self._request, f"No puzzle of par {self._request.steps} fits"
            )
        self._calendar.choose(chosen.traits, day)
        return replace(chosen.puzzle, date=str(datetime.date.fromordinal(day)) if day else None)

    def _least_harmful(self, candidates: Iterable[_Candidate], day: int) -> _Candidate | None:
        """The first that breaks no rule and has no worn step, or else the least bad."""
        best, least, left = None, (tuple[int, ...](), 0), _TRIED_FOR_WEAR
        for candidate in candidates:
            self._solver.deadline.check()
            harm = self._calendar.harm(candidate.traits, day)
            faults = harm, 0 if harm else self._calendar.wear(candidate.traits, day)
            if best is None or faults < least:
                best, least = candidate, faults
            if not least[0] and (not least[1] or not (left := left - 1)):
                break
        return best

    def _unused(self) -> Iterator[_Candidate]:
        for pairs, waiting in self._queues:
            at = 0
            while at < _MOST_TRIED:
                if at == len(waiting):
                    waiting += self._solved(list(islice(pairs, SOURCES)))
                if at == len(waiting):
                    # Every queue holds all the pairs in the end, so the others have no more.
                    return
                if self._calendar.has_pair(waiting[at].traits):
                    self._used.append(waiting.pop(at))
                else:
                    yield waiting[at]
                    at += 1

    def _solved(self, pairs: Sequence[Pair]) -> list[_Candidate]:
        puzzles = solved(self._solver, self._request, pairs) if pairs else []
        return [_Candidate(puzzle, self._calendar.traits(puzzle)) for puzzle in puzzles]


class Supplies:
    """Chooses the puzzles of a request for days of any par, and enters them in `calendar`."""

    def __init__(self, solver: Solver, request: Request, calendar: Calendar) -> None:
        self._solver, self._request, self._calendar = solver, request, calendar
        self._by_steps: dict[Span, _Supply] = {}

    def take(self, steps: Span, day: int) -> Puzzle:
        if steps not in self._by_steps:
            # A seed of its own, or each par would begin with the same words.
            request = self._request._replace(steps=steps, seed=f"{self._request.seed} {steps}")
            self._by_steps[steps] = _Supply(self._solver, request, self._calendar)
        return self._by_steps[steps].take(day)

    def for_days(
        self, week: Sequence[Span], days: Iterable[int], how_many: int, progress: Progress
    ) -> Iterator[Puzzle]:
        """A puzzle for each of the first `how_many` days. `week` holds the pars, Monday first."""
        for done, day in enumerate(days):
            if done == how_many:
                break
            if day + how_many - done - 1 > _LAST_DAY:
                raise InvalidInputError(
                    f"That runs past the year 9999. Give fewer {option('days')}."
                )
            progress("Choosing puzzles", done, how_many)
            yield self.take(week[datetime.date.fromordinal(day).weekday()], day)
