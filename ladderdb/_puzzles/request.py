"""What a puzzle setter asks for, checked."""

from __future__ import annotations

import datetime
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted
from ladderdb._model.validation import switches, tag_name, whole_number

# A number, or a range of them: 5, "5", "4-6", (4, 6) or range(4, 7).
Numbers = int | str | tuple[int, int] | range

# The two ends of a puzzle, normalized.
Pair = tuple[str, str]


class Span(NamedTuple):
    """A range that includes both of its bounds."""

    least: int
    most: int

    def __str__(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least}-{self.most}"

    def holds(self, number: int) -> bool:
        return self.least <= number <= self.most


class Request(NamedTuple):
    """`ends` is a tag. `excluded` holds each pair with its words in order."""

    steps: Span
    seed: str
    length: Span | None = None
    start: str | None = None
    end: str | None = None
    ends: str | None = None
    unique: bool = False
    uniform: bool = False
    excluded: frozenset[Pair] = frozenset()

    def without(self, pairs: Iterable[Pair], letters: Letters) -> Request:
        normalized = ((letters.normalize(start), letters.normalize(end)) for start, end in pairs)
        return self._replace(excluded=frozenset(map(either_way, normalized)))


def checked_request(
    steps: object, seed: str, length: object, ends: object, unique: bool
) -> Request:
    switches(unique=unique)
    return Request(
        span("steps", steps),
        seed,
        length=None if length is None else span("length", length),
        ends=None if ends is None else tag_name(ends),
        unique=bool(unique),
    )


def either_way(pair: Pair) -> Pair:
    """The one form of a pair and of its reverse."""
    start, end = pair
    return pair if start <= end else (end, start)


def span(name: str, value: object) -> Span:
    bounds: tuple[object, ...] = (value, value)
    if isinstance(value, str) and (m := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", value)):
        bounds = int(m[1]), int(m[2] or m[1])
    elif isinstance(value, range) and value.step == 1:
        bounds = value.start, value.stop - 1
    elif isinstance(value, tuple | list) and len(value) == 2:
        bounds = tuple(value)
    elif isinstance(value, str):
        raise InvalidInputError(
            f"{option(name)} takes a number or a range, as 4-6; not {quoted(value)}."
        )
    least, most = (whole_number(name, bound, 1) for bound in bounds)
    if least > most:
        raise InvalidInputError(
            f"{option(name, f'{least}-{most}')} runs backwards. Put the smaller first."
        )
    return Span(least, most)


def week_of_steps(steps: object) -> list[Span]:
    """The pars for Monday to Sunday, from one par or range, or from seven."""
    days = [steps]
    if isinstance(steps, str):
        days = [day.strip() for day in steps.split(",")]
    elif isinstance(steps, tuple | list) and len(steps) != 2:
        days = list(steps)
    if len(days) not in (1, 7):
        raise InvalidInputError(
            f"{option('steps')} takes one par or range, or seven, Monday first, as "
            f"3,4,4,5,5,6,6-8. That is {len(days)}."
        )
    return [span("steps", days[weekday % len(days)]) for weekday in range(7)]


def calendar_day(what: str, value: object) -> datetime.date:
    """`what` begins the message as it is, since not every date is an option."""
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    if isinstance(value, str) and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value)
    raise InvalidInputError(f"{what} must be a real day, as YYYY-MM-DD; not {quoted(value)}.")


def seed_text(seed: object, *, dated: bool = False) -> str:
    """Any seed is taken as its text. Without one, dates have a fixed series and the rest luck."""
    if seed is not None:
        return str(seed)
    return "daily" if dated else os.urandom(6).hex()
