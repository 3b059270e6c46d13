"""Whether the puzzles of a file hold in the dictionary as it is now.

A puzzle holds if its ends are listed and not hidden, its par is unchanged, and its solution is
legal and fit to show. Start at `findings`, which alone decides that. `audited` reports its
findings, `checked` refuses to export a broken puzzle, and `editing.py` mends one.
"""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from ladderdb._games.files.model import (
    PuzzleFile,
    about_puzzle,
    entry_of,
    named,
    one_set_of_rules,
    undirected,
)
from ladderdb._games.judging.verdicts import first_fault
from ladderdb._games.puzzles import Audit, Puzzle, PuzzleChange
from ladderdb._games.setting.request import Pair
from ladderdb._games.setting.solutions import PuzzleMaker, Shortest, Words, shortest_of_each
from ladderdb._games.shown_words import for_players, withheld
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, first_few, printable, quoted
from ladderdb._model.progress import Notify, Progress, silent
from ladderdb._model.rules import Rules
from ladderdb._search.index import Index, frequencies
from ladderdb._search.moves import move_between
from ladderdb._search.solver import Solver

# How many faults, gaps or repeats a message names.
_MOST_NAMED = 5


class Finding(NamedTuple):
    """What was found of one puzzle.

    Attributes:
        puzzle: If it holds, the puzzle as it would be published: spelled as the dictionary does,
            counted afresh, and with a par and a solution. If not, the puzzle as it stands.
        change: What is wrong with it, or what has changed.
        holds: It can be published. Its `change` is then none, or only a new second solution.
        is_published: Its day is published.
    """

    puzzle: Puzzle
    change: PuzzleChange | None
    holds: bool
    is_published: bool


def findings(index: Index, file: PuzzleFile, progress: Progress = silent) -> Iterator[Finding]:
    """Judge each puzzle of a file, in order, under its own rules.

    Raises:
        InvalidInputError: If a date comes twice, or a word could never be one.
    """
    _check_dates(file)
    words = _normalized(index, file)
    done = 0
    for rules, group in groupby(file.puzzles, lambda puzzle: puzzle.rules):
        puzzles = list(group)
        solver = solver_of(index, file, replace(rules, timeout=None))
        judge = _Judge(solver, file, words, puzzles, progress)
        for puzzle in puzzles:
            progress("Checking puzzles", done := done + 1, len(file.puzzles))
            yield Finding(*judge.judged(puzzle), file.is_published(puzzle))


def _check_dates(file: PuzzleFile) -> None:
    first_of_day: dict[str, int] = {}
    for at, puzzle in enumerate(file.puzzles):
        if puzzle.date and (other := first_of_day.setdefault(puzzle.date, at)) != at:
            error = InvalidInputError(f"puzzle {other + 1} has the same date. Change one.")
            raise about_puzzle(at, entry_of(puzzle), error)


def _normalized(index: Index, file: PuzzleFile) -> dict[str, str]:
    """Each word of the file as it is typed there, and its normalized form."""
    words: dict[str, str] = {}
    for at, puzzle in enumerate(file.puzzles):
        for typed in (puzzle.start, puzzle.end, *puzzle.solution):
            if typed not in words:
                try:
                    words[typed] = index.letters.word(typed)
                except InvalidInputError as error:
                    raise about_puzzle(at, entry_of(puzzle), error) from None
    return words


def solver_of(index: Index, file: PuzzleFile, rules: Rules) -> Solver:
    """The solver for a file's solutions. Only a uniform sample may show offensive words."""
    return Solver(index, rules) if file.uniform else for_players(Solver(index, rules))


def for_own_choices(solver: Solver) -> Solver:
    """The solver for pinned and authored puzzles, which may have rare or untagged words."""
    rules = solver.rules
    return solver.under(
        Rules(moves=rules.moves, avoid=rules.avoid, include_hidden=rules.include_hidden)
    )


class _Fault(Exception):
    """Why a puzzle does not hold: one of the reasons of `PuzzleChange`, and a message."""


