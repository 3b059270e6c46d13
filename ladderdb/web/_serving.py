"""Running the application under uvicorn, in one process or several."""

from __future__ import annotations

import asyncio
import errno
import gc
import json
import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import uvicorn
from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ladderdb._api.database import unopened
from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Notify
from ladderdb.web._app import create_app
from ladderdb.web._hosts import is_loopback
from ladderdb.web._responses import refuse

# Workers learn their settings here, not from arguments: any user may read those, and a URL
# may hold a password.
_SETTINGS = "_LADDERDB_SERVE"
# A quick request releases the GIL at each read and write. While a costly one runs, it waits this
# long to get it back each time. With Python's own 5 ms, those waits add up to a tenth of a second.
_SWITCH_INTERVAL = 0.0005
# By default requests in flight set off a full collection every second or two, and each one
# stops the process for longer than a hundred requests take.
_COLLECT_AFTER = 20_000
# How long requests in hand may go on once the server is told to stop.
_SECONDS_TO_FINISH = 1
_METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"


def serve(host: str, port: int, workers: int, notify: Notify, **settings: Any) -> None:
    """Serve until interrupted. `settings` are the arguments of `create_app`."""
    # Figures that another program keeps there are not ours to add up.
    os.environ.pop(_METRICS_FOLDER, None)
    # A mistake is reported once, here, and not as a traceback from each worker.
    create_app(**settings)
    sharing = _shared_metrics() if settings["metrics"] and workers > 1 else nullcontext()
    with _listen(host, port) as listener, sharing:
        address, port = listener.getsockname()[:2]
        if settings["allow_hosts"] or is_loopback(address):
            settings["allow_hosts"] = [*(settings["allow_hosts"] or ()), host]
        os.environ[_SETTINGS] = json.dumps(settings)
        shown = f"[{address}]" if ":" in address else address
        notify(f"Serving at http://{shown}:{port}/ until you press Ctrl-C.")
        where: dict[str, Any] = {"fd": listener.fileno()}
        if sys.platform == "win32":
            # There uvicorn cannot take over a socket.
            listener.close()
            where = {"host": address, "port": port}
        uvicorn.run(
            f"{__name__}:worker_app",
            factory=True,
            workers=workers,
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            **where,
        )


def worker_app() -> FastAPI:
    """Make the application in a worker process, from the settings that `serve` left for it."""
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.set_threshold(_COLLECT_AFTER)
    settings = json.loads(os.environ[_SETTINGS])
    # A worker may start while the database is down. It must then answer 503, not die.
    where, cache_mb = settings.pop("db"), settings.pop("cache_mb")
    app = create_app(unopened(where, None, readonly=True, cache_mb=cache_mb), **settings)
    # Innermost, so that its answers are logged and counted like any other.
    app.user_middleware.append(Middleware(_RefuseWhenStopping))
    return app


class _RefuseWhenStopping:
    """Answer 503 to the requests that uvicorn cancels when it stops. It would send them 500."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_answered = False

        async def note_and_send(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        try:
            await self._app(scope, receive, note_and_send)
        except asyncio.CancelledError:
            if scope["type"] != "http" or has_answered:
                raise
            stopping = LadderDBError("The server is stopping. Try again shortly.", code="busy")
            await refuse(stopping)(scope, receive, send)


@contextmanager
def _shared_metrics() -> Iterator[None]:
    """Give the workers a folder for their figures: see `_metrics`."""
    with tempfile.TemporaryDirectory(prefix="ladderdb-metrics-") as folder:
        os.environ[_METRICS_FOLDER] = folder
        yield


def _listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        # IPv4 first: `localhost` should be reachable as 127.0.0.1.
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise InvalidInputError(_why_not(host, port, getattr(error, "errno", None))) from None
    # Connections inherit this. Without it each body would wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _why_not(host: str, port: int, code: int | None) -> str:
    if code == errno.EADDRINUSE:
        return f"Port {port} is in use. Stop what is using it, or give another {option('port')}."
    if code == errno.EACCES:
        return f"Your user may not listen on port {port}. Give a {option('port')} above 1023."
    return (
        f"Cannot listen on {quoted(host)}. Give {option('host')} an address of this machine, "
        "such as 127.0.0.1, or 0.0.0.0 for all of them."
    )
