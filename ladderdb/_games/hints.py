"""Hints for a player who is stuck."""

from __future__ import annotations

from dataclasses import dataclass

from ladderdb._games.shown_words import for_players
from ladderdb._search import question
from ladderdb._search.solver import Solver


@dataclass(frozen=True, kw_only=True)
class Hint:
    """The word to play next (`None` at the end), and the steps left from the current word."""

    next: str | None
    steps_left: int


def hint(solver: Solver, current: str, end: str) -> Hint:
    ladder = question.solve(for_players(solver), current, end)
    return Hint(next=ladder.words[1] if ladder.steps else None, steps_left=ladder.steps)
