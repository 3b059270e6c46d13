"""What a file of puzzles holds, whatever form it came in. Start at `PuzzleFile`, and `parsed`.

Only the form is checked here, and `validation.py` asks the dictionary. The command line imports
this module, so it must not import NumPy.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from ladderdb._games.puzzles import Puzzle
from ladderdb._games.setting.request import (
    Pair,
    Request,
    Span,
    calendar_day,
    checked_request,
    either_way,
    week_of_steps,
)
from ladderdb._ingest.pairs import ends_of
from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import in_python, printable, quoted, spelling_options
from ladderdb._model.rules import CLASSIC, RULES, Rules
from ladderdb._model.validation import strings, whole_number

Document = Mapping[str, Any]
Entry = Mapping[str, Any]
# A word as it was typed, and its clue.
Clue = tuple[str, str]

# The keys of a puzzle that are written only where they are true.
MARKS = ("pinned", "authored")
# The rules that affect par. A table has no place for a file's rules, so each gets a column.
ROW_RULES = ("moves", "avoid")

# A worksheet draws a rung for each step, so a greater par must come with a solution that long.
_MOST_STEPS = 1000
_MOST_LADDERS = 10**99
_MOST_DIFFICULTY = 10**9


@dataclass(frozen=True, kw_only=True)
class PuzzleFile:
    """A file of puzzles. Most attributes are the keys of the same name, checked.

    Attributes:
        document: Its JSON, with any keys that its owner added. Other forms are turned into this.
        puzzles: One for each entry. `steps` is 0 and `solution` empty where those were left out.
        published_before: A date, or "", which is before every date.
        checked: The dates whose puzzle has a par and a solution, as each has that we wrote.
        path: Where it was read from, if that was a path.
        is_table: It was a table or JSON Lines, which have no place for a file's own keys.
        notes: What its reader has to tell the user, such as the sheets that were not read.
    """

    document: Document
    puzzles: Sequence[Puzzle]
    rules: Rules
    dictionary: str | None
    title: str | None
    clued: bool
    unique: bool
    uniform: bool
    rejected: Sequence[Pair]
    excluded: Sequence[Pair]
    published_before: str
    checked: frozenset[str]
    path: str | os.PathLike[str] | None = None
    is_table: bool = False
    notes: Sequence[str] = ()

    @property
    def entries(self) -> Sequence[Entry]:
        """The JSON of each puzzle, with its owner's keys."""
        entries: Sequence[Entry] = self.document["puzzles"]
        return entries

    def as_json(self, dictionary: str) -> Document:
        """Its JSON. If it was read from a table, the name of the dictionary is added."""
        return {"dictionary": dictionary, **self.document} if self.is_table else self.document

    def is_due(self, puzzle: Puzzle) -> bool:
        """Whether its day is one that players may have seen."""
        return puzzle.date is not None and puzzle.date < self.published_before

    def is_published(self, puzzle: Puzzle) -> bool:
        return self.is_due(puzzle) and puzzle.date in self.checked

    @cached_property
    def shared_clues(self) -> list[Clue]:
        """Its own mapping `clues`. Anything else under that key is the owner's."""
        shared = self.document.get("clues")
        return _texts(shared.items()) if isinstance(shared, Mapping) else []

    @cached_property
    def clues(self) -> list[Clue]:
        """The shared clues, and then each puzzle's."""
        listed = (entry for entry in self.entries if "clues" in entry)
        return self.shared_clues + [clue for entry in listed for clue in clues_in(entry)]

    # How it was planned is checked only when asked for, so that a file which is merely exported
    # may use these keys for something else.

    @cached_property
    def week(self) -> list[Span] | None:
        """The pars that it was planned with, Monday first, if it records them."""
        with in_the_file():
            steps = self.document.get("steps")
            return None if steps is None else week_of_steps(steps)

    @cached_property
    def request(self) -> Request:
        """The request that it was made with. Its `steps` is a dummy: each puzzle has its own."""
        names = ("length", "ends", "start", "end", "featuring")
        asked = {name: self.document.get(name) or None for name in names}
        with in_the_file():
            return checked_request(1, str(self.document.get("seed")), unique=self.unique, **asked)


class NotPuzzlesError(InvalidInputError):
    """A file holds something else than puzzles, rather than puzzles with a mistake in them."""


