"""One JSON object too large to hold, in the same form as `jsonparsing` gives."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from itertools import chain
from typing import Any

from ladderdb._model.messages import printable
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import batched
from ladderdb._wordlists.formats.jsonparsing import invalid, too_long

# ijson tells no position, but fed a line at a time it is never past the line of its last event.
# It makes all the events of one feed at once, and is twice as fast when they are few.
_LONGEST_FEED = 4096
_FEED = re.compile(rf".{{1,{_LONGEST_FEED}}}\n?|\n")
_AS_PARSED = ("string", "null")


class StreamedObject:
    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._line = 1
        self._since_last_item = 0
        self._events = chain.from_iterable(self._parsed(pieces, name))

    def fields(self, lazy_keys: Container[str]) -> Iterator[tuple[str, Any]]:
        """Each key and value. An array under one of `lazy_keys` must be read before the next."""
        for event, key in self._events:
            if event == "map_key":
                event, value = next(self._events)
                lazy = key in lazy_keys and event == "start_array"
                yield key, batched(self._items()) if lazy else self._value(event, value)

    def _parsed(self, pieces: Iterator[str], name: str) -> Iterator[list[tuple[str, Any]]]:
        import ijson

        # Not `ijson.items`, which would take a pass for each key and has no limit on nesting.
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events)
        try:
            for feed in chain.from_iterable(map(_FEED.findall, pieces)):
                if self._since_last_item > limits.MAX_LINE + _LONGEST_FEED:
                    raise too_long(name)
                self._since_last_item += len(feed)
                parser.send(feed.encode(errors="replace"))
                yield events
                events.clear()
                if feed.endswith("\n"):
                    self._line += 1
            parser.close()
        except (ijson.JSONError, ArithmeticError, UnicodeError) as error:
            problem = printable(str(error).partition("\n")[0].rstrip(".")[:100])
            raise invalid(name, self._line, problem) from None

    def _items(self) -> Iterator[tuple[Any, int]]:
        for event, value in self._events:
            if event == "end_array":
                return
            self._since_last_item = 0
            line = self._line
            yield self._value(event, value), line

    def _value(self, event: str, value: Any) -> Any:
        if event == "start_map":
            pairs = []
            for event, key in self._events:
                if event == "end_map":
                    break
                event, value = next(self._events)
                pairs.append((key, value if event in _AS_PARSED else self._value(event, value)))
            return tuple(pairs)
        if event == "start_array":
            return [item for item, _ in self._items()]
        return float(value) if event == "number" else value
