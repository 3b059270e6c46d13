"""Files of puzzles: the JSON that `puzzle new` and `puzzle schedule` write, and people edit."""

from __future__ import annotations

import csv
import datetime
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from typing import IO, Any, NamedTuple

from ladderdb._model.errors import InvalidInputError, NoLadderError
from ladderdb._model.files import opened
from ladderdb._model.messages import in_python, printable, quoted, spelling_options
from ladderdb._model.puzzles import Puzzle, Schedule
from ladderdb._model.rules import CLASSIC, RULES, Rules
from ladderdb._model.validation import strings, whole_number
from ladderdb._puzzles.request import Pair, Request, calendar_day

Published = str | os.PathLike[str] | IO[bytes] | Mapping[str, Any] | Iterable[Puzzle]
Document = Mapping[str, Any]


class PuzzleFile(NamedTuple):
    """`document` is the JSON as it stands, with any keys that its owner added."""

    document: Document
    puzzles: Sequence[Puzzle]

    @property
    def unique(self) -> bool:
        return self.document.get("unique") is True


def settings_of(request: Request) -> dict[str, object]:
    """What a file records of a request, so that a repair can keep to it."""
    settings: dict[str, object] = {"seed": request.seed, "unique": request.unique}
    if request.length:
        settings["length"] = str(request.length)
    if request.ends:
        settings["ends"] = request.ends
    return settings


def document_of(
    dictionary: str, puzzles: Sequence[Puzzle], **settings: object
) -> dict[str, object]:
    """`settings` are what the puzzles were asked for with, besides their rules."""
    rules = asdict(puzzles[0].rules if puzzles else CLASSIC)
    entries = list(map(entry_of, puzzles))
    return {"dictionary": dictionary, **settings, "rules": rules, "puzzles": entries}


def entry_of(puzzle: Puzzle) -> dict[str, Any]:
    # Not `asdict`, whose deep copies would take longer than making the puzzles.
    entry = dict(vars(puzzle))
    del entry["rules"]
    return entry


def read(source: Published, dictionary: str) -> PuzzleFile:
    """Take puzzles as they are, or from their JSON: parsed, open, or a path."""
    if isinstance(source, Schedule):
        return PuzzleFile(source._document, source.puzzles)
    if _is_file(source):
        source = parsed(source)
    if isinstance(source, Mapping):
        if not isinstance(entries := source.get("puzzles"), list | tuple):
            raise _not_puzzles("it has no list named 'puzzles'")
        rules = _rules(source.get("rules", {}))
        return PuzzleFile(source, [_puzzle(at, it, rules) for at, it in enumerate(entries)])
    puzzles = []
    for at, given in enumerate(source if isinstance(source, Iterable) else [source]):
        if not isinstance(given, Puzzle):
            raise InvalidInputError("Give a list of puzzles, or the JSON of `puzzle new`.")
        # One that came back from JSON has a list for its solution, and a dict for its rules.
        puzzles.append(_puzzle(at, vars(given), _rules(given.rules)))
    return PuzzleFile(document_of(dictionary, puzzles), puzzles)


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) or hasattr(source, "read")


def parsed(source: Any) -> Document:
    """The JSON object in an open file, or at a path."""
    with nullcontext(source) if hasattr(source, "read") else opened(source) as file, _parsing():
        document = json.load(file)
    if not isinstance(document, dict):
        raise _not_puzzles("it is not a JSON object")
    return document


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InvalidInputError("That file of puzzles is not UTF-8. Save it as UTF-8.") from None
    except (OSError, ValueError, RecursionError, csv.Error) as error:
        raise _not_puzzles(printable(str(error))) from None


def _not_puzzles(why: str) -> InvalidInputError:
    return InvalidInputError(
        f"That is not a file of puzzles: {why}. Mend it, or give the output of "
        "`ladderdb puzzle new --json` or `ladderdb puzzle schedule -o`."
    )


