"""Files of puzzles: reading them in each of their forms, and the JSON that they are kept as.

Start at `read`. Whether it is given JSON, JSON Lines, a table or puzzles from Python, it gives a
`PuzzleFile`. Only the form is checked here, and `validation.py` asks the dictionary.
The command line imports this module, so it must not import NumPy.
"""

from __future__ import annotations

import datetime
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import IO, Any

from ladderdb._games.puzzles import Puzzle, Schedule
from ladderdb._games.setting.request import (
    Pair,
    Request,
    Span,
    calendar_day,
    checked_request,
    week_of_steps,
)
from ladderdb._ingest.pairs import PAIR_HEADINGS, ends_of
from ladderdb._io.source import Text, already_decoded, open_text
from ladderdb._io.table import Header, key, read_table
from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.messages import in_python, printable, quoted, spelling_options
from ladderdb._model.rules import CHANGE_ONLY, CLASSIC, RULES, Rules, changed
from ladderdb._model.validation import strings, whole_number

Document = Mapping[str, Any]
Entry = Mapping[str, Any]

# The keys of a puzzle that are written only where they are true.
MARKS = ("pinned", "authored")
# The rules that affect par. A table has no place for a file's rules, so each gets a column.
ROW_RULES = ("moves", "avoid")


@dataclass(frozen=True)
class PuzzleFile:
    """A file of puzzles, as it was read.

    Attributes:
        document: Its JSON, with any keys that its owner added. Other forms are turned into this.
        puzzles: One for each entry. `steps` is 0 and `solution` empty where those were left out.
        path: Where it was read from, if that was a path.
        is_table: It was a table or JSON Lines, which have no place for a file's own keys.
        notes: What its reader has to tell the user, such as the sheets that were not read.
    """

    document: Document
    puzzles: Sequence[Puzzle]
    path: str | os.PathLike[str] | None = None
    is_table: bool = False
    notes: Sequence[str] = ()

    def as_json(self, dictionary: str) -> Document:
        """Its JSON. If it was read from a table, the name of the dictionary is added."""
        return {"dictionary": dictionary, **self.document} if self.is_table else self.document

    @property
    def unique(self) -> bool:
        return self.document.get("unique") is True

    @cached_property
    def published_before(self) -> str:
        """The first day that has not been played, or "", which is before every date."""
        day = self.document.get("published_before")
        return "" if day is None else str(calendar_day("The file's 'published_before'", day))

    def is_published(self, puzzle: Puzzle) -> bool:
        return puzzle.date is not None and puzzle.date < self.published_before

    @property
    def rejected(self) -> list[Pair]:
        pairs = self.document.get("rejected") or []
        if not isinstance(pairs, list | tuple) or not all(map(_is_pair, pairs)):
            raise _not_puzzles('its \'rejected\' must be a list of pairs, as [["cat", "dog"]]')
        return [(start, end) for start, end in pairs]

    @property
    def week(self) -> list[Span] | None:
        """The pars that it was planned with, Monday first, if it records them."""
        with _in_the_file():
            steps = self.document.get("steps")
            return None if steps is None else week_of_steps(steps)

    @property
    def request(self) -> Request:
        """The request that it was made with. Its `steps` is a dummy: each puzzle has its own."""
        asked = self.document.get
        with _in_the_file():
            return checked_request(
                1,
                str(asked("seed")),
                unique=self.unique,
                **{name: asked(name) for name in ("length", "ends", "start", "end", "featuring")},
            )


Published = (
    str | os.PathLike[str] | IO[Any] | Document | Iterable[Puzzle] | Iterable[Entry] | PuzzleFile
)


def one_set_of_rules(file: PuzzleFile) -> Rules:
    """The rules that all its puzzles share. A list from Python may mix them, and is refused."""
    if not file.puzzles:
        return _rules(file.document.get("rules", {}))
    rules = file.puzzles[0].rules
    if any(it.rules is not rules and it.rules != rules for it in file.puzzles):
        raise InvalidInputError("These puzzles have different rules. Give each kind on its own.")
    return rules


def _is_pair(value: object) -> bool:
    return isinstance(value, list | tuple) and [type(it) for it in value] == [str, str]


@contextmanager
def _in_the_file() -> Iterator[None]:
    """Make errors inside this block name a key of the file, and not the option of that name."""
    try:
        with spelling_options(in_python):
            yield
    except InvalidInputError as error:
        raise InvalidInputError(f"In the file of puzzles: {error}") from None


