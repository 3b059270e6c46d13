"""Whether published puzzles still hold after the dictionary has changed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.puzzles import Puzzle, PuzzleChange
from ladderdb._model.rules import Rules
from ladderdb._model.validation import finite_number
from ladderdb._puzzles.file import PuzzleFile, day_of, named, naming, one_set_of_rules
from ladderdb._puzzles.play import at_par, first_fault
from ladderdb._puzzles.solutions import Words, puzzles_of
from ladderdb._search.index import Index
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver


def changes(index: Index, file: PuzzleFile) -> Iterator[PuzzleChange]:
    for at, puzzle in enumerate(file.puzzles):
        # A second solution is news where there was one, but not in a schedule that allows several.
        allowed = puzzle.date and file.document.get("unique") is False
        with naming(at, vars(puzzle)):
            unique = file.unique or (puzzle.count == 1 and not allowed)
            change = change_to(index, puzzle, unique=unique)
        if change:
            yield change


def change_to(index: Index, puzzle: Puzzle, *, unique: bool) -> PuzzleChange | None:
    now, reason = _par_and_reason(index, puzzle, unique)
    if reason is None:
        return None
    return PuzzleChange(
        start=puzzle.start, end=puzzle.end, was=puzzle.steps, now=now, reason=reason
    )


def _par_and_reason(index: Index, puzzle: Puzzle, unique: bool) -> tuple[int | None, str | None]:
    """The gravest change comes first."""
    rules = puzzle.rules
    solver = at_par(Solver(index, Rules(moves=rules.moves, avoid=rules.avoid)))
    start, end = find(index, puzzle.start), find(index, puzzle.end)
    if start.entry is None or end.entry is None:
        return None, "end_removed"
    ladders = solver.shortest(start, end)
    if ladders is None:
        return None, "no_ladder"
    if ladders.steps != puzzle.steps:
        return ladders.steps, "shorter" if ladders.steps < puzzle.steps else "longer"

    if _is_hidden(index, rules, start.word) or _is_hidden(index, rules, end.word):
        return ladders.steps, "end_hidden"
    if solution_fault(solver, puzzle):
        return ladders.steps, "solution_broken"
    return ladders.steps, "not_unique" if unique and ladders.count() > 1 else None


def solution_fault(every_word: Solver, puzzle: Puzzle) -> str | None:
    """What is wrong with a puzzle's solution, if it has one."""
    if not puzzle.solution:
        return None
    index = every_word.index
    words = [index.letters.word(word) for word in puzzle.solution]
    if (words[0], words[-1]) != (index.letters.word(puzzle.start), index.letters.word(puzzle.end)):
        return "its solution does not run from its start to its end."
    if fault := first_fault(every_word, words, puzzle.solution):
        return f"in its solution, {fault.message}"
    if len(words) - 1 != puzzle.steps:
        return f"its solution has {counted(len(words) - 1, 'step')}, not {puzzle.steps}."
    for word, typed in zip(words, puzzle.solution, strict=True):
        if _is_hidden(index, puzzle.rules, word):
            return f"in its solution, {quoted(typed)} is hidden."
    return None


def _is_hidden(index: Index, rules: Rules, word: str) -> bool:
    return not rules.include_hidden and word in index.hidden(len(index.letters.split(word)))


_MOST_NAMED = 5


def checked(index: Index, file: PuzzleFile, progress: Progress) -> list[Puzzle]:
    """The puzzles as the dictionary spells them, counted afresh, and with any gaps filled."""
    if not file.puzzles:
        raise InvalidInputError("There are no puzzles to export.")
    solver = Solver(index, replace(one_set_of_rules(file), timeout=None))
    every_word = at_par(solver)
    solutions, counts, faults = [], [], []
    first_of_day: dict[object, int] = {}
    for at, puzzle in enumerate(file.puzzles):
        progress("Checking puzzles", at, len(file.puzzles))
        try:
            if (day := day_of(puzzle)) and (other := first_of_day.setdefault(day, at)) != at:
                raise InvalidInputError(f"puzzle {other + 1} has the same date.")
            finite_number("its difficulty", puzzle.difficulty or 0)
            solution, count = _checked(solver, every_word, puzzle, unique=file.unique)
            solutions.append(solution)
            counts.append(count)
        except InvalidInputError as fault:
            faults.append(f"{named(at, vars(puzzle))}: {fault}")
    if faults:
        more = len(faults) - _MOST_NAMED
        raise InvalidInputError(
            " ".join(faults[:_MOST_NAMED])
            + (f" And {more:,} more." if more > 0 else "")
            + " Nothing was written. Edit the file, or let `ladderdb puzzle repair` mend the "
            "pairs and solutions."
        )
    return [
        replace(
            fresh,
            difficulty=given.difficulty or fresh.difficulty,
            date=given.date and str(day_of(given)),
        )
        for given, fresh in zip(file.puzzles, puzzles_of(solver, solutions, counts), strict=True)
    ]


def _checked(
    solver: Solver, every_word: Solver, puzzle: Puzzle, *, unique: bool
) -> tuple[Words, int]:
    """The solution, normalized, and how many ladders make par."""
    index = solver.index
    ends = find(index, puzzle.start), find(index, puzzle.end)
    for end, typed in zip(ends, (puzzle.start, puzzle.end), strict=True):
        if end.entry is None:
            raise InvalidInputError(f"{quoted(typed)} is not in the dictionary.")
        if end.word in solver.word_filter.avoid:
            raise InvalidInputError(f"{quoted(typed)} is one of the words to avoid.")
        if not solver.rules.include_hidden and end.word in index.hidden(end.length):
            raise InvalidInputError(f"{quoted(typed)} is hidden.")
    every_way = every_word.shortest(*ends)
    if every_way is None:
        raise InvalidInputError("no ladder joins its ends.")
    if every_way.steps == 0:
        raise InvalidInputError("its ends are the same word.")
    if every_way.steps != puzzle.steps:
        raise InvalidInputError(f"its par is {every_way.steps}, not {puzzle.steps}.")
    count = every_way.count()
    if unique and count > 1:
        raise InvalidInputError(f"it has {counted(count, 'solution')}, in a file set as unique.")
    if fault := solution_fault(every_word, puzzle):
        raise InvalidInputError(fault)
    solution = tuple(map(index.letters.word, puzzle.solution)) or solver.best(*ends)
    if solution is None or len(solution) != puzzle.steps + 1:
        raise InvalidInputError("each ladder that makes par uses a word that the rules bar.")
    return solution, count