def _rules(given: object) -> Rules:
    if isinstance(given, Rules):
        return given
    if not isinstance(given, Mapping):
        raise _not_puzzles("its 'rules' are not an object")
    # It is a key of the file that may be at fault, not the option of that name.
    with spelling_options(in_python):
        return Rules(**{name: given[name] for name in RULES if name in given})


def one_set_of_rules(file: PuzzleFile) -> Rules:
    rules = {puzzle.rules for puzzle in file.puzzles}
    if len(rules) > 1:
        raise InvalidInputError("These puzzles have different rules. Give each kind on its own.")
    return rules.pop() if rules else CLASSIC


def _puzzle(at: int, entry: object, rules: Rules) -> Puzzle:
    """Only what every use needs is checked here."""
    if not isinstance(entry, Mapping):
        raise InvalidInputError(f"Puzzle {at + 1} is not an object with start, end and steps.")
    with naming(at, entry):
        if missing := [key for key in ("start", "end", "steps") if key not in entry]:
            raise InvalidInputError(f"the key {quoted(missing[0])} is missing.")
        if not (isinstance(entry["start"], str) and isinstance(entry["end"], str)):
            raise InvalidInputError("its start and end must be words, in quotes.")
        if isinstance(entry["steps"], str):
            raise InvalidInputError("its steps must be a number, without quotes.")
        with spelling_options(in_python):
            steps = whole_number("steps", entry["steps"], 0)
        return Puzzle(
            start=entry["start"],
            end=entry["end"],
            steps=steps,
            solution=strings("solution", entry.get("solution") or ()),
            count=entry.get("count", 0),
            difficulty=entry.get("difficulty", 0.0),
            rules=rules,
            date=entry.get("date"),
        )


def day_of(puzzle: Puzzle) -> datetime.date | None:
    return None if puzzle.date is None else calendar_day("its date", puzzle.date)


@contextmanager
def naming(at: int, entry: Mapping[str, Any]) -> Iterator[None]:
    """Make an error say which puzzle it is about."""
    try:
        yield
    except (InvalidInputError, NoLadderError) as error:
        raise type(error)(f"{named(at, entry)}: {error}", code=error.code) from None


def named(at: int, entry: Mapping[str, Any]) -> str:
    """A puzzle as its reader would find it in the file."""
    facts = [printable(str(entry["date"]))[:40]] if entry.get("date") else []
    if "start" in entry and "end" in entry:
        facts.append(f"{quoted(entry['start'])} to {quoted(entry['end'])}")
    return f"Puzzle {at + 1} ({', '.join(facts)})" if facts else f"Puzzle {at + 1}"


def sources(exclude: object) -> list[Any]:
    """What `exclude` names: one file or set of puzzles, or several."""
    if exclude is None:
        return []
    if _is_file(exclude) or isinstance(exclude, Mapping) or not isinstance(exclude, Iterable):
        return [exclude]
    return [[it] if isinstance(it, Puzzle) else it for it in exclude]


def pairs_in(source: Published) -> list[Pair]:
    """The ends of each puzzle, also from an export as JSON Lines or CSV."""
    ending = os.path.splitext(source)[1].lower() if isinstance(source, str | os.PathLike) else ""
    if ending not in (".jsonl", ".csv") or not isinstance(source, str | os.PathLike):
        return [(puzzle.start, puzzle.end) for puzzle in read(source, "").puzzles]
    with io.TextIOWrapper(opened(source), "utf-8-sig", newline="") as text, _parsing():
        rows: Iterable[Any]
        rows = (
            csv.DictReader(text) if ending == ".csv" else map(json.loads, filter(str.strip, text))
        )
        try:
            pairs = [(row["start"], row["end"]) for row in rows]
        except (KeyError, TypeError):
            pairs = [(None, None)]
    if not all(isinstance(word, str) for pair in pairs for word in pair):
        raise _not_puzzles(f"not every row of {quoted(source, 200)} has a start and an end")
    return pairs
