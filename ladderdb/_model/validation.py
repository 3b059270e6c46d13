"""Checks on callers' arguments, so that each mistake is refused at the call.

`name` is the name of the Python argument, which each front end spells in its own way.
"""

from __future__ import annotations

import math
import operator
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import TypeVar

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted

MAX_NAME = 100

Choice = TypeVar("Choice", bound=str)


def whole_number(name: str, value: object, least: int, called: str | None = None) -> int:
    """Accept any integer type, NumPy's too, but not a bool."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        number = None
    if number is None or number < least:
        raise InvalidInputError(
            f"{called or option(name)} must be a whole number, {least} or more, "
            f"not {quoted(value)}."
        )
    return number


def optional_whole_number(name: str, value: object, least: int) -> int | None:
    return None if value is None else whole_number(name, value, least)


def limit(value: object) -> int | None:
    """A cap on the number of results, or `None` for no cap, which callers may also give as 0."""
    return min(optional_whole_number("limit", value, 0) or 0, sys.maxsize) or None


def finite_number(what: str, value: object, least: float | None = None) -> float:
    """Accept any finite number. `what` is how the error's message names it."""
    number = math.nan
    if not isinstance(value, bool) and hasattr(value, "__float__"):
        with suppress(OverflowError, TypeError, ValueError):
            number = float(value.__float__())
    if not math.isfinite(number):
        raise InvalidInputError(f"{what} must be a finite number, not {quoted(value)}.")
    if least is not None and number < least:
        raise InvalidInputError(f"{what} must be {least:g} or more, not {number:g}.")
    return number


def choice(name: str, value: object, choices: Collection[Choice]) -> Choice:
    for it in choices:
        if isinstance(value, str) and value == it:
            return it
    raise InvalidInputError(
        f"{option(name)} must be one of {', '.join(choices)}; not {quoted(value)}."
    )


def strings(name: str, values: object) -> tuple[str, ...]:
    """Accept a collection of strings, but not one string, which would be read by the letter."""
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


def message(text: object) -> str | None:
    """A note for the history. Any text will do that both engines can store."""
    if text is not None and (not isinstance(text, str) or re.search("[\0\ud800-\udfff]", text)):
        raise InvalidInputError(
            f"{option('message')} takes UTF-8 text without a NUL, not {quoted(text)}."
        )
    return text or None


def dictionary_name(name: object) -> str:
    return _name("a dictionary", name)


def tag_name(name: object) -> str:
    return _name("a tag", name)


def _name(of: str, name: object) -> str:
    # "." and ".." could not be named in a URL.
    if (
        not isinstance(name, str)
        or not name.isprintable()
        or name.strip() in ("", ".", "..")
        or len(name) > MAX_NAME
    ):
        raise InvalidInputError(
            f"{quoted(name)} cannot name {of}. Use 1 to {MAX_NAME} printable characters."
        )
    return unicodedata.normalize("NFC", name)
