"""Puzzles that end on the words of a teacher's list, and begin with one where they can.

The words are used in rounds, each once in a round. Those with the fewest partners among the others
go first, so that as many as can be are paired, and those with none go last.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ladderdb._games.puzzles import Puzzles
from ladderdb._games.setting.board import Board
from ladderdb._games.setting.candidates import EligiblePairs
from ladderdb._games.setting.hashing import hashed
from ladderdb._games.setting.no_puzzle import blamed, in_the_way
from ladderdb._games.setting.preferences import best_partners, grades, length_groups
from ladderdb._games.setting.request import Pair, Request, either_way, featured_words
from ladderdb._games.setting.solutions import Words, in_bulk, puzzles_of
from ladderdb._model.errors import NoLadderError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._search.solver import Solver

# How many of a featured word's best partners are tried for a ladder that repeats no word.
_TRIED = 64


def featured_puzzles(
    solver: Solver, request: Request, typed: Sequence[str], count: int | None, progress: Progress
) -> Puzzles:
    """`count` puzzles, or else one round of them. `typed` are the words as they were given."""
    groups = length_groups(solver, request) if request.featuring else []
    if not groups:
        raise _none_featured(solver, request, typed)
    eligible = EligiblePairs(solver, request, groups[0], "function")
    choices = _pairs_of_each(eligible, _TRIED + (count or 0))
    if not choices:
        raise _none_featured(solver, request, typed)
    words = featured_words(solver, typed)
    unused = [text for text in typed if words.get(text) not in choices]
    familiar = eligible.part(grades(eligible)[-1])[0]
    chosen: dict[Pair, Words] = {}
    for pair, solution in islice(_in_rounds(solver, familiar, choices, once=not count), count):
        chosen[pair] = solution
        progress("Choosing puzzles", len(chosen), count or len(words))
    if count and len(chosen) < count:
        error = NoLadderError(
            f"Only {len(chosen):,} of the {count:,} puzzles exist. Give more words, other "
            f"{option('steps')}, or a smaller {option('count')}.",
            code="no_puzzle",
        )
        error.details["found"] = len(chosen)
        raise error
    # The solutions were chosen among the familiar words, but the ladders are counted over all.
    counted = dict(in_bulk(solver, eligible.board, list(chosen)))
    found = [counted[pair]._replace(best=solution) for pair, solution in chosen.items()]
    return Puzzles(puzzles_of(solver, found), unused)


def _none_featured(solver: Solver, request: Request, typed: Sequence[str]) -> NoLadderError:
    return blamed(
        in_the_way(solver, request, 0) if request.featuring else {},
        f"No puzzle fits {quoted(typed[0])}" + (" or the other words" if typed[1:] else ""),
        "A word to feature must be listed, not hidden, and so many steps from a familiar word. "
        f"Try other {option('steps')} or shorter words",
    )


def _pairs_of_each(eligible: EligiblePairs, kept: int) -> dict[str, list[Pair]]:
    """The pairs of each featured word that has any: those with another, and the best `kept`."""
    request, graph = eligible.request, eligible.board.graph
    is_featured = graph.among(set(request.featuring))
    choices = defaultdict[str, dict[Pair, None]](dict)
    every = [it for grade in grades(eligible) for it in eligible.partners(eligible.anchors, grade)]
    for kind in (is_featured, ~is_featured):
        for partners in (it.only(kind[it.words]) for it in every if kind[it.words].any()):
            best = best_partners(eligible, partners, kept + len(request.excluded))
            for pair in (eligible.pair(best.anchor, partner) for partner in best.partners):
                if either_way(pair) not in request.excluded:
                    choices[pair[1]][pair] = None
    shuffled = sorted(choices, key=lambda word: hashed(request.seed, word))
    return {word: list(choices[word]) for word in shuffled}


def _in_rounds(
    solver: Solver, board: Board, choices: dict[str, list[Pair]], *, once: bool
) -> Iterator[tuple[Pair, Words]]:
    """Solve the pairs of `choices`, each once, using every featured word before any again."""
    taken: set[Pair] = set()
    featured = frozenset(choices)
    # The featured words count as shown from the start, so that they are kept for the ends.
    shown = set(featured)
    # The featured words that have not had their turn in this round.
    due = dict(choices)

    def partners_due(word: str) -> int:
        # Its pairs with other featured words stand first.
        pairs = due[word][: len(featured)]
        return sum(pair[0] in due and either_way(pair) not in taken for pair in pairs)

    while due := due if due or once else dict(choices):
        word = min(due, key=lambda it: partners_due(it) or math.inf)
        left = [pair for pair in due.pop(word) if either_way(pair) not in taken]
        if not left:
            del choices[word]
            continue
        both_due = [pair for pair in left if pair[0] in due]
        others = [pair for pair in left if pair[0] not in choices]
        # A stable sort, so that new words come first and the best of them first.
        others.sort(key=lambda pair: pair[0] in shown)
        pairs = (both_due or others or left)[:_TRIED]
        pair, solution = _with_fewest_repeats(solver, board, pairs, shown)
        taken.add(either_way(pair))
        shown.update(solution)
        due.pop(pair[0], None)
        yield pair, solution


def _with_fewest_repeats(
    solver: Solver, board: Board, pairs: Sequence[Pair], shown: set[str]
) -> tuple[Pair, Words]:
    """The first of `pairs` whose solution has the fewest words that are in `shown` already."""
    # As the rarest of words, those shown are left out of a solution wherever they can be.
    commonness = np.where(board.graph.among(shown), -np.inf, board.words.commonness)
    board = board._replace(words=board.words._replace(commonness=commonness))
    solutions = {pair: it.best or () for pair, it in in_bulk(solver, board, pairs)}
    pair = min(pairs, key=lambda it: len(shown.intersection(solutions[it])))
    # If the rules bar the featured word, as when it has no clue, reverse the ladder to start there.
    if solver.word_filter.allowed(solver.index, pair) == [pair[0]]:
        return pair, solutions[pair][::-1]
    return pair, solutions[pair]
