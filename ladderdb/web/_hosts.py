"""Refusing requests that are addressed to a name which the server was not told of.

A web page elsewhere can point its own name at 127.0.0.1, and then read whatever a server there
answers. Its requests still carry that name as their `Host`, and that is how they are known.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb.web._responses import refuse

ANY = "*"
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)]|(?P<name>[a-z0-9_.-]+?)\.?)(?::[0-9]*)?")


def _name_in(host: str) -> str | None:
    """The name or address in a `Host` header, without its port."""
    found = _HOST.fullmatch(host.lower())
    return (found["address"] or found["name"]) if found else None


def is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ip_address(name).is_loopback
    return name == "localhost" or name.endswith(".localhost")


def checked_hosts(hosts: Iterable[str]) -> set[str]:
    """The names as browsers send them."""
    return {it if it == ANY else _checked_host(it) for it in hosts}


def _checked_host(host: str) -> str:
    with suppress(ValueError):
        return str(ip_address(host))
    with suppress(UnicodeError):
        if name := _name_in(host.encode("idna").decode()):
            return name
    raise InvalidInputError(
        f"{option('allow_hosts')} takes a name alone, such as games.example, or *; "
        f"not {quoted(host)}."
    )


class KnownHostsOnly:
    """Middleware that passes on requests for a loopback name, the server's address or `names`."""

    def __init__(self, app: ASGIApp, names: set[str]) -> None:
        self._app = app
        self._names = names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Only HTTP/1.0 may leave the header out, and no browser does.
        host = Headers(scope=scope).get("host") if scope["type"] == "http" else None
        if host is None or self._is_known(_name_in(host), scope):
            await self._app(scope, receive, send)
            return
        problem = InvalidInputError(
            f"This server does not answer to the name {quoted(host)}. If that name is yours, give "
            "it when you start the server: `ladderdb serve --allow-host NAME`."
        )
        await refuse(problem)(scope, receive, send)

    def _is_known(self, name: str | None, scope: Scope) -> bool:
        own_address, _port = scope.get("server") or ("", 0)
        return name is not None and (
            name in self._names or name == own_address or is_loopback(name)
        )
