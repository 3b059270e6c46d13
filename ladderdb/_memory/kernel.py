"""The two-ended search over a length's arrays, in the subset of Python that Numba compiles.

It gives the same ladders as `_search/bfs.py` and `ShortestDag.commonest`. This second
implementation stays because it is several times as fast for a batch (`benchmarks/twins.py`).

Node `n` links to `links[starts[n]:starts[n + 1]]`. The first `words` nodes are words. The others
are crowded patterns, which stand between their words and cost no step.

Indexes are unsigned, or Numba would test each for counting from the end.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.fast import BLOCK

Nodes = NDArray[np.uint32]
Marks = NDArray[np.uint8]
Frequencies = NDArray[np.float64]

Function = TypeVar("Function")
_compiled: Callable[[Function], Function] = cast(Any, numba.njit)

# The bits of a node's one byte of marks. Two hold its level from the start, and two from the end.
# Neighbours are at most one level apart, so levels are counted 1, 2, 3, 1, 2, 3, and 0 is unseen.
_FROM_START, _FROM_END, _FOLLOWED, _TRACED = 0b11, 0b1100, 16, 32
_BARRED = 64

# Numba compiles a function anew for each constant that it is called with, unless that is typed.
_typed: Callable[[int], int] = cast(Any, np.int64)
_index: Callable[[int], int] = cast(Any, np.uint64)


@_compiled
def _level(side: int, steps: int) -> int:
    """The mark of a word that is so many steps from one side."""
    return (steps % 3 + 1) * 0b101 & side


@_compiled
def _meet(
    starts: Nodes, links: Nodes, words: int, marks: Marks, queue: Nodes, met: Nodes
) -> tuple[int, int, int]:
    """Grow the smaller side a level at a time. Each half of `queue` begins with one end.

    Gives how many words the sides met on, which are in `met`, and those words' steps from the start
    and from the end.
    """
    half = len(queue) // 2
    side, first, last, steps = _typed(_FROM_START), _typed(0), _typed(1), 0
    far_side, far_first, far_last, far_steps = _typed(_FROM_END), half, half + 1, 0
    touched = 0
    while first < last and not touched & far_side:
        if far_last - far_first < last - first:
            side, steps, far_side, far_steps = far_side, far_steps, side, steps
            first, last, far_first, far_last = far_first, far_last, first, last
        steps += 1
        level = _level(side, steps)
        top, touched = _expand(starts, links, marks, side, level, queue, first, last, last)
        if len(marks) > words:
            for at in range(last, top):
                if queue[at] >= words:
                    top, more = _expand(starts, links, marks, side, level, queue, at, at + 1, top)
                    touched |= more
        first, last = last, top
    meetings = 0
    for at in range(first, last):
        node = queue[_index(at)]
        if marks[node] & far_side and node < words:
            met[meetings] = node
            meetings += 1
    if side == _FROM_START:
        return meetings, steps, far_steps
    return meetings, far_steps, steps


@_compiled
def _expand(
    starts: Nodes,
    links: Nodes,
    marks: Marks,
    side: int,
    level: int,
    queue: Nodes,
    first: int,
    last: int,
    top: int,
) -> tuple[int, int]:
    """Mark the unseen nodes that `queue[first:last]` link to, and append them from `top` on.

    Gives the queue's new end, and all the marks that were found on the way.
    """
    # Most of a search is these two loops, and a branch that the processor guesses wrong costs as
    # much as ten links. So links are copied a whole block at a time, whatever a node's number of
    # them, and the next node's overwrite those that were too many.
    copied = _index(top)
    for at in range(_index(first), _index(last)):
        link, beyond = _index(starts[queue[at]]), _index(starts[_index(queue[at] + 1)])
        to, copied = copied, copied + beyond - link
        while True:
            for each in range(0, BLOCK, 4):
                _copy_four(links, link + _index(each), queue, to + _index(each))
            to, link = to + _index(BLOCK), link + _index(BLOCK)
            if link >= beyond:
                break
    closed, touched = side | _BARRED, 0
    for at in range(_index(top), copied):
        other = queue[at]
        mark = marks[other]
        is_new = mark & closed == 0
        queue[_index(top)] = other
        top += is_new
        marks[other] = mark | level * is_new
        touched |= mark
    return top, touched


@_compiled
def _copy_four(source: Nodes, at: int, target: Nodes, to: int) -> None:
    """All four are read before any is written, which lets the compiler move them as one."""
    a, b, c, d = source[at], source[at + _index(1)], source[at + _index(2)], source[at + _index(3)]
    target[to], target[to + _index(1)], target[to + _index(2)], target[to + _index(3)] = a, b, c, d


@_compiled
def _step(
    starts: Nodes,
    links: Nodes,
    words: int,
    marks: Marks,
    side: int,
    wanted: int,
    taken: int,
    trail: Nodes,
    first: int,
    last: int,
    places: Nodes,
    came_from: Nodes,
    rarest_first: Frequencies,
) -> int:
    """Append to `trail` the words next to `trail[first:last]` that are `wanted` steps from `side`.

    They get the mark `taken`, and `places` says where in `trail` they are. At that place,
    `came_from` has the place of the best word to reach them from: the one whose row of
    `rarest_first` is greatest, and of equals the first in order.
    """
    at, top, level = first, last, _level(side, wanted)
    while at < top:
        node = trail[at]
        # This level's words, and then the patterns that they have led to.
        if (node < words) == (at < last):
            offer = at if node < words else _typed(came_from[at])
            for link in range(starts[node], starts[node + 1]):
                other = links[link]
                mark = marks[other]
                if mark & taken:
                    place = places[other]
                    if place >= last and _is_better(
                        rarest_first, trail, first, offer, _typed(came_from[place])
                    ):
                        came_from[place] = offer
                elif (other >= words) | (mark & side == level):
                    marks[other] = mark | taken
                    trail[top], came_from[top], places[other] = other, offer, top
                    top += 1
        at += 1
    return top


@_compiled
def _is_better(rarest_first: Frequencies, trail: Nodes, first: int, a: int, b: int) -> bool:
    for column in range(rarest_first.shape[1]):
        ours, theirs = rarest_first[a - first, column], rarest_first[b - first, column]
        if ours != theirs:
            return bool(ours > theirs)
    return bool(trail[a] < trail[b])


@_compiled
def _insert(row: Frequencies, frequency: float, longer: Frequencies) -> None:
    """Copy a sorted row into one that has room for one more frequency."""
    at = len(row)
    while at and row[at - 1] > frequency:
        longer[at] = row[at - 1]
        at -= 1
    longer[at] = frequency
    for before in range(at):
        longer[before] = row[before]


def search(
    starts: Nodes,
    links: Nodes,
    frequencies: Frequencies,
    choose: bool,
    barred: NDArray[np.bool_],
    ends: Nodes,
    whole: bool,
) -> list[int]:
    """Solve each pair in `ends`, which holds a start, its end, the next start, and so on.

    The result has, for each pair, a count and then that many nodes. The count is 0 if there is no
    ladder. Each end must have a link, and the two must differ.

    The nodes are the words of the best ladder, which is the commonest with `choose` and else
    the first. With `whole`, the nodes on any shortest ladder follow, to the end of the list.
    """
    words, nodes = len(frequencies), len(barred)
    half = nodes + len(links)
    queue = np.empty(2 * half, np.uint32)
    marks, trail, no_rows = np.empty(nodes, np.uint8), np.empty(nodes, np.uint32), np.empty((1, 0))
    # Once the sides have met, their queue is free.
    places, came_from = queue[:half], queue[half:]
    found = []
    for pair in range(0, len(ends), 2):
        start, end = ends[pair], ends[pair + 1]
        for node in range(nodes):
            marks[node] = barred[node] * _BARRED
        marks[start], marks[end] = _level(_typed(_FROM_START), 0), _level(_typed(_FROM_END), 0)
        queue[0], queue[half] = start, end
        last, middle, rest = _meet(starts, links, words, marks, queue, trail)
        if not last:
            found.append(0)
            continue

        # Carry the levels from the start on to the end, through the words that lead there.
        steps, first = middle + rest, _typed(0)
        for depth in range(middle + 1, steps + 1):
            first, last = last, _step(
                starts, links, words, marks, _typed(_FROM_END), steps - depth, _typed(_FOLLOWED),
                trail, first, last, places, came_from, no_rows,
            )  # fmt: skip
            for at in range(first, last):
                marks[trail[at]] |= _level(_typed(_FROM_START), depth)

        # Then go back from the end, keeping for each word the best way on from it.
        trail[0], first, last, rarest_first = end, _typed(0), _typed(1), no_rows
        for depth in range(steps - 1, -1, -1):
            top = _step(
                starts, links, words, marks, _typed(_FROM_START), depth, _typed(_TRACED),
                trail, first, last, places, came_from, rarest_first,
            )  # fmt: skip
            if choose:
                longer = np.empty((top - last, steps - depth))
                for at in range(last, top):
                    if trail[at] < words:
                        row = rarest_first[came_from[at] - first]
                        _insert(row, frequencies[trail[at]], longer[at - last])
                rarest_first = longer
            first, last = last, top

        found.append(steps + 1)
        place = places[start]
        for _ in range(steps + 1):
            found.append(trail[place])
            place = came_from[place]
        if whole:
            for at in range(last):
                found.append(trail[at])
    return found
