"""Which words and pairs make a puzzle worth publishing, and how hard one is."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._puzzles.distance_levels import Numbers
from ladderdb._puzzles.move_graph import Mask, MoveGraph
from ladderdb._search.index import ALONE, Index, WordsOfLength
from ladderdb._search.rarity import commonness
from ladderdb._search.word_filter import WordFilter

# The tag of dictionary forms.
BASE = "base"

_MOST_FAMILIAR = 1000
_FEW_WORDS = 50
_ENDING_SHARE = 0.03


class Vocabulary(NamedTuple):
    """The words that a solution may use, those it had best use, and those that may be ends.

    `inflected` are those that lack the tag of dictionary forms or, without it, look inflected.
    """

    allowed: Mask
    familiar: Mask
    ends: Mask
    inflected: Mask
    commonness: NDArray[np.float64]


def vocabulary(
    index: Index,
    word_filter: WordFilter,
    length: int,
    listed: WordsOfLength,
    ends_tag: str | None,
) -> Vocabulary:
    """Judge the words of one length.

    Cuts are taken among words that have neighbours, so that adding or removing an isolated
    word cannot change a puzzle.
    """

    def among(chosen: set[str] | frozenset[str]) -> Mask:
        return np.fromiter(map(chosen.__contains__, listed.words), bool)

    allowed = among(set(word_filter.allowed_in(index, length, listed)))
    ends = familiar = allowed
    # A setter who gives a floor of frequency or a tag has said what players know.
    if word_filter.floor is None and word_filter.within is None and (common := _common(listed)):
        ends = familiar = allowed & among(common)
    if ends_tag is not None:
        exempt = word_filter._replace(floor=None, within=None)
        ends = among(frozenset(exempt.by_name(index, length, index.tagged(ends_tag, length))))
        familiar = familiar | (allowed & ends)
    if ends_tag is None and BASE in index.tag_names():
        inflected = ~among(index.tagged(BASE, length))
    else:
        inflected = among(_inflected(index, length, listed))
    frequencies = np.fromiter(map(commonness, listed.frequencies), float)
    return Vocabulary(allowed, familiar, ends, inflected, frequencies)


def _common(listed: WordsOfLength) -> set[str]:
    """The commonest quarter of a length, or none if it has no frequencies."""
    rows = zip(listed.frequencies, listed.components, strict=True)
    known = [it for it, component in rows if it is not None and component != ALONE]
    if not known:
        return set()
    share = max(len(known) // 4, min(_FEW_WORDS, math.ceil(len(known) / 2)))
    cut = sorted(known, reverse=True)[min(share, _MOST_FAMILIAR) - 1]
    frequencies = zip(listed.words, listed.frequencies, strict=True)
    return {word for word, frequency in frequencies if commonness(frequency) >= cut}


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


def flaws(
    graph: MoveGraph, words: Vocabulary, anchor: int, partners: Numbers, steps: Numbers, easy: Mask
) -> Numbers:
    """How poor a puzzle each of `partners` makes with `anchor`. 0 is best."""
    # Needing a rare word is as bad as both of the others.
    found = np.where(easy, 0, 2)
    found += words.inflected[partners] | words.inflected[anchor]
    found += _look_alike(graph, anchor, partners, steps)
    return found


def _look_alike(graph: MoveGraph, anchor: int, partners: Numbers, steps: Numbers) -> Mask:
    """Ends that merely rhyme, or that differ in too few places for so many steps."""
    letters, firsts, lengths = graph.letters, graph.first_letters[partners], graph.lengths[partners]
    own = letters[graph.first_letters[anchor] :][: graph.lengths[anchor]]
    differing = np.maximum(lengths, len(own))
    for place, letter in enumerate(own):
        differing -= (letters[place:].take(firsts, mode="clip") == letter) & (place < lengths)
    rhyme = letters[firsts + lengths - 1] == own[-1]
    found: Mask = rhyme | (differing < np.minimum(steps, len(own)) - 1)
    return found


def difficulty(
    start: Sequence[str], end: Sequence[str], steps: int, rarity: float, count: int
) -> float:
    """A point a step, more for forced detours, for rare words, and for having few solutions."""
    differing = max(len(start), len(end)) - sum(map(operator.eq, start, end))
    detours = max(0, steps - differing)
    return round(steps + 1.5 * detours + 5 * rarity + 2 * math.sqrt(1 / count), 1)
