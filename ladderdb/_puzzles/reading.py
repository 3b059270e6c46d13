"""Reading the part of a dictionary that a request for puzzles needs, and keeping it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ladderdb._memory import analysis
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._puzzles import quality
from ladderdb._puzzles.move_graph import Mask, MoveGraph
from ladderdb._puzzles.play import at_par
from ladderdb._puzzles.request import Request
from ladderdb._search.index import WordsOfLength, are_large, may_span
from ladderdb._search.solver import Solver

# From this many steps, it pays to measure first whether a length has any ladder so long.
_LONG = 12
_BYTES_PER_WORD = 250


def graph_and_vocabulary(
    solver: Solver, request: Request, lengths: Sequence[int]
) -> tuple[MoveGraph, quality.Vocabulary]:
    index, word_filter, moves = solver.index, solver.word_filter, solver.rules.moves
    stray = request.steps.most if "resize" in moves else 0
    needed = [n for n in sorted(index.lengths) if any(abs(n - it) <= stray for it in lengths)]
    # Leaving out small components pays where every word is searched from, or few are left.
    # Otherwise it is better that all pars share one graph.
    spanning = request.steps.least if request.uniform or request.steps.least >= _LONG else 1
    if moves != CHANGE_ONLY:
        # Stored components know only changes.
        spanning = 0

    def build() -> tuple[MoveGraph, quality.Vocabulary]:
        by_length: dict[int, list[str]] = {}
        parts = []
        for length in needed:
            solver.deadline.check()
            listed = _listed(solver, length, spanning)
            kept = _in_play(listed, spanning, word_filter.avoid)
            by_length[length] = list(compress(listed.words, kept))
            judged = quality.vocabulary(index, word_filter, length, listed, request.ends)
            parts.append([column[kept] for column in judged])
        vocabulary = quality.Vocabulary(*map(np.concatenate, zip(*parts, strict=True)))
        return MoveGraph(solver, by_length), vocabulary

    key = "puzzle graph", tuple(needed), tuple(moves), spanning, word_filter, request.ends
    return index.remember(key, _BYTES_PER_WORD * sum(map(index.size, needed)), build)


def _listed(solver: Solver, length: int, spanning: int) -> WordsOfLength:
    """The words of a length, or none if no two of them are `spanning` changes apart."""
    if not may_span(solver.index, length, spanning) or (
        spanning >= _LONG and not analysis.spans(at_par(solver), length, spanning)
    ):
        return WordsOfLength((), (), ())
    return solver.index.words_of_length(length)


def _in_play(listed: WordsOfLength, spanning: int, avoid: frozenset[str]) -> Mask:
    """The words that may be typed, in components that can hold a ladder of `spanning` changes."""
    kept = ~np.fromiter(map(avoid.__contains__, listed.words), bool)
    if spanning:
        kept &= np.array(are_large(listed.components, spanning), dtype=bool)
    return kept
