"""Planning a schedule, and editing it: repairing it, rejecting or pinning days, and adding more.

Each of the four edits is a method of `Editor`, and changes no day but those that it reports. What
is new keeps to the file's settings, to its rejections, and to the spacing of `setting/schedule.py`.
Whether a day may change at all is for `guard.py` to say.
"""

from __future__ import annotations

import datetime
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import count
from typing import Any

from ladderdb._games.files.clues import following_words, has_clue_list
from ladderdb._games.files.guard import Guard
from ladderdb._games.files.model import (
    MARKS,
    Entry,
    PuzzleFile,
    about_puzzle,
    document_of,
    entry_of,
    one_set_of_rules,
    settings_of,
    undirected,
    with_keys,
    without,
)
from ladderdb._games.files.validation import (
    Finding,
    as_typed,
    findings,
    for_own_choices,
    listing,
    missing_days,
    solver_of,
)
from ladderdb._games.puzzles import DayChange, Puzzle, PuzzleChange, Schedule
from ladderdb._games.setting.request import Pair, Request, Span, week_text
from ladderdb._games.setting.schedule import SPACING, Calendar, Supplies, ordinal
from ladderdb._games.setting.solutions import PuzzleMaker, Words, solutions_of
from ladderdb._games.shown_words import unfit
from ladderdb._model.errors import InvalidInputError, NoLadderError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Notify, Progress
from ladderdb._model.rules import Rules, changed
from ladderdb._search import question
from ladderdb._search.index import Index
from ladderdb._search.solver import Solver

_BROKEN_RULE = {
    "pairs": "has the same pair as {}",
    "end_words": "shares an end word with {}, within 30 days",
    "shared_steps": "shares three steps in a row with {}, within 90 days",
}
# A repair that gives more puzzles than this a new pair, and most of those that it may change, has
# probably been given the wrong dictionary.
_MOST_NEW_PAIRS = 10


def planned(
    solver: Solver,
    request: Request,
    week: Sequence[Span],
    first: datetime.date,
    days: int,
    excluded: Sequence[Pair],
    progress: Progress,
) -> Schedule:
    """A new schedule of `days` days. `week` holds the pars, Monday first."""
    letters = solver.index.letters
    calendar = Calendar(letters, request)
    supplies = Supplies(solver, request.without(excluded, letters), calendar)
    puzzles = tuple(supplies.for_days(week, count(first.toordinal()), days, progress))
    settings = {**settings_of(request), "steps": week_text(week), "relaxed": list(calendar.relaxed)}
    if excluded:
        settings["excluded"] = _distinct(excluded, letters)
    document = document_of(solver.index.name, puzzles, **settings)
    return Schedule(puzzles=puzzles, relaxed=calendar.relaxed, _document=document)


def _distinct(pairs: Iterable[Pair], letters: Letters) -> list[list[str]]:
    """Pairs as a file records them: each once, in the direction in which it first came."""
    first: dict[Pair, list[str]] = {}
    for pair in pairs:
        first.setdefault(undirected(pair, letters), list(pair))
    return list(first.values())


