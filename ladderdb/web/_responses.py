"""Answers and errors as HTTP responses."""

from __future__ import annotations

import json
import logging

from fastapi import Request, Response
from starlette.exceptions import HTTPException

from ladderdb._api import answers
from ladderdb._model.errors import InvalidInputError, LadderDBError, StorageError
from ladderdb._model.messages import quoted
from ladderdb.web import _limits

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "x-content-type-options": "nosniff",
    # An edit must show at the next request.
    "cache-control": "no-cache",
}

# A worksheet has its styles inside it, and nothing else but text. The page shows it in a frame.
WORKSHEET_HEADERS = HEADERS | {
    "content-security-policy": (
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
    )
}

_STATUSES = {
    "invalid_input": 400,
    "unknown_word": 404,
    "unknown_dictionary": 404,
    "not_found": 404,
    "no_ladder": 422,
    "no_puzzle": 422,
    "timeout": 422,
    "storage": 503,
    "busy": 503,
    "schema_outdated": 503,
    "schema_too_new": 503,
}

_to_json = json.JSONEncoder(ensure_ascii=False).encode


def respond(
    answer: answers.Answer, status: int = 200, headers: dict[str, str] = HEADERS
) -> Response:
    return _response(_to_json(answer), status, headers, "application/json")


def respond_with_html(html: str) -> Response:
    return _response(html, 200, WORKSHEET_HEADERS, "text/html")


def _response(text: str, status: int, headers: dict[str, str], media_type: str) -> Response:
    body = text.encode(errors="backslashreplace")
    if len(body) > _limits.ANSWER_BYTES and status == 200:
        raise InvalidInputError(f"The answer is over {_limits.ANSWER_BYTES:,} bytes. Ask for less.")
    return Response(body, status, headers, media_type)


def refuse(problem: LadderDBError) -> Response:
    # No request names a file, so what is `not_found` is a tag or else the database itself.
    no_database = problem.code == "not_found" and "tags" not in problem.details
    if isinstance(problem, StorageError) or no_database:
        # The message names the path or URL, which is for the operator's eyes only.
        logging.getLogger("ladderdb").error("%s", problem)
        problem = StorageError(
            "The server cannot read its database. Its log says why.",
            code="storage" if problem.code == "not_found" else problem.code,
        )
    headers = {**HEADERS, "retry-after": "1"} if problem.code == "busy" else HEADERS
    return respond(answers.error(problem), _STATUSES[problem.code], headers)


async def no_route(request: Request, refusal: HTTPException) -> Response:
    problem: LadderDBError = InvalidInputError("This server is read-only. Use GET.")
    if (refusal.headers or {}).get("Allow") == "POST":
        problem = InvalidInputError("This route takes a body. Use POST.")
    elif refusal.status_code == 404:
        problem = LadderDBError(
            f"There is nothing at {quoted(request.scope['path'])}. /openapi.json lists the routes.",
            code="not_found",
        )
    headers = {**HEADERS, **(refusal.headers or {})}
    return respond(answers.error(problem), refusal.status_code, headers)


async def our_bug(request: Request, error: Exception) -> Response:
    """Starlette raises the error again once this is sent, so the server's log has it."""
    bug = LadderDBError("This is a bug in ladderdb. Please report it.", code="internal")
    return respond(answers.error(bug), 500)
