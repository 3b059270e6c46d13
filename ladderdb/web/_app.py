"""Putting the application together."""

from __future__ import annotations

import re
import weakref
from collections.abc import Iterable
from importlib import import_module
from threading import Thread

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

import ladderdb
from ladderdb._api.catalog import named
from ladderdb._api.database import CACHE_MB, Database, catalog_of
from ladderdb._memory import fast
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._store.locations import Location
from ladderdb.web import _game_routes, _hosts, _limits, _monitoring, _responses, _routes
from ladderdb.web._endpoints import add_api
from ladderdb.web._monitoring import Observer, Observing
from ladderdb.web._page import add_page

_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[][a-z0-9_.:-]+")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def create_app(
    db: Database | Location,
    *,
    dictionary: str | None = None,
    cors_origins: Iterable[str] = (),
    allow_hosts: Iterable[str] | None = None,
    time_limit: float = _limits.TIME_LIMIT,
    cache_mb: int = CACHE_MB,
    access_log: bool = False,
    metrics: bool = False,
) -> FastAPI:
    """Make the ASGI application: the API, `/healthz`, `/openapi.json` and the page.

    Args:
        db: An open `Database`, which stays yours to close, or a location to open read-only.
        dictionary: The one that the page opens on. Without it, the one that queries would use.
        cors_origins: The sites whose scripts may call the API, such as `https://example.org`.
        allow_hosts: Answer only to these names, loopback names and the server's own address.
            Without it, that is left to the application or server that this one runs in.
        time_limit: The seconds within which each request is answered or given up.
        cache_mb: About how much memory to keep between requests. A `Database` keeps its own.
        access_log: Write a line a request to standard error.
        metrics: Add `/metrics`, in Prometheus's format.
    """
    validation.switches(access_log=access_log, metrics=metrics)
    origins = [_origin(origin) for origin in validation.strings("cors_origins", cors_origins)]
    hosts = _hosts.checked_hosts(
        validation.strings("allow_hosts", [_hosts.ANY] if allow_hosts is None else allow_hosts)
    )
    seconds = validation.finite_number(option("time_limit"), time_limit)
    if seconds <= 0:
        raise InvalidInputError(f"{option('time_limit')} must be more than 0. Give it in seconds.")
    app = FastAPI(
        title="ladderdb",
        summary="Word ladders, read-only.",
        version=ladderdb.__version__,
        # FastAPI's two documentation pages would fetch their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={HTTPException: _responses.no_route, Exception: _responses.our_bug},
    )
    if isinstance(db, Database):
        database = db
    else:
        database = Database(db, readonly=True, cache_mb=cache_mb)
        weakref.finalize(app, database.close)
    catalog_of(database).refuse_callers_transaction()
    observers: list[Observer] = [_monitoring.log_access] if access_log else []
    on_load = None
    if metrics:
        from ladderdb.web import _metrics

        figures = _metrics.Metrics(catalog_of(database).cached_bytes)
        app.add_route("/metrics", figures.answer, ["GET"], include_in_schema=False)
        observers.append(figures.count)
        on_load = figures.set_load
    add_api(app, database, [*_routes.endpoints, *_game_routes.endpoints], seconds, on_load)
    add_page(app, named(dictionary) or "")

    # A request passes through these from the last to the first.
    app.add_middleware(WarmUp)
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            expose_headers=["retry-after"],
        )
    if _hosts.ANY not in hosts:
        app.add_middleware(_hosts.KnownHostsOnly, names=hosts)
    if observers:
        routes = {it.endpoint: it.path_format for it in app.routes if isinstance(it, Route)}
        app.add_middleware(Observing, routes=routes, observers=observers)
    return app


def _origin(text: str) -> str:
    """Spell an origin as browsers send it, or raise an error if none would send it."""
    origin = text.lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise InvalidInputError(
            f"{option('cors_origins')} takes a scheme and a host, such as https://example.org, "
            f"or *; not {quoted(text)}."
        )
    scheme, _, _ = origin.partition(":")
    return origin.removesuffix(_USUAL_PORTS.get(scheme, ""))


class WarmUp:
    """Middleware that loads NumPy and the compiled search in the background.

    Otherwise some request would wait for them. It begins at the server's first call of any kind,
    since an application that is mounted in another is not told of the start. Any earlier, and a
    server that forks its workers could do so in the middle of an import.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._has_begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._has_begun:
            self._has_begun = True
            Thread(target=_load, name="ladderdb-warm-up").start()
        await self._app(scope, receive, send)


def _load() -> None:
    import_module("ladderdb._memory.index")
    fast.compiled()
