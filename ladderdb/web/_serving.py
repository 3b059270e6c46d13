"""Running the application under uvicorn, in one process or several."""

from __future__ import annotations

import errno
import gc
import json
import os
import socket
import sys
from typing import Any

import uvicorn
from fastapi import FastAPI

from ladderdb._api.database import unopened
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Notify
from ladderdb.web._app import create_app

# Workers learn their settings here, not from arguments: any user may read those, and a URL
# may hold a password.
_SETTINGS = "_LADDERDB_SERVE"
# A quick request gives up the interpreter at each read and write, and beside a costly one
# waits this long to get it back. Python's own 5 ms would add up to a tenth of a second.
_SWITCH_INTERVAL = 0.0005
# By default requests in flight set off a full collection every second or two, and each one
# stops the process for longer than a hundred requests take.
_COLLECT_AFTER = 20_000


def serve(host: str, port: int, workers: int, notify: Notify, **settings: Any) -> None:
    """Serve until interrupted. `settings` are the arguments of `create_app`."""
    # A mistake is reported once, here, and not as a traceback from each worker.
    create_app(**settings)
    os.environ[_SETTINGS] = json.dumps(settings)
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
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
            **where,
        )


def worker_app() -> FastAPI:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.set_threshold(_COLLECT_AFTER)
    settings = json.loads(os.environ[_SETTINGS])
    # A worker may start while the database is down. It must then answer 503, not die.
    where, cache_mb = settings.pop("db"), settings.pop("cache_mb")
    return create_app(unopened(where, None, readonly=True, cache_mb=cache_mb), **settings)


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
