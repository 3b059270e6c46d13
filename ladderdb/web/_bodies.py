"""The shape of each body, derived from the result classes, for the OpenAPI description only."""

from collections.abc import Collection
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, create_model

import ladderdb


def keys_of(result: type) -> dict[str, Any]:
    """The fields and properties of a result class, and their types."""
    keys = get_type_hints(result)
    for name, member in vars(result).items():
        if isinstance(member, property):
            keys[name] = get_type_hints(member.fget)["return"]
    return {name: _in_json(kind) for name, kind in keys.items()}


def _in_json(kind: Any) -> Any:
    """Tuples and sets become lists. The items of each are all of one type."""
    if get_origin(kind) in (tuple, Collection):
        return list_of(_in_json(get_args(kind)[0]))
    return kind


def body(name: str, /, **keys: Any) -> Any:
    """A Pydantic model with these keys and types. An optional key is given as (type, default)."""
    fields: dict[str, Any] = {
        key: kind if isinstance(kind, tuple) else (kind, ...) for key, kind in keys.items()
    }
    return create_model(name, **fields)


def answer_with(name: str, result: type | None = None, /, **keys: Any) -> Any:
    """The twin of `answers.about`: a result's fields, further keys, or both."""
    return body(name, dictionary=str, **(keys_of(result) if result else {}), **keys)


def list_of(kind: Any) -> Any:
    return list[kind]


class Problem(BaseModel):
    code: str
    message: str
    word: str = ""
    suggestions: list[str] = []
    dictionaries: list[str] = []
    tags: list[str] = []
    reason: str = ""
    blocked_by: list[str] = []
    leg: list[str] = []


Error = body("Error", error=Problem)
Health = body("Health", ok=bool)
Dictionaries = body("Dictionaries", dictionaries=list[ladderdb.DictionaryInfo])

Ladder = answer_with("Ladder", ladderdb.Ladder)
Graph = answer_with("Graph", ladderdb.LadderGraph)
Word = answer_with("Word", ladderdb.Word)
Stats = answer_with("Stats", ladderdb.Stats)

# In Python these are plain lists and numbers, which have no class to derive from.
Ladders = answer_with(
    "Ladders",
    start=str,
    end=str,
    steps=int,
    count=int | None,
    truncated=bool,
    ladders=list[list[str]],
)
Count = answer_with("Count", start=str, end=str, steps=int | None, count=int)
Neighbors = answer_with("Neighbors", word=str, neighbors=list[str])
Matches = answer_with("Matches", pattern=str, words=list[str], truncated=bool)