def _not_puzzles(why: str) -> InvalidInputError:
    return InvalidInputError(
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


# Writing


def settings_of(request: Request) -> dict[str, object]:
    """What a file records of a request, so that later edits can keep to it."""
    optional = {
        "length": request.length and str(request.length),
        "ends": request.ends,
        "start": request.start,
        "end": request.end,
        "featuring": list(request.featuring),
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


def rules_in_a_row(rules: Rules) -> dict[str, Any]:
    """What each row of a table must say of its rules, so that it has the same par when read."""
    return {name: value for name, value in changed(rules).items() if name in ROW_RULES}


def with_keys(document: Document, **keys: object) -> dict[str, Any]:
    """The document with these keys set. New ones go above the puzzles, where they will be seen."""
    edited: dict[str, Any] = {}
    for name, value in document.items():
        if name == "puzzles":
            edited |= {new: it for new, it in keys.items() if new not in document}
        edited[name] = keys.get(name, value)
    return edited


# Reading


def read(source: Published, dictionary: str = "") -> PuzzleFile:
    """Take a path, an open file, parsed JSON, or puzzles that were set on `dictionary`."""
    if isinstance(source, PuzzleFile):
        return source
    if isinstance(source, Schedule):
        return PuzzleFile(source._document, source.puzzles)
    if _is_file(source):
        return _from_file(source)
    if isinstance(source, Mapping):
        return _from_document(source)
    given: list[Any] = list(source) if isinstance(source, Iterable) else [source]
    if given and all(isinstance(it, Mapping) for it in given):
        return _from_rows(given)
    if not all(isinstance(it, Puzzle) for it in given):
        raise InvalidInputError("Give a list of puzzles, or the JSON of `puzzle new`.")
    # One that came back from JSON has a list for its solution, and a dict for its rules.
    puzzles = [_puzzle(at, entry_of(it), _rules(it.rules)) for at, it in enumerate(given)]
    return PuzzleFile(document_of(dictionary, puzzles), puzzles)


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
    with _text_of(source, "" if path else "The file of puzzles") as text:
        if not text.is_sheet and text.head.lstrip().startswith(("{", "[")):
            file = _from_json("".join(text.pieces()))
        else:
            file = replace(_from_rows(_table_rows(text)), is_table=True)
    return replace(file, path=path, notes=text.notes)


@contextmanager
def _text_of(source: Any, name: str) -> Iterator[Text]:
    if hasattr(source, "encoding"):
        yield Text(already_decoded(source, name, lambda _: None), name)
    else:
        with open_text(source, name) as text:
            yield text


def _from_json(text: str) -> PuzzleFile:
    """Read one JSON value, or else JSON Lines."""
    decoder = json.JSONDecoder(object_hook=_sharing_words)
    values, at = [], 0
    try:
        while found := _NOT_SPACE.search(text, at):
            value, at = decoder.raw_decode(text, found.start())
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise _not_puzzles(printable(str(error))) from None
    if len(values) == 1 and isinstance(values[0], list):
        return _from_rows(values[0])
    if isinstance(values[0], dict) and ("puzzles" in values[0] or not _ends(values[0])):
        if len(values) > 1 and "puzzles" in values[0]:
            raise _not_puzzles("more follows its last }, as if two files had been joined")
        if len(values) == 1:
            return _from_document(values[0])
    return replace(_from_rows(values), is_table=True)


# A byte order mark is left between lines where files were joined.
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


def _sharing_words(entry: dict[str, Any]) -> dict[str, Any]:
    """Hold each word once, however many puzzles have it. That halves a large file's memory."""
    with suppress(KeyError, TypeError):
        entry["start"], entry["end"] = sys.intern(entry["start"]), sys.intern(entry["end"])
        if isinstance(entry["solution"], list):
            entry["solution"] = tuple(map(sys.intern, entry["solution"]))
    return entry


def _from_document(document: Document) -> PuzzleFile:
    if not isinstance(entries := document.get("puzzles"), list | tuple):
        # What is left by a `puzzle new --json > FILE` that failed, and so showed nothing.
        if isinstance(error := document.get("error"), Mapping) and "message" in error:
            raise InvalidInputError(
                "There are no puzzles, as the command that was to make them failed: "
                + printable(str(error["message"])[:1000])
            )
        raise _not_puzzles("it has no list named 'puzzles'")
    rules = _rules(document.get("rules", {}))
    return PuzzleFile(document, [_puzzle(at, entry, rules) for at, entry in enumerate(entries)])


def _from_rows(rows: Sequence[Any]) -> PuzzleFile:
    """A file made of bare puzzles. Its moves and avoided words are the union of theirs."""
    if not rows:
        raise _not_puzzles("it holds none")
    moves: set[str] = set()
    avoid: set[str] = set()
    with _in_the_file():
        for row in rows:
            if isinstance(row, dict | Mapping):
                moves.update(strings("moves", row["moves"]) if row.get("moves") else CHANGE_ONLY)
                avoid.update(strings("avoid", row["avoid"]) if row.get("avoid") else ())
    rules = _rules({"moves": moves or CHANGE_ONLY, "avoid": avoid})
    return _from_document({"rules": asdict(rules), "puzzles": rows})


def _rules(given: object) -> Rules:
    if isinstance(given, Rules):
        return given
    if not isinstance(given, Mapping):
        raise _not_puzzles("its 'rules' are not an object")
    with _in_the_file():
        return Rules(**{name: given[name] for name in RULES if name in given})


def _ends(entry: Any) -> tuple[object, object] | None:
    """A puzzle's ends. An authored ladder need not name them."""
    if ends := ends_of(entry):
        return ends
    words = entry.get("solution")
    if entry.get("authored") and words and isinstance(words, list | tuple):
        return entry.get("start", words[0]), entry.get("end", words[-1])
    return None


def _puzzle(at: int, entry: object, rules: Rules) -> Puzzle:
    if not isinstance(entry, dict | Mapping):
        raise InvalidInputError(f"Puzzle {at + 1} is not an object with a start and an end.")
    try:
        return _checked_puzzle(entry, rules)
    except InvalidInputError as error:
        raise about_puzzle(at, entry, error) from None


def _checked_puzzle(entry: Entry, rules: Rules) -> Puzzle:
    if not (ends := _ends(entry)):
        raise InvalidInputError(f"the key '{'end' if 'start' in entry else 'start'}' is missing.")
    start, end = ends
    if not (isinstance(start, str) and isinstance(end, str)):
        raise InvalidInputError("its start and end must be words, in quotes.")
    steps, date = entry.get("steps"), entry.get("date")
    if isinstance(steps, str):
        raise InvalidInputError("its steps must be a number, without quotes.")
    # pandas writes 3.0 in a column that has blanks.
    if isinstance(steps, float) and steps.is_integer():
        steps = int(steps)
    steps = 0 if steps is None else whole_number("steps", steps, 0, "steps")
    solution = strings("solution", entry.get("solution") or ())
    pinned, authored = entry.get("pinned") or False, entry.get("authored") or False
    if not (isinstance(pinned, bool) and isinstance(authored, bool)):
        raise InvalidInputError("'pinned' and 'authored' must be true or false, without quotes.")
    if authored and len(solution) < 2:
        raise InvalidInputError("an authored ladder needs a solution of two words or more.")
    return Puzzle(
        start=start,
        end=end,
        steps=len(solution) - 1 if authored else steps,
        solution=solution,
        count=entry.get("count", 0),
        difficulty=entry.get("difficulty", 0.0),
        rules=rules,
        date=str(calendar_day("its date", date)) if isinstance(date, datetime.date) else date,
        pinned=pinned,
        authored=authored,
    )


# Tables

_OWN_COLUMNS = ("date", "steps", "solution", "ladder", "count", "difficulty", "clues")
_OTHER_HEADINGS = {"par": "steps", "dates": "date", "solutions": "solution", "ladders": "ladder"}
_BETWEEN_WORDS = re.compile(r"\s*(?:(?<!\S)[-–—](?!\S)|-{1,2}>|=>|[→⟶⇒➔➜>,，;|\n])\s*")
_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _table_rows(text: Text) -> list[dict[str, Any]]:
    """The rows of a table, each as the JSON of a puzzle. Other columns become its owner's keys."""
    header, _, rows = read_table(text, (*PAIR_HEADINGS, ("ladder",), ("ladders",)))
    if header is None:
        raise InvalidInputError(
            f"{text.name} is not a file of puzzles. Give the JSON of `ladderdb puzzle new --json`, "
            "or a table with a first row that names its columns: start and end, or ladder."
            + "".join(f" {note}" for note in text.notes)
        )
    names, entries = _column_names(header, text.name), []
    for line, cells in rows:
        try:
            if entry := _row_entry(names, cells):
                entries.append(entry)
        except InvalidInputError as error:
            raise InvalidInputError(f"{text.name}, line {line}: {error}") from None
    dates = _iso_dates([entry["date"] for entry in entries if "date" in entry], text.name)
    for entry in entries:
        if "date" in entry:
            entry["date"] = dates[entry["date"]]
    return entries


def _column_names(header: Header, file_name: str) -> list[str]:
    """The key that each column stands for, or "" if it has no heading."""
    own = {name: name for name in (*_OWN_COLUMNS, *MARKS, *ROW_RULES)} | _OTHER_HEADINGS
    names = [own.get(key(heading), heading) for heading in header.cells]
    if len(header.columns) == 2:
        names[header.columns[0]], names[header.columns[1]] = "start", "end"
    for name in ("start", "end", *own):
        if names.count(name) > 1:
            raise InvalidInputError(
                f"{file_name} has two columns for {name}. Delete or rename one."
            )
    return names


def _row_entry(names: Sequence[str], cells: Sequence[str]) -> dict[str, Any]:
    """A row as the JSON of a puzzle. A day that has no puzzle yet gives an empty one."""
    texts: dict[str, str] = {}
    heading = ""
    for name, cell in zip([*names, *[""] * len(cells)], cells, strict=False):
        heading = name or heading
        if cell and name:
            texts[name] = cell
        elif cell and heading in ("ladder", "solution"):
            # The words of a ladder may run on, a word to a cell.
            texts[heading] = f"{texts.get(heading, '')},{cell}"
    entry = {name: _cell_value(name, cell) for name, cell in texts.items()}
    if ladder := entry.pop("ladder", None):
        if len(ladder) < 2:
            raise InvalidInputError(
                f"the ladder {quoted(texts['ladder'])} has one word. Put its words in one cell, "
                "with spaces between them."
            )
        entry = {"start": ladder[0], "end": ladder[-1], **entry}
        entry |= {"solution": ladder, "authored": True}
    missing = [name for name in ("start", "end") if name not in entry]
    if len(missing) == 2 and entry.keys() <= {"date", "steps"}:
        return {}
    if missing:
        lacking = "ladder" if "ladder" in names else missing[0]
        raise InvalidInputError(f"the puzzle has no {lacking}. Fill it in, or delete the row.")
    return entry


def _cell_value(name: str, cell: str) -> Any:
    """Turn a cell's text into what JSON would hold under that key."""
    if name in ("solution", "ladder", *ROW_RULES):
        words = _BETWEEN_WORDS.split(cell) if _BETWEEN_WORDS.search(cell) else cell.split()
        return tuple(map(sys.intern, filter(None, words)))
    if name == "clues":
        return [clue.strip() or None for clue in re.split(r"(?<!\S)\|(?!\S)", cell)]
    if name in MARKS:
        if cell.lower() not in _YES_OR_NO:
            raise InvalidInputError(f"{name} must be true or false, not {quoted(cell)}.")
        return _YES_OR_NO[cell.lower()]
    if name in ("steps", "count") and (whole := re.fullmatch(r"([0-9]{1,99})([.,]0+)?", cell)):
        return int(whole[1])
    if name == "steps":
        raise InvalidInputError(f"steps must be a whole number or blank, not {quoted(cell)}.")
    if name == "difficulty" and re.fullmatch(r"[0-9]{1,9}([.,][0-9]+)?", cell):
        return float(cell.replace(",", "."))
    return sys.intern(cell)


_MIDNIGHT = re.compile(r"[T ]+(0?0:00(:00(\.0+)?)?|12:00(:00)? AM)$")
# How spreadsheets show dates, once a space is put for each sign between the parts.
_DATE_FORMATS = (
    "%Y %m %d",
    *("%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d"),
    *("%d %b %Y", "%d %b %y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%A %B %d %Y", "%A %d %B %Y"),
)


def _iso_dates(cells: Sequence[str], file_name: str) -> dict[str, str]:
    """Each cell of a column of dates, as YYYY-MM-DD.

    The whole column is read in one format, so a 13/04/2027 in it tells what 03/04/2027 is. Dates
    with the year first can only be read one way, and may stand among the others.
    """
    readings = {cell: _readings(cell) for cell in cells}
    formats = set(_DATE_FORMATS)
    cure = "Write the dates as YYYY-MM-DD, or keep them as dates in an .xlsx or .ods file."
    for cell, days in readings.items():
        if not days:
            raise InvalidInputError(f"{file_name}: {quoted(cell)} is not a date. {cure}")
        if _DATE_FORMATS[0] not in days and not any(map(str.isalpha, cell)):
            formats &= days.keys()
    dates = {}
    for cell, days in readings.items():
        possible = sorted({days[it] for it in formats & days.keys()} or set(days.values()))
        if len(possible) > 1:
            raise InvalidInputError(
                f"{file_name}: the date {quoted(cell)} is ambiguous, and could be "
                f"{' or '.join(possible)}. {cure}"
            )
        dates[cell] = possible[0]
    return dates


def _readings(cell: str) -> dict[str, str]:
    """The day that a cell would be in each format that fits it."""
    parts = " ".join(re.findall(r"[^\s/.,-]+", _MIDNIGHT.sub("", cell[:99])))
    found = {}
    for format in _DATE_FORMATS:
        with suppress(ValueError):
            found[format] = str(datetime.datetime.strptime(parts, format).date())
        if _DATE_FORMATS[0] in found:
            break
    return found