def parsed(document: Document) -> PuzzleFile:
    """Check the JSON of a file of puzzles."""
    if not isinstance(entries := document.get("puzzles"), list | tuple):
        raise NotPuzzlesError(not_puzzles("it has no list named 'puzzles'"))
    rules = rules_of(document.get("rules", {}))
    puzzles = [puzzle_of(at, entry, rules) for at, entry in enumerate(entries)]
    dictionary, title, day = map(document.get, ("dictionary", "title", "published_before"))
    return PuzzleFile(
        document=document,
        puzzles=puzzles,
        rules=rules,
        dictionary=dictionary if is_text(dictionary) else None,
        title=title if is_text(title) else None,
        clued=document.get("clued") is True,
        unique=document.get("unique") is True,
        uniform=document.get("uniform") is True,
        rejected=_pairs(document, "rejected"),
        excluded=_pairs(document, "excluded"),
        published_before="" if day is None else _day("The file's 'published_before'", day),
        checked=frozenset(it.date for it in puzzles if it.date and it.steps and it.solution),
    )


def rules_of(given: object) -> Rules:
    if isinstance(given, Rules):
        return given
    if not isinstance(given, Mapping):
        raise InvalidInputError(not_puzzles("its 'rules' are not an object"))
    with in_the_file():
        return Rules(**{name: given[name] for name in RULES if name in given})


def _pairs(document: Document, name: str) -> list[Pair]:
    def is_pair(value: object) -> bool:
        return isinstance(value, list | tuple) and [type(it) for it in value] == [str, str]

    pairs = document.get(name) or []
    if not isinstance(pairs, list | tuple) or not all(map(is_pair, pairs)):
        why = f"""its '{name}' must be a list of pairs, as [["cat", "dog"]]"""
        raise InvalidInputError(not_puzzles(why))
    return [(start, end) for start, end in pairs]


def _day(what: str, value: object) -> str:
    return str(calendar_day(what, value))


def is_text(value: object) -> bool:
    """Whether this is a string that a file can hold: one without lone surrogates."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


# One puzzle


def puzzle_of(at: int, entry: object, rules: Rules) -> Puzzle:
    """Check the JSON of the puzzle at a place in a file."""
    if not isinstance(entry, dict | Mapping):
        raise InvalidInputError(f"Puzzle {at + 1} is not an object with a start and an end.")
    try:
        return _puzzle(entry, rules)
    except InvalidInputError as error:
        raise about_puzzle(at, entry, error) from None


def ends_in(entry: Entry) -> tuple[object, object] | None:
    """A puzzle's ends, which it need not name if it has a solution."""
    if ends := ends_of(entry):
        return ends
    words = entry.get("solution")
    if words and isinstance(words, list | tuple):
        return entry.get("start", words[0]), entry.get("end", words[-1])
    return None


def _puzzle(entry: Entry, rules: Rules) -> Puzzle:
    if not (ends := ends_in(entry)):
        raise InvalidInputError(f"the key '{'end' if 'start' in entry else 'start'}' is missing.")
    start, end = ends
    if not (isinstance(start, str) and isinstance(end, str)):
        raise InvalidInputError("its start and end must be words, in quotes.")
    solution = strings("solution", entry.get("solution") or ())
    pinned, authored = entry.get("pinned") or False, entry.get("authored") or False
    if not (isinstance(pinned, bool) and isinstance(authored, bool)):
        raise InvalidInputError("'pinned' and 'authored' must be true or false, without quotes.")
    if authored and len(solution) < 2:
        raise InvalidInputError("an authored ladder needs a solution of two words or more.")
    steps, count, date = entry.get("steps"), entry.get("count"), entry.get("date")
    if isinstance(steps, str):
        raise InvalidInputError("its steps must be a number, without quotes.")
    steps = _whole("steps", steps, max(_MOST_STEPS, len(solution) - 1))
    return Puzzle(
        start=start,
        end=end,
        steps=len(solution) - 1 if authored else steps,
        solution=solution,
        count=_whole("count", count, _MOST_LADDERS) if isinstance(count, int | float) else 0,
        difficulty=_difficulty(entry.get("difficulty")),
        rules=rules,
        date=None if date is None else _day("its date", date),
        pinned=pinned,
        authored=authored,
    )


def _whole(name: str, value: Any, most: int) -> int:
    """A whole number, or 0 for a blank. In a column that has blanks, pandas writes 3.0 and NaN."""
    if type(value) is not int or value < 0:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return 0
        whole = int(value) if isinstance(value, float) and value.is_integer() else value
        value = whole_number(name, whole, 0, name)
    if value > most:
        raise InvalidInputError(f"{name} can be at most {most:,g}. Correct it, or leave it out.")
    return int(value)


