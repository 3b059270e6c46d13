"""The pairs of words that could make the puzzles of a request, and how good each would be.

Start with `EligiblePairs`. It searches from 64 words at a time. A word that is searched from is
an *anchor*, and the words that make a puzzle with it are its *partners*. `Vocabulary` says which
words are familiar enough, and `flaws` what is wrong with a pair.

Nothing here is random. Every choice hashes the seed with words, never with a position in a list.
So a seed gives the same puzzles on every machine, and an edit moves only those that it touches.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from hashlib import blake2b
from itertools import chain, compress, islice
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._games.par import at_par, par
from ladderdb._games.setting.graph import (
    BIT,
    SOURCES,
    Bits,
    Mask,
    MoveGraph,
    Numbers,
    distance_levels,
)
from ladderdb._games.setting.request import ANY_STEPS, Pair, Request, Span
from ladderdb._games.shown_words import function_words, unfit
from ladderdb._memory import analysis
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import can_be_stored
from ladderdb._model.messages import option
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._search import question
from ladderdb._search.index import ALONE, Index, WordsOfLength, are_large, frequencies, may_span
from ladderdb._search.rarity import commonness
from ladderdb._search.solver import Solver
from ladderdb._search.word_filter import WordFilter, require_tag

Hashes = NDArray[np.uint64]


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=8).digest()


def hashed(*parts: object) -> int:
    """A 64-bit hash of the parts' text, which is the same in every process."""
    return int.from_bytes(_digest("\n".join(map(str, parts))))


def word_hashes(seed: str, words: Iterable[str]) -> Hashes:
    """`hashed(seed, word)` for each word."""
    digests = np.fromiter((_digest(f"{seed}\n{word}") for word in words), "S8")
    return digests.view(">u8").astype(np.uint64)


