"""The JSON form of each answer. `--json` prints these objects, and HTTP sends the same."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from ladderdb._api.database import Database
from ladderdb._api.snapshot import Queries
from ladderdb._model import validation
from ladderdb._model.errors import LadderDBError
from ladderdb._model.messages import redacted
from ladderdb._model.results import Ladder
from ladderdb._model.rules import Rules

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


T = TypeVar("T")
Answer = dict[str, Any]

SOLVE_ALL_LIMIT = 100


def error(problem: LadderDBError) -> Answer:
    return {"error": {"code": problem.code, "message": redacted(str(problem)), **problem.details}}


def about(words: Queries, result: DataclassInstance | None = None, /, **keys: object) -> Answer:
    """An answer with the dictionary's name, the fields of `result` if given, and any other keys."""
    return {"dictionary": words.name, **(asdict(result) if result else {}), **keys}


def capped(limit: int | None, fetch: Callable[[int | None], Sequence[T]]) -> tuple[list[T], bool]:
    """Up to `limit` results, and whether there are more."""
    limit = validation.limit(limit)
    found = fetch(limit and limit + 1)
    return list(found[:limit]), limit is not None and len(found) > limit


def dictionaries(database: Database) -> Answer:
    return {"dictionaries": [asdict(info) for info in database.dictionaries()]}


def ladder(words: Queries, found: Ladder) -> Answer:
    return {
        "dictionary": words.name,
        "start": found.start,
        "end": found.end,
        "steps": found.steps,
        "words": found.words,
        "moves": found.moves,
        "cost": found.cost,
        "unlisted": found.unlisted,
    }


def all_ladders(
    words: Queries, start: str, end: str, rules: Rules, steps: int | None
) -> tuple[Answer, Iterator[tuple[str, ...]]]:
    """The answer of `solve-all` without its ladders, and an iterator that makes those."""
    found = words._solve_all(start, end, rules, steps, explain=True)
    head = about(words, start=found.start, end=found.end, steps=found.steps, count=found.count)
    return head, (each.words for each in found)


def some_ladders(head: Answer, every: Iterator[tuple[str, ...]], limit: int) -> Answer:
    """The whole answer of `solve-all`, from what `all_ladders` gave."""
    ladders, truncated = capped(limit, lambda most: list(islice(every, validation.limit(most))))
    count = head["count"] if truncated else len(ladders)
    return {**head, "count": count, "truncated": truncated, "ladders": ladders}


def count(words: Queries, start: str, end: str, rules: Rules) -> Answer:
    found = words.solve_all(start, end, rules=rules)
    return about(words, start=found.start, end=found.end, steps=found.steps, count=found.count)


def neighbors(words: Queries, word: str, rules: Rules) -> Answer:
    found = words.neighbors(word, rules=rules)
    with words._reading() as index:
        [shown] = index.shown([index.letters.word(word)])
    return about(words, word=shown, neighbors=found)


def match(words: Queries, pattern: str, rules: Rules, limit: int | None) -> Answer:
    found, truncated = capped(limit, lambda most: words.match(pattern, limit=most, rules=rules))
    return about(words, pattern=pattern, words=found, truncated=truncated)
