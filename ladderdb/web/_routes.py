"""The API. Each route under a dictionary is the twin of a command, and gives its `--json`.

The endpoints are declared first. `add_api` then takes each request to one through a worker pool.
It also adds `puzzle/worksheet`, which alone takes a body and answers in HTML.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from time import monotonic
from typing import Any

from fastapi import FastAPI, Request, Response

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.database import Database, catalog_of
from ladderdb._api.dictionary import Dictionary
from ladderdb._api.games import answers as game_answers
from ladderdb._model.errors import GaveUpError, InvalidInputError, LadderDBError, StorageError
from ladderdb._model.messages import spelling_options
from ladderdb._model.rules import COSTS, Rules
from ladderdb.web import _bodies, _limits
from ladderdb.web._parameters import (
    ALL_RULES,
    WORD_RULES,
    Given,
    Parameter,
    as_parameter,
    described,
    read_body,
    read_query,
    rules_of,
    several,
    switch,
    text,
    whole,
    word,
    worksheet_request,
)
from ladderdb.web._responses import refuse, respond, respond_with_worksheet
from ladderdb.web._worker_pools import OnLoad, WorkerPool

Answerer = Callable[[Dictionary, Rules, Given], Answer]


@dataclass(frozen=True)
class Endpoint:
    path: str
    answer: Answerer
    body: type
    parameters: Mapping[str, Parameter]
    always_costly: bool

    def is_costly(self, given: Given) -> bool:
        """Whether it may read a whole length, or search further than the shortest ladders."""
        return (
            self.always_costly
            or "steps" in given
            or given.get("cost", "steps") != "steps"
            or any(move != "change" for move in given.get("move", ()))
        )


ENDPOINTS: list[Endpoint] = []
_COSTLY = True


def _endpoint(
    path: str, body: type, costly: bool = False, /, **parameters: Parameter
) -> Callable[[Answerer], Answerer]:
    def register(answer: Answerer) -> Answerer:
        ENDPOINTS.append(Endpoint(path, answer, body, parameters, costly))
        return answer

    return register


def _own(given: Given) -> Given:
    """The parameters other than the rules. They are named as the methods' arguments are."""
    return {name: value for name, value in given.items() if name not in ALL_RULES}


def _limit(given: Given, default: int) -> int:
    return min(int(given.get("limit", default)) or _limits.RESULTS, _limits.RESULTS)


_START = word("The first word.", "cold")
_END = word("The last word.", "warm")
_WORD = word("The word.", "cold")
_RANGE = "^[0-9]{1,9}(-[0-9]{1,9})?$"
_STEPS = whole("Exactly so many steps, with no word twice.", 0, _limits.STEPS)
_LENGTH = whole("Only words of so many letters.", 1)
_LIMIT = whole(f"The most results to give. 0, or more than {_limits.RESULTS}, gives that many.", 0)


