"""Walking JSON of any size while holding little of it.

Objects come as tuples of pairs, which keeps repeated keys, and every number as a float.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import LineOf

Items = tuple[list[Any], LineOf]

# Not strict: a control character in a string should cost one entry, not the file.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=float, strict=False)
# With the comments and Markdown fences that pasted JSON comes in.
_SPACE = re.compile(r"(?:[\s\ufeff\x1a]+|(?://|```).*)*+")
_CLOSERS = {"[": "]", "{": "}"}


class Scanner:
    """A position in JSON text."""

    def __init__(self, pieces: Iterator[str], name: str, line: int = 1) -> None:
        self._pieces = pieces
        self._name = name
        self._text = ""
        self._at = 0
        self._ended = False
        self._dropped = 0
        self._line, self._counted = line, 0

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    @property
    def offset(self) -> int:
        return self._dropped + self._at

    def fork(self) -> Scanner:
        """A scanner over the text already in memory, to look ahead with."""
        self.peek()
        return Scanner(iter([self._text[self._at :]]), self._name, self.line)

    def peek(self) -> str:
        """Pass over white space and give the next character, or "" at the end."""
        while True:
            if not self._ended and len(self._text) - self._at <= limits.MAX_LINE:
                self._refill()
            start = self._at
            self._at = found.end() if (found := _SPACE.match(self._text, start)) else start
            if self._ended or len(self._text) - self._at > limits.MAX_LINE:
                return self._text[self._at : self._at + 1]

    def _refill(self) -> None:
        self._line, self._dropped = self.line, self.offset
        self._text, self._at, self._counted = self._text[self._at :], 0, 0
        while not self._ended and len(self._text) < 2 * limits.MAX_LINE:
            piece = next(self._pieces, None)
            self._ended = piece is None
            self._text += piece or ""

    def expect(self, *characters: str) -> str:
        if (found := self.peek()) not in characters:
            wanted = " or ".join(f"'{c}'" if c else "the end" for c in characters)
            raise self.invalid(f"expecting {wanted}")
        self._at += len(found)
        return found

    def invalid(self, problem: str) -> InvalidInputError:
        return InvalidInputError(
            f"{self._name} is not valid JSON on line {self.line}: {problem}. "
            f"Mend it, or if it is not JSON, name its format with {option('format')}."
        )

    def too_deep(self) -> InvalidInputError:
        return InvalidInputError(
            f"{self._name} is JSON nested over {limits.MAX_JSON_DEPTH} levels deep, on line "
            f"{self.line}. Save the words as a flat array."
        )

    def value(self) -> Any:
        """Read one whole value, which has the same limit as a line."""
        self.peek()
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except RecursionError:
            raise self.too_deep() from None
        except json.JSONDecodeError as error:
            cut = error.msg.startswith("Unterminated") or error.pos - self._at > limits.MAX_LINE - 9
            if self._ended or not cut:
                self._at = error.pos
                raise self.invalid(error.msg.removesuffix(" starting at").lower()) from None
            value, end = None, len(self._text)
        if end - self._at > limits.MAX_LINE:
            raise InvalidInputError(
                f"{self._name} has a JSON record of over {limits.MAX_LINE:,} characters on line "
                f"{self.line}. Save the words as a flat array."
            )
        self._at = end
        return value

    def key(self) -> str:
        if self.peek() != '"':
            raise self.invalid("expecting a key in double quotes")
        key = str(self.value())
        self.expect(":")
        return key

    def each_key(self) -> Iterator[str]:
        """An object's keys. The caller must pass each value before asking for the next key."""
        self.expect("{")
        more = self.peek() != "}" or not self.expect("}")
        while more:
            yield self.key()
            more = self.expect(",", "}") == ","

    def skip(self) -> int:
        """Pass over a value of any size, and give the count of items in it."""
        if self.peek() in _CLOSERS:
            return sum(len(items) for items, _ in self.batches())
        self.value()
        return 0

    def batches(self) -> Iterator[Items]:
        """An array's items or an object's pairs, many at a time."""
        opener = self.expect("[", "{")
        closer = _CLOSERS[opener]
        more = self.peek() != closer or not self.expect(closer)
        while more:
            if batch := self._at_once(opener):
                yield batch
            else:
                items, lines, more = self._one_by_one(opener)
                yield items, lines.__getitem__

    def _at_once(self, opener: str) -> Items | None:
        """Decode up to a comma in one call. That succeeds only at a comma between two items."""
        self.peek()
        start, closer = self._at, _CLOSERS[opener]
        for ending in ("},", "],", '",', ","):
            cut = self._text.rfind(ending, start, start + limits.BLOCK) + len(ending) - 1
            if cut < start + limits.BLOCK // 2:
                continue
            run = self._text[start:cut] + closer
            try:
                items = list(_DECODER.decode(opener + run))
            except (json.JSONDecodeError, RecursionError):
                continue
            if items:
                line_of = _lines_in(Scanner(iter([run]), self._name, self.line), opener)
                self._at = cut + 1
                return items, line_of
        return None

    def _one_by_one(self, opener: str) -> tuple[list[Any], list[int], bool]:
        """Read about a block of items, and say whether more follow."""
        items, lines, start, more = [], [], self.offset, True
        while more and self.offset - start <= limits.BLOCK:
            self.peek()
            lines.append(self.line)
            items.append((self.key(), self.value()) if opener == "{" else self.value())
            more = self.expect(",", _CLOSERS[opener]) == ","
        return items, lines, more


def _lines_in(run: Scanner, opener: str) -> LineOf:
    lines = cache(lambda: run._one_by_one(opener)[1])
    return lambda at: lines()[at]
