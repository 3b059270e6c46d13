"""Puzzles as the rows of a table: `entries_of` reads them, and `cell_of` writes each value."""

from __future__ import annotations

import datetime
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ladderdb._games.files.model import MARKS, ROW_RULES, NotPuzzlesError
from ladderdb._games.judging.separators import split_cell
from ladderdb._ingest.pairs import PAIR_HEADINGS
from ladderdb._io.source import Text
from ladderdb._io.table import Header, key, read_table
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted

_OWN_COLUMNS = ("date", "steps", "solution", "ladder", "count", "difficulty", "clues")
_OTHER_HEADINGS = {"par": "steps", "dates": "date", "solutions": "solution", "ladders": "ladder"}
_HEADINGS = (*PAIR_HEADINGS, ("ladder",), ("ladders",), ("solution",), ("solutions",))
_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
# A bar that stands alone parts two clues. One inside a clue is written with a backslash before it.
_BAR = re.compile(r"(?<!\S)\|(?!\S)")
_BAR_TO_ESCAPE = re.compile(r"(?<!\S)(\\*\|)(?!\S)")
_ESCAPED_BAR = re.compile(r"(?<!\S)\\(\\*\|)(?!\S)")


def entries_of(text: Text) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows of a table, each as the JSON of a puzzle, and notes for the user.

    Columns that are not ours become its owner's keys.
    """
    header, _, rows = read_table(text, _HEADINGS)
    if header is None:
        raise NotPuzzlesError(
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
    return entries, _read_dates(entries, names, text.name)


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
    entry = {name: _value_of(name, cell) for name, cell in texts.items()}
    if "ladder" in entry:
        entry |= {"solution": entry.pop("ladder"), "authored": True}
    if (words := entry.get("solution")) and not ("start" in entry and "end" in entry):
        entry = {"start": words[0], "end": words[-1], **entry}
    missing = [name for name in ("start", "end") if name not in entry]
    if len(missing) == 2 and all(key(name) in ("date", "day", "steps") for name in entry):
        return {}
    if missing:
        lacking = "ladder" if "ladder" in names else missing[0]
        raise InvalidInputError(f"the puzzle has no {lacking}. Fill it in, or delete the row.")
    return entry


def _value_of(name: str, cell: str) -> Any:
    """Turn a cell's text into what JSON would hold under that key."""
    if name in ("solution", "ladder", *ROW_RULES):
        words = tuple(map(sys.intern, split_cell(cell)))
        if name not in ROW_RULES and len(words) < 2:
            raise InvalidInputError(
                f"the {name} {quoted(cell)} has one word. Put its words in one cell, with spaces "
                "between them."
            )
        return words
    if name == "clues":
        return [_ESCAPED_BAR.sub(r"\1", clue.strip()) or None for clue in _BAR.split(cell)]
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


def cell_of(name: str, value: Any) -> object:
    """The reverse of `_value_of`. A solution is one cell, which `verify` can read."""
    if name == "clues":
        return " | ".join(_BAR_TO_ESCAPE.sub(r"\\\1", clue or "") for clue in value)
    if isinstance(value, tuple):
        return (" -> " if " " in "".join(value) else " ").join(value)
    return str(value).lower() if isinstance(value, bool) else value


# Dates


def _read_dates(entries: list[dict[str, Any]], names: Sequence[str], file_name: str) -> list[str]:
    """Give the entries their dates, as YYYY-MM-DD. A column of dates that is not used gets a note.

    The column is `date`, or else `day` if that holds dates, and not numbers or weekdays.
    """
    column, others = "date", []
    if column not in names:
        first_cells = {name: next((it[name] for it in entries if name in it), "") for name in names}
        others = [name for name, cell in first_cells.items() if _readings(str(cell))]
        column = next((name for name in others if key(name) == "day"), "")
    if not column:
        return [
            f"These puzzles have no dates. If the column {quoted(name)} holds them, head it date."
            for name in others[:1]
        ]
    dated = [entry for entry in entries if column in entry]
    dates = _iso_dates([entry[column] for entry in dated], file_name)
    for entry in dated:
        entry["date"] = dates[entry[column] if column == "date" else entry.pop(column)]
    return []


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
