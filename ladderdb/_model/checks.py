"""Checks on callers' arguments, so that each mistake is refused at the call."""

from __future__ import annotations

import math
import operator
import sys
import unicodedata
from collections.abc import Collection, Iterable

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted

MAX_NAME = 100


def whole_number(name: str, value: object, least: int) -> int:
    """Accept any integer type, NumPy's too, but not a bool."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        number = None
    if number is None or number < least:
        raise InvalidInputError(
            f"{name} must be a whole number, {least} or more, not {quoted(value)}."
        )
    return number


def optional_whole_number(name: str, value: object, least: int) -> int | None:
    return None if value is None else whole_number(name, value, least)


def limit(value: object) -> int | None:
    """A cap on results, where 0 and `None` both mean all."""
    return min(optional_whole_number("--limit", value, 0) or 0, sys.maxsize) or None


def finite_number(name: str, value: object) -> float:
    try:
        if not isinstance(value, bool) and hasattr(value, "__float__"):
            number = float(value.__float__())
            if math.isfinite(number):
                return number
    except (OverflowError, TypeError, ValueError):
        pass
    raise InvalidInputError(f"{name} must be a finite number, not {quoted(value)}.")


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InvalidInputError(f"{name} must be one of {', '.join(choices)}; not {quoted(value)}.")
    return value


def strings(name: str, values: object) -> tuple[str, ...]:
    """Accept a collection of strings. A bare string would be read letter by letter."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InvalidInputError(
            f"{name} takes a collection of strings, such as a list, not the single value "
            f"{quoted(values)}."
        )
    checked = tuple(values)
    for value in checked:
        if not isinstance(value, str):
            raise InvalidInputError(f"{name} takes strings, but holds {quoted(repr(value))}.")
    return checked


def in_order(name: str, values: object) -> tuple[str, ...]:
    """Accept strings whose order matters."""
    if isinstance(values, set | frozenset):
        raise InvalidInputError(f"{name} needs its words in order. Give a list, not a set.")
    return strings(name, values)


def switches(**given: object) -> None:
    """Refuse a string such as "no", which would count as true."""
    for name, value in given.items():
        if isinstance(value, str) or value not in (None, False, True):
            raise InvalidInputError(f"{name} takes True or False, not {quoted(value)}.")


def dictionary_name(name: object) -> str:
    # "." and ".." could not be named in a URL.
    if (
        not isinstance(name, str)
        or not name.isprintable()
        or name.strip() in ("", ".", "..")
        or len(name) > MAX_NAME
    ):
        raise InvalidInputError(
            f"{quoted(name)} cannot name a dictionary. Use 1 to {MAX_NAME} printable characters."
        )
    return unicodedata.normalize("NFC", name)
