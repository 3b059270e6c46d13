"""Par, hints, and the judging of a player's ladder."""

from __future__ import annotations

from collections.abc import Sequence

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._model.results import Hint, Verdict
from ladderdb._model.rules import Rules
from ladderdb._search.batches import frequencies
from ladderdb._search.lookup import find
from ladderdb._search.moves import move_between
from ladderdb._search.solver import Solver


def at_par(solver: Solver) -> Solver:
    """The solver over every word a player may type, hidden and rare ones too."""
    rules = solver.rules
    return solver.under(Rules(moves=rules.moves, avoid=rules.avoid, include_hidden=True))


def par(solver: Solver, start: str, end: str) -> int | None:
    """The fewest steps between two words, if both may be played and a ladder joins them."""
    ends = find(solver.index, start), find(solver.index, end)
    if any(it.entry is None or it.word in solver.word_filter.avoid for it in ends):
        return None
    ladders = at_par(solver).shortest(*ends)
    return ladders.steps if ladders else None


def hint(solver: Solver, current: str, end: str) -> Hint:
    ladder = solver.solve(solver.place(current, "start"), solver.place(end, "end"))
    return Hint(next=ladder.words[1] if ladder.steps else None, steps_left=ladder.steps)


def verify(solver: Solver, typed: Sequence[str]) -> Verdict:
    if not typed:
        raise InvalidInputError("There is no ladder to verify. Give its words, from start to end.")
    words = [solver.index.letters.word(word) for word in typed]
    steps, shortest = len(words) - 1, par(solver, words[0], words[-1])
    position, reason, message = first_fault(solver, words) or (None, None, "")
    if reason is None:
        message = f"Valid: {steps} step{'s' * (steps != 1)}, "
        message += "which is par." if steps == shortest else f"and par is {shortest}."
    return Verdict(
        valid=reason is None,
        optimal=reason is None and steps == shortest,
        steps=steps,
        shortest_steps=shortest,
        position=position,
        reason=reason,
        message=message,
    )


def first_fault(solver: Solver, words: Sequence[str]) -> tuple[int, str, str] | None:
    """The position of the first bad word, the reason's name, and a sentence."""
    listed, split = frequencies(solver.index, words), solver.index.letters.split
    for at, word in enumerate(words):
        solver.index.require(len(split(word)))
        if word not in listed:
            return at, "unknown_word", f"{quoted(word)} is not in the dictionary."
        if word in solver.word_filter.avoid:
            return at, "avoided", f"{quoted(word)} is one of the words to avoid."
        if at and move_between(split(words[at - 1]), split(word)) not in solver.rules.moves:
            moves = " or ".join(solver.rules.moves)
            return at, "no_move", f"{quoted(word)} is not one {moves} from {quoted(words[at - 1])}."
    return None
