"""The time limit of one query."""

from __future__ import annotations

from time import monotonic

from ladderdb._model.errors import GaveUpError
from ladderdb._model.messages import option


class Deadline:
    """Starts counting when it is made. Long loops call `check`."""

    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._at = None if seconds is None else monotonic() + float(seconds)

    def check(self) -> None:
        if self._at is not None and monotonic() >= self._at:
            raise GaveUpError(
                f"Gave up after {self._seconds:g} seconds, before the answer was known. "
                f"Allow a longer {option('timeout')}, or ask for less."
            )
