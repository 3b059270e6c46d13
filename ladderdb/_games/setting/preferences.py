"""The order of the eligible pairs, best first.

`preferred_pairs` has a loop for each preference, the weightiest outermost:

1. `kinds_of_ends`: dictionary forms first, and function words last.
2. `length_groups`: words of 4 or 5 letters, then of 3 or 6.
3. `grades`: a solution of familiar words, whose steps each change one printed letter.
4. `flaws`: ends that do not look inflected, nor like each other.

Among equals the seed decides, and each word begins one puzzle before any begins a second.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from ladderdb._games.setting.board import BASE, LAST_TIER, UNFIT_TIER, WELL_KNOWN_TIER
from ladderdb._games.setting.candidates import EligiblePairs, Ends, Grade, Partners
from ladderdb._games.setting.graph import Mask, MoveGraph, Numbers
from ladderdb._games.setting.hashing import hashed
from ladderdb._games.setting.request import Pair, Request, either_way
from ladderdb._search.solver import Solver


def preferred_pairs(solver: Solver, request: Request, first_tier: int = 0) -> Iterator[Pair]:
    """Every eligible pair, best first. Each comes once, in one direction only.

    Solutions through the words up to `first_tier` count as equally good.
    """
    seen = set(request.excluded)
    for ends, lengths in product(kinds_of_ends(solver, request), length_groups(solver, request)):
        eligible = EligiblePairs(solver, request, lengths, ends)
        for grade in grades(eligible, first_tier):
            for anchor, partner in _in_turns(eligible, grade):
                solver.deadline.check()
                pair = eligible.pair(anchor, partner)
                if (key := either_way(pair)) not in seen:
                    seen.add(key)
                    yield pair


def kinds_of_ends(solver: Solver, request: Request) -> list[Ends]:
    """The kinds of ends to try, best first."""
    if request.ends is not None:
        return ["familiar"]
    if BASE in solver.index.tag_names():
        return ["base", "familiar", "function"]
    return ["familiar", "function"]


# The lengths that players like best come first. Any others follow, shortest first.
_FAVOURITE_LENGTHS = ((4, 5), (3, 6))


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


def grades(eligible: EligiblePairs, first_tier: int = 0) -> list[Grade]:
    """The grades of solution, best first. Each lets in more than the one before, and the last all.

    A step that does not show in print is worse than a well-known word, and better than a rarer one.
    Among the rarest words it no longer matters.
    """
    request, words = eligible.request, eligible.board.words
    # An unfit word may join a pair that someone else chose.
    last_tier = UNFIT_TIER if request.start and request.end else LAST_TIER
    found: dict[tuple[int, bool], Grade] = {}
    for tier in range(first_tier, last_tier + 1):
        size = int(np.count_nonzero(words.allowed & (words.tier <= tier)))
        if eligible.folds and tier < LAST_TIER:
            found.setdefault((size, True), Grade(tier, in_print=True))
        if not eligible.folds or tier >= WELL_KNOWN_TIER:
            found.setdefault((size, False), Grade(tier, in_print=False))
    return list(found.values())


def flaws(eligible: EligiblePairs, partners: Partners) -> Numbers:
    """How poor an end each partner makes for the anchor. 0 is best."""
    graph, words = eligible.board.graph, eligible.board.words
    # A function word is worse than the other two flaws together.
    found: Numbers = 3 * words.function_word[partners.words]
    found += words.inflected[partners.words] | words.inflected[partners.anchor]
    found += _look_alike(graph, *partners)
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


# After this many anchors in a row without a flawless pair, flawed pairs are taken as they come.
_PATIENCE = 30
# How many of an anchor's partners are kept at first. Keeping all would take memory by the square.
_KEPT = 8


class Ranked(NamedTuple):
    """An anchor, some of its partners in order, and whether even the best has a flaw."""

    anchor: int
    partners: list[int]
    flawed: bool


def _in_turns(eligible: EligiblePairs, grade: Grade) -> Iterator[tuple[int, int]]:
    """Each anchor's best pair, then each one's second best, and so on."""
    ranked: list[Ranked] = []
    passed_over = []
    misses = 0
    for partners in eligible.partners(eligible.anchors_by(eligible.hashes), grade):
        ranked.append(each := best_partners(eligible, partners, _KEPT))
        if each.flawed and misses < _PATIENCE:
            passed_over.append((each.anchor, each.partners[0]))
            misses += 1
        else:
            misses = misses if misses >= _PATIENCE else 0
            yield each.anchor, each.partners[0]
    yield from passed_over
    turn, kept = 1, _KEPT
    while ranked := [each for each in ranked if turn < len(each.partners) or turn == kept]:
        if turn == kept:
            kept *= 4
            again = eligible.partners(np.array([each.anchor for each in ranked]), grade)
            ranked = [best_partners(eligible, partners, kept) for partners in again]
        else:
            yield from ((each.anchor, each.partners[turn]) for each in ranked)
            turn += 1


def best_partners(eligible: EligiblePairs, partners: Partners, kept: int) -> Ranked:
    """The first `kept` of an anchor's partners: fewest flaws first, then in the seed's order."""
    found = flaws(eligible, partners)
    anchor = eligible.board.graph.words[partners.anchor]
    # The seed picks a par before a partner, or the par with most partners would nearly always win.
    merit = found << 32 | _drawn_steps(partners, eligible.request.seed, anchor)
    last = min(kept, len(merit)) - 1
    running = np.flatnonzero(merit <= np.partition(merit, last)[last])
    words = partners.words[running]
    # Odd, so that each anchor shuffles the words in its own way.
    shuffled = eligible.hashes[words] * (eligible.hashes[partners.anchor] | np.uint64(1))
    best = np.lexsort((shuffled, merit[running]))[:kept]
    return Ranked(partners.anchor, words[best].tolist(), bool(found.min()))


def _drawn_steps(partners: Partners, *seed: object) -> Numbers:
    """For each partner, the place of its par in an order that `seed` decides."""
    least, most = int(partners.steps.min()), int(partners.steps.max())
    if least == most:
        return np.zeros_like(partners.steps)
    hashes = np.array([hashed(*seed, steps) for steps in range(least, most + 1)], dtype=np.uint64)
    return hashes.argsort().argsort()[partners.steps - least]
