"""Words given in Python: a collection of them, or a mapping to their frequencies."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import SupportsFloat

import numpy as np

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Collector


def read_objects(source: Iterable[object], into: Collector) -> None:
    values = array("d")
    items = iter(source)
    while batch := list(islice(items, limits.BATCH)):
        words = [_word(item) for item in batch]
        if isinstance(source, Mapping):
            words = [word for word in words if into.trim(word)]
            values.extend(_frequency(word, source[word]) for word in words)
        into.add(words, lambda at: None, numbered=isinstance(source, Mapping))
    into.finish(np.frombuffer(values, np.float64) if values else None)


def strings(source: Iterable[object]) -> Iterator[str]:
    """The items as lines to search with a pattern."""
    if isinstance(source, Mapping):
        raise InvalidInputError(f"A mapping has no lines to search. Leave out {option('extract')}.")
    return map(_word, source)


def _word(item: object) -> str:
    if not isinstance(item, str):
        raise InvalidInputError(f"A word must be a string, not {type(item).__name__}.")
    return item


def _frequency(word: str, value: object) -> float:
    if value is None:
        return math.nan
    try:
        if isinstance(value, SupportsFloat) and not isinstance(value, bool | str):
            number = float(value)
            if math.isfinite(number):
                return number
    except (OverflowError, TypeError, ValueError):
        pass
    raise InvalidInputError(f"The frequency of {quoted(word)} must be a finite number or None.")
