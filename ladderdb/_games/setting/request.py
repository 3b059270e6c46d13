"""The arguments that say which puzzles are wanted, and their checks."""

from __future__ import annotations

import datetime
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ladderdb._games.par import par
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters, can_be_stored
from ladderdb._model.messages import option, quoted
from ladderdb._model.rules import split_at_commas
from ladderdb._model.validation import strings, switches, tag_name, whole_number
from ladderdb._search import question
from ladderdb._search.index import frequencies
from ladderdb._search.solver import Solver
from ladderdb._search.word_filter import require_tag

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


# Stands for `steps` where both ends are given, and so decide the par.
ANY_STEPS = Span(1, 999_999_999)


class Request(NamedTuple):
    """The arguments of `Dictionary.puzzles`, other than the rules and how many are wanted.

    `ends` is a tag. `excluded` holds the pairs not to use, each in the form of `either_way`.
    """

    steps: Span
    seed: str
    length: Span | None = None
    start: str | None = None
    end: str | None = None
    ends: str | None = None
    unique: bool = False
    uniform: bool = False
    excluded: frozenset[Pair] = frozenset()
    featuring: tuple[str, ...] = ()

    @property
    def is_searched_from_end(self) -> bool:
        """Whether the words asked for are to end the puzzles, as featured words do."""
        return bool(self.featuring or (self.end and not self.start))

    def without(self, pairs: Iterable[Pair], letters: Letters) -> Request:
        """The same request with these pairs excluded too. They may be spelled as typed."""
        normalized = ((letters.normalize(start), letters.normalize(end)) for start, end in pairs)
        return self._replace(excluded=self.excluded.union(map(either_way, normalized)))


def checked_request(
    steps: object,
    seed: str,
    *,
    length: object = None,
    ends: object = None,
    unique: bool = False,
    start: str | None = None,
    end: str | None = None,
    featuring: object = None,
) -> Request:
    """Check the form of the arguments. `resolved` checks them against a dictionary."""
    switches(unique=unique)
    for word in (start, end):
        if word is not None and not isinstance(word, str):
            raise InvalidInputError(f"A word must be a string, not {type(word).__name__}.")
    if steps is None and (start is None or end is None):
        raise InvalidInputError(
            f"Give {option('steps')}, a par or a range as 4-6; or both {option('start')} and "
            f"{option('end')}."
        )
    return Request(
        ANY_STEPS if steps is None else span("steps", steps),
        seed,
        start=start,
        end=end,
        length=None if length is None else span("length", length),
        ends=None if ends is None else tag_name(ends),
        unique=bool(unique),
        featuring=words_to_feature(featuring),
    )


def resolved(solver: Solver, request: Request) -> Request:
    """Check a request against the dictionary. Its ends come back normalized."""
    start, end = (
        None if word is None else question.place(solver, word, "listed")
        for word in (request.start, request.end)
    )
    given = [it for it in (start, end) if it]
    if request.length and not all(request.length.holds(it.length) for it in given):
        raise InvalidInputError(
            f"{option('length')} disagrees with the word given as an end. Leave it out."
        )
    if request.ends is not None:
        require_tag(solver.index, request.ends)
    if request.length:
        # No word is anywhere near this long, and the range may be vast.
        for length in range(request.length.least, request.length.most + 1)[:1000]:
            solver.index.require(length)
    elif not given:
        solver.index.require(None)
    steps, max_steps = request.steps, solver.rules.max_steps
    if steps == ANY_STEPS and start and end:
        only = par(solver, start.word, end.word) or 1
        steps = Span(only, only)
    return request._replace(
        steps=steps if max_steps is None else Span(steps.least, min(steps.most, max_steps)),
        start=start.word if start else None,
        end=end.word if end else None,
        featuring=tuple(dict.fromkeys(featured_words(solver, request.featuring).values())),
    )


def featured_words(solver: Solver, typed: Iterable[str]) -> dict[str, str]:
    """Those of the words that are listed and not hidden, each with its normalized form."""
    words = {text: solver.index.letters.normalize(text.strip()) for text in typed}
    listed = frequencies(solver.index, list(filter(can_be_stored, words.values())))
    return {text: it for text, it in words.items() if it in listed and not is_hidden(solver, it)}


def is_hidden(solver: Solver, word: str) -> bool:
    """Whether a normalized word is hidden, and the rules do not let it be shown."""
    index = solver.index
    return not solver.rules.include_hidden and word in index.hidden(len(index.letters.split(word)))


def words_to_feature(given: object) -> tuple[str, ...]:
    """Read the option `featuring`: words, or one text with commas between them."""
    if given is None:
        return ()
    typed = split_at_commas([given]) if isinstance(given, str) else strings("featuring", given)
    if not typed:
        raise InvalidInputError(f"{option('featuring')} names no word. Give some, or leave it out.")
    return tuple(dict.fromkeys(typed))


def either_way(pair: Pair) -> Pair:
    """The pair with its words in order, so that a pair and its reverse compare equal."""
    start, end = pair
    return pair if start <= end else (end, start)


def span(name: str, value: object) -> Span:
    """Read the option `name`, in any of the forms of `Numbers`."""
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


def week_text(week: Sequence[Span]) -> str:
    """What `week_of_steps` would read as these pars."""
    return ",".join(map(str, week if len(set(week)) > 1 else week[:1]))


def calendar_day(what: str, value: object) -> datetime.date:
    """Read a date, or its text as YYYY-MM-DD. An error calls the value `what`."""
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    if isinstance(value, str) and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value)
    raise InvalidInputError(f"{what} must be a real day, as YYYY-MM-DD; not {quoted(value)}.")


def seed_text(seed: object, *, dated: bool = False) -> str:
    """The seed as text. Without one it is random or, for the puzzle of a date, a fixed word."""
    if seed is not None:
        return str(seed)
    return "daily" if dated else os.urandom(6).hex()
