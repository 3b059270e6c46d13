"""The JSON reader: whole values, or the rows of JSON Lines or of an array.

    with open_text(path) as text:
        if is_json(text):
            for line, value in json_rows(text): ...

It is lenient with what JSON picks up on its way: comments, Markdown's fences, odd spaces, and
control characters inside a string.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ladderdb._io import limits
from ladderdb._io.source import Text
from ladderdb._model.errors import InvalidInputError

# A bracket alone is not enough, since a title may stand in brackets.
_START = re.compile(
    r"(?:\s|//.*|```.*)*+"
    r'(?:\{\s*["}]|\[\s*(?:["{\[\]]|(?:-?[\d.]+|null|true|false)\s*[,\]])|[\[{]\s*(?:\n|\Z))'
)
_CLUTTER = ("//", "```", "\ufeff", "\x1a", "\xa0", "\u3000", "\f")
_STRING_OR_CLUTTER = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|(?://|```).*|[\ufeff\x1a]|[^\S \n]')
_VALUE_START = re.compile(r"\S")
_ITEM_START = re.compile(r"[^\s,]")
_DECODER = json.JSONDecoder(strict=False)


class BadJson(InvalidInputError):
    """Text that was taken for JSON does not parse."""


class Unparsed(str):
    """A line of JSON Lines that is not JSON."""


def is_json(text: Text) -> bool:
    """Whether the text starts as JSON or JSON Lines do."""
    return not text.is_sheet and bool(_START.match(text.head))


def json_values(
    text: Text, object_hook: Callable[[dict[str, Any]], Any] | None = None
) -> list[Any]:
    """The values at the top: one in JSON, and any number in JSON Lines."""
    decoder = json.JSONDecoder(object_hook=object_hook, strict=False)
    return [value for _, value in parse(text.read(), text.name, decoder)]


def json_rows(text: Text) -> Iterator[tuple[int, Any]]:
    """Each value of JSON Lines, or each item of an array, with its line.

    JSON Lines are read a line at a time, and one that does not parse comes as `Unparsed`.
    """
    if re.match(r"(?:\s|//.*|```.*)*+(?:\[|\{\s*\n)", text.head):
        yield from parse(text.read(), text.name, open_arrays=True)
        return
    for number, line in enumerate(text.lines(limits.MAX_JSON_LINE), 1):
        # A byte order mark is left at the start of a line where files were joined.
        if (line := line.lstrip("\ufeff").strip()) and not line.startswith(("//", "```")):
            yield number, json_line(line)


def json_line(line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        return Unparsed(line)


def parse(
    source: str, name: str, decoder: json.JSONDecoder = _DECODER, *, open_arrays: bool = False
) -> Iterator[tuple[int, Any]]:
    """Each value at the top, with its line. With `open_arrays`, an array gives its items."""
    if any(mark in source for mark in _CLUTTER):
        source = _STRING_OR_CLUTTER.sub(lambda found: found[1] or "", source)
    line, counted = 1, 0

    def line_at(offset: int) -> int:
        nonlocal line, counted
        line, counted = line + source.count("\n", counted, offset), offset
        return line

    end = 0
    with _explained(name):
        while found := _VALUE_START.search(source, end):
            value, end = decoder.raw_decode(source, found.start())
            if not (open_arrays and isinstance(value, list)):
                yield line_at(found.start()), value
                continue
            # `json` keeps no positions, so each item is parsed again to find where the next starts.
            after = found.end()
            for item in value:
                start = next(_ITEM_START.finditer(source, after)).start()
                _, after = decoder.raw_decode(source, start)
                yield line_at(start), item


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" starting at").lower()
        raise not_json(name, problem, error.lineno) from None
    except RecursionError:
        raise too_deep(name) from None
    except InvalidInputError:
        raise
    except ValueError:  # Python puts a limit on the digits of an integer
        raise not_json(name, "a number is too long") from None


def not_json(name: str, problem: str, line: int | None = None) -> BadJson:
    where = f" on line {line}" if line else ""
    return BadJson(f"{name} is not valid JSON{where}: {problem}. Mend it.")


def too_deep(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} is JSON nested over {limits.MAX_JSON_DEPTH} levels deep. Save it as a flat array."
    )
