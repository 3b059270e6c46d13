"""The two-ended search over a layer's arrays.

One function, in the subset of Python that Numba compiles. Without Numba the same function runs
as it is, over memory views, so the answers cannot differ.
"""

from __future__ import annotations

import os
from collections.abc import Callable, MutableSequence, Sequence
from functools import cache
from typing import Any


def shortest_edges(
    pattern_starts: Sequence[int],
    patterns: Sequence[int],
    member_starts: Sequence[int],
    members: Sequence[int],
    barred: Sequence[bool],
    depth: MutableSequence[int],
    used: MutableSequence[int],
    start: int,
    end: int,
) -> list[int]:
    """Give each move on a shortest ladder as `word << 32 | next word`, and last the steps.

    The list is empty if there is no ladder. `depth` (a slot a word) and `used` (a slot a
    pattern) come in as zeros. Depths count up from 1 at the start, and down from -1 at the end.
    """
    depth[start], depth[end] = 1, -1
    near, far, near_depth, far_depth = [start], [end], 1, -1
    middle = near[:0]
    while len(near) and len(far) and not len(middle):
        if len(far) < len(near):
            near, far, near_depth, far_depth = far, near, far_depth, near_depth
        reached = near[:0]
        next_depth = near_depth + (1 if near_depth > 0 else -1)
        for word in near:
            for pattern in patterns[pattern_starts[word] : pattern_starts[word + 1]]:
                # Had the other side used this pattern, the two sides would have met already.
                if not used[pattern]:
                    used[pattern] = 1
                    for other in members[member_starts[pattern] : member_starts[pattern + 1]]:
                        if not depth[other]:
                            if not barred[other]:
                                depth[other] = next_depth
                                reached.append(other)
                        elif depth[other] == far_depth:
                            depth[other] = next_depth
                            middle.append(other)
        near, near_depth = reached, next_depth
    if not len(middle):
        return middle

    found = middle[:0]
    for side_depth in (near_depth, far_depth):
        sign = 1 if side_depth > 0 else -1
        level = middle
        for wanted in range(side_depth - sign, 0, -sign):
            nearer = middle[:0]
            for word in level:
                for pattern in patterns[pattern_starts[word] : pattern_starts[word + 1]]:
                    for other in members[member_starts[pattern] : member_starts[pattern + 1]]:
                        if depth[other] == wanted:
                            found.append(other << 32 | word if sign > 0 else word << 32 | other)
                            nearer.append(other)
            nearer.sort()
            level = [w for at, w in enumerate(nearer) if at == 0 or w != nearer[at - 1]]
    found.sort()
    found.append(abs(near_depth) + abs(far_depth) - 2)
    return found


@cache
def compiled() -> Callable[..., list[int]] | None:
    """The kernel as machine code, if the extra `fast` is installed and not switched off."""
    if os.environ.get("LADDERDB_FAST") == "0":
        return None
    try:
        import numba
    except ImportError:
        return None
    signature = "(i8[::1], i4[::1], i8[::1], i4[::1], b1[::1], i4[::1], u1[::1], i8, i8)"
    jit: Any = numba.njit
    try:
        kernel: Callable[..., list[int]] = jit(signature, cache=True)(shortest_edges)
    except (OSError, RuntimeError):
        # There is no folder to cache it in, so each process compiles it anew.
        kernel = jit(signature)(shortest_edges)
    return kernel
