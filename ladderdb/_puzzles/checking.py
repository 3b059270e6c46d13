"""The check before an export. A file may have been edited by hand, and its dictionary too."""

from __future__ import annotations

from dataclasses import replace

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.puzzles import Puzzle
from ladderdb._model.validation import finite_number
from ladderdb._puzzles.audit import solution_fault
from ladderdb._puzzles.play import at_par
from ladderdb._puzzles.puzzle_file import PuzzleFile, day_of, named, one_set_of_rules
from ladderdb._puzzles.solutions import Words, puzzles_of
from ladderdb._search.index import Index
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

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
