"""Watching each request, for the access log and the metrics."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import quote

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Answered(NamedTuple):
    """One request, at the moment when its answer begins."""

    scope: Scope
    # The path as it was declared, or `other`. Unlike the request's own, no client can choose it.
    route: str
    status: int
    seconds: float


Observer = Callable[[Answered], None]


class Observing:
    """Middleware that tells `observers` of each answer. `routes` has each handler's path."""

    def __init__(
        self, app: ASGIApp, routes: Mapping[Any, str], observers: Sequence[Observer]
    ) -> None:
        self._app = app
        self._routes = routes
        self._observers = observers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, has_answered = perf_counter(), False

        def observe(status: int) -> None:
            route = self._routes.get(scope.get("endpoint"), "other")
            for observer in self._observers:
                observer(Answered(scope, route, status, perf_counter() - began))

        async def observe_and_send(message: Message) -> None:
            nonlocal has_answered
            # Before it is sent, so that a client that has its answer is already counted.
            if message["type"] == "http.response.start":
                has_answered = True
                observe(message["status"])
            await send(message)

        try:
            await self._app(scope, receive, observe_and_send)
        except Exception:
            # Starlette answers a bug with 500 outside this middleware, so no answer passes here.
            if not has_answered:
                observe(500)
            raise


# A pipe keeps a write of up to 4,096 bytes whole, so the workers' lines cannot run together.
_LONGEST_FIELD = 1000
_SIGNS_OF_A_URL = "/?&=%+,:;@*[]"


def log_access(answered: Answered) -> None:
    """Write a line to standard error: time, client, method, path, status and duration."""
    scope = answered.scope
    time = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    address, _port = scope.get("client") or ("", 0)
    target = scope.get("raw_path") or scope["path"].encode(errors="replace")
    if scope["query_string"]:
        target += b"?" + scope["query_string"]
    request = " ".join(map(_field, (address, scope["method"], target)))
    # A full disk or a closed pipe is no reason to refuse the request.
    with suppress(OSError):
        sys.stderr.write(f"{time} {request} {answered.status} {answered.seconds * 1000:.1f}ms\n")


def _field(sent: str | bytes) -> str:
    """What a client sent, percent-encoded, so that it holds no space or control character."""
    text = quote(sent, _SIGNS_OF_A_URL) or "-"
    return text if len(text) <= _LONGEST_FIELD else f"{text[:_LONGEST_FIELD]}..."
