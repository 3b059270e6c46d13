"""How a route is declared, and how each request reaches it: checked, and through a worker pool."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from inspect import Parameter, Signature
from time import monotonic
from typing import Annotated, Any, NamedTuple

from fastapi import FastAPI, Path, Query, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from ladderdb._api import answers
from ladderdb._api.database import Database, catalog_of
from ladderdb._model.errors import GaveUpError, InvalidInputError, LadderDBError, StorageError
from ladderdb._model.messages import spelling_options
from ladderdb._model.rules import Rules
from ladderdb.web import _bodies, _limits
from ladderdb.web._parameters import as_parameter, model_of, name_of, reader
from ladderdb.web._responses import refuse, respond, respond_with_html
from ladderdb.web._worker_pools import OnLoad, WorkerPool

Answerer = Callable[..., answers.Answer | str]
Handler = Callable[[Request], Awaitable[Response]]


# Routes under this are no part of the API, and are not described.
FOR_THE_PAGE = "page"


class Endpoint(NamedTuple):
    path: str
    answer: Answerer
    gives: Any
    rules: Sequence[str]
    costly: bool
    takes: Any


class Endpoints(list[Endpoint]):
    """Routes under a dictionary."""

    def route(
        self,
        path: str,
        gives: Any,
        rules: Sequence[str] = (),
        *,
        costly: bool = False,
        takes: Any = None,
    ) -> Callable[[Answerer], Answerer]:
        """Register a function, whose keyword-only arguments are the query's parameters.

        It gets the dictionary first, and then `Rules` if the route has `rules`. `gives` is the
        model of its answer, or `None` for HTML. With `takes`, the model of a body, the route is a
        POST, and the function gets the body's bytes.
        """

        def register(answer: Answerer) -> Answerer:
            self.append(Endpoint(path, answer, gives, rules, costly, takes))
            return answer

        return register


_DICTIONARIES = "/api/v1/dictionaries"


def add_api(
    app: FastAPI,
    database: Database,
    endpoints: Iterable[Endpoint],
    time_limit: float,
    on_load: OnLoad | None,
) -> None:
    catalog = catalog_of(database)
    quick = WorkerPool("quick", _limits.QUICK_THREADS, _limits.QUICK_WAITING, time_limit, on_load)
    costly = WorkerPool(
        "costly", _limits.COSTLY_THREADS, _limits.COSTLY_WAITING, time_limit, on_load
    )

    def add(endpoint: Endpoint) -> None:
        model = model_of(endpoint.answer, endpoint.rules)
        read_query = reader(model)

        async def handle(request: Request) -> Response:
            began, given = monotonic(), read_query(request.scope["query_string"])
            pool = costly if endpoint.costly or _searches_far(given) else quick
            rules = {it: given.pop(name_of(it)) for it in endpoint.rules if name_of(it) in given}
            body = [await _body_of(request, time_limit)] if endpoint.takes else []

            def work() -> Response:
                with spelling_options(as_parameter):
                    words = catalog.for_serving(request.path_params["name"])
                    more = [Rules(**rules)] if endpoint.rules else body
                    answer = endpoint.answer(words, *more, **given)
                    return respond_with_html(answer) if isinstance(answer, str) else respond(answer)

            return await pool.run(work, spent=monotonic() - began)

        name = Path(description="The dictionary.", min_length=1, examples=["english"])
        declared = {"name": Annotated[str, name]}
        declared |= {"query": Annotated[model, Query()]} if model.model_fields else {}
        declared |= {"body": endpoint.takes} if endpoint.takes else {}
        # A name may hold slashes. No route's path ends in another's, so nothing is ambiguous.
        path = f"{_DICTIONARIES}/{{name:path}}/{endpoint.path}"
        _add_route(app, path, handle, endpoint.answer, endpoint.gives, declared)

    async def dictionaries(request: Request) -> Response:
        """List the dictionaries."""
        read_no_query(request.scope["query_string"])
        return await quick.run(lambda: respond(answers.dictionaries(database)))

    async def health(request: Request) -> Response:
        """Check that the database can be read."""
        try:
            await quick.run(catalog.ping)
        except GaveUpError:
            raise StorageError(f"{database.location} did not answer in time.") from None
        return respond({"ok": True})

    read_no_query = reader(model_of(dictionaries))
    _add_route(app, "/healthz", health, health, _bodies.Health, {})
    _add_route(app, _DICTIONARIES, dictionaries, dictionaries, _bodies.Dictionaries, {})
    for endpoint in endpoints:
        add(endpoint)


def _searches_far(given: dict[str, Any]) -> bool:
    """Whether a request may read a whole length, or search further than the shortest ladders."""
    return (
        "steps" in given
        or given.get("cost", "steps") != "steps"
        or any(move != "change" for move in given.get("move", ()))
    )


async def _body_of(request: Request, seconds: float) -> bytes:
    """The whole body, unless it is too large or too slow. Then the rest of it is left unread."""
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            async for piece in request.stream():
                body += piece
                if len(body) > _limits.BODY_BYTES:
                    raise InvalidInputError(
                        f"The body is over {_limits.BODY_BYTES:,} bytes. Send less at a time."
                    )
    except (TimeoutError, ClientDisconnect):
        raise GaveUpError(f"The body did not arrive within {seconds:g} seconds.") from None
    return bytes(body)


_FAILURES = {
    400: "Bad input.",
    404: "No such dictionary, word or tag.",
    422: "No ladder, no puzzle, or out of time.",
    503: "The database cannot be read, or the server is busy.",
}
_HTML = {"content": {"text/html": {"schema": {"type": "string"}}}}


class _Route(APIRoute):
    """FastAPI describes this route from its models, but passes each request on as it came.

    Its own way of filling a model's fields would add a quarter to the time of a `solve`.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


def _add_route(
    app: FastAPI,
    path: str,
    handler: Handler,
    named_after: Callable[..., object],
    gives: Any,
    declared: dict[str, Any],
) -> None:
    """`declared` is what the request holds, as FastAPI would find it in a function's signature."""

    async def answer(request: Request) -> Response:
        try:
            return await handler(request)
        except LadderDBError as problem:
            return refuse(problem)

    vars(answer)["__signature__"] = Signature(
        [Parameter(name, Parameter.KEYWORD_ONLY, annotation=it) for name, it in declared.items()]
    )
    failures: dict[Any, Any] = {
        it: {"model": _bodies.Error, "description": _FAILURES[it]} for it in _FAILURES
    }
    answered = {**({"model": gives} if gives else _HTML), "description": "The answer."}
    app.router.add_api_route(
        path,
        answer,
        methods=["POST" if "body" in declared else "GET"],
        operation_id=named_after.__name__,
        summary=named_after.__doc__,
        # It has no media type, so only the answers with a model are described as JSON.
        response_class=Response,
        responses={200: answered, **failures},
        include_in_schema=f"/{FOR_THE_PAGE}/" not in path,
        route_class_override=_Route,
    )
    if "body" not in declared:
        app.add_route(path, answer, ["HEAD"], include_in_schema=False)
