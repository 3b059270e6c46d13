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
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from ladderdb._io import limits
from ladderdb._io.source import Text
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import printable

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
# Gives an object as a tuple of pairs, which keeps repeated keys, and every number as a float.
AS_PAIRS = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=float, parse_constant=lambda _: None, strict=False
)
# ijson makes all the events of one feed at once, and is twice as fast when they are few.
_FEED = 4096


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


def json_fields(text: Text, long_arrays: Container[str]) -> Iterator[tuple[str, Any]]:
    """The keys and values of one object of any size, each value as `AS_PAIRS` gives it.

    An array under a key of `long_arrays` comes as an iterator, to be used up before the next key.
    Only a large object is streamed, since ijson refuses comments and NaN.
    """
    pieces = text.pieces()
    start = list(islice(pieces, limits.STREAM_JSON_OVER // limits.BLOCK))
    if (more := next(pieces, None)) is None:
        (_, pairs), *others = islice(parse("".join(start), text.name, AS_PAIRS), 2)
        if others:
            raise not_json(text.name, "expecting the end", others[0][0])
        for key, value in pairs:
            yield key, iter(value) if key in long_arrays and isinstance(value, list) else value
        return
    events = chain.from_iterable(_events(chain(start, [more], pieces), text.name))
    with _explained(text.name):
        for event, key in events:
            if event == "map_key":
                event, value = next(events)
                lazy = key in long_arrays and event == "start_array"
                yield key, _items(events, text.name) if lazy else _value(event, value, events)


_Events = Iterator[tuple[str, Any]]


def _events(pieces: Iterator[str], name: str) -> Iterator[list[tuple[str, Any]]]:
    import ijson

    # Not `ijson.items`, which would take a pass for each key and has no limit on nesting.
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    pending = 0
    try:
        for piece in pieces:
            for at in range(0, len(piece), _FEED):
                parser.send(piece[at : at + _FEED].encode(errors="replace"))
                pending = 0 if events else pending + _FEED
                if pending > limits.MAX_LINE:
                    raise too_long(name)
                yield events
                events.clear()
        parser.close()
    except (ijson.JSONError, ArithmeticError, UnicodeError) as error:
        raise not_json(name, printable(str(error).partition("\n")[0].rstrip(".")[:100])) from None


def _items(events: _Events, name: str) -> Iterator[Any]:
    with _explained(name):
        for event, value in events:
            if event == "end_array":
                return
            yield _value(event, value, events)


def _value(event: str, value: Any, events: _Events) -> Any:
    if event not in ("start_map", "start_array"):
        return float(value) if event == "number" else value
    parts = []
    for inner, part in events:
        if inner in ("end_map", "end_array"):
            break
        if inner == "map_key":
            parts.append((part, _value(*next(events), events)))
        else:
            parts.append(_value(inner, part, events))
    return tuple(parts) if event == "start_map" else parts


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


def too_long(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} has a record of over {limits.MAX_LINE:,} characters. Shorten it."
    )
