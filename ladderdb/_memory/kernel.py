"""The two-ended search over a length's arrays, in the subset of Python that Numba compiles.

It gives the same ladders as `_search/bfs.py` and `ShortestDag.commonest`. This second
implementation stays because it is several times as fast for a batch (`benchmarks/twins.py`).

Node `n` links to `links[starts[n]:starts[n + 1]]`. The first `words` nodes are words. The others
are the patterns that they share, which stand between neighbours and cost no step.

Indexes are unsigned, or Numba would test each for counting from the end.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Nodes = NDArray[np.uint32]
Marks = NDArray[np.uint8]
Depths = NDArray[np.int32]
Frequencies = NDArray[np.float64]

Function = TypeVar("Function")
_compiled: Callable[[Function], Function] = cast(Any, numba.njit)

# The bits of a node's one byte of marks. Only an expanded word has a depth.
_FROM_START, _FROM_END, _EXPANDED, _FOLLOWED, _TRACED, _BARRED = 1, 2, 4, 8, 16, 32
_MET = _FROM_START | _FROM_END

# Numba compiles a function anew for each constant that it is called with, unless that is typed.
_typed: Callable[[int], int] = cast(Any, np.int64)


@_compiled
def _meet(
    starts: Nodes, links: Nodes, marks: Marks, depths: Depths, queue: Nodes, met: Nodes
) -> tuple[int, int, int]:
    """Grow the smaller side a level at a time. Each half of `queue` begins with one end.

    Depths count 0, 1, 2 from the start and -1, -2, -3 from the end. Gives how many words the
    sides met on, which are in `met`, and those words' steps from the start and from the end.
    """
    half = len(queue) // 2
    side, first, last, steps = _FROM_START, 0, 1, 0
    far_first, far_last, far_steps = half, half + 1, 0
    meetings = 0
    while first < last and not meetings:
        if far_last - far_first < last - first:
            side, steps, far_steps = _MET - side, far_steps, steps
            first, last, far_first, far_last = far_first, far_last, first, last
        depth = steps if side == _FROM_START else -1 - steps
        for at in range(first, last):
            node = queue[np.uint64(at)]
            depths[node] = depth
            marks[node] |= _EXPANDED
        # From the words to their patterns, and from those to the next words.
        words_begin = _expand(starts, links, marks, side, queue, first, last)
        top = _expand(starts, links, marks, side, queue, last, words_begin)
        for at in range(words_begin, top):
            node = queue[np.uint64(at)]
            if marks[node] == _MET:
                met[meetings] = node
                meetings += 1
        first, last, steps = words_begin, top, steps + 1
    if side == _FROM_START:
        return meetings, steps, far_steps
    return meetings, far_steps, steps


@_compiled
def _expand(
    starts: Nodes, links: Nodes, marks: Marks, side: int, queue: Nodes, first: int, last: int
) -> int:
    """Append the unseen nodes that `queue[first:last]` link to, and give the queue's new end."""
    top = last
    for at in range(first, last):
        # A prefetch: the value is not used, but these reads from memory can overlap.
        queue[np.uint64(top)] = links[starts[queue[np.uint64(at)]]]
    for at in range(first, last):
        node = queue[np.uint64(at)]
        # Most of a search is this loop. It has no branch, as the processor could not guess one.
        for link in range(starts[node], starts[np.uint64(node + 1)]):
            other = links[link]
            mark = marks[other]
            queue[np.uint64(top)] = other
            top += mark & side == 0
            marks[other] = mark | side
    return top


@_compiled
def _step(
    starts: Nodes,
    links: Nodes,
    words: int,
    marks: Marks,
    depths: Depths,
    wanted: int,
    taken: int,
    trail: Nodes,
    first: int,
    last: int,
    places: Nodes,
    came_from: Nodes,
    rarest_first: Frequencies,
) -> int:
    """Append to `trail` the words of depth `wanted` that are next to `trail[first:last]`.

    They get the mark `taken`, and `places` says where in `trail` they are. At that place,
    `came_from` has the place of the best word to reach them from: the one whose row of
    `rarest_first` is greatest, and of equals the first in order.
    """
    at, top = first, last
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
                elif (other >= words) | ((mark & _EXPANDED != 0) & (depths[other] == wanted)):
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
    queue, depths = np.empty(2 * nodes + 2, np.uint32), np.empty(nodes, np.int32)
    marks, trail, no_rows = np.empty(nodes, np.uint8), np.empty(nodes, np.uint32), np.empty((1, 0))
    # Once the sides have met, their queue is free.
    places, came_from = queue[:nodes], queue[nodes:]
    found = []
    for pair in range(0, len(ends), 2):
        start, end = ends[pair], ends[pair + 1]
        # A barred word looks as if both sides had been there already, so that neither goes.
        for node in range(nodes):
            marks[node] = _MET | _BARRED if barred[node] else 0
        marks[start], marks[end], queue[0], queue[nodes + 1] = _FROM_START, _FROM_END, start, end
        last, middle, rest = _meet(starts, links, marks, depths, queue, trail)
        if not last:
            found.append(0)
            continue

        # Carry the depths from the start on to the end, through the words that lead there.
        steps, first = middle + rest, _typed(0)
        for depth in range(middle, steps + 1):
            for at in range(first, last):
                marks[trail[at]] |= _EXPANDED
                depths[trail[at]] = depth
            if depth < steps:
                first, last = last, _step(
                    starts, links, words, marks, depths, depth - steps, _typed(_FOLLOWED),
                    trail, first, last, places, came_from, no_rows,
                )  # fmt: skip

        # Then go back from the end, keeping for each word the best way on from it.
        trail[0], first, last, rarest_first = end, _typed(0), _typed(1), no_rows
        for depth in range(steps - 1, -1, -1):
            top = _step(
                starts, links, words, marks, depths, depth, _typed(_TRACED),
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
