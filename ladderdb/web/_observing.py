"""Telling the access log and the metrics about each request."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import Any, NamedTuple

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Answered(NamedTuple):
    scope: Scope
    # The path as it was declared, or `other`. Unlike the request's own, no client can choose it.
    route: str
    status: int
    seconds: float


Observer = Callable[[Answered], None]


class Observing:
    """`routes` gives the declared path of each handler."""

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
            # The answer to a bug is sent further out.
            if not has_answered:
                observe(500)
            raise
