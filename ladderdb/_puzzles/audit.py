"""Whether published puzzles still hold after the dictionary has changed."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import IO, Any

from ladderdb._model.checks import strings, whole_number
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.files import opened
from ladderdb._model.messages import printable
from ladderdb._model.results import Puzzle, PuzzleChange
from ladderdb._model.rules import Rules
from ladderdb._puzzles.play import at_par, first_fault
from ladderdb._search.index import Index
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

Published = str | os.PathLike[str] | IO[bytes] | Mapping[str, Any] | Iterable[Puzzle]


def published_puzzles(source: Published) -> list[Puzzle]:
    """Take puzzles as they are, or from the JSON of `puzzle new`: parsed, open, or a path."""
    if isinstance(source, Mapping):
        return _from_json(source)
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        return _from_json(parsed(source))
    puzzles = list(source) if isinstance(source, Iterable) else [None]
    if not all(isinstance(puzzle, Puzzle) for puzzle in puzzles):
        raise InvalidInputError("audit takes a list of puzzles, or the JSON of `puzzle new`.")
    return [puzzle for puzzle in puzzles if isinstance(puzzle, Puzzle)]


def parsed(source: Any) -> Mapping[str, Any]:
    """The JSON object in an open file, or at a path."""
    with nullcontext(source) if hasattr(source, "read") else opened(source) as file:
        try:
            document = json.load(file)
        except (OSError, ValueError, RecursionError) as error:
            raise _not_puzzles(printable(str(error))) from None
    if not isinstance(document, dict):
        raise _not_puzzles("it is not a JSON object")
    return document


def _from_json(document: Any) -> list[Puzzle]:
    try:
        given = document.get("rules", {})
        rules = Rules(**{name: given[name] for name in Rules.__dataclass_fields__ if name in given})
        return [
            Puzzle(
                start=puzzle["start"],
                end=puzzle["end"],
                steps=whole_number("steps", puzzle["steps"], 0),
                solution=strings("solution", puzzle.get("solution", ())),
                count=puzzle.get("count", 0),
                difficulty=puzzle.get("difficulty", 0.0),
                rules=rules,
            )
            for puzzle in document["puzzles"]
        ]
    except KeyError as error:
        raise _not_puzzles(f"the key {error} is missing") from None
    except (AttributeError, TypeError):
        raise _not_puzzles("it has another shape") from None


def _not_puzzles(why: str) -> InvalidInputError:
    return InvalidInputError(
        f"That is not a file of puzzles: {why}. Give the output of `ladderdb puzzle new --json`."
    )


def change_to(index: Index, puzzle: Puzzle) -> PuzzleChange | None:
    now, reason = _par_and_reason(index, puzzle)
    if reason is None:
        return None
    return PuzzleChange(
        start=puzzle.start, end=puzzle.end, was=puzzle.steps, now=now, reason=reason
    )


def _par_and_reason(index: Index, puzzle: Puzzle) -> tuple[int | None, str | None]:
    """The gravest change comes first."""
    rules = puzzle.rules
    solver = at_par(Solver(index, Rules(moves=rules.moves, avoid=rules.avoid)))
    start, end = find(index, puzzle.start), find(index, puzzle.end)
    if start.entry is None or end.entry is None:
        return None, "end_removed"
    ladders = solver.shortest(start, end)
    if ladders is None:
        return None, "no_ladder"
    if ladders.steps != puzzle.steps:
        return ladders.steps, "shorter" if ladders.steps < puzzle.steps else "longer"

    def hidden(word: str) -> bool:
        return not rules.include_hidden and word in index.hidden(len(index.letters.split(word)))

    solution = [index.letters.word(word) for word in puzzle.solution]
    if hidden(start.word) or hidden(end.word):
        return ladders.steps, "end_hidden"
    if first_fault(solver, solution) or any(map(hidden, solution)):
        return ladders.steps, "solution_broken"
    return ladders.steps, "not_unique" if puzzle.count == 1 and ladders.count() > 1 else None