def _difficulty(value: Any) -> Any:
    """An editor's own difficulty stays, be it a number or a label. 0 stands for none."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return 0.0
    if isinstance(value, int | float) and abs(value) > _MOST_DIFFICULTY:
        raise InvalidInputError(f"difficulty can be at most {_MOST_DIFFICULTY:,}. Correct it.")
    return value


def clues_in(entry: Entry) -> list[Clue]:
    """A puzzle's own clues, if it has a list with a place for each word of its solution."""
    words, clues = entry.get("solution"), entry.get("clues")
    if isinstance(words, list | tuple) and isinstance(clues, list) and len(words) == len(clues):
        return _texts(zip(words, clues, strict=True))
    return []


def _texts(clues: Iterable[tuple[Any, Any]]) -> list[Clue]:
    return [
        (word, clue) for word, clue in clues if is_text(word) and is_text(clue) and clue.strip()
    ]


def pair_of(puzzle: Puzzle, letters: Letters) -> Pair:
    """A puzzle's ends as they are compared."""
    return letters.normalize(puzzle.start.strip()), letters.normalize(puzzle.end.strip())


def undirected(pair: Pair, letters: Letters) -> Pair:
    """A typed pair as it is compared where its direction does not matter."""
    return either_way((letters.normalize(pair[0]), letters.normalize(pair[1])))


def one_set_of_rules(file: PuzzleFile) -> Rules:
    """The rules that all its puzzles share. A list from Python may mix them, and is refused."""
    if any(it.rules is not file.rules and it.rules != file.rules for it in file.puzzles):
        raise InvalidInputError("These puzzles have different rules. Give each kind on its own.")
    return file.rules


# Making JSON


def settings_of(request: Request) -> dict[str, object]:
    """What a file records of a request, so that later edits can keep to it."""
    optional = {
        "length": request.length and str(request.length),
        "ends": request.ends,
        "start": request.start,
        "end": request.end,
        "featuring": list(request.featuring),
        "uniform": request.uniform,
    }
    given = {name: value for name, value in optional.items() if value}
    return {"seed": request.seed, "unique": request.unique, **given}


def document_of(dictionary: str, puzzles: Sequence[Puzzle], **settings: object) -> dict[str, Any]:
    """The JSON of a file of puzzles. `settings` are its keys besides the rules."""
    rules = asdict(puzzles[0].rules if puzzles else CLASSIC)
    entries = list(map(entry_of, puzzles))
    return {"dictionary": dictionary, **settings, "rules": rules, "puzzles": entries}


def entry_of(puzzle: Puzzle, marks: Sequence[str] = ()) -> dict[str, Any]:
    """A puzzle as JSON. `marks` are written even where they are false."""
    # Not `asdict`, whose deep copies would take longer than making the puzzles.
    entry = {
        "start": puzzle.start,
        "end": puzzle.end,
        "steps": puzzle.steps,
        "solution": puzzle.solution,
        "count": puzzle.count,
        "difficulty": puzzle.difficulty,
        "date": puzzle.date,
    }
    for mark in MARKS:
        if (value := getattr(puzzle, mark)) or mark in marks:
            entry[mark] = value
    return entry


def with_keys(document: Document, **keys: object) -> dict[str, Any]:
    """The document with these keys set. New ones go above the puzzles, where they will be seen."""
    edited: dict[str, Any] = {}
    for name, value in document.items():
        if name == "puzzles":
            edited |= {new: it for new, it in keys.items() if new not in document}
        edited[name] = keys.get(name, value)
    return edited


def without(entry: Entry, *names: str) -> dict[str, Any]:
    return {name: value for name, value in entry.items() if name not in names}


# Messages


@contextmanager
def in_the_file() -> Iterator[None]:
    """Make errors inside this block name a key of the file, and not the option of that name."""
    try:
        with spelling_options(in_python):
            yield
    except InvalidInputError as error:
        raise InvalidInputError(f"In the file of puzzles: {error}") from None


def not_puzzles(why: str) -> str:
    return (
        f"That is not a file of puzzles: {why}. Mend it, or give the output of "
        "`ladderdb puzzle new --json` or `ladderdb puzzle schedule -o`."
    )


def named(at: int, entry: Entry) -> str:
    """How a message names a puzzle: by its place, its date and its ends."""
    facts = [printable(str(entry["date"]))[:40]] if entry.get("date") else []
    if "start" in entry and "end" in entry:
        facts.append(f"{quoted(entry['start'])} to {quoted(entry['end'])}")
    return f"Puzzle {at + 1} ({', '.join(facts)})" if facts else f"Puzzle {at + 1}"


def about_puzzle(at: int, entry: Entry, error: LadderDBError) -> LadderDBError:
    """The same error, beginning with the puzzle that it is about."""
    return type(error)(f"{named(at, entry)}: {error}", code=error.code)
