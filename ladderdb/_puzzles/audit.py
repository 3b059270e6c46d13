"""Whether published puzzles still hold after the dictionary has changed."""

from __future__ import annotations

from collections.abc import Iterator

from ladderdb._model.results import Puzzle, PuzzleChange
from ladderdb._model.rules import Rules
from ladderdb._puzzles.play import at_par, first_fault
from ladderdb._puzzles.puzzle_file import PuzzleFile
from ladderdb._search.index import Index
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

_REASONS = {
    "end_removed": "one of its ends is no longer in the dictionary",
    "no_ladder": "it can no longer be solved",
    "shorter": "par fell from {was} to {now}",
    "longer": "par rose from {was} to {now}",
    "end_hidden": "one of its ends is hidden",
    "solution_broken": "a word of its solution was removed or hidden",
    "not_unique": "it has gained a second solution",
}


def described(change: PuzzleChange) -> str:
    return _REASONS[change.reason].format(was=change.was, now=change.now)


def changes(index: Index, file: PuzzleFile) -> Iterator[PuzzleChange]:
    """A second solution is news wherever there was one, but for a schedule that never asked."""
    unique = file.document.get("unique")
    for puzzle in file.puzzles:
        single = unique is True or (puzzle.count == 1 and not (unique is False and puzzle.date))
        if change := change_to(index, puzzle, unique=single):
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

    def hidden(word: str) -> bool:
        return not rules.include_hidden and word in index.hidden(len(index.letters.split(word)))

    solution = [index.letters.word(word) for word in puzzle.solution]
    if hidden(start.word) or hidden(end.word):
        return ladders.steps, "end_hidden"
    if first_fault(solver, solution) or any(map(hidden, solution)):
        return ladders.steps, "solution_broken"
    return ladders.steps, "not_unique" if unique and ladders.count() > 1 else None
