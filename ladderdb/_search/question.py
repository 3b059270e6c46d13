"""From a user's words to a ladder: check them, search, and explain a failure. Start at `solve`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._model.results import Ladder
from ladderdb._search import lookup
from ladderdb._search.no_ladder import too_long_via, why_not
from ladderdb._search.ruled_graph import End
from ladderdb._search.solver import Solver

# For each part that a word can play, the values of `unlisted` that let it be missing.
_EXCUSED_BY = {"start": ("start", "both"), "end": ("both",), "listed": ()}


def solve(
    solver: Solver,
    start: str,
    end: str,
    *,
    via: Sequence[str] = (),
    cost: str = "steps",
    steps: int | None = None,
) -> Ladder:
    """The ladder that was asked for, or else the error that says why there is none."""
    first, last = ends(solver, start, end)
    if via:
        return _by_way_of(solver, [first, *(place(solver, it, "listed") for it in via), last])
    if cost != "steps":
        ladder = solver.cheapest(first, last, cost)
    else:
        if steps is None:
            words = solver.best(first, last)
        else:
            words = next(solver.exactly(first, last, steps), None)
        ladder = solver.ladder(words, first, last) if words else None
    if ladder is None:
        raise why_not(solver, first, last, steps)
    return ladder


def _by_way_of(solver: Solver, stops: Sequence[End]) -> Ladder:
    """The best shortest ladder from each stop to the next, as one ladder."""
    first, last = stops[0], stops[-1]
    words: tuple[str, ...] = (first.word,)
    for here, there in pairwise(stops):
        leg = solver.best(here, there)
        if leg is None:
            raise why_not(solver, here, there, is_leg=True)
        words += leg[1:]
    if not solver.allows(len(words) - 1):
        raise too_long_via(solver, first, last, len(words) - 1)
    return solver.ladder(words, first, last)


def neighbors(solver: Solver, word: str) -> list[str]:
    """The words one move from `word` that the rules allow, in order, as answers spell them."""
    here = place(solver, word, "start")
    near = solver.graph(here).expand({here.word})[here.word]
    return solver.index.shown(solver.word_filter.allowed(solver.index, set(near) - {here.word}))


def ends(solver: Solver, start: str, end: str) -> tuple[End, End]:
    """Look up the two ends that the user named, and check that the rules allow them."""
    index = solver.index
    # One read serves both, and the first steps of the search. A word that could never be
    # listed is left for `place` to report.
    with suppress(InvalidInputError):
        for length, words in index.by_length(map(index.letters.word, (start, end))).items():
            if index.reads_ahead(length):
                index.read_ahead(length, words, neighbors=True)
    return place(solver, start, "start"), place(solver, end, "end")


def place(solver: Solver, text: str, role: str) -> End:
    """Look up a word that the user named, and check that the rules allow it.

    `role` is `start` or `end`, which `Rules.unlisted` may let be missing, or else `listed`.
    """
    index = solver.index
    found = lookup.find(index, text)
    if found.entry is None:
        if strays := index.letters.strays(found.word):
            cure = f"{quoted(strays[0])} is not one of its letters."
            raise lookup.unknown_word(index, found.word, cure)
        if solver.rules.unlisted not in _EXCUSED_BY[role]:
            raise lookup.unknown_word(index, found.word, _to_use_anyway(role))
    if found.word in solver.word_filter.avoid:
        raise InvalidInputError(
            f"{quoted(text)} is both asked for and avoided. Take it out of {option('avoid')}."
        )
    return found


def _to_use_anyway(role: str) -> str:
    if role == "start":
        return f"To start from it anyway, use {option('unlisted', 'start')}."
    return f"To end on it anyway, use {option('unlisted', 'both')}." if role == "end" else ""
