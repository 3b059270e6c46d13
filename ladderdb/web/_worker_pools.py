"""Running queries off the event loop, so that costly ones can only hold up each other."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import NamedTuple, TypeVar

from ladderdb._model.errors import GaveUpError, LadderDBError
from ladderdb._search.deadline import Deadline

T = TypeVar("T")


class Load(NamedTuple):
    """How many requests a pool has in hand."""

    pool: str
    running: int
    waiting: int


# Called whenever that changes.
OnLoad = Callable[[Load], None]


class WorkerPool:
    """A few threads and a bounded queue. Waiting and working share one `time_limit`."""

    def __init__(
        self, name: str, threads: int, waiting: int, time_limit: float, on_load: OnLoad | None
    ) -> None:
        self._name = name
        self._executor = ThreadPoolExecutor(threads, f"ladderdb-{name}")
        self._threads = threads
        self._places = threads + waiting
        self._time_limit = time_limit
        self._on_load = on_load
        self._taken = 0
        self._lock = Lock()
        self._report()

    async def run(self, work: Callable[[], T], spent: float = 0) -> T:
        """Run `work` on one of the threads, or raise an error if the pool is full or time runs out.

        `spent` is the seconds that the request has used already, as in sending its body.
        """
        deadline = Deadline(self._time_limit - spent)

        def work_in_time() -> T:
            with deadline.enclosing():
                return work()

        self._take_place()
        job = self._executor.submit(work_in_time)
        # The place is free once the work has stopped, which is a little after it is told to.
        job.add_done_callback(lambda _: self._free_place())
        try:
            async with asyncio.timeout(self._time_limit - spent):
                return await asyncio.wrap_future(job)
        except TimeoutError:
            if job.cancel():
                raise self._busy() from None
        except GaveUpError:
            if not deadline.has_passed():
                raise  # The request's own, shorter timeout.
        finally:
            # Nobody waits for the answer any longer, as when the server is stopping.
            deadline.expire()
        raise GaveUpError(
            f"Gave up after {self._time_limit:g} seconds, which is all that this server allows. "
            "Ask for less."
        )

    def _take_place(self) -> None:
        with self._lock:
            if self._taken == self._places:
                raise self._busy()
            self._taken += 1
            self._report()

    def _free_place(self) -> None:
        with self._lock:
            self._taken -= 1
            self._report()

    def _report(self) -> None:
        if self._on_load:
            running = min(self._taken, self._threads)
            self._on_load(Load(self._name, running, waiting=self._taken - running))

    def _busy(self) -> LadderDBError:
        return LadderDBError(
            f"The server has too many {self._name} requests in hand. Try again shortly.",
            code="busy",
        )
