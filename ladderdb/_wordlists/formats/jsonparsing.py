"""JSON text as values, each of which can tell the line that it is on.

Objects come as tuples of pairs, which keeps repeated keys, and every number as a float.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import LineOf

Items = tuple[list[Any], LineOf]

# Not strict: a control character in a string should cost one entry, not the file.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=float, strict=False)
# What JSON picks up when it is pasted: comments, Markdown's fences and odd spaces.
_CLUTTER = ("//", "```", "\ufeff", "\x1a", "\xa0", "\u3000", "\f")
_STRING_OR_CLUTTER = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|(?://|```).*|[\ufeff\x1a]|[^\S \n]')
_GAP = re.compile(r"[\s,:]*")
_AFTER_SPACE = re.compile(r"\S")


class Document:
    def __init__(self, text: str, name: str) -> None:
        if any(mark in text for mark in _CLUTTER):
            text = _STRING_OR_CLUTTER.sub(lambda found: found[1] or "", text)
        self.text = text
        self.name = name

    def values(self) -> Iterator[Node]:
        """The values at the top: one in JSON, and any number in JSON Lines."""
        end = 0
        while found := _AFTER_SPACE.search(self.text, end):
            try:
                value, end = _DECODER.raw_decode(self.text, found.start())
            except RecursionError:
                raise too_deep(self.name) from None
            except json.JSONDecodeError as error:
                problem = error.msg.removesuffix(" starting at").lower()
                raise self.invalid(problem, error.pos) from None
            yield Node(self, value, found.start)

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def invalid(self, problem: str, offset: int) -> InvalidInputError:
        return InvalidInputError(
            f"{self.name} is not valid JSON on line {self.line(offset)}: {problem}. "
            f"Mend it, or if it is not JSON, name its format with {option('format')}."
        )


@dataclass(slots=True)
class Node:
    """A value. Where it starts is worked out only if a message needs its line."""

    document: Document
    value: Any
    start: Callable[[], int]

    def line(self) -> int:
        return self.document.line(self.start())

    def item(self, at: int) -> Node:
        """An array's item, or the value of an object's pair."""
        if isinstance(self.value, tuple):
            return Node(self.document, self.value[at][1], partial(self._start_of, 2 * at + 1))
        return Node(self.document, self.value[at], partial(self._start_of, at))

    def batches(self) -> Iterator[Items]:
        """An array's items or an object's pairs, about a block of text at a time."""
        document = self.document
        if not isinstance(self.value, list | tuple):
            raise document.invalid("expecting an array or an object", self.start())
        size = max(limits.BATCH, len(self.value) * limits.BLOCK // len(document.text))
        for first in range(0, len(self.value), size):
            items = list(self.value[first : first + size])
            if len(document.text) > limits.MAX_LINE:
                refuse_long_records(items, document.name)
            yield items, partial(self._line_of, first)

    def _line_of(self, first: int, at: int) -> int:
        return self.item(first + at).line()

    def _start_of(self, count: int) -> int:
        """Where the text goes on after `count` of the keys and values inside this one."""
        text = self.document.text
        start = _GAP.match(text, self.start() + 1).end()  # type: ignore[union-attr]
        for _ in range(count):
            start = _GAP.match(text, _DECODER.raw_decode(text, start)[1]).end()  # type: ignore[union-attr]
        return start


def refuse_long_records(items: list[Any], name: str) -> None:
    try:
        size = len(json.dumps(items, ensure_ascii=False, check_circular=False))
    except RecursionError:
        raise too_deep(name) from None
    if size > limits.MAX_LINE:
        if len(items) == 1:
            raise too_long(name)
        refuse_long_records(items[: len(items) // 2], name)
        refuse_long_records(items[len(items) // 2 :], name)


def too_long(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} has a JSON record of over {limits.MAX_LINE:,} characters. "
        "Save the words as a flat array."
    )


def too_deep(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} is JSON nested over {limits.MAX_JSON_DEPTH} levels deep. "
        "Save the words as a flat array."
    )