def mixed(hashes: Hashes) -> Hashes:
    """Scramble sums of hashes, so that pairs with a word in common look unrelated (SplitMix64)."""
    hashes = (hashes ^ hashes >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    hashes = (hashes ^ hashes >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return hashes ^ hashes >> np.uint64(31)


# The tag of dictionary forms.
BASE = "base"

_MOST_FAMILIAR = 1000
_FEW_WORDS = 50
_ENDING_SHARE = 0.03
# Tier 0 is the familiar words of a length. Each further tier reaches down to so many times as many
# of the commonest words, and the last tier holds the rest.
_TIER_REACH = (1, 2, 3, 5)
LAST_TIER = len(_TIER_REACH)
# A word of this tier is a smaller flaw in a solution than a step that does not show in print.
WELL_KNOWN_TIER = 1


class Vocabulary(NamedTuple):
    """What each word is fit for, in arrays with an item for each word.

    Attributes:
        allowed: The rules let a solution use it.
        familiar: It is allowed, and players can be expected to know it.
        ends: It may be an end of a puzzle.
        inflected: It lacks the tag `base` or, in a dictionary without that tag, looks inflected.
        commonness: Its frequency, for choosing among solutions.
        tier: 0 if it is familiar, and up to `LAST_TIER` the rarer it is.
    """

    allowed: Mask
    familiar: Mask
    ends: Mask
    inflected: Mask
    commonness: NDArray[np.float64]
    tier: NDArray[np.int8]


def vocabulary(
    index: Index,
    word_filter: WordFilter,
    length: int,
    listed: WordsOfLength,
    ends_tag: str | None,
) -> Vocabulary:
    """Work out the `Vocabulary` of the words of one length.

    The frequencies that divide the tiers are found among words that have neighbours, so that adding
    or removing an isolated word cannot change a puzzle.
    """

    def among(chosen: set[str] | frozenset[str]) -> Mask:
        return np.fromiter(map(chosen.__contains__, listed.words), bool)

    allowed = among(set(word_filter.allowed_in(index, length, listed)))
    how_common = np.fromiter(map(commonness, listed.frequencies), float)
    tier = np.zeros(len(allowed), dtype=np.int8)
    # A setter who gives a floor of frequency or a tag has said what players know.
    if word_filter.floor is None and word_filter.within is None:
        for cut in _cuts(listed):
            tier += how_common < cut
    ends = familiar = allowed & (tier == 0)
    if ends_tag is not None:
        exempt = word_filter._replace(floor=None, within=None)
        ends = among(frozenset(exempt.by_name(index, length, index.tagged(ends_tag, length))))
        familiar = familiar | (allowed & ends)
    if ends_tag is None and BASE in index.tag_names():
        inflected = ~among(index.tagged(BASE, length))
    else:
        inflected = among(_inflected(index, length, listed))
    tier[familiar] = 0
    return Vocabulary(allowed, familiar, ends, inflected, how_common, tier)


class PoorWords(NamedTuple):
    """The normalized words that a language's file keeps out of the puzzles that we choose."""

    unfit: frozenset[str]
    function_words: frozenset[str]


def poor_words(solver: Solver) -> PoorWords:
    return PoorWords(unfit(solver), function_words(solver.index))


def _cuts(listed: WordsOfLength) -> list[float]:
    """The least frequency in each tier but the last. About a quarter of the words are familiar."""
    rows = zip(listed.frequencies, listed.components, strict=True)
    linked = [frequency for frequency, component in rows if component != ALONE]
    known = sorted((it for it in linked if it is not None), reverse=True)
    if not known:
        return []
    # Words without a frequency count too, or a list of counts that stops early would leave few.
    share = max(len(linked) // 4, min(_FEW_WORDS, math.ceil(len(known) / 2)))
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


# The flaw of a solution with a rare word, or a step that does not look like one move in print. It
# weighs as much as the other two together: an inflected end, and ends that look alike.
HARD_SOLUTION = 2


def flaws(
    graph: MoveGraph, words: Vocabulary, anchor: int, partners: Numbers, steps: Numbers, easy: Mask
) -> Numbers:
    """How poor a puzzle each of `partners` makes with `anchor`. 0 is best."""
    found = np.where(easy, 0, HARD_SOLUTION)
    found += words.inflected[partners] | words.inflected[anchor]
    found += _look_alike(graph, anchor, partners, steps)
    return found


def _look_alike(graph: MoveGraph, anchor: int, partners: Numbers, steps: Numbers) -> Mask:
    """Whether each partner has the anchor's last letter, or too few letters that differ from it."""
    letters, firsts, lengths = graph.letters, graph.first_letters[partners], graph.lengths[partners]
    own = letters[graph.first_letters[anchor] :][: graph.lengths[anchor]]
    differing = np.maximum(lengths, len(own))
    for place, letter in enumerate(own):
        differing -= (letters[place:].take(firsts, mode="clip") == letter) & (place < lengths)
    rhyme = letters[firsts + lengths - 1] == own[-1]
    found: Mask = rhyme | (differing < np.minimum(steps, len(own)) - 1)
    return found


# From this many steps, it pays to measure first whether a length has any ladder so long.
_LONG = 12
_BYTES_PER_WORD = 250


def graph_and_vocabulary(
    solver: Solver, request: Request, lengths: Sequence[int]
) -> tuple[MoveGraph, Vocabulary]:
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

    def build() -> tuple[MoveGraph, Vocabulary]:
        by_length: dict[int, list[str]] = {}
        parts = []
        for length in needed:
            solver.deadline.check()
            listed = _listed(solver, length, spanning)
            kept = _in_play(listed, spanning, word_filter.avoid)
            by_length[length] = list(compress(listed.words, kept))
            judged = vocabulary(index, word_filter, length, listed, request.ends)
            parts.append([column[kept] for column in judged])
        joined = Vocabulary(*map(np.concatenate, zip(*parts, strict=True)))
        graph = MoveGraph(solver, by_length)
        if is_our_choice:
            unfit, function_words = map(graph.among, poor_words(solver))
            joined = joined._replace(
                allowed=joined.allowed & ~unfit,
                familiar=joined.familiar & ~unfit,
                ends=joined.ends if request.ends else joined.ends & ~(unfit | function_words),
            )
        return graph, joined

    # Poor words are kept out only when we choose the pairs, and not for a uniform data set.
    is_our_choice = not (
        request.uniform or request.steps == ANY_STEPS or (request.start and request.end)
    )
    asked = tuple(moves), spanning, word_filter, request.ends, is_our_choice
    key = "puzzle graph", tuple(needed), asked
    graph, words = index.remember(key, _BYTES_PER_WORD * sum(map(index.size, needed)), build)
    if request.featuring:
        # The featured words need not be familiar, but every other word must.
        featured = graph.among(set(request.featuring))
        fit = words.familiar | (words.allowed & featured)
        words = words._replace(
            allowed=fit,
            familiar=fit,
            ends=words.ends | featured,
            inflected=words.inflected & ~featured,
        )
    return graph, words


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


# The lengths that players like best come first. Any others follow, shortest first.
_FAVOURITE_LENGTHS = ((4, 5), (3, 6))

# Which words may be ends: the familiar dictionary forms, all familiar words, or any allowed word.
Ends = Literal["base", "familiar", "any"]


def resolved(solver: Solver, request: Request) -> Request:
    """Check a request against the dictionary. Its ends come back normalized."""
    start, end = (
        None if word is None else question.place(solver, word, "listed")
        for word in (request.start, request.end)
    )
    given = [it for it in (start, end) if it]
    if request.length and not all(request.length.holds(it.length) for it in given):
        raise InvalidInputError(
            f"{option('length')} disagrees with the word given as an end. Leave it out."
        )
    if request.ends is not None:
        require_tag(solver.index, request.ends)
    if request.length:
        # No word is anywhere near this long, and the range may be vast.
        for length in range(request.length.least, request.length.most + 1)[:1000]:
            solver.index.require(length)
    elif not given:
        solver.index.require(None)
    steps, max_steps = request.steps, solver.rules.max_steps
    if steps == ANY_STEPS and start and end:
        only = par(solver, start.word, end.word) or 1
        steps = Span(only, only)
    return request._replace(
        steps=steps if max_steps is None else Span(steps.least, min(steps.most, max_steps)),
        start=start.word if start else None,
        end=end.word if end else None,
        featuring=tuple(dict.fromkeys(featured_words(solver, request.featuring).values())),
    )


def featured_words(solver: Solver, typed: Iterable[str]) -> dict[str, str]:
    """Those of the words that are listed and not hidden, each with its normalized form."""
    words = {text: solver.index.letters.normalize(text.strip()) for text in typed}
    listed = frequencies(solver.index, list(filter(can_be_stored, words.values())))
    return {text: it for text, it in words.items() if it in listed and not is_hidden(solver, it)}


def is_hidden(solver: Solver, word: str) -> bool:
    """Whether a normalized word is hidden, and the rules do not let it be shown."""
    index = solver.index
    return not solver.rules.include_hidden and word in index.hidden(len(index.letters.split(word)))


def length_groups(solver: Solver, request: Request) -> list[Sequence[int]]:
    """The lengths that an anchor may have, in groups that are searched together, best first."""
    index = solver.index
    groups: list[Sequence[int]]
    if request.steps.most < request.steps.least:
        groups = []
    elif given := request.start or request.end:
        groups = [[len(index.letters.split(given))]]
    elif request.featuring:
        groups = [sorted(index.by_length(request.featuring))]
    elif request.length or request.uniform:
        lengths = [
            n for n in sorted(index.lengths) if not request.length or request.length.holds(n)
        ]
        # A uniform draw has no order to keep, and a graph of one length is quicker to search.
        apart = request.uniform and "resize" not in solver.rules.moves
        groups = [[length] for length in lengths] if apart else [lengths]
    else:
        others = sorted(index.lengths.keys() - chain(*_FAVOURITE_LENGTHS))
        groups = [*_FAVOURITE_LENGTHS, *([length] for length in others)]
    return [listed for group in groups if (listed := list(filter(index.size, group)))]


def choices_of_ends(solver: Solver, request: Request) -> list[Ends]:
    """The kinds of ends to try, in order: dictionary forms first, if the dictionary tags them."""
    prefers_base = request.ends is None and BASE in solver.index.tag_names()
    return ["base", "familiar"] if prefers_base else ["familiar"]


class Reach(NamedTuple):
    """The possible ends at one distance. Their bits say from which anchors, as in `Level`."""

    steps: int
    words: Numbers
    solvable: Bits
    easy: Bits


class Batch(NamedTuple):
    """One search, with a `Reach` for each wanted par that it found. Bit `i` is for anchor `i`."""

    anchors: Numbers
    reaches: list[Reach]


class Partners(NamedTuple):
    """The words that make a puzzle with an anchor, nearest first, with the par of each."""

    anchor: int
    words: Numbers
    steps: Numbers
    easy: Mask

    def only(self, kept: Mask) -> Partners:
        return Partners(self.anchor, self.words[kept], self.steps[kept], self.easy[kept])


class EligiblePairs:
    """The pairs that meet a request, and whose anchor has one of some lengths.

    Words go by their number in `graph`. Give some of `anchors`, in any order, to `batches`, and
    each batch to `partners`. `hashes` holds the hash of the seed and each anchor or end.
    """

    def __init__(
        self, solver: Solver, request: Request, lengths: Sequence[int], ends: Ends
    ) -> None:
        self._request, self._deadline = request, solver.deadline
        self.graph, words = graph_and_vocabulary(solver, request, lengths)
        if ends == "any":
            any_end = words.allowed if request.ends is None else words.ends
            words = words._replace(familiar=words.allowed, ends=any_end)
        elif ends == "base":
            words = words._replace(ends=words.ends & ~words.inflected)
        self.vocabulary = words
        self._ends = words.ends
        if request.start and request.end:
            self._ends = self.graph.among({request.end})
        elif request.length:
            least, most = request.length
            self._ends = words.ends & (self.graph.lengths >= least) & (self.graph.lengths <= most)
        if given := request.start or request.end:
            anchors = self.graph.among({given})
        elif request.featuring:
            anchors = self._ends & self.graph.among(set(request.featuring))
        else:
            anchors = self._ends & np.isin(self.graph.lengths, lengths)
        self.anchors = np.flatnonzero(anchors)
        in_play = np.flatnonzero(anchors | self._ends)
        self.hashes = np.zeros(len(anchors), dtype=np.uint64)
        self.hashes[in_play] = word_hashes(
            request.seed, map(self.graph.words.__getitem__, in_play.tolist())
        )
        self._too_near = np.zeros(len(anchors), dtype=bool)
        self._in_print = self._is_narrowed = False

    def by_solution(self, first_tier: int = 0) -> Iterator[EligiblePairs]:
        """Yield growing subsets of these pairs, those with the best solutions first. The last is
        all.

        The first subset's solutions keep to the words up to `first_tier`, and to steps that look
        like one move in print. Each later one lets in rarer words, or the other steps.
        """
        words, folds = self.vocabulary, self.graph.printed is not self.graph.links
        given = set()
        for tier in range(first_tier, LAST_TIER + 1):
            fit = words.allowed & (words.tier <= tier)
            for in_print in (folds, folds and tier < WELL_KNOWN_TIER):
                if (kind := (int(fit.sum()), in_print)) not in given:
                    given.add(kind)
                    # The copies share `_too_near`, which depends on distances alone.
                    part = copy(self)
                    part.vocabulary = words._replace(allowed=fit, familiar=fit)
                    part._in_print = in_print
                    part._is_narrowed = in_print or not np.array_equal(fit, words.allowed)
                    yield part

    def pair(self, anchor: int, partner: int) -> Pair:
        """The start and the end. The anchor is the start, unless it was asked for as an end."""
        words = self.graph.words
        if self._request.is_searched_from_end:
            return words[partner], words[anchor]
        return words[anchor], words[partner]

    def flaws(self, partners: Partners) -> Numbers:
        return flaws(self.graph, self.vocabulary, *partners)

    def partners(self, batch: Batch) -> Iterator[Partners]:
        """The partners of each anchor of a batch that has any. This empties the batch."""
        for anchor, bit in zip(batch.anchors.tolist(), BIT, strict=False):
            self._deadline.check()
            words, easy = [], []
            for reach in batch.reaches:
                rows = ((reach.solvable & bit) != 0).nonzero()
                words.append(reach.words[rows])
                easy.append((reach.easy[rows] & bit) != 0)
            steps = np.repeat([it.steps for it in batch.reaches], list(map(len, words)))
            if len(steps):
                yield Partners(anchor, np.concatenate(words), steps, np.concatenate(easy))
        # Free the arrays now: the caller may keep the batch while the next one is searched.
        batch.reaches.clear()

    def batches(self, anchors: Numbers) -> Iterator[Batch]:
        """Search from the anchors, 64 at a time, and only as far as the caller reads."""
        waiting = (anchor for anchor in anchors if not self._too_near[anchor])
        while some := list(islice(waiting, SOURCES)):
            if batch := self._search(np.array(some, dtype=np.intp)):
                yield batch
            elif self._is_narrowed:
                # Its few pairs are not worth a search from every anchor. A wider part has them.
                return

    def _search(self, anchors: Numbers) -> Batch | None:
        wanted, words = self._request.steps, self.vocabulary
        reaches = []
        near: list[tuple[Numbers, Bits]] = []
        farthest = np.zeros(SOURCES, dtype=np.intp)
        # Where only easy ladders count, it saves a third of the work not to trace the others.
        allowed = np.ones_like(words.allowed) if self._in_print else words.allowed
        for level in distance_levels(
            self.graph, anchors, allowed, words.familiar, unique=self._request.unique
        ):
            self._deadline.check()
            ends = np.flatnonzero((level.reached != 0) & self._ends)
            farthest[(np.bitwise_or.reduce(level.reached[ends]) & BIT) != 0] = level.steps
            if 2 * level.steps < wanted.least:
                near.append((ends, level.reached[ends]))
            if self._in_print:
                level = level._replace(solvable=level.solvable & level.easy)
            if level.steps >= wanted.least and len(ends := ends[level.solvable[ends] != 0]):
                solvable = level.solvable[ends]
                easy = solvable if level.easy is level.solvable else level.easy[ends]
                reaches.append(Reach(level.steps, ends, solvable, easy))
            if level.steps == wanted.most:
                break
        else:
            # The search has covered each anchor's whole component. A word `d` steps from an anchor
            # is thus at most `d + farthest` steps from any end. If that is below the wanted par,
            # the word has no partner, and is skipped when its own turn as an anchor comes.
            for distance, (ends, reached) in enumerate(near, 1):
                short = np.bitwise_or.reduce(BIT[distance + farthest < wanted.least])
                self._too_near[ends[(reached & short) != 0]] = True
        return Batch(anchors, reaches) if reaches else None
