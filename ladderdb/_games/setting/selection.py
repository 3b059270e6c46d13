"""The puzzles of a request, chosen in one of four ways."""

from __future__ import annotations

import datetime
from dataclasses import replace

from ladderdb._games.puzzles import Puzzles
from ladderdb._games.setting.daily import daily_pair
from ladderdb._games.setting.featuring import featured_puzzles
from ladderdb._games.setting.no_puzzle import too_few
from ladderdb._games.setting.preferences import preferred_pairs
from ladderdb._games.setting.request import Pair, Request, resolved
from ladderdb._games.setting.solutions import solved
from ladderdb._games.setting.uniform import uniform_pairs
from ladderdb._games.shown_words import for_players
from ladderdb._model.progress import Progress
from ladderdb._search.solver import Solver


def chosen(
    solver: Solver,
    request: Request,
    count: int | None,
    day: datetime.date | None,
    progress: Progress,
) -> Puzzles:
    """The puzzle of `day`, or else `count` puzzles: one, or enough to use each featured word."""
    typed, request = request.featuring, resolved(solver, request)
    if not request.uniform:
        solver = for_players(solver)
    if typed:
        return featured_puzzles(solver, request, typed, count, progress)
    if day:
        if not (pair := daily_pair(solver, request, day)):
            raise too_few(solver, request, 0, 1)
        return Puzzles(replace(it, date=str(day)) for it in solved(solver, request, [pair]))
    choose = uniform_pairs if request.uniform else _best_pairs
    return Puzzles(solved(solver, request, choose(solver, request, count or 1, progress), progress))


def _best_pairs(solver: Solver, request: Request, count: int, progress: Progress) -> list[Pair]:
    progress("Choosing puzzles", 0, count)
    pairs = []
    for _, pair in zip(range(count), preferred_pairs(solver, request), strict=False):
        pairs.append(pair)
        progress("Choosing puzzles", len(pairs), count)
    if len(pairs) < count:
        raise too_few(solver, request, len(pairs), count)
    return pairs
