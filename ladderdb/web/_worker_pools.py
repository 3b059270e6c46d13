"""Running questions off the event loop, so that costly ones can only hold up each other."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from time import monotonic
from typing import TypeVar

from ladderdb._model.errors import GaveUpError, LadderDBError

T = TypeVar("T")


class WorkerPool:
    """A few threads and a bounded queue. Waiting and working share one `time_limit`."""

    def __init__(self, name: str, threads: int, waiting: int, time_limit: float) -> None:
        self._name = name
        self._threads = ThreadPoolExecutor(threads, f"ladderdb-{name}")
        self._places = BoundedSemaphore(threads + waiting)
        self._time_limit = time_limit

    async def run(self, work: Callable[[float], T]) -> T:
        """Call `work` with the seconds that it has left."""
        if not self._places.acquire(blocking=False):
            raise self._busy()
        deadline = monotonic() + self._time_limit
        job = self._threads.submit(lambda: work(max(0.0, deadline - monotonic())))
        # Work that cannot be interrupted keeps its place after its client has been answered.
        job.add_done_callback(lambda _: self._places.release())
        try:
            async with asyncio.timeout(self._time_limit):
                return await asyncio.wrap_future(job)
        except TimeoutError:
            if job.cancel():
                raise self._busy() from None
        except GaveUpError:
            if monotonic() < deadline:
                raise  # The request's own, shorter timeout.
        raise GaveUpError(
            f"Gave up after {self._time_limit:g} seconds, which is all that this server allows. "
            "Ask for less."
        )

    def _busy(self) -> LadderDBError:
        return LadderDBError(
            f"The server has too many {self._name} questions in hand. Try again shortly.",
            code="busy",
        )
