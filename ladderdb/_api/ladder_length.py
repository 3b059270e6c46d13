"""The textbook function, for callers who have a list and no database."""

from __future__ import annotations

from collections.abc import Iterable
from collections.abc import Set as AbstractSet

from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.rules import UNLISTED, Unlisted
from ladderdb._search.bfs import shortest_ladders
from ladderdb._search.links import Group, GroupedLinks, Level


def ladder_length(
    start: str | None, end: str | None, words: Iterable[str] | None, *, unlisted: Unlisted = "start"
) -> int:
    """Count the words in a shortest ladder, or give 0 if there is none.

    Strings are taken exactly as given, and a letter is a code point. `unlisted` says which ends
    may be missing from `words`: `start`, `both` or `none`.

    >>> ladder_length("hit", "cog", ["hot", "dot", "dog", "lot", "log", "cog"])
    5
    >>> ladder_length("hit", "cog", ["hot", "dot", "dog", "lot", "log"])
    0
    >>> ladder_length("hit", "cog", ["hot", "dot", "dog", "lot", "log"], unlisted="both")
    5
    """
    if start is None or end is None or words is None or unlisted is None:
        return 0
    validation.choice("unlisted", unlisted, UNLISTED)
    if not isinstance(start, str) or not isinstance(end, str):
        raise InvalidInputError("The two ends of a ladder must be strings.")
    listed = {word for word in validation.strings("words", words) if len(word) == len(start)}
    required = {"start": {end}, "both": set(), "none": {start, end}}[unlisted]
    if not start or len(start) != len(end) or not required <= listed:
        return 0
    ladders = shortest_ladders(_Patterns(listed | {start, end}), start, end)
    return ladders.steps + 1 if ladders else 0


class _Patterns:
    """The word graph of a set of equally long strings."""

    def __init__(self, words: set[str]) -> None:
        fitting: dict[tuple[int, str], list[str]] = {}
        for word in sorted(words):
            for pattern in _patterns(word):
                fitting.setdefault(pattern, []).append(word)
        self._groups = {pattern: Group(it) for pattern, it in fitting.items() if len(it) > 1}

    def expand(self, frontier: AbstractSet[str]) -> Level:
        return {
            word: GroupedLinks(list(filter(None, map(self._groups.get, _patterns(word)))))
            for word in frontier
        }


def _patterns(word: str) -> list[tuple[int, str]]:
    return [(at, word[:at] + word[at + 1 :]) for at in range(len(word))]
