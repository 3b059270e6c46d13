"""One JSON object too large to hold, in the same form as `jsonparsing` gives."""

from __future__ import annotations

from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import printable
from ladderdb._model.on_demand import OnDemand
from ladderdb._wordlists import limits
from ladderdb._wordlists.formats.jsonparsing import Items, too_deep, too_long

ijson = OnDemand("ijson")

# ijson makes all the events of a piece at once, and is twice as fast when they are few.
_FEED = 4096
_AS_PARSED = ("string", "null")


class StreamedObject:
    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._pieces = (
            piece[at : at + _FEED] for piece in pieces for at in range(0, len(piece), _FEED)
        )
        self._name = name
        self._since_last_item = 0
        # Not `ijson.items`, which would take a pass for each key and has no limit on nesting.
        self._events: Iterator[tuple[str, Any]] = ijson.basic_parse(self)

    def read(self, size: int) -> bytes:
        """For ijson, which takes any amount."""
        if self._since_last_item > limits.MAX_LINE + _FEED:
            raise too_long(self._name)
        piece = next(self._pieces, "") if size else ""
        self._since_last_item += len(piece)
        return piece.encode(errors="replace")

    def fields(self, batched: Container[str]) -> Iterator[tuple[str, Any]]:
        """Each key and value. An array under a `batched` key must be read before the next key."""
        with self._explained():
            for event, key in self._events:
                if event == "map_key":
                    event, value = next(self._events)
                    lazy = key in batched and event == "start_array"
                    yield key, self._batches() if lazy else self._value(event, value)

    def _batches(self) -> Iterator[Items]:
        with self._explained():
            items = self._items()
            while batch := list(islice(items, limits.BATCH)):
                yield batch, lambda at: None

    def _items(self) -> Iterator[Any]:
        for event, value in self._events:
            if event == "end_array":
                return
            self._since_last_item = 0
            yield self._value(event, value)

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
            return list(self._items())
        return float(value) if event == "number" else value

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            raise too_deep(self._name) from None
        except (ijson.JSONError, ArithmeticError, UnicodeError) as error:
            problem = printable(str(error).partition("\n")[0].rstrip(".")[:100])
            raise InvalidInputError(
                f"{self._name} is not valid JSON ({problem}). Export it again."
            ) from None
