"""Par: the fewest steps between two words, over every word that a player may type."""

from __future__ import annotations

from ladderdb._model.rules import Rules
from ladderdb._search.lookup import find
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
