"""The two-ended search over a length_index's arrays.

One function, in the subset of Python that Numba compiles. Without Numba the same function runs
as it is, over memory views, so the answers cannot differ.
"""

from __future__ import annotations

import os
from collections.abc import Callable, MutableSequence, Sequence
from functools import cache
from typing import Any

# Marks in `depth`, beyond any real one. `_ON_LADDER` has the place on the ladder added to it.
BARRED = -(2**30)
_ON_LADDER = 2**30


def shortest_moves(
    starts: Sequence[int],
    links: Sequence[int],
    depth: MutableSequence[int],
    queue: MutableSequence[int],
    start: int,
    end: int,
) -> list[int]:
    """Give each move on a shortest ladder as `word * 2**32 + next word`, sorted, then the steps.

    The list is empty if there is no ladder. Words and patterns are both nodes here, so a move
    is two hops. Node `n` links to `links[starts[n]:starts[n + 1]]`. `depth` comes in as 0 or
    `BARRED` for each node, and counts up from 1 at the start and down from -1 at the end.
    `queue` is scratch, three slots a node: for one side, the other, and the nodes on ladders.

    Unsigned numbers, and ranges in place of slices, make the compiled loop three times as fast.
    """
    nodes = len(depth)
    depth[start], depth[end], queue[0], queue[nodes] = 1, -1, start, end
    near_from, near_to, near_depth = 0, 1, 1
    far_from, far_to, far_depth = nodes, nodes + 1, -1
    kept_from = kept_to = 2 * nodes
    middle = 0
    while near_from < near_to and far_from < far_to and kept_from == kept_to:
        if far_to - far_from < near_to - near_from:
            near_from, near_to, far_from, far_to = far_from, far_to, near_from, near_to
            near_depth, far_depth = far_depth, near_depth
        near_depth += 1 if near_depth > 0 else -1
        middle, top = max(near_depth, far_depth) - 1, near_to
        for at in range(near_from, near_to):
            node = queue[at]
            for link in range(starts[node], starts[node + 1]):
                other = links[link]
                known = depth[other]
                if not known:
                    depth[other], queue[top] = near_depth, other
                    top += 1
                elif known == far_depth:
                    depth[other], queue[kept_to] = _ON_LADDER + middle, other
                    kept_to += 1
        near_from, near_to = near_to, top

    # From where the sides met, keep whatever leads straight back to either end.
    hops, at = abs(near_depth) + abs(far_depth) - 2, kept_from
    while at < kept_to:
        node = queue[at]
        place = depth[node] - _ON_LADDER
        for link in range(starts[node], starts[node + 1]):
            other = links[link]
            known = depth[other]
            if 0 < known == place <= middle or (middle <= place < hops and known == place - hops):
                depth[other], queue[kept_to] = depth[node] + (-1 if known > 0 else 1), other
                kept_to += 1
        at += 1

    moves = []
    for at in range(kept_from, kept_to):
        word = queue[at]
        if (depth[word] - _ON_LADDER) % 2 == 0:
            for pattern in links[starts[word] : starts[word + 1]]:
                if depth[pattern] == depth[word] + 1:
                    for other in links[starts[pattern] : starts[pattern + 1]]:
                        if depth[other] == depth[word] + 2:
                            moves.append(word * 2**32 + other)
    if moves:
        moves.sort()
        moves.append(hops // 2)
    return moves


def is_loaded() -> bool:
    """Whether `compiled` has nothing left to pay for."""
    return compiled.cache_info().currsize > 0


@cache
def compiled() -> Callable[..., list[int]] | None:
    """The kernel as machine code, if the extra `fast` is installed and not switched off."""
    if os.environ.get("LADDERDB_FAST") == "0":
        return None
    try:
        import numba
    except ImportError:
        return None
    signature = "(u4[::1], u4[::1], i4[::1], u4[::1], i8, i8)"
    jit: Any = numba.njit
    try:
        kernel: Callable[..., list[int]] = jit(signature, cache=True)(shortest_moves)
    except (OSError, RuntimeError):
        # There is no folder to cache it in, so each process compiles it anew.
        kernel = jit(signature)(shortest_moves)
    return kernel