class _Judge:
    """Judges puzzles that share their rules. It first reads and solves all that they need."""

    def __init__(
        self,
        solver: Solver,
        file: PuzzleFile,
        words: dict[str, str],
        puzzles: Sequence[Puzzle],
        progress: Progress,
    ) -> None:
        self._solver, self._file, self._words = solver, file, words
        index, word_filter = solver.index, solver.word_filter
        for length in index.by_length(words.values()):
            index.require(length)
        self._listed = frequencies(index, words.values()).keys()
        # An end or an authored ladder was someone's choice, so only a hidden mark bars it.
        self._hidden = withheld(Solver(index, solver.rules), self._listed)
        self._withheld = withheld(solver, self._listed)
        self._allowed = set(word_filter.allowed(index, self._listed))
        self._untagged = self._untagged_ends(puzzles)
        self._playable = self._listed - word_filter.avoid
        pairs = {pair for pair in map(self._pair, puzzles) if self._playable.issuperset(pair)}
        self._shortest: dict[Pair, Shortest] = {}
        for pair, found in shortest_of_each(solver, [it for it in pairs if it[0] != it[1]]):
            self._shortest[pair] = found
            progress("Solving them", len(self._shortest), len(pairs))
        pinned = {self._pair(it) for it in puzzles if it.pinned} & self._shortest.keys()
        barred = [pair for pair in pinned if not self._shortest[pair].best]
        self._shortest.update(shortest_of_each(for_own_choices(solver), barred))
        offered = chain.from_iterable(it.best or () for it in self._shortest.values())
        self._maker = PuzzleMaker(solver, chain(self._listed, offered))

    def _pair(self, puzzle: Puzzle) -> Pair:
        return self._words[puzzle.start], self._words[puzzle.end]

    def _untagged_ends(self, puzzles: Sequence[Puzzle]) -> set[str]:
        """The ends that were chosen for having a tag, and have it no longer."""
        index, document = self._solver.index, self._file.document
        # Without a seed, the file does not record how its ends were chosen.
        if "seed" not in document or not (
            tag := self._file.request.ends or self._solver.rules.within
        ):
            return set()
        pairs = [self._pair(it) for it in puzzles if not (it.pinned or it.authored)]
        # A word that begins or ends every puzzle was asked for by name, as the featured ones were.
        by_name = [
            word for ends in zip(*pairs, strict=True) if len(set(ends)) == 1 for word in ends
        ]
        by_name += map(index.letters.normalize, self._file.request.featuring)
        chosen = index.by_length(set(chain(*pairs)).difference(by_name))
        return {word for n, words in chosen.items() for word in words - index.tagged(tag, n)}

    def judged(self, puzzle: Puzzle) -> tuple[Puzzle, PuzzleChange | None, bool]:
        """The first three fields of a puzzle's `Finding`."""
        self._solver.deadline.check()
        pair = self._pair(puzzle)
        shortest = self._shortest.get(pair)
        now = shortest.steps if shortest else 0 if pair[0] == pair[1] else None
        try:
            solution, count = self._solution_and_count(puzzle, pair, shortest)
        except _Fault as fault:
            steps = puzzle.steps or max(0, len(puzzle.solution) - 1) or now or 0
            puzzle = replace(puzzle, steps=steps)
            return puzzle, _change(puzzle, now, *fault.args), False
        fresh = self._completed(puzzle, solution, count)
        # Report a puzzle that had one solution and now has more, unless its schedule allows that.
        is_allowed = puzzle.date and self._file.document.get("unique") is False
        if puzzle.count == 1 < count and not (is_allowed or puzzle.pinned or puzzle.authored):
            said = f"it had one solution, and now has {count:,}."
            return fresh, _change(fresh, now, "not_unique", said), True
        return fresh, None, True

    def _solution_and_count(
        self, puzzle: Puzzle, pair: Pair, shortest: Shortest | None
    ) -> tuple[Words, int]:
        """The normalized solution of a puzzle that holds. Otherwise raises its gravest fault."""
        ends = {pair[0]: puzzle.start, pair[1]: puzzle.end}
        for word, typed in ends.items():
            if word not in self._listed:
                raise _Fault("end_removed", f"{quoted(typed)} is not in the dictionary.")
            if word in self._solver.word_filter.avoid:
                raise _Fault("no_ladder", f"{quoted(typed)} is one of the words to avoid.")
        if len(ends) == 1:
            raise _Fault("shorter" if puzzle.steps else "no_ladder", "its ends are the same word.")
        solution = tuple(map(self._words.__getitem__, puzzle.solution))
        if puzzle.authored or (solution and not shortest and not puzzle.steps):
            self._check_solution(puzzle, pair, solution)
        if not shortest:
            raise _Fault("no_ladder", "no ladder joins its ends.")
        if puzzle.steps not in (0, shortest.steps) and not puzzle.authored:
            reason = "shorter" if shortest.steps < puzzle.steps else "longer"
            raise _Fault(reason, f"its par is {shortest.steps}, not {puzzle.steps}.")
        for word, typed in ends.items():
            if word in self._hidden:
                raise _Fault("end_hidden", f"{quoted(typed)} is hidden.")
            if word in self._untagged and solution and not (puzzle.pinned or puzzle.authored):
                raise _Fault("end_untagged", f"{quoted(typed)} lacks the tag that it was set with.")
        if puzzle.authored:
            return solution, shortest.ladders if puzzle.steps == shortest.steps else 1
        if solution and solution != shortest.best:
            self._check_solution(puzzle, pair, solution)
            if len(solution) - 1 != shortest.steps:
                raise _Fault(
                    "solution_broken",
                    f"its solution has {counted(len(solution) - 1, 'step')}, not {shortest.steps}. "
                    "To keep a longer ladder, mark it as authored.",
                )
        if not (solution := solution or shortest.best or ()):
            raise _Fault(
                "solution_broken",
                "each ladder that makes par has a hidden, offensive or barred word.",
            )
        if shortest.ladders > 1 and self._file.unique and not puzzle.pinned:
            said = f"it has {counted(shortest.ladders, 'solution')}, in a file set as unique."
            raise _Fault("not_unique", said)
        return solution, shortest.ladders

    def _check_solution(self, puzzle: Puzzle, pair: Pair, words: Words) -> None:
        """Raise unless the solution is a legal ladder between the ends, and fit to show."""
        if (words[0], words[-1]) != pair:
            raise _Fault(
                "solution_broken",
                "its solution does not run from its start to its end, but from "
                f"{quoted(puzzle.solution[0])} to {quoted(puzzle.solution[-1])}.",
            )
        if wrong := self._wrong_word(puzzle, words):
            raise _Fault("solution_broken", f"in its solution, {wrong}")

    def _wrong_word(self, puzzle: Puzzle, words: Words) -> str | None:
        rules, split = self._solver.rules, self._solver.index.letters.split
        moves = {move_between(split(a), split(b)) for a, b in pairwise(words)}
        # Asking the dictionary for each of many solutions would be slow, so sound ones skip that.
        is_sound = moves.issubset(rules.moves) and self._playable.issuperset(words)
        if not is_sound and (fault := first_fault(self._solver, words, puzzle.solution)):
            step = words[fault.position - 1 : fault.position + 1]
            if fault.reason == "no_move" and (move := move_between(*map(split, step))):
                return (
                    f"{fault.message} To allow that step, add {move} to the file's moves, which "
                    "stand under rules in JSON, and are a column in a table."
                )
            return fault.message
        for at, (word, typed) in enumerate(zip(words, puzzle.solution, strict=True)):
            is_chosen = puzzle.authored or at in (0, len(words) - 1)
            if word in self._hidden:
                return f"{quoted(typed)} is hidden."
            if word in self._withheld and not is_chosen:
                return (
                    f"{quoted(typed)} is on ladderdb's list of offensive words. "
                    "`ladderdb unhide` allows it."
                )
            if words.index(word) < at:
                return f"{quoted(typed)} comes twice."
            if word not in self._allowed and not (is_chosen or puzzle.pinned):
                return f"{quoted(typed)} lacks the tag, or is too rare, for the file's rules."
        return None

    def _completed(self, puzzle: Puzzle, solution: Words, count: int) -> Puzzle:
        made = self._maker.puzzle(solution, count, puzzle.difficulty, puzzle.date)
        if not (puzzle.pinned or puzzle.authored):
            # A large file has no memory to spare for a copy of each puzzle.
            return puzzle if made == puzzle else made
        marked = replace(made, pinned=puzzle.pinned, authored=puzzle.authored)
        return as_typed(self._solver.index, marked, (puzzle.start, puzzle.end, *puzzle.solution))


