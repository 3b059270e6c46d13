"""The time limit of one query, and of the request that it is part of."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from ladderdb._model.errors import GaveUpError
from ladderdb._model.messages import option

_enclosing: ContextVar[Deadline | None] = ContextVar("enclosing deadline", default=None)


class Deadline:
    """Starts counting when it is made. Long loops call `check`.

    One that is made inside another's `enclosing` passes when that one does, at the latest. That
    is how a server limits queries that take no rules, such as `stats`.
    """

    def __init__(self, seconds: float | None) -> None:
        self._outer = _enclosing.get()
        self._began = monotonic()
        self._seconds = inf if seconds is None else float(seconds)
        # Whether it can ever pass.
        self.is_limited = seconds is not None or self._outer is not None

    def has_passed(self) -> bool:
        if monotonic() - self._began >= self._seconds:
            return True
        return self._outer is not None and self._outer.has_passed()

    def check(self) -> None:
        if self.is_limited and self.has_passed():
            raise self.gave_up()

    def gave_up(self) -> GaveUpError:
        if self._outer is not None and self._outer.has_passed():
            return self._outer.gave_up()
        return GaveUpError(
            f"Gave up after {self._seconds:g} seconds, before the answer was known. "
            f"Allow a longer {option('timeout')}, or ask for less."
        )

    def expire(self) -> None:
        """Make the deadline pass now. Any thread may call this, to stop the work that it limits."""
        self._seconds = min(self._seconds, monotonic() - self._began)

    @contextmanager
    def enclosing(self) -> Iterator[None]:
        """Limit every deadline that this thread makes meanwhile."""
        token = _enclosing.set(self)
        try:
            yield
        finally:
            _enclosing.reset(token)
