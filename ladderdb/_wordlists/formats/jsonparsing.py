"""JSON text as values, each of which can tell the line that it is on.

Objects come as tuples of pairs, which keeps repeated keys, and every number as a float.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Batch

# Not strict: a control character in a string should cost one entry, not the file.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=float, strict=False)
# What JSON picks up when it is pasted: comments, Markdown's fences and odd spaces.
_CLUTTER = ("//", "```", "\ufeff", "\x1a", "\xa0", "\u3000", "\f")
_STRING_OR_CLUTTER = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|(?://|```).*|[\ufeff\x1a]|[^\S \n]')
_ANY_START = re.compile(r"\S")
_ITEM_START = re.compile(r"[^\s,:]")


def parse(text: str, name: str) -> Iterator[Node]:
    """The values at the top: one in JSON, and any number in JSON Lines."""
    if any(mark in text for mark in _CLUTTER):
        text = _STRING_OR_CLUTTER.sub(lambda found: found[1] or "", text)
    end = 0
    while found := _ANY_START.search(text, end):
        value, end = _decode(text, found.start(), name)
        yield Node(value, found.start(), text, name)


class Node(NamedTuple):
    """A value, and where it starts in the text of the source `name`."""

    value: Any
    start: int
    text: str
    name: str

    def line(self) -> int:
        return self.text.count("\n", 0, self.start) + 1

    def item(self, at: int) -> Node:
        """An array's item, or the value of an object's pair.

        `json` keeps no positions, so this parses what stands before the item again.
        """
        keyed = isinstance(self.value, tuple)
        end = self.start + 1
        for _ in range(2 * at + 1 if keyed else at):
            _, end = _decode(self.text, self._item_after(end), self.name)
        value = self.value[at][1] if keyed else self.value[at]
        return self._replace(value=value, start=self._item_after(end))

    def batches(self) -> Iterator[Batch]:
        """An array's items or an object's pairs, about a block of text at a time."""
        if not isinstance(self.value, list | tuple):
            raise invalid(self.name, self.line(), "expecting an array or an object")
        size = max(limits.BATCH, len(self.value) * limits.BLOCK // len(self.text))
        for first in range(0, len(self.value), size):
            items = self.value[first : first + size]
            if len(self.text) > limits.MAX_LINE:
                refuse_long_records(items, self.name)
            yield items, partial(self._line_of, first)

    def _line_of(self, first: int, at: int) -> int:
        return self.item(first + at).line()

    def _item_after(self, offset: int) -> int:
        return next(_ITEM_START.finditer(self.text, offset)).start()


def _decode(text: str, start: int, name: str) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise invalid(name, error.lineno, error.msg.removesuffix(" starting at").lower()) from None


def refuse_long_records(items: Sequence[Any], name: str) -> None:
    if len(json.dumps(items, ensure_ascii=False, check_circular=False)) > limits.MAX_LINE:
        if len(items) == 1:
            raise too_long(name)
        refuse_long_records(items[: len(items) // 2], name)
        refuse_long_records(items[len(items) // 2 :], name)


def invalid(name: str, line: int, problem: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} is not valid JSON on line {line}: {problem}. "
        f"Mend it, or if it is not JSON, name its format with {option('format')}."
    )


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
