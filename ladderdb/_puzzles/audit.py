"""Whether published puzzles still hold after the dictionary has changed."""

from __future__ import annotations

from collections.abc import Iterator

from ladderdb._model.messages import counted, quoted
from ladderdb._model.puzzles import Puzzle, PuzzleChange
from ladderdb._model.rules import Rules
from ladderdb._puzzles.play import at_par, first_fault
from ladderdb._puzzles.puzzle_file import PuzzleFile, naming
from ladderdb._search.index import Index
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

_REASONS = {
    "end_removed": "one of its ends is no longer in the dictionary",
    "no_ladder": "it can no longer be solved",
    "shorter": "par fell from {was} to {now}",
    "longer": "par rose from {was} to {now}",
    "end_hidden": "one of its ends is hidden",
    "solution_broken": "its solution no longer holds: a word of it was removed, hidden or edited",
    "not_unique": "it has gained a second solution",
}


def described(change: PuzzleChange) -> str:
    return _REASONS[change.reason].format(was=change.was, now=change.now)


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
