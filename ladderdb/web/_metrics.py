"""`/metrics`, in Prometheus's format.

Usually each application keeps its own figures, in memory. Where `PROMETHEUS_MULTIPROC_DIR` names a
folder, the library keeps each process's figures in files there, and whichever application is asked
adds them all up. `serve` sets that variable for its workers.
"""

from __future__ import annotations

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from weakref import WeakSet

from fastapi import Request, Response

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb.web._monitoring import Answered
from ladderdb.web._responses import HEADERS
from ladderdb.web._worker_pools import Load

try:
    from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, multiprocess
    from prometheus_client.exposition import generate_latest
except ImportError:
    raise InvalidInputError(
        f"{option('metrics')} needs prometheus-client, which is in the extra `server`. "
        "In ladderdb's folder, run: pip install '.[server]'"
    ) from None

# Most answers take a millisecond or two, which is below the library's own first bucket.
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
_MEDIA_TYPE = "text/plain; version=0.0.4"
_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


class Metrics:
    """What one application reports to, and its route `/metrics`."""

    def __init__(self, cached_bytes: Callable[[], int]) -> None:
        self.cached_bytes = cached_bytes
        self.loads: defaultdict[str, Load] = defaultdict(lambda: Load("", 0, 0))
        folder = os.environ.get(_FOLDER_VARIABLE)
        self._figures = _figures_of_this_process(folder) if folder else _Figures(None)
        with self._figures.lock:
            self._figures.applications.add(self)

    def count(self, answered: Answered) -> None:
        figures = self._figures
        figures.requests.labels(answered.route, answered.status).inc()
        figures.durations.labels(answered.route).observe(answered.seconds)
        with figures.lock:
            # A set, since applications that were given one `Database` share its cache.
            caches = {it.cached_bytes for it in figures.applications}
        figures.cache.set(sum(cached_bytes() for cached_bytes in caches))

    def set_load(self, load: Load) -> None:
        figures = self._figures
        with figures.lock:
            self.loads[load.pool] = load
            loads = [it.loads[load.pool] for it in figures.applications]
            figures.running.labels(load.pool).set(sum(it.running for it in loads))
            figures.waiting.labels(load.pool).set(sum(it.waiting for it in loads))

    async def answer(self, request: Request) -> Response:
        """Serve `/metrics`, outside the worker pools, so an overloaded server can be watched."""
        return Response(generate_latest(self._figures), headers=HEADERS, media_type=_MEDIA_TYPE)


class _Figures:
    """The library's counters and gauges, and the applications that report to them."""

    def __init__(self, folder: str | None) -> None:
        self._folder = folder
        self.lock = Lock()
        self.applications: WeakSet[Metrics] = WeakSet()
        # Not the library's global one, which belongs to the application that ours is mounted in.
        self._registry = CollectorRegistry()
        self.requests = Counter(
            "ladderdb_requests", "Requests answered.", ["route", "status"], registry=self._registry
        )
        self.durations = Histogram(
            "ladderdb_request_duration_seconds",
            "The time to answer a request, waiting included.",
            ["route"],
            buckets=_BUCKETS,
            registry=self._registry,
        )
        self.running = self._gauge("ladderdb_requests_running", "Requests at work.", "pool")
        self.waiting = self._gauge("ladderdb_queue_depth", "Requests waiting their turn.", "pool")
        self.cache = self._gauge("ladderdb_cache_bytes", "About how much the caches hold.")

    def _gauge(self, name: str, about: str, *labels: str) -> Gauge:
        return Gauge(name, about, labels, registry=self._registry, multiprocess_mode="livesum")

    def collect(self) -> Iterable[Metric]:
        """The figures to show. With a folder, they are the sums over every process."""
        own = self._registry.collect()
        if not self._folder:
            return own
        _forget_dead_workers(Path(self._folder))
        # The files also hold the figures of the application that ours is mounted in.
        names = {metric.name for metric in own}
        files = multiprocess.MultiProcessCollector(None, self._folder)  # type: ignore[no-untyped-call]
        return [it for it in files.collect() if it.name in names]  # type: ignore[no-untyped-call]


@cache
def _figures_of_this_process(folder: str) -> _Figures:
    """The one set of figures that all applications in this process share.

    A process's file has one slot for each name, so two sets would write over each other.
    """
    if not os.path.isdir(folder):
        raise InvalidInputError(
            f"{_FOLDER_VARIABLE} names {quoted(folder, 500)}, which is not a folder. "
            "Create it before the server starts."
        )
    return _Figures(folder)


def _forget_dead_workers(folder: Path) -> None:
    """Drop the gauges of processes that have ended. The requests that they answered still count."""
    if sys.platform == "win32":
        return  # There, signal 0 is Ctrl-C.
    for file in folder.glob("gauge_livesum_*.db"):
        pid = file.stem.rpartition("_")[-1]
        try:
            os.kill(int(pid), 0)
        except (ProcessLookupError, PermissionError):
            # Another worker may be doing the same.
            with suppress(FileNotFoundError):
                multiprocess.mark_process_dead(pid, str(folder))  # type: ignore[no-untyped-call]