class Editor:
    """One edit of one file, which `guard` checks and writes. `note` is given the warnings.

    A puzzle goes by its place in the file. A day that the file lacked gets a place after the last.
    """

    def __init__(
        self, index: Index, file: PuzzleFile, guard: Guard, progress: Progress, note: Notify
    ) -> None:
        self._index, self._guard, self._progress, self._note = index, guard, progress, note
        self._file = file = guard.as_published(index.letters, file)
        self._solver = solver_of(index, file, one_set_of_rules(file))
        self._findings = list(findings(index, file, progress))
        # A puzzle that was written as its ends alone gets its par and solution from the finding.
        self._before = [
            given if given.steps and given.solution else found.puzzle
            for given, found in zip(file.puzzles, self._findings, strict=True)
        ]
        self._places = {it.date: at for at, it in enumerate(self._before) if it.date}
        self._new: dict[int, Puzzle] = {}

    def repair(self, first: datetime.date | None, database: str) -> Schedule:
        """Mend each broken puzzle, except the published ones and others before `first`."""
        file = self._file if first is None else replace(self._file, published_before=str(first))
        open_places = [at for at, it in enumerate(file.puzzles) if not file.is_published(it)]
        faults = {at: change for at in open_places if (change := self._findings[at].change)}
        self._new = {at: it.puzzle for at in faults if (it := self._findings[at]).holds}
        broken = [at for at in faults if at not in self._new]
        same_pair, stuck = self._pairs_that_can_stay(broken)
        new_pairs = len(broken) - len(same_pair) - len(stuck)
        if new_pairs > max(_MOST_NEW_PAIRS, len(open_places) / 2) and not self._guard.force:
            raise InvalidInputError(
                f"This repair would give new pairs to {new_pairs:,} of the {len(open_places):,} "
                f"puzzles that it may change, so {quoted(self._index.name)} in {database} is "
                "probably not the dictionary that they were set on. Nothing was written. Name "
                f"the right database and dictionary, or give {option('force')}."
            )
        if stuck:
            raise NoLadderError(
                f"{listing(stuck)} Nothing was written, since a repair never replaces a pinned "
                "pair or an authored ladder. Edit the file, or pin or reject a pinned day.",
                code="no_puzzle",
            )
        # All that stays is entered first, so that what is new keeps clear of later days too.
        self._enter_all_but(broken)
        for puzzle in same_pair.values():
            self._calendar.enter(
                self._calendar.traits(puzzle, "pairs", "end_words"), ordinal(puzzle)
            )
        for at, puzzle in same_pair.items():
            self._new[at] = self._with_spaced_solution(puzzle)
            runs = self._calendar.traits(self._new[at], "shared_steps")
            self._calendar.choose(runs, ordinal(puzzle))
        self._replace([at for at in broken if at not in same_pair])
        if first is None:
            return self._result(faults.values())
        # Only by force is a day that was recorded as published opened again.
        recorded = "" if self._guard.force else str(file.document.get("published_before") or "")
        return self._result(faults.values(), published_before=max(str(first), recorded))

    def _pairs_that_can_stay(
        self, broken: Sequence[int]
    ) -> tuple[dict[int, Puzzle], list[tuple[int, Finding]]]:
        """Those of the broken puzzles that hold with a new solution or, if pinned, a new par.

        Beside them come those that do not, and may not be replaced either.
        """
        bare = [
            replace(it, solution=(), steps=0 if it.pinned else it.steps, count=0, authored=False)
            for it in (self._findings[at].puzzle for at in broken)
        ]
        kept, stuck = {}, []
        for at, anew in zip(broken, self._judged(bare), strict=True):
            found = self._findings[at]
            if found.puzzle.authored or (found.puzzle.pinned and not anew.holds):
                stuck.append((at, found if found.puzzle.authored else anew))
            elif anew.holds and found.change and found.change.reason != "end_untagged":
                kept[at] = anew.puzzle
        return {at: it for at, it in kept.items() if self._solutions(it)}, stuck

    def reject(self, days: Iterable[datetime.date]) -> Schedule:
        """Give each day another pair, and record the old one so that it never comes back."""
        places = [self._place_to_change(day) for day in sorted(set(days))]
        old = (self._before[at] for at in places if at < len(self._before))
        rejected = [*self._file.rejected, *((it.start, it.end) for it in old)]
        self._enter_all_but(places)
        self._replace(places)
        return self._result(rejected=_distinct(rejected, self._index.letters))

    def pin(self, day: datetime.date, start: str, end: str) -> Schedule:
        """Give a day this pair, whatever rule of the schedule that breaks."""
        at = self._place_to_change(day)
        for word in (start, end):
            question.place(self._solver, word, "listed")
        wanted = Puzzle(
            start=start,
            end=end,
            steps=0,
            solution=(),
            count=0,
            difficulty=0.0,
            rules=self._solver.rules,
            date=str(day),
            pinned=True,
        )
        [found] = self._judged([wanted])
        if found.change:
            raise NoLadderError(
                f"{quoted(start)} to {quoted(end)} cannot be pinned: {found.change.message} "
                "Choose other words.",
                code="no_puzzle",
            )
        self._enter_all_but([at])
        puzzle = self._new[at] = self._with_spaced_solution(found.puzzle)
        for broken in self._rules_broken_by(puzzle, day):
            self._note(f"The pin is kept, though it {broken}.")
        self._calendar.choose(self._calendar.traits(puzzle), day.toordinal())
        return self._result()

    def _rules_broken_by(self, puzzle: Puzzle, day: datetime.date) -> Iterator[str]:
        """What a pinned puzzle does that the schedule would not have done."""
        request, week, letters = self._request, self._file.week, self._index.letters
        for rule, other in self._calendar.repeats(
            self._calendar.traits(puzzle), day.toordinal()
        ).items():
            yield _BROKEN_RULE[rule].format(
                datetime.date.fromordinal(other) if other else "another"
            )
        words = list(map(letters.normalize, puzzle.solution))
        if undirected((puzzle.start, puzzle.end), letters) in request.excluded:
            yield "was rejected before, or excluded"
        if week and not week[day.weekday()].holds(puzzle.steps):
            yield f"has par {puzzle.steps}, and that day was planned with {week[day.weekday()]}"
        if request.unique and puzzle.count > 1:
            yield f"has {puzzle.count:,} solutions, in a file set as unique"
        for name, asked, word in (
            ("start", request.start, words[0]),
            ("end", request.end, words[-1]),
        ):
            if asked and letters.normalize(asked) != word:
                yield f"does not {name} with {quoted(asked)}"
        if request.length and not all(
            request.length.holds(len(letters.split(it))) for it in (words[0], words[-1])
        ):
            yield f"has other ends than of {request.length} letters"
        if len(self._solver.word_filter.allowed(self._index, words[1:-1])) < len(words) - 2:
            yield "needs a word that lacks the tag, or is too rare, for the file's rules"

    def extend(
        self,
        days: int,
        first: datetime.date | None,
        excluded: Sequence[Pair],
        week: Sequence[Span] | None,
        rules: Rules,
        settings: Mapping[str, object],
    ) -> Schedule:
        """Add `days` days that the file lacks, from `first` or else from where the file ends."""
        self._file = _with_settings(self._file, week, rules, settings)
        self._require_dates()
        if (week := self._file.week) is None:
            raise InvalidInputError(
                f"The file does not record its days' pars. Give {option('steps')}."
            )
        if first:
            begin = first.toordinal()
        elif self._places:
            # A day that was pinned far ahead is not where the schedule ends.
            chosen = [ordinal(it) for it in self._before if it.date and not it.pinned]
            begin = max(chosen, default=ordinal(self._before[self._places[min(self._places)]]))
        else:
            raise InvalidInputError(f"The file has no day to go on from. Give {option('first')}.")
        taken = set(map(ordinal, self._before))
        self._enter_all_but(())
        supplies = self._supplies(self._request.without(excluded, self._index.letters))
        new_days = (day for day in count(begin) if day not in taken)
        for puzzle in supplies.for_days(week, new_days, days, self._progress):
            self._new[len(self._before) + len(self._new)] = puzzle
        if not excluded:
            return self._result()
        return self._result(
            excluded=_distinct([*self._file.excluded, *excluded], self._index.letters)
        )

    # What the four share.

    @cached_property
    def _request(self) -> Request:
        file = self._file
        return file.request.without([*file.rejected, *file.excluded], self._index.letters)

    @cached_property
    def _calendar(self) -> Calendar:
        return Calendar(self._index.letters, self._request)

    def _judged(self, puzzles: Sequence[Puzzle]) -> Iterator[Finding]:
        return findings(self._index, replace(self._file, puzzles=puzzles))

    def _supplies(self, request: Request) -> Supplies:
        return Supplies(self._solver, request, self._calendar)

    def _require_dates(self) -> None:
        if self._before and not self._places:
            raise InvalidInputError(
                "These puzzles have no dates. Give a schedule, as `ladderdb puzzle schedule` "
                "writes, or a table with a column date."
            )

    def _place_to_change(self, day: datetime.date) -> int:
        """The place of a day, which may be missing. It is refused if it must stay as it is."""
        self._require_dates()
        self._guard.check_day(self._index, self._file, str(day))
        at = self._places.setdefault(
            str(day), max([len(self._before) - 1, *self._places.values()]) + 1
        )
        if at < len(self._before) and self._before[at].authored:
            raise InvalidInputError(
                f"{day} has an authored ladder, which no command replaces. Delete it from the "
                "file first."
            )
        return at

    def _enter_all_but(self, places: Collection[int]) -> None:
        """Put the file's puzzles into the calendar, except those at `places`."""
        left_out = set(places)
        for at, puzzle in enumerate(self._before):
            if at not in left_out:
                self._calendar.enter(self._calendar.traits(puzzle), ordinal(puzzle))

    def _replace(self, places: Sequence[int]) -> None:
        """Choose another pair for each place, of the par that it had."""
        old = {at: self._before[at] for at in places if at < len(self._before)}
        pairs = ((it.start, it.end) for it in old.values())
        supplies = self._supplies(self._request.without(pairs, self._index.letters))
        dates = {at: date for date, at in self._places.items()}
        for done, at in enumerate(places):
            self._progress("Choosing puzzles", done, len(places))
            day = datetime.date.fromisoformat(dates[at]) if at in dates else None
            entry = entry_of(old[at]) if at in old else {"date": day}
            par = old[at].steps if at in old else 0
            if not (steps := Span(par, par) if par else self._usual_steps(day)):
                error = InvalidInputError("its par is not known. Give it steps in the file.")
                raise about_puzzle(at, entry, error)
            try:
                self._new[at] = supplies.take(steps, day.toordinal() if day else 0)
            except NoLadderError as error:
                # Replace the error's advice, which names options that an edit does not take.
                cure = "Pin a pair to that day" if day else "Change its steps in the file"
                said = f"no other puzzle of par {steps} fits. {cure}, or delete it."
                raise about_puzzle(at, entry, NoLadderError(said, code=error.code)) from None

    def _usual_steps(self, day: datetime.date | None) -> Span | None:
        """The par for a puzzle that has none: the planned one, or else that of another puzzle.

        That is the nearest on the same weekday, if there is one, and by preference not a pinned
        one.
        """
        if day and (week := self._file.week):
            return week[day.weekday()]
        today = day.toordinal() if day else 0
        like = min(
            (it for it in self._before if it.steps),
            key=lambda it: (it.pinned, (ordinal(it) - today) % 7 != 0, abs(ordinal(it) - today)),
            default=None,
        )
        return Span(like.steps, like.steps) if like else None

    @cached_property
    def _unfit(self) -> frozenset[str]:
        return unfit(self._solver)

    def _solutions(self, puzzle: Puzzle) -> list[Words]:
        """The solutions that may be shown, best first.

        If a pinned pair has none, it gets those with unfit, rare or untagged words instead.
        """
        start, end = map(self._index.letters.normalize, (puzzle.start, puzzle.end))
        offered = list(solutions_of(self._solver, (start, end)))
        fit = [it for it in offered if self._unfit.isdisjoint(it[1:-1])]
        if fit or not puzzle.pinned:
            return fit
        return offered or list(solutions_of(for_own_choices(self._solver), (start, end)))

    def _with_spaced_solution(self, puzzle: Puzzle) -> Puzzle:
        """The puzzle with the first of its solutions that shares fewest steps with nearby days."""

        def harm_of(solution: Words) -> tuple[int, ...]:
            runs = self._calendar.traits(replace(puzzle, solution=solution), "shared_steps")
            return self._calendar.harm(runs, ordinal(puzzle))

        best = min(self._solutions(puzzle), key=harm_of)
        label = puzzle.difficulty if isinstance(puzzle.difficulty, str) else 0.0
        made = PuzzleMaker(self._solver, best).puzzle(best, puzzle.count, label, puzzle.date)
        if puzzle.pinned:
            return as_typed(self._index, replace(made, pinned=True), (puzzle.start, puzzle.end))
        return made

    def _result(self, repaired: Iterable[PuzzleChange] = (), **keys: Any) -> Schedule:
        """The edited file. `keys` are the top-level keys of its JSON that the edit sets."""
        document, size = self._file.document, len(self._before)
        puzzles = dict(enumerate(self._before)) | self._new
        entries: dict[int, Entry] = dict(enumerate(self._file.entries))
        for at, puzzle in self._new.items():
            old = entries.get(at, {})
            stale = (*MARKS, "clues") if has_clue_list(old) else MARKS
            entries[at] = without(old, *stale) | entry_of(puzzle)
        order = list(_in_order(puzzles, size))
        if relaxed := self._calendar.relaxed:
            earlier = str(document.get("relaxed"))
            keys["relaxed"] = [rule for rule in SPACING if rule in relaxed or rule in earlier]
        result = tuple(puzzles[at] for at in order)
        if len(result) > size:
            for sentence in missing_days(result):
                self._note(sentence)
        changes = (
            DayChange(date=now.date, was=self._before[at] if at < size else None, now=now)
            for at, now in sorted(self._new.items())
        )
        in_order = [entries[at] for at in order]
        edited = with_keys(self._file.as_json(self._index.name), **keys, puzzles=in_order)
        document = following_words(self._file, edited)
        self._guard.save(self._index, self._file, document)
        return Schedule(
            puzzles=result,
            relaxed=relaxed,
            repaired=tuple(repaired),
            changed=tuple(changes),
            _document=document,
        )


def _in_order(puzzles: dict[int, Puzzle], size: int) -> Iterator[int]:
    """The places in the order to write them: the file's own, with added days put in by date."""
    added = sorted(range(size, len(puzzles)), key=lambda at: ordinal(puzzles[at]), reverse=True)
    for at in range(size):
        while added and ordinal(puzzles[added[-1]]) < ordinal(puzzles[at]):
            yield added.pop()
        yield at
    yield from reversed(added)


def _with_settings(
    file: PuzzleFile, week: Sequence[Span] | None, rules: Rules, given: Mapping[str, object]
) -> PuzzleFile:
    """The file with the options that were given to extend it.

    The pars, the length and the seed may change. The others bind the file's earlier days too.
    """
    recorded = {**file.document, **asdict(one_set_of_rules(file))}
    for name, value in {**given, **changed(replace(rules, timeout=None))}.items():
        if name not in ("length", "seed") and value != recorded.get(name):
            raise InvalidInputError(
                f"The file was set with another {option(name)}, and its settings carry over. "
                "Leave that option out, or change it in the file."
            )
    steps = {} if week is None else {"steps": week_text(week)}
    return replace(file, document=with_keys(file.document, **given, **steps))