def _change(puzzle: Puzzle, now: int | None, reason: str, message: str) -> PuzzleChange:
    return PuzzleChange(
        start=puzzle.start,
        end=puzzle.end,
        was=puzzle.steps,
        now=None if reason == "end_removed" else now,
        reason=reason,
        date=puzzle.date,
        message=message,
    )


def as_typed(index: Index, puzzle: Puzzle, typed: Iterable[str]) -> Puzzle:
    """The puzzle with an editor's spellings where those are listed: côte, and not côté."""
    letters = index.letters
    spellings = {letters.word(word): letters.spell(word.strip()) for word in typed}
    listed = index.listed_spellings(spellings)
    kept = {word: spelling for word, spelling in spellings.items() if spelling in listed[word]}
    solution = tuple(kept.get(letters.normalize(word), word) for word in puzzle.solution)
    return replace(puzzle, start=solution[0], end=solution[-1], solution=solution)


def audited(index: Index, file: PuzzleFile) -> Audit:
    changed = [it for it in findings(index, file) if it.change]
    audit = Audit(it.change for it in changed if it.change and not it.is_published)
    audit.published = tuple(it.change for it in changed if it.change and it.is_published)
    audit.notes = (*missing_days(file.puzzles), *_repeated_pairs(index, file.puzzles))
    return audit


