"""Why there is no ladder: the error for a search that found nothing.

`why_not` searches again with some rules lifted, to name the fewest that are in the way.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ladderdb._model.errors import NoLadderError
from ladderdb._model.messages import counted, option, quoted
from ladderdb._model.rules import CHANGE_ONLY, CLASSIC, MOVES, RULES, changed
from ladderdb._search import lookup
from ladderdb._search.bfs import ShortestDag
from ladderdb._search.index import ALONE
from ladderdb._search.ruled_graph import End
from ladderdb._search.solver import Solver


class _Cause(NamedTuple):
    why: str
    reason: str
    blocked_by: Sequence[str] = ()


def why_not(
    solver: Solver, start: End, end: End, steps: int | None = None, *, is_leg: bool = False
) -> NoLadderError:
    """The error for a search that found nothing, after lifting the rules to see why."""
    cause = (
        _different_lengths(solver, start, end)
        or _exact_steps(solver, start, end, steps)
        or _rules(solver, start, end)
        or _Cause(_gap(solver, start, end), "disconnected")
    )
    return _no_ladder(solver, start, end, cause, is_leg=is_leg)


def too_long_via(solver: Solver, start: End, end: End, steps: int) -> NoLadderError:
    """The error for legs that each have a ladder, but together pass `max_steps`."""
    why = f"by way of those words it takes {steps} steps, more than {option('max_steps')}."
    return _no_ladder(solver, start, end, _Cause(why, "rules", ["max_steps"]), is_leg=True)


def _no_ladder(
    solver: Solver, start: End, end: End, cause: _Cause, *, is_leg: bool
) -> NoLadderError:
    first, last = ends = solver.shown([start.word, end.word])
    return NoLadderError(
        f"No ladder from {quoted(first)} to {quoted(last)}: {cause.why}",
        reason=cause.reason,
        blocked_by=cause.blocked_by,
        leg=ends if is_leg else (),
    )


def _different_lengths(solver: Solver, start: End, end: End) -> _Cause | None:
    if start.length == end.length or "resize" in solver.rules.moves:
        return None
    return _Cause(
        f"they have {start.length} and {end.length} letters. To add and remove letters, "
        f"use {option('moves', ['change', 'resize'])}.",
        "different_lengths",
    )


def _exact_steps(solver: Solver, start: End, end: End, steps: int | None) -> _Cause | None:
    if steps is None:
        return None
    if solver.rules.max_steps is not None and steps > solver.rules.max_steps:
        why = f"{option('steps', steps)} is more than {option('max_steps')} allows."
        return _Cause(why, "rules", ["max_steps", "steps"])
    if found := solver.shortest(start, end):
        why = f"none has exactly {counted(steps, 'step')} under these rules"
        return _Cause(f"{why}; the shortest has {found.steps}.", "rules", ["steps"])
    return None


def _rules(solver: Solver, start: End, end: End) -> _Cause | None:
    """Which rules bar a ladder, or `None` if there is no ladder even without them.

    Hidden words are blamed only if lifting every other rule is not enough.
    """
    rules = solver.rules
    # What each rule that takes ladders away is lifted to. Of the moves, only leaving out `change`
    # counts as one: the others widen the classic game.
    lifts = {} if "change" in rules.moves else {"moves": ["change", *rules.moves]}
    lifts |= {name: getattr(CLASSIC, name) for name in changed(rules) if RULES[name].narrows}

    def without(names: Collection[str], hidden_too: bool) -> ShortestDag | None:
        lifted: dict[str, Any] = {name: lifts[name] for name in names}
        lifted["include_hidden"] = hidden_too or rules.include_hidden
        return solver.under(replace(rules, **lifted)).shortest(start, end)

    needs_hidden = not (lifts and without(lifts, False))
    if needs_hidden and (rules.include_hidden or not without(lifts, True)):
        return None
    # First, as few rules as will do. Then, if that is one, any other that would do as well.
    needed = list(lifts)
    for name in lifts:
        if without(fewer := [it for it in needed if it != name], needs_hidden):
            needed = fewer
    found = without(needed, needs_hidden)
    assert found is not None
    whys = []
    if needs_hidden:
        whys.append(f"each one uses a hidden word; {option('include_hidden', True)} allows them")
    if needed:
        ways = [f"with {option('moves', lifts['moves'])}"] if "moves" in needed else []
        if dropped := [option(name) for name in needed if name != "moves"]:
            ways.append(f"without {' and '.join(dropped)}")
        whys.append(f"{' and '.join(ways)} there is one of {counted(found.steps, 'step')}")
    if len(needed) == 1:
        needed = [name for name in lifts if name in needed or without([name], needs_hidden)]
    blocked_by = [*needed, "include_hidden"] if needs_hidden else needed
    return _Cause(", and then ".join(whys) + ".", "rules", blocked_by)


def _gap(solver: Solver, start: End, end: End) -> str:
    """Say why two words are apart when no rule is to blame.

    Other moves are suggested but not tried, since that can take far longer.
    """
    for word, _, entry in (start, end):
        if entry is None:
            hint = lookup.did_you_mean(lookup.suggest(solver.index, word))
            return f"{quoted(word)} is not in the dictionary, nor joined to it. {hint}".strip()
    if solver.rules.moves == MOVES:
        return "they lie in parts of the dictionary that no chain of moves joins."
    others = f"More moves may: try {option('moves', list(MOVES))}."
    if solver.rules.moves != CHANGE_ONLY:
        return f"no chain of {' and '.join(solver.rules.moves)} moves joins them. {others}"
    for word, _, entry in (start, end):
        if entry and entry.component == ALONE:
            [shown] = solver.shown([word])
            alone = f"no word is one change from {quoted(shown)}"
            return f"{alone}, so changes alone cannot join them. {others}"
    return f"changes alone cannot join them. {others}"
