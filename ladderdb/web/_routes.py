"""The API: from a request, through a pool, to the database and back."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI, Request, Response

from ladderdb._api import answers
from ladderdb._api.database import Database, catalog_of
from ladderdb._model.errors import GaveUpError, LadderDBError, StorageError
from ladderdb._model.messages import spelling_options
from ladderdb.web import _bodies, _limits
from ladderdb.web._endpoints import ENDPOINTS, Endpoint
from ladderdb.web._parameters import as_parameter, described, read_query, rules_of
from ladderdb.web._responses import refuse, respond
from ladderdb.web._worker_pools import OnLoad, WorkerPool

Handler = Callable[[Request], Awaitable[Response]]

_DICTIONARIES = "/api/v1/dictionaries"
_NAME = {
    "name": "name",
    "in": "path",
    "description": "The dictionary.",
    "required": True,
    "schema": {"type": "string", "minLength": 1, "examples": ["english"]},
}
_FAILURES = {
    400: "Bad input.",
    404: "No such dictionary, word or tag.",
    422: "No ladder, no puzzle, or out of time.",
    503: "The database cannot be read, or the server is busy.",
}


def add_api(app: FastAPI, database: Database, time_limit: float, on_load: OnLoad | None) -> None:
    catalog = catalog_of(database)
    quick = WorkerPool("quick", _limits.QUICK_THREADS, _limits.QUICK_WAITING, time_limit, on_load)
    costly = WorkerPool(
        "costly", _limits.COSTLY_THREADS, _limits.COSTLY_WAITING, time_limit, on_load
    )

    def handler_for(endpoint: Endpoint) -> Handler:
        async def handle(request: Request) -> Response:
            given = read_query(request.scope["query_string"], endpoint.parameters)

            def work() -> Response:
                with spelling_options(as_parameter):
                    words = catalog.for_serving(request.path_params["name"])
                    return respond(endpoint.answer(words, rules_of(given), given))

            return await (costly if endpoint.is_costly(given) else quick).run(work)

        return handle

    async def dictionaries(request: Request) -> Response:
        """List the dictionaries."""
        read_query(request.scope["query_string"], {})
        return await quick.run(lambda: respond(answers.dictionaries(database)))

    async def health(request: Request) -> Response:
        """Check that the database can be read."""
        try:
            await quick.run(catalog.ping)
        except GaveUpError:
            raise StorageError(f"{database.location} did not answer in time.") from None
        return respond({"ok": True})

    _add(app, "/healthz", health, health, _bodies.Health, [])
    _add(app, _DICTIONARIES, dictionaries, dictionaries, _bodies.Dictionaries, [])
    for endpoint in ENDPOINTS:
        # A name may hold slashes. No route's path ends in another's, so nothing is ambiguous.
        path = f"{_DICTIONARIES}/{{name:path}}/{endpoint.path}"
        parameters = [_NAME, *described(endpoint.parameters)]
        _add(app, path, handler_for(endpoint), endpoint.answer, endpoint.body, parameters)


def _add(
    app: FastAPI,
    path: str,
    handler: Handler,
    named_after: Callable[..., object],
    body: type,
    parameters: list[dict[str, Any]],
) -> None:
    async def answer(request: Request) -> Response:
        try:
            return await handler(request)
        except LadderDBError as problem:
            return refuse(problem)

    # The plain route comes first and takes every request, HEAD too. FastAPI's own, which is
    # slower, is there to be described.
    app.add_route(path, answer, ["GET"], include_in_schema=False)
    app.add_api_route(
        path,
        answer,
        operation_id=named_after.__name__,
        summary=named_after.__doc__,
        responses={
            200: {"model": body, "description": "The answer."},
            **{
                status: {"model": _bodies.Error, "description": text}
                for status, text in _FAILURES.items()
            },
        },
        openapi_extra={"parameters": parameters},
    )