def missing_days(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    """A sentence on the days between the first and the last that have no puzzle, if any."""
    days = sorted(datetime.date.fromisoformat(it.date) for it in puzzles if it.date)
    one = datetime.timedelta(1)
    gaps = [(before + one, after - one) for before, after in pairwise(days) if after - before > one]
    if gaps:
        count = sum((last - first).days + 1 for first, last in gaps)
        spans = [str(first) if first == last else f"{first} to {last}" for first, last in gaps]
        yield (
            f"There is no puzzle on {counted(count, 'day')}: {first_few(spans, _MOST_NAMED)}. "
            "`ladderdb puzzle reject` or `ladderdb puzzle pin` fills a day."
        )


def _repeated_pairs(index: Index, puzzles: Sequence[Puzzle]) -> Iterator[str]:
    places = defaultdict[Pair, list[int]](list)
    for at, puzzle in enumerate(puzzles):
        places[undirected((puzzle.start, puzzle.end), index.letters)].append(at)
    repeats = [
        printable(f"{puzzles[each[0]].start} to {puzzles[each[0]].end}")
        + f" ({first_few([puzzles[at].date or f'puzzle {at + 1}' for at in each], _MOST_NAMED)})"
        for each in places.values()
        if len(each) > 1
    ]
    if repeats:
        yield f"The same pair is set more than once: {first_few(repeats, _MOST_NAMED, '; ')}."


def listing(faults: Sequence[tuple[int, Finding]]) -> str:
    """The first few of some puzzles that do not hold, each by its place and with its fault."""
    said = [
        f"{named(at, entry_of(it.puzzle))}: {it.change.message}"
        for at, it in faults[:_MOST_NAMED]
        if it.change
    ]
    more = len(faults) - _MOST_NAMED
    return " ".join(said) + (f" And {more:,} more." if more > 0 else "")


def checked(index: Index, file: PuzzleFile, progress: Progress, note: Notify) -> list[Puzzle]:
    """The puzzles of a file as they are to be published, or an error that names the broken ones.

    A day that has been played is never refused. If it no longer holds, it is given as it stands.
    """
    if not file.puzzles:
        raise InvalidInputError("There are no puzzles to export.")
    one_set_of_rules(file)
    puzzles, faults, outdated = [], [], 0
    for at, finding in enumerate(findings(index, file, progress)):
        puzzles.append(finding.puzzle)
        if not finding.holds and finding.is_published:
            outdated += 1
        elif not finding.holds:
            faults.append((at, finding))
    if faults:
        cure = "Edit the file"
        if any(not it.puzzle.authored for _, it in faults):
            cure += ", or let `ladderdb puzzle repair` mend the pairs and solutions"
        raise InvalidInputError(f"{listing(faults)} Nothing was written. {cure}.")
    if outdated:
        note(
            f"{counted(outdated, 'published day')} no longer {'holds' if outdated == 1 else 'hold'}"
            " in the dictionary. Each keeps the pair and the par that it was played with."
        )
    for sentence in missing_days(puzzles):
        note(sentence)
    return puzzles


def unfit_days(index: Index, file: PuzzleFile, puzzles: Iterable[Puzzle]) -> set[str | None]:
    """The published days whose solution has a word that can no longer be shown."""
    played = [it for it in puzzles if file.is_published(it)]
    words = {typed: index.letters.word(typed) for it in played for typed in it.solution}
    hidden = withheld(Solver(index, file.rules), words.values())
    barred = withheld(solver_of(index, file, file.rules), words.values())
    return {
        it.date
        for it in played
        if any(words[typed] in hidden for typed in it.solution)
        or (not it.authored and any(words[typed] in barred for typed in it.solution[1:-1]))
    }


def fit_to_show(index: Index, file: PuzzleFile, puzzles: Sequence[Puzzle]) -> list[Puzzle]:
    """The checked puzzles, without the solutions of the `unfit_days`."""
    unfit = unfit_days(index, file, puzzles)
    return [replace(it, solution=()) if it.date in unfit else it for it in puzzles]
