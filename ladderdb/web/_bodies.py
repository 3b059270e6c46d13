"""The shape of each body, derived from the result classes, for the OpenAPI description only."""

from collections.abc import Collection
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, create_model

import ladderdb
from ladderdb.web import _limits


def _keys_of(result: type) -> dict[str, Any]:
    """The fields and properties of a result class, and their types."""
    keys = get_type_hints(result)
    for name, member in vars(result).items():
        if isinstance(member, property):
            keys[name] = get_type_hints(member.fget)["return"]
    return {name: _in_json(kind) for name, kind in keys.items()}


def _in_json(kind: Any) -> Any:
    """Tuples and sets become lists. The items of each are all of one type."""
    if get_origin(kind) in (tuple, Collection):
        return _list_of(_in_json(get_args(kind)[0]))
    return kind


def _body(name: str, /, **keys: Any) -> Any:
    """A Pydantic model with these keys and types. An optional key is given as (type, default)."""
    fields: dict[str, Any] = {
        key: kind if isinstance(kind, tuple) else (kind, ...) for key, kind in keys.items()
    }
    return create_model(name, **fields)


def _about(name: str, result: type | None = None, /, **keys: Any) -> Any:
    """The twin of `answers.about`: a result's fields, further keys, or both."""
    return _body(name, dictionary=str, **(_keys_of(result) if result else {}), **keys)


def _list_of(kind: Any) -> Any:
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


Error = _body("Error", error=Problem)
Health = _body("Health", ok=bool)
Dictionaries = _body("Dictionaries", dictionaries=list[ladderdb.DictionaryInfo])

Ladder = _about("Ladder", ladderdb.Ladder)
Graph = _about("Graph", ladderdb.LadderGraph)
Word = _about("Word", ladderdb.Word)
Stats = _about("Stats", ladderdb.Stats)
Hint = _about("Hint", ladderdb.Hint)
Verdict = _about("Verdict", ladderdb.Verdict)

# In Python these are plain lists and numbers, which have no class to derive from.
Ladders = _about(
    "Ladders",
    start=str,
    end=str,
    steps=int,
    count=int | None,
    truncated=bool,
    ladders=list[list[str]],
)
Count = _about("Count", start=str, end=str, steps=int | None, count=int)
Neighbors = _about("Neighbors", word=str, neighbors=list[str])
Matches = _about("Matches", pattern=str, words=list[str], truncated=bool)

# An answer gives the rules once, not with each puzzle. A new puzzle is never pinned or authored.
_PUZZLE = {
    key: kind
    for key, kind in _keys_of(ladderdb.Puzzle).items()
    if key not in ("rules", "pinned", "authored")
}
Puzzles = _about(
    "Puzzles",
    seed=str,
    unique=bool,
    featuring=(list[str], []),
    unused=(list[str], []),
    rules=_body("PuzzleRules", **_keys_of(ladderdb.Rules)),
    puzzles=_list_of(_body("Puzzle", **_PUZZLE)),
)

# The one body that a client sends. Like any file of puzzles, it may have further keys.
_WORDS = {"type": "array", "items": {"type": "string"}, "maxItems": _limits.LISTED_WORDS}
WORKSHEET_REQUEST = {
    "type": "object",
    "required": ["puzzles"],
    "properties": {
        "puzzles": {
            "type": "array",
            "minItems": 1,
            "maxItems": _limits.SHEET_PUZZLES,
            "items": {
                "type": "object",
                "required": ["start", "end"],
                "properties": {
                    "start": {"type": "string"},
                    "end": {"type": "string"},
                    "steps": {"type": "integer"},
                    "solution": _WORDS,
                    "authored": {"type": "boolean"},
                },
            },
        },
        "rules": {"type": "object", "description": "As puzzle/new gives them."},
        "title": {"type": "string", "maxLength": _limits.TITLE_CHARACTERS},
        "clued": {"type": "boolean", "description": "Give the first word, and clues to the rest."},
        "clues": {
            "type": "object",
            "description": "From word to clue.",
            "additionalProperties": {"type": "string", "maxLength": _limits.CLUE_CHARACTERS},
        },
    },
    "examples": [
        {"title": "Week 1", "puzzles": [{"start": "cat", "end": "dog"}], "clues": {"cot": "A bed"}}
    ],
}
