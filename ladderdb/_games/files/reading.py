"""Reading a file of puzzles in each of its forms. Start at `read`.

The command line imports this module, so it must not import NumPy.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import IO, Any

from ladderdb._games.files import tables
from ladderdb._games.files.model import (
    Document,
    Entry,
    NotPuzzlesError,
    PuzzleFile,
    document_of,
    ends_in,
    entry_of,
    in_the_file,
    not_puzzles,
    parsed,
    puzzle_of,
    rules_of,
    without,
)
from ladderdb._games.puzzles import Puzzle, Puzzles, Schedule
from ladderdb._io.records import is_json, json_values
from ladderdb._io.source import open_text
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import printable
from ladderdb._model.rules import CHANGE_ONLY
from ladderdb._model.validation import strings

Published = (
    str | os.PathLike[str] | IO[Any] | Document | Iterable[Puzzle] | Iterable[Entry] | PuzzleFile
)


def read(source: Published, dictionary: str = "") -> PuzzleFile:
    """Take a path, an open file, parsed JSON, or puzzles that were set on `dictionary`."""
    if isinstance(source, PuzzleFile):
        return source
    if isinstance(source, Schedule):
        return parsed(source._document)
    if _is_file(source):
        return _from_file(source)
    if isinstance(source, Mapping):
        return _from_object(source)
    given: list[Any] = list(source) if isinstance(source, Iterable) else [source]
    if given and all(map(_is_entry, given)):
        return _from_rows(given)
    if not all(isinstance(it, Puzzle) for it in given):
        raise InvalidInputError("Give a list of puzzles, or the JSON of `puzzle new`.")
    # One that came back from JSON has a list for its solution, and a dict for its rules.
    puzzles = [puzzle_of(at, entry_of(it), rules_of(it.rules)) for at, it in enumerate(given)]
    settings = {"uniform": True} if isinstance(source, Puzzles) and source._uniform else {}
    return replace(parsed(document_of(dictionary, puzzles, **settings)), puzzles=puzzles)


def sources(exclude: object) -> list[Any]:
    """Each file or set of puzzles that the option `exclude` names."""
    if exclude is None:
        return []
    if _is_file(exclude) or isinstance(exclude, Mapping | Schedule):
        return [exclude]
    given = list(exclude) if isinstance(exclude, Iterable) else [exclude]
    if given and all(isinstance(it, Mapping) and "puzzles" not in it for it in given):
        return [given]
    puzzles = [it for it in given if isinstance(it, Puzzle)]
    return [puzzles, *(it for it in given if not isinstance(it, Puzzle))]


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) or hasattr(source, "read")


def _from_file(source: Any) -> PuzzleFile:
    path = source if isinstance(source, str | os.PathLike) else None
    with open_text(source, "" if path else "The file of puzzles") as text:
        notes: list[str] = []
        if is_json(text):
            file = _from_json(json_values(text, object_hook=_sharing_words))
        else:
            rows, notes = tables.entries_of(text)
            file = replace(_from_rows(rows), is_table=True)
    return replace(file, path=path, notes=[*text.notes, *notes])


def _sharing_words(entry: dict[str, Any]) -> dict[str, Any]:
    """Hold each word once, however many puzzles have it. That halves a large file's memory."""
    with suppress(KeyError, TypeError):
        entry["start"], entry["end"] = sys.intern(entry["start"]), sys.intern(entry["end"])
        if isinstance(entry["solution"], list):
            entry["solution"] = tuple(map(sys.intern, entry["solution"]))
    return entry


def _from_json(values: Sequence[Any]) -> PuzzleFile:
    """One value is a whole file or an array of puzzles. Several are JSON Lines."""
    first = values[0] if values else None
    if isinstance(first, dict) and "puzzles" in first and len(values) > 1:
        why = "more follows its last }, as if two files had been joined"
        raise InvalidInputError(not_puzzles(why))
    if len(values) == 1 and isinstance(first, list):
        return _from_rows(first)
    if len(values) == 1 and isinstance(first, dict) and ("puzzles" in first or not ends_in(first)):
        return _from_object(first)
    return replace(_from_rows(values), is_table=True)


def _from_object(given: Document) -> PuzzleFile:
    """Its puzzles are under `puzzles`, or else in lists under names such as `easy` and `hard`."""
    if isinstance(listed := given.get("puzzles"), list | tuple):
        if any(isinstance(it, list | tuple) for it in listed):
            given = {**given, "puzzles": list(map(_as_entry, listed))}
        return parsed(given)
    # What is left by a `puzzle new --json > FILE` that failed, and so showed nothing.
    if isinstance(error := given.get("error"), Mapping) and "message" in error:
        raise NotPuzzlesError(
            "There are no puzzles, as the command that was to make them failed: "
            + printable(str(error["message"])[:1000])
        )
    lists = listed if isinstance(listed, Mapping) else without(given, "rejected", "excluded")
    groups = {name: it for name, it in lists.items() if _is_group(it)}
    entries = [
        {"group": name, **_as_entry(entry)} for name, group in groups.items() for entry in group
    ]
    return parsed({**without(given, *groups), "puzzles": entries} if groups else given)


def _is_group(value: object) -> bool:
    return (
        isinstance(value, list | tuple)
        and any(map(_is_puzzle, value))
        and all(map(_is_entry, value))
    )


def _is_entry(value: object) -> bool:
    """Whether this has the form of a puzzle: an object, or a list of words."""
    if isinstance(value, list | tuple):
        return len(value) > 1 and all(isinstance(it, str) for it in value)
    return isinstance(value, dict | Mapping)


def _is_puzzle(value: object) -> bool:
    return _is_entry(value) and ends_in(_as_entry(value)) is not None


def _as_entry(value: Any) -> Any:
    """A list of two words is a puzzle's ends, and a longer one its solution."""
    if not (isinstance(value, list | tuple) and _is_entry(value)):
        return value
    ends = {"start": value[0], "end": value[-1]}
    return ends if len(value) == 2 else {**ends, "solution": value}


def _from_rows(rows: Sequence[Any]) -> PuzzleFile:
    """A file made of bare puzzles. Its moves and avoided words are the union of theirs."""
    if not any(map(_is_puzzle, rows)):
        raise NotPuzzlesError(not_puzzles("it holds none with a start and an end"))
    entries = list(map(_as_entry, rows))
    moves: set[str] = set()
    avoid: set[str] = set()
    with in_the_file():
        for row in entries:
            if isinstance(row, dict | Mapping):
                moves.update(strings("moves", row["moves"]) if row.get("moves") else CHANGE_ONLY)
                avoid.update(strings("avoid", row["avoid"]) if row.get("avoid") else ())
    rules = rules_of({"moves": moves or CHANGE_ONLY, "avoid": avoid})
    is_uniform = isinstance(entries[0], Mapping) and entries[0].get("uniform") in (True, "true")
    settings = {"uniform": True} if is_uniform else {}
    return parsed({**settings, "rules": asdict(rules), "puzzles": entries})
