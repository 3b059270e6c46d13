"""What a request says: its query parameters, and the body of a request for a worksheet.

Each parameter is declared once, and both read and described from that. FastAPI's own validation
takes longer than a search does, and lets unknown names through. Only form and size are checked
here. The core checks the rest.
"""

from __future__ import annotations

import asyncio
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlencode

from starlette.requests import ClientDisconnect, Request

from ladderdb._games.files import clues
from ladderdb._games.files import file as puzzle_file
from ladderdb._model import rules
from ladderdb._model.errors import GaveUpError, InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._model.rules import RULES, Rule, Rules, split_at_commas
from ladderdb.web import _limits

Given = dict[str, Any]

_DIGITS = re.compile("[0-9]{1,9}")
_SWITCH = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    """A query parameter. `about` and `schema` describe it in OpenAPI.

    `read` turns all the values given for it into one, or raises `ValueError`. The error for the
    client then says that it takes what is `expected`.
    """

    about: str
    schema: dict[str, Any]
    expected: str
    read: Callable[[list[str]], Any]
    required: bool = False


def _one(values: list[str]) -> str:
    (value,) = values
    return value


def text(about: str, *, required: bool = False, **schema: Any) -> Parameter:
    return Parameter(about, {"type": "string", **schema}, "one value", _one, required)


def word(about: str, example: str) -> Parameter:
    return text(about, required=True, minLength=1, examples=[example])


def whole(about: str, least: int, most: int = _limits.NUMBER) -> Parameter:
    def read(values: list[str]) -> int:
        if not (_DIGITS.fullmatch(_one(values)) and least <= int(values[0]) <= most):
            raise ValueError
        return int(values[0])

    schema = {"type": "integer", "minimum": least, "maximum": most}
    return Parameter(about, schema, f"one whole number from {least} to {most:,}", read)


def number(about: str, **schema: Any) -> Parameter:
    return Parameter(about, {"type": "number", **schema}, "one number", lambda v: float(_one(v)))


def switch(about: str) -> Parameter:
    def read(values: list[str]) -> bool:
        if (value := _SWITCH.get(_one(values).lower())) is None:
            raise ValueError
        return value

    return Parameter(about, {"type": "boolean"}, "true or false", read)


def several(
    about: str, most: int, *, commas: bool = False, required: bool = False, **items: Any
) -> Parameter:
    def read(values: list[str]) -> list[str]:
        if commas:
            values = split_at_commas(values)
        if len(values) > most:
            raise ValueError
        return values

    sizes = {"minItems": 1 if required else 0, "maxItems": most}
    schema = {"type": "array", "items": {"type": "string", **items}, **sizes}
    return Parameter(about, schema, f"at most {most} values", read, required)


def name_of(option: str) -> str:
    """The query parameter's name for an argument of the Python API."""
    return "move" if option == "moves" else option


def as_parameter(option: str, value: object) -> str:
    """An option as a query would give it."""
    if value is None:
        return name_of(option)
    if isinstance(value, bool):
        value = str(value).lower()
    return urlencode({name_of(option): value}, doseq=True)


def _for_rule(rule: Rule) -> Parameter:
    match rule.kind:
        case "choice":
            return text(rule.help, enum=rule.choices)
        case "choices":
            return several(rule.help, _limits.CHOICES, commas=True, enum=rule.choices)
        case "words":
            return several(rule.help, _limits.LISTED_WORDS, commas=True)
        case "tag":
            return text(rule.help)
        case "whole number":
            return whole(rule.help, rule.least or 0)
        case "number":
            return number(rule.help, **({} if rule.least is None else {"minimum": rule.least}))
        case "switch":
            return switch(rule.help)


ALL_RULES = {name_of(name): _for_rule(rule) for name, rule in RULES.items()}
WORD_RULES = {name_of(name): ALL_RULES[name_of(name)] for name in rules.WORD_RULES}


