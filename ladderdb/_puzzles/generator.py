"""Making puzzles: pairs are chosen in one of three ways, and each gets its solution."""

from __future__ import annotations

import datetime
from dataclasses import replace

from ladderdb._model.errors import NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._model.puzzles import Puzzle
from ladderdb._puzzles.daily import daily_pair
from ladderdb._puzzles.eligible import resolved
from ladderdb._puzzles.play import at_par, par
from ladderdb._puzzles.preferred import preferred_pairs
from ladderdb._puzzles.request import Request
from ladderdb._puzzles.solutions import solved
from ladderdb._puzzles.uniform import uniform_pairs
from ladderdb._search.solver import Solver


def best_puzzles(solver: Solver, request: Request, count: int, progress: Progress) -> list[Puzzle]:
    request = resolved(solver, request)
    progress("Choosing puzzles", 0, count)
    pairs = []
    for pair in preferred_pairs(solver, request):
        pairs.append(pair)
        progress("Choosing puzzles", len(pairs), count)
        if len(pairs) == count:
            break
    if not pairs:
        raise no_puzzle(solver, request)
    if len(pairs) < count:
        raise no_puzzle(solver, request, f"Only {len(pairs):,} of the {count:,} puzzles exist")
    return solved(solver, request, pairs, progress)


def uniform_puzzles(
    solver: Solver, request: Request, count: int, progress: Progress
) -> list[Puzzle]:
    request = resolved(solver, request._replace(uniform=True))
    pairs = uniform_pairs(solver, request, count, progress)
    return solved(solver, request, pairs, progress)


def daily_puzzle(solver: Solver, request: Request, day: datetime.date) -> Puzzle:
    request = resolved(solver, request)
    pair = daily_pair(solver, request, day)
    if pair is None:
        raise no_puzzle(solver, request)
    [puzzle] = solved(solver, request, [pair])
    return replace(puzzle, date=day.isoformat())


def no_puzzle(solver: Solver, request: Request, said: str = "No puzzle fits") -> NoLadderError:
    return NoLadderError(f"{said}. {_advice(solver, request)}", code="no_puzzle")


def _advice(solver: Solver, request: Request) -> str:
    if request.start and request.end:
        steps = par(at_par(solver), request.start, request.end)
        if steps is None:
            return "No ladder joins those ends. Choose others."
        return (
            f"Their par is {steps}. Ask for {option('steps', steps)}, with fewer rules and "
            f"without {option('unique')}."
        )
    advice = f"Try other {option('steps')} or {option('length')}, or fewer rules"
    if request.ends or solver.rules.within:
        advice += ", or tag more words"
    elif solver.index.has_frequencies:
        advice += f", or a large {option('top')} to allow less familiar ends"
    return f"{advice}."
