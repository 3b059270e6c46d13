"""The error for a request that too few pairs meet, which names what is in the way."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ladderdb._games.par import par
from ladderdb._games.setting.board import LAST_TIER
from ladderdb._games.setting.preferences import preferred_pairs
from ladderdb._games.setting.request import Request
from ladderdb._model.errors import GaveUpError, NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.rules import CLASSIC, RULES, changed
from ladderdb._search.solver import Solver


def too_few(solver: Solver, request: Request, found: int, wanted: int) -> NoLadderError:
    said = f"Only {found:,} of the {wanted:,} puzzles exist" if found else "No puzzle fits"
    return no_puzzle(solver, request, said, found)


def no_puzzle(solver: Solver, request: Request, said: str, found: int = 0) -> NoLadderError:
    """The error for a request that only `found` pairs meet. It names what is in the way."""
    advice = f"Try other {option('steps')} or {option('length')}, or fewer rules"
    if request.ends or solver.rules.within:
        advice += ", or tag more words"
    elif solver.index.has_frequencies:
        advice += f", or a large {option('top')} to allow less familiar ends"
    if request.start and request.end:
        steps = par(solver, request.start, request.end)
        if not steps:
            advice = "No ladder joins those ends. Choose others"
        elif request.steps.holds(steps):
            advice = f"Their par is {steps}. Try fewer rules, or {option('include_hidden', True)}"
        else:
            advice = (
                f"Their par is {steps}. Ask for {option('steps', steps)}, with fewer rules and "
                f"without {option('unique')}"
            )
    return blamed(in_the_way(solver, request, found), said, advice)


def blamed(blockers: dict[str, object], said: str, advice: str) -> NoLadderError:
    if blockers:
        names = " or ".join(option(name, value) for name, value in blockers.items())
        said += f" because of {names}"
    return NoLadderError(f"{said}. {advice}.", code="no_puzzle", blocked_by=list(blockers))


def in_the_way(solver: Solver, request: Request, found: int) -> dict[str, object]:
    """Each rule or option that, if lifted, would give more than `found` pairs, with its value."""
    rules = solver.rules
    loosened = {
        name: (solver.under(replace(rules, **{name: getattr(CLASSIC, name)})), request)
        for name in changed(rules)
        if RULES[name].narrows
    }
    if request.ends:
        loosened["ends"] = solver, request._replace(ends=None)
    if request.unique:
        loosened["unique"] = solver, request._replace(unique=False)
    values = {**request._asdict(), **changed(rules), "avoid": None}
    blockers = {}
    # The request has failed already. If time runs out while looking for why, give less advice.
    with suppress(GaveUpError):
        for name, looser in loosened.items():
            if any(islice(preferred_pairs(*looser, LAST_TIER), found, None)):
                blockers[name] = values[name]
    return blockers
