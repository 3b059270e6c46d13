"""The extra `fast`: compiling the search of `kernel.py` with Numba, where that is installed."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

Kernel = Callable[..., list[int]]

# The kernel copies so many links at a time, so as many spare ones must follow the last.
BLOCK = 16

_SIGNATURE = "(u4[::1], u4[::1], f8[::1], b1, b1[::1], u4[::1], b1)"


def is_loaded() -> bool:
    """Whether `compiled` has been called, so that calling it again takes no time."""
    return compiled.cache_info().currsize > 0


@cache
def compiled() -> Kernel | None:
    """The search as machine code, which runs outside the GIL. `None` if absent or switched off."""
    if os.environ.get("LADDERDB_FAST") == "0":
        return None
    try:
        jit = import_module("numba").njit
    except ImportError:
        return None
    search = import_module("ladderdb._memory.kernel").search
    try:
        return _through_the_cache(jit(search, nogil=True, cache=True))
    except (OSError, RuntimeError):
        # There is no folder to cache it in, so each process compiles it anew.
        kernel: Kernel = jit(_SIGNATURE, nogil=True)(search)
        return kernel


def _through_the_cache(dispatcher: Any) -> Kernel:
    kernel: Kernel = dispatcher
    try:
        dispatcher.compile(_SIGNATURE)
    except Exception:
        # The cache is pickled, so a damaged one can raise anything. This empties it.
        dispatcher.recompile()
        dispatcher.compile(_SIGNATURE)
    dispatcher.disable_compile()
    return kernel
