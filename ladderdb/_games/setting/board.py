"""The words that a request's puzzles are made of, and what each is fit for.

Start at `board_for`. It reads some lengths of the dictionary into a `Board`: the graph of their
moves, and a `Vocabulary` that says how familiar each word is.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._games.par import at_par
from ladderdb._games.setting.graph import Mask, MoveGraph, Numbers, among
from ladderdb._games.setting.request import Request
from ladderdb._games.shown_words import function_words, unfit
from ladderdb._memory import analysis
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._search.index import ALONE, Index, WordsOfLength, may_span
from ladderdb._search.solver import Solver
from ladderdb._search.word_filter import WordFilter

# The tag of dictionary forms.
BASE = "base"

_MOST_FAMILIAR = 1000
_FEW_WORDS = 50
_ENDING_SHARE = 0.03
# Tier 0 is the familiar words of a length. Each further tier reaches down to so many times as many
# of the commonest words, and the last tier holds the rest. Unfit words come after all of those.
_TIER_REACH = (1, 2, 3, 5)
LAST_TIER = len(_TIER_REACH)
UNFIT_TIER = LAST_TIER + 1
# A word of this tier is a smaller flaw in a solution than a step that does not show in print.
WELL_KNOWN_TIER = 1
# The commonness of a word without a frequency. Only an unfit word's is lower.
UNCOUNTED = float(np.finfo(float).min)

# From this many steps, it pays to measure first whether a length has any ladder so long.
_LONG = 12
BYTES_PER_WORD = 250


class Vocabulary(NamedTuple):
    """What each word is fit for, in arrays with an item for each word.

    Attributes:
        allowed: The rules let a solution use it.
        ends: It is familiar, or has the tag that was asked of the ends.
        inflected: It lacks the tag `base` or, in a dictionary without that tag, looks inflected.
        function_word: It makes a dull end, as `the` does.
        commonness: Its frequency, for choosing among solutions.
        tier: 0 if it is familiar, and up to `UNFIT_TIER` the less we like it in a solution.
    """

    allowed: Mask
    ends: Mask
    inflected: Mask
    function_word: Mask
    commonness: NDArray[np.float64]
    tier: NDArray[np.int8]

    def only(self, kept: Mask) -> Vocabulary:
        return Vocabulary(*(column[kept] for column in self))  # type: ignore[arg-type]


class Board(NamedTuple):
    """Some words with their moves. `key` stands for them in the keys of the index's cache."""

    graph: MoveGraph
    words: Vocabulary
    key: Hashable = None

    def only(self, solver: Solver, kept: Mask, *, in_print: bool = False) -> Board:
        """The board of some of these words. `in_print` is as for `MoveGraph`."""
        graph = self.graph
        numbers = np.flatnonzero(kept)
        by_length = {
            length: [graph.words[at] for at in numbers[graph.lengths[numbers] == length].tolist()]
            for length in np.flatnonzero(np.bincount(graph.lengths[numbers])).tolist()
        }
        return Board(MoveGraph(solver, by_length, in_print=in_print), self.words.only(kept))


def board_for(solver: Solver, request: Request, lengths: Sequence[int]) -> Board:
    """The part of the dictionary that a search from words of some lengths needs. It is cached."""
    index, word_filter, moves = solver.index, solver.word_filter, solver.rules.moves
    stray = request.steps.most if "resize" in moves else 0
    needed = [n for n in sorted(index.lengths) if any(abs(n - it) <= stray for it in lengths)]
    # Components too small for a ladder of `spanning` steps are left out. That pays where every
    # word is searched from, or few are left. Otherwise all pars had better share one graph.
    spanning = request.steps.least if request.uniform or request.steps.least >= _LONG else 1
    if moves != CHANGE_ONLY:
        # Stored components know only changes.
        spanning = 0
    key = "board", tuple(needed), tuple(moves), spanning, word_filter, request.ends, request.uniform

    def build() -> Board:
        by_length: dict[int, list[str]] = {}
        parts = []
        for length in needed:
            solver.deadline.check()
            listed = _listed(solver, length, spanning)
            kept = _in_play(listed, spanning, word_filter.avoid)
            by_length[length] = list(compress(listed.words, kept.tolist()))
            parts.append(_vocabulary(solver, request, length, listed).only(kept))
        words = Vocabulary(*map(np.concatenate, zip(*parts, strict=True)))
        return Board(MoveGraph(solver, by_length), words, key)

    board = index.remember(key, BYTES_PER_WORD * sum(map(index.size, needed)), build)
    return _with_featured(board, request.featuring) if request.featuring else board


