"""`/metrics`, in Prometheus's format.

Where `PROMETHEUS_MULTIPROC_DIR` names a folder, each process keeps its figures in files there,
and whichever is asked adds them all up. `serve` sets that for its workers.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fastapi import Request, Response

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb.web._monitoring import Answered
from ladderdb.web._responses import HEADERS
from ladderdb.web._worker_pools import Load

try:
    from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, multiprocess
    from prometheus_client.exposition import generate_latest
except ImportError:
    raise InvalidInputError(
        f"{option('metrics')} needs prometheus-client, which is in the extra `server`. "
        "In ladderdb's folder, run: pip install '.[server]'"
    ) from None

# Most answers take a millisecond or two, which is below the library's own first bucket.
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
_MEDIA_TYPE = "text/plain; version=0.0.4"


class Metrics:
    def __init__(self, cached_bytes: Callable[[], int]) -> None:
        self._cached_bytes = cached_bytes
        # Not the library's global one, so that a process may hold several applications.
        self._registry = CollectorRegistry()
        self._requests = Counter(
            "ladderdb_requests", "Requests answered.", ["route", "status"], registry=self._registry
        )
        self._durations = Histogram(
            "ladderdb_request_duration_seconds",
            "The time to answer a request, waiting included.",
            ["route"],
            buckets=_BUCKETS,
            registry=self._registry,
        )
        self._running = self._gauge("ladderdb_requests_running", "Requests at work.", "pool")
        self._waiting = self._gauge("ladderdb_queue_depth", "Requests waiting their turn.", "pool")
        self._cache = self._gauge("ladderdb_cache_bytes", "About how much the caches hold.")

    def _gauge(self, name: str, about: str, *labels: str) -> Gauge:
        return Gauge(name, about, labels, registry=self._registry, multiprocess_mode="livesum")

    def count(self, answered: Answered) -> None:
        self._requests.labels(answered.route, answered.status).inc()
        self._durations.labels(answered.route).observe(answered.seconds)
        self._cache.set(self._cached_bytes())

    def set_load(self, load: Load) -> None:
        self._running.labels(load.pool).set(load.running)
        self._waiting.labels(load.pool).set(load.waiting)

    async def answer(self, request: Request) -> Response:
        """It takes no place in a pool, so an overloaded server can still be watched."""
        registry = self._registry
        if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
            _forget_dead_workers(Path(folder))
            registry = CollectorRegistry()
            multiprocess.MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
        return Response(generate_latest(registry), headers=HEADERS, media_type=_MEDIA_TYPE)


def _forget_dead_workers(folder: Path) -> None:
    """Their requests still count, but their queues and caches are gone."""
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