@_endpoint(
    "solve",
    _bodies.Ladder,
    start=_START,
    end=_END,
    via=several("Words to pass through, in order.", _limits.VIA_WORDS),
    cost=text("What to make as small as can be.", enum=COSTS),
    steps=_STEPS,
    **ALL_RULES,
)
def solve(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Find a shortest ladder."""
    return answers.ladder(words, words.solve(rules=rules, **_own(given)))


@_endpoint(
    "solve-all", _bodies.Ladders, start=_START, end=_END, limit=_LIMIT, steps=_STEPS, **ALL_RULES
)
def solve_all(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """List the shortest ladders, in order."""
    found = answers.all_ladders(words, given["start"], given["end"], rules, given.get("steps"))
    return answers.some_ladders(*found, _limit(given, answers.SOLVE_ALL_LIMIT))


@_endpoint("solve-graph", _bodies.Graph, start=_START, end=_END, **ALL_RULES)
def solve_graph(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Give all shortest ladders as one graph."""
    graph = words.solve_graph(rules=rules, **_own(given))
    if len(graph.edges) > _limits.GRAPH_EDGES:
        raise InvalidInputError(
            f"That graph has {len(graph.edges):,} edges, and this server sends at most "
            f"{_limits.GRAPH_EDGES:,}. Ask for count or solve-all."
        )
    return answers.about(words, graph)


@_endpoint("count", _bodies.Count, start=_START, end=_END, **ALL_RULES)
def count(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Count the shortest ladders, exactly."""
    return answers.count(words, given["start"], given["end"], rules)


@_endpoint("neighbors", _bodies.Neighbors, word=_WORD, **ALL_RULES)
def neighbors(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """List the words one move away."""
    return answers.neighbors(words, given["word"], rules)


@_endpoint("lookup", _bodies.Word, word=_WORD)
def lookup(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Give a word's frequency, hidden mark and tags."""
    return answers.about(words, words.lookup(given["word"]))


@_endpoint(
    "match",
    _bodies.Matches,
    _COSTLY,
    pattern=word("? is any letter, [abc] a choice.", "c[ao]?d"),
    limit=_LIMIT,
    **WORD_RULES,
)
def match(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """List the words that fit a pattern."""
    return answers.match(words, given["pattern"], rules, _limit(given, 0))


@_endpoint("stats", _bodies.Stats, _COSTLY, length=_LENGTH)
def stats(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Count the words, edges and components of each length."""
    return answers.about(words, words.stats(**given))


@_endpoint(
    "puzzle/new",
    _bodies.Puzzles,
    _COSTLY,
    steps=text(
        "The par, or a range of pars. Needed unless both ends are given.",
        pattern=_RANGE,
        examples=["4-6"],
    ),
    length=text("The letters in a word, or a range of such numbers.", pattern=_RANGE),
    date=text("Give this day's one puzzle.", format="date"),
    count=whole("How many puzzles.", 1, _limits.PUZZLES),
    seed=text("The same seed gives the same puzzles."),
    start=text("Begin with this word."),
    end=text("End on this word."),
    featuring=several("Put these words at the ends.", _limits.LISTED_WORDS, commas=True),
    ends=text("Both ends carry this tag."),
    unique=switch("Only puzzles with one solution."),
    **ALL_RULES,
)
def puzzle_new(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Choose puzzles, each with its par and a solution."""
    return game_answers.puzzles(words, rules, **{"seed": None, **_own(given)})


@_endpoint(
    "puzzle/hint",
    _bodies.Hint,
    current=word("Where the player stands.", "cold"),
    end=_END,
    **ALL_RULES,
)
def puzzle_hint(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Give the next word from wherever the player stands."""
    return answers.about(words, words.hint(rules=rules, **_own(given)))


@_endpoint(
    "puzzle/verify",
    _bodies.Verdict,
    word=several("The ladder's words, in order.", _limits.LISTED_WORDS),
    start=text("The word that it must begin with."),
    end=text("The word that it must end on."),
    **ALL_RULES,
)
def puzzle_verify(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Judge a player's ladder."""
    own = _own(given)
    return answers.about(words, words.verify(own.pop("word", ()), rules=rules, **own))


@_endpoint("graph/longest", _bodies.Ladder, _COSTLY, length=_LENGTH, **WORD_RULES)
def graph_longest(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Find a longest shortest ladder."""
    return answers.ladder(words, words.longest(rules=rules, **_own(given)))


Handler = Callable[[Request], Awaitable[Response]]

_DICTIONARIES = "/api/v1/dictionaries"
# A name may hold slashes. No route's path ends in another's, so nothing is ambiguous.
_DICTIONARY = f"{_DICTIONARIES}/{{name:path}}"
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

    async def puzzle_worksheet(request: Request) -> Response:
        """Draw a file of puzzles as a worksheet to print. Nothing is stored."""
        began = monotonic()
        read_query(request.scope["query_string"], {})
        body = await read_body(request, time_limit)

        def work() -> Response:
            with spelling_options(as_parameter):
                words = catalog.for_serving(request.path_params["name"])
                file = worksheet_request(body, words.name)
                return respond_with_worksheet(game_answers.worksheet(words, file))

        return await costly.run(work, spent=monotonic() - began)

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

    _add(app, "/healthz", health, health, {"model": _bodies.Health}, [])
    _add(app, _DICTIONARIES, dictionaries, dictionaries, {"model": _bodies.Dictionaries}, [])
    for endpoint in ENDPOINTS:
        path, answer = f"{_DICTIONARY}/{endpoint.path}", {"model": endpoint.body}
        parameters = [_NAME, *described(endpoint.parameters)]
        _add(app, path, handler_for(endpoint), endpoint.answer, answer, parameters)
    _add(
        app,
        f"{_DICTIONARY}/puzzle/worksheet",
        puzzle_worksheet,
        puzzle_worksheet,
        {"content": {"text/html": {"schema": {"type": "string"}}}},
        [_NAME],
        takes=_bodies.WORKSHEET_REQUEST,
    )


def _add(
    app: FastAPI,
    path: str,
    handler: Handler,
    named_after: Callable[..., object],
    gives: dict[str, Any],
    parameters: list[dict[str, Any]],
    takes: dict[str, Any] | None = None,
) -> None:
    """Add a route and its OpenAPI description, whose id and summary come from `named_after`.

    `gives` describes the answer. `takes` is the schema of the request's body, and makes it a POST.
    """

    async def answer(request: Request) -> Response:
        try:
            return await handler(request)
        except LadderDBError as problem:
            return refuse(problem)

    methods = ["POST" if takes else "GET"]
    body = {"requestBody": {"required": True, "content": {"application/json": {"schema": takes}}}}
    # The plain route comes first and takes every request, HEAD too. FastAPI's own, which is
    # slower, is there to be described.
    app.add_route(path, answer, methods, include_in_schema=False)
    app.add_api_route(
        path,
        answer,
        methods=methods,
        operation_id=named_after.__name__,
        summary=named_after.__doc__,
        # It has no media type, so only the answers with a model are described as JSON.
        response_class=Response,
        responses={
            200: {**gives, "description": "The answer."},
            **{
                status: {"model": _bodies.Error, "description": text}
                for status, text in _FAILURES.items()
            },
        },
        openapi_extra={"parameters": parameters, **(body if takes else {})},
    )
