"""A puzzle for each day, chosen so that a regular player meets nothing twice."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._model.puzzles import Puzzle, Schedule
from ladderdb._puzzles.candidates import resolved
from ladderdb._puzzles.file import document_of, settings_of
from ladderdb._puzzles.graph import SOURCES
from ladderdb._puzzles.request import Request, Span, either_way
from ladderdb._puzzles.selection import no_puzzle, preferred_pairs
from ladderdb._puzzles.solutions import solved
from ladderdb._search.solver import Solver

# Each rule, and the days within which a repeat breaks it. The last is the first to give way.
SPACING = {"pairs": datetime.date.max.toordinal(), "end_words": 30, "shared_steps": 90}
_STEPS_IN_A_ROW = 3
# How many unused pairs are tried for a day before a rule gives way.
_MOST_TRIED = 2000

# For each rule, the things in a puzzle that must not recur.
Traits = dict[str, list[Hashable]]


class _Candidate(NamedTuple):
    puzzle: Puzzle
    traits: Traits


class Calendar:
    """What has been set for which day. Days are ordinals, and `None` is an undated puzzle."""

    def __init__(self, solver: Solver) -> None:
        self._normalize = solver.index.letters.normalize
        self._days = defaultdict[Hashable, list[int]](list)
        self._relaxed: set[str] = set()

    @property
    def relaxed(self) -> tuple[str, ...]:
        return tuple(rule for rule in SPACING if rule in self._relaxed)

    def traits(self, puzzle: Puzzle) -> Traits:
        start, end = self._normalize(puzzle.start), self._normalize(puzzle.end)
        words = tuple(map(self._normalize, puzzle.solution))
        runs = (words[at : at + _STEPS_IN_A_ROW + 1] for at in range(len(words) - _STEPS_IN_A_ROW))
        return {
            "pairs": [either_way((start, end))],
            "end_words": [start, end],
            "shared_steps": [min(run, run[::-1]) for run in runs],
        }

    def enter(self, traits: Traits, day: int | None) -> None:
        for rule in self._rules(traits, day):
            for trait in traits[rule]:
                self._days[trait].append(day or 0)

    def choose(self, traits: Traits, day: int | None) -> None:
        """Enter a choice of our own, and own up to the rules that it breaks."""
        self._relaxed.update(self.clashes(traits, day))
        self.enter(traits, day)

    def has_pair(self, traits: Traits) -> bool:
        return any(pair in self._days for pair in traits["pairs"])

    def clashes(self, traits: Traits, day: int | None) -> dict[str, int]:
        """The rules that a puzzle would break on a day, each with the days to the repeat."""
        found = {}
        for rule in self._rules(traits, day):
            used = [other for trait in traits[rule] for other in self._days.get(trait, ())]
            if used and (gap := min(abs(other - (day or 0)) for other in used)) <= SPACING[rule]:
                found[rule] = gap
        return found

    def _rules(self, traits: Traits, day: int | None) -> Iterable[str]:
        return traits if day else traits.keys() & {"pairs"}


def harm(clashes: dict[str, int]) -> list[int]:
    """A sort key: the weightiest rules kept, and then the repeats as far apart as can be."""
    return [*(rule in clashes for rule in SPACING), *(-clashes.get(rule, 0) for rule in SPACING)]


class Supply:
    """The puzzles of one par or range, best first. One that a day cannot take waits for another."""

    def __init__(self, solver: Solver, request: Request, steps: Span, calendar: Calendar) -> None:
        self._solver, self._calendar = solver, calendar
        # A seed of its own, or each par would begin with the same words.
        self._request = resolved(
            solver, request._replace(steps=steps, seed=f"{request.seed} {steps}")
        )
        self._pairs = preferred_pairs(solver, self._request)
        self._waiting: list[_Candidate] = []
        self._used: list[_Candidate] = []

    def take(self, day: int | None) -> Puzzle:
        chosen = self._least_harmful(self._unused(), day) or self._least_harmful(self._used, day)
        if chosen is None:
            raise no_puzzle(
                self._solver, self._request, f"No puzzle of par {self._request.steps} fits"
            )
        self._calendar.choose(chosen.traits, day)
        return replace(chosen.puzzle, date=day_text(day))

    def _least_harmful(
        self, candidates: Iterable[_Candidate], day: int | None
    ) -> _Candidate | None:
        best, least = None, harm({})
        for candidate in candidates:
            self._solver.deadline.check()
            if not (clashes := self._calendar.clashes(candidate.traits, day)):
                return candidate
            if best is None or harm(clashes) < least:
                best, least = candidate, harm(clashes)
        return best

    def _unused(self) -> Iterator[_Candidate]:
        at = 0
        while at < _MOST_TRIED and (at < len(self._waiting) or self._find_more()):
            if self._calendar.has_pair(self._waiting[at].traits):
                self._used.append(self._waiting.pop(at))
            else:
                yield self._waiting[at]
                at += 1

    def _find_more(self) -> bool:
        puzzles = solved(self._solver, self._request, list(islice(self._pairs, SOURCES)))
        self._waiting += (_Candidate(puzzle, self._calendar.traits(puzzle)) for puzzle in puzzles)
        return bool(puzzles)


def day_text(day: int | None) -> str | None:
    return datetime.date.fromordinal(day).isoformat() if day else None


def planned(
    solver: Solver,
    request: Request,
    week: Sequence[Span],
    first: datetime.date,
    days: int,
    progress: Progress,
) -> Schedule:
    """`week` holds the steps, Monday first."""
    if days > (datetime.date.max - first).days + 1:
        raise InvalidInputError(f"That runs past the year 9999. Give fewer {option('days')}.")
    calendar = Calendar(solver)
    supplies = {steps: Supply(solver, request, steps, calendar) for steps in set(week)}
    puzzles = []
    for done in range(days):
        progress("Choosing puzzles", done, days)
        day = first + datetime.timedelta(done)
        puzzles.append(supplies[week[day.weekday()]].take(day.toordinal()))
    settings = {**settings_of(request), "relaxed": list(calendar.relaxed)}
    document = document_of(solver.index.name, puzzles, **settings)
    return Schedule(puzzles=tuple(puzzles), relaxed=calendar.relaxed, _document=document)