def _with_featured(board: Board, featuring: Sequence[str]) -> Board:
    """The featured words need not be familiar, but every other word must."""
    words, featured = board.words, board.graph.among(set(featuring))
    tier = words.tier * ~featured
    words = words._replace(
        allowed=words.allowed & (tier == 0),
        ends=words.ends | featured,
        inflected=words.inflected & ~featured,
        function_word=words.function_word & ~featured,
        tier=tier,
    )
    return Board(board.graph, words, (board.key, frozenset(featuring)))


def _listed(solver: Solver, length: int, spanning: int) -> WordsOfLength:
    """The words of a length, or none if no two of them are `spanning` changes apart."""
    if not may_span(solver.index, length, spanning) or (
        spanning >= _LONG and not analysis.spans(at_par(solver), length, spanning)
    ):
        return WordsOfLength((), (), ())
    return solver.index.words_of_length(length)


def _in_play(listed: WordsOfLength, spanning: int, avoid: frozenset[str]) -> Mask:
    """The words that may be typed, in components that can hold a ladder of `spanning` changes."""
    kept = ~among(listed.words, avoid)
    if spanning:
        components: Numbers = np.array(listed.components, dtype=np.intp)
        kept &= (components != ALONE) & (np.bincount(components)[components] > spanning)
    return kept


def _vocabulary(solver: Solver, request: Request, length: int, listed: WordsOfLength) -> Vocabulary:
    """Work out the `Vocabulary` of the words of one length."""
    index, word_filter, words = solver.index, solver.word_filter, listed.words
    frequencies = np.array(listed.frequencies, dtype=np.float64)
    commonness = np.nan_to_num(frequencies, nan=UNCOUNTED)
    if word_filter == WordFilter(also_hidden=word_filter.also_hidden):
        # With no rule given, only hidden words are barred. A whole length is slow to filter.
        allowed = ~among(words, index.hidden(length) | word_filter.also_hidden)
    else:
        allowed = among(words, set(word_filter.allowed_in(index, length, listed)))
    tier = np.zeros(len(words), dtype=np.int8)
    # A setter who gives a floor of frequency or a tag has said what players know.
    if word_filter.floor is None and word_filter.within is None:
        # Isolated words are left out, so that adding or removing one cannot change a puzzle.
        for cut in _cuts(frequencies[np.array(listed.components) != ALONE]):
            tier += commonness < cut
    # A data set has no taste, so it knows no unfit words.
    is_unfit = among(words, () if request.uniform else unfit(solver))
    if request.ends is None:
        ends = allowed & (tier == 0) & ~is_unfit
    else:
        exempt = word_filter._replace(floor=None, within=None)
        ends = among(words, exempt.by_name(index, length, index.tagged(request.ends, length)))
        tier[ends] = 0
    tier[is_unfit], commonness[is_unfit] = UNFIT_TIER, -np.inf
    if request.ends is None and BASE in index.tag_names():
        inflected = ~among(words, index.tagged(BASE, length))
    else:
        inflected = among(words, _inflected(index, length, listed))
    function_word = among(words, function_words(index) if request.ends is None else ())
    return Vocabulary(allowed, ends, inflected, function_word, commonness, tier)


def _cuts(frequencies: NDArray[np.float64]) -> list[float]:
    """The least frequency in each tier but the last. About a quarter of the words are familiar."""
    known = np.sort(frequencies[~np.isnan(frequencies)])[::-1]
    if not len(known):
        return []
    # Words without a frequency count too, or a list of counts that stops early would leave few.
    share = max(len(frequencies) // 4, min(_FEW_WORDS, math.ceil(len(known) / 2)))
    size = min(share, _MOST_FAMILIAR)
    return [known[min(size * times, len(known)) - 1] for times in _TIER_REACH]


def _inflected(index: Index, length: int, listed: WordsOfLength) -> set[str]:
    """Words such as `cats` and `saved`, found without knowing the language.

    A last letter is an ending if it is common, and most words with it are words without it.
    """
    if not index.size(length - 1):
        return set()
    words = [it for it, part in zip(listed.words, listed.components, strict=True) if part != ALONE]
    stems = index.entries(length - 1, {word[:-1] for word in words})
    shorter = {stem for stem, entry in stems.items() if entry.component != ALONE}
    longer = [word for word in words if word[:-1] in shorter]
    ends_in = Counter(word[-1] for word in words)
    endings = {
        ending
        for ending, count in Counter(word[-1] for word in longer).items()
        if count > max(ends_in[ending] / 2, _ENDING_SHARE * len(words), _FEW_WORDS)
    }
    return {word for word in longer if word[-1] in endings}
