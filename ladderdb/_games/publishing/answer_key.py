"""What a classic sheet's key says of a ladder: how many other answers fit its boxes.

A pupil knows only what is printed: the two ends, the number of boxes on each row, the moves, and
any words to avoid. So an answer is any ladder of listed words that keeps to those, with no word
twice. Neither par nor the rules that chose the puzzle come into it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from ladderdb._games.puzzles import Puzzle
from ladderdb._model.errors import GaveUpError
from ladderdb._model.rules import Rules
from ladderdb._search.bfs import Graph
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index, batched, frequencies
from ladderdb._search.links import reached
from ladderdb._search.ruled_graph import CachedGraph
from ladderdb._search.solver import Solver

_MOST_COUNTED = 1000
# For a whole key. In a server's request it must leave time for the rest of the sheet.
_SECONDS, _SECONDS_IN_A_REQUEST = 20.0, 2.0
_WORDS_AT_ONCE = 500


class Others(NamedTuple):
    """The other answers that were `found`. If the search was cut short, there may be more."""

    found: int
    is_all: bool


def other_answers(index: Index, puzzles: Sequence[Puzzle]) -> list[Others]:
    """For each of some puzzles that share their rules.

    Ruling out other answers to a long ladder is as hard as finding a longest path. So the short
    ladders go first, and none may take more than half of the time that is left.
    """
    rules = puzzles[0].rules
    solver = Solver(index, Rules(moves=rules.moves, avoid=rules.avoid, include_hidden=True))
    graph = CachedGraph(solver.graph(), solver.deadline)
    until = monotonic() + (_SECONDS_IN_A_REQUEST if solver.deadline.is_limited else _SECONDS)
    others = {}
    for at in sorted(range(len(puzzles)), key=lambda at: puzzles[at].steps):
        words = [index.letters.word(it) for it in puzzles[at].solution]
        others[at] = _count_others(index, graph, words, Deadline((until - monotonic()) / 2))
        solver.deadline.check()
    return [others[at] for at in range(len(puzzles))]


def _count_others(index: Index, graph: Graph, answer: list[str], deadline: Deadline) -> Others:
    # A day that has been played may have lost its solution, or an end.
    if not answer or len(frequencies(index, {answer[0], answer[-1]})) < 2:
        return Others(0, is_all=False)
    found = 0
    with suppress(GaveUpError):
        for ladder in _ladders(graph, _rows(index, graph, answer, deadline), answer, deadline):
            found += ladder != answer
            if found > _MOST_COUNTED:
                break
        else:
            return Others(found, is_all=True)
    return Others(found, is_all=False)


def _rows(index: Index, graph: Graph, answer: list[str], deadline: Deadline) -> list[set[str]]:
    """For each row of boxes, the words that fit it and lead on to the last row."""

    def next_to(words: AbstractSet[str]) -> set[str]:
        batches = batched(list(words), _WORDS_AT_ONCE, deadline)
        return set[str]().union(*(reached(graph.expand(set(it)).values()) for it in batches))

    def fitting(row: int, beside: int) -> set[str]:
        words = next_to(rows[beside]) - {answer[0], answer[-1]}
        return index.by_length(words).get(len(index.letters.split(answer[row])), set())

    # Fill in from both ends, each time from the side with fewer words, until they meet.
    rows = [{word} for word in answer]
    top, bottom = 0, len(rows) - 1
    while bottom - top > 1:
        if len(rows[top]) <= len(rows[bottom]):
            rows[top + 1] = fitting(top + 1, top)
            top += 1
        else:
            rows[bottom - 1] = fitting(bottom - 1, bottom)
            bottom -= 1
    for row in range(top, 0, -1):
        rows[row] &= next_to(rows[row + 1])
    return rows


def _ladders(
    graph: Graph, rows: Sequence[set[str]], answer: list[str], deadline: Deadline
) -> Iterator[list[str]]:
    """Each ladder down the rows, depth first.

    The answer's own words are tried first, since a change to its last few is the quickest found.
    """
    ladder: list[str] = []
    choices = [iter(rows[0])]
    while choices:
        deadline.check()
        word = next((it for it in choices[-1] if it not in ladder), None)
        if word is None:
            del ladder[-1:], choices[-1]
        elif len(choices) == len(rows):
            yield [*ladder, word]
        else:
            ladder.append(word)
            below = rows[len(ladder)].intersection(graph.expand({word}).get(word, ()))
            choices.append(iter(sorted(below, key=answer[len(ladder)].__ne__)))