def read_query(query: bytes, known: Mapping[str, Parameter]) -> Given:
    """The value of each parameter that was given."""
    found: dict[str, list[str]] = {}
    for name, value in _pairs(query):
        found.setdefault(name, []).append(value)
    given = {}
    for name, values in found.items():
        if name not in known:
            raise InvalidInputError(
                f"There is no parameter {quoted(name)} here. "
                f"This route takes {', '.join(known) or 'none'}."
            )
        try:
            given[name] = known[name].read(values)
        except ValueError:
            raise InvalidInputError(
                f"{name} takes {known[name].expected}, not {quoted(', '.join(values))}."
            ) from None
    for name, parameter in known.items():
        if parameter.required and name not in given:
            raise InvalidInputError(f"The parameter {name} is missing. {parameter.about}")
    return given


def _pairs(query: bytes) -> Sequence[tuple[str, str]]:
    if len(query) > _limits.QUERY_BYTES:
        raise InvalidInputError(f"The query is over {_limits.QUERY_BYTES:,} bytes. Ask for less.")
    try:
        return parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise InvalidInputError("The query is not UTF-8. Percent-encode it as UTF-8.") from None


def rules_of(given: Given) -> Rules:
    return Rules(**{name: given[name_of(name)] for name in RULES if name_of(name) in given})


def described(known: Mapping[str, Parameter]) -> list[dict[str, Any]]:
    """The parameters as OpenAPI lists them."""
    return [
        {
            "name": name,
            "in": "query",
            "description": parameter.about,
            "required": parameter.required,
            "schema": parameter.schema,
        }
        for name, parameter in known.items()
    ]


async def read_body(request: Request, seconds: float) -> bytes:
    """The whole body, unless it is too large or too slow. Then the rest of it is left unread."""
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            async for piece in request.stream():
                body += piece
                if len(body) > _limits.BODY_BYTES:
                    raise InvalidInputError(
                        f"The body is over {_limits.BODY_BYTES:,} bytes. Send fewer puzzles, and "
                        "only their own clues."
                    )
    except (TimeoutError, ClientDisconnect):
        raise GaveUpError(f"The body did not arrive within {seconds:g} seconds.") from None
    return bytes(body)


def worksheet_request(body: bytes, dictionary: str) -> puzzle_file.PuzzleFile:
    """The body as a file of puzzles, whose `title`, `clued` and `clues` have the right form."""
    # As text, since a workbook or a compressed file could unpack to far more than the limit.
    try:
        content = body.decode("utf-8-sig")
    except UnicodeError:
        raise InvalidInputError("The body is not UTF-8 text. Send JSON or CSV.") from None
    file = puzzle_file.read(io.StringIO(content), dictionary)
    title, clued, given = map(file.document.get, ("title", "clued", "clues"))
    if not (title is None or clues.is_text(title)):
        raise InvalidInputError(f"title takes text, not {quoted(title)}.")
    if not (clued is None or isinstance(clued, bool)):
        raise InvalidInputError(f"clued takes true or false, not {quoted(clued)}.")
    if not (given is None or (isinstance(given, dict) and all(map(clues.is_text, given.values())))):
        raise InvalidInputError('clues takes an object of word to clue, as {"cot": "A small bed"}.')
    longest_ladder = max((len(puzzle.solution) for puzzle in file.puzzles), default=0)
    longest_clue = max((len(clue) for _, clue in clues.in_document(file.document)), default=0)
    for size, most, what in [
        (len(file.puzzles), _limits.SHEET_PUZZLES, "puzzles on a worksheet"),
        (longest_ladder, _limits.LISTED_WORDS, "words in a ladder"),
        (len(title or ""), _limits.TITLE_CHARACTERS, "characters in a title"),
        (longest_clue, _limits.CLUE_CHARACTERS, "characters in a clue"),
    ]:
        if size > most:
            raise InvalidInputError(f"This server takes at most {most} {what}, not {size:,}.")
    return file
