"""Loading NumPy and the compiled search in the background, or some request would wait for them."""

from __future__ import annotations

from importlib import import_module
from threading import Thread

from starlette.types import ASGIApp, Receive, Scope, Send

from ladderdb._memory import kernel


class WarmUp:
    """Begins at the server's first call, whatever that is.

    Usually it announces the start, but an application that is mounted in another is not told of
    that. Any earlier, and a server that forks its workers could do so in the middle of an import.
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
    import_module("ladderdb._memory.length_index")
    kernel.compiled()
