"""Taking a file of puzzles to one of the formats that it is published in."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ladderdb._languages import language
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.files import Destination, write_lines
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.puzzles import Puzzle
from ladderdb._output import puzzle_formats
from ladderdb._output.exports import chosen_format
from ladderdb._output.site import write_site
from ladderdb._output.worksheet import worksheet
from ladderdb._puzzles import clues as clue_tables
from ladderdb._puzzles.file import Document, PuzzleFile, entry_of
from ladderdb._puzzles.validation import checked
from ladderdb._search.index import Index

FORMATS = ("json", "jsonl", "csv", "worksheet", "site")
_DATA = Path(__file__).parents[1] / "_data"


def save(document: Document, destination: Destination) -> None:
    write_lines(destination, puzzle_formats.as_json(document))


class Export:
    """Its arguments are checked, and its clues read, before the dictionary is held still."""

    def __init__(
        self,
        source: object,
        destination: Destination,
        format: str | None,
        title: str | None,
        clues: clue_tables.Clues | None,
    ) -> None:
        if format is None and str(destination).lower().endswith((".html", ".htm")):
            format = "worksheet"
        self._format = chosen_format(format, destination, FORMATS)
        if title is not None and not clue_tables.is_text(title):
            raise InvalidInputError(f"{option('title')} must be text, not {quoted(title)}.")
        if _same_file(destination, clues) or (
            self._format != "json" and _same_file(destination, source)
        ):
            raise InvalidInputError(
                f"The export would replace {quoted(destination, 200)}, which it reads. "
                "Name another file."
            )
        self._destination, self._title = destination, title
        self._clue_rows = clue_tables.read(clues)

    def write(self, index: Index, file: PuzzleFile, progress: Progress) -> None:
        puzzles = checked(index, file, progress)
        clues, title = clue_tables.by_word(index, self._clue_rows), self._title
        titled = {} if title is None else {"title": title}
        if self._format == "site":
            if not isinstance(folder := self._destination, str | os.PathLike):
                raise InvalidInputError("A site is a folder. Give its path.")
            write_site(index, puzzles, folder, title=title, clues=clues, notices=_notices(index))
        elif self._format == "worksheet":
            write_lines(self._destination, worksheet(index, puzzles, title=title, clues=clues))
        elif self._format == "json":
            pairs = zip(file.document["puzzles"], _entries(index, puzzles, clues), strict=True)
            entries = [{**as_read, **fresh} for as_read, fresh in pairs]
            save({**titled, **file.document, **titled, "puzzles": entries}, self._destination)
        else:
            rows = [entry | titled for entry in _entries(index, puzzles, clues)]
            lines = puzzle_formats.as_csv if self._format == "csv" else puzzle_formats.as_json_lines
            write_lines(self._destination, lines(rows))


def _entries(
    index: Index, puzzles: Sequence[Puzzle], clues: Mapping[str, str]
) -> Iterator[dict[str, Any]]:
    for puzzle in puzzles:
        entry = entry_of(puzzle)
        if clues:
            entry["clues"] = [clues.get(index.letters.normalize(it)) for it in puzzle.solution]
        yield entry


def _notices(index: Index) -> list[str]:
    """Built-in words can reach a dictionary by export, edit or copy, and nothing records that.

    So their notices go with every dictionary but one that was loaded as another language.
    """
    notices = [language(index.language).notice] if index.language else []
    if (index.language or "en").partition("_")[0] == "en":
        notices.append(
            "The notices below apply to any words from ladderdb's built-in English list."
        )
        notices += (path.read_text(encoding="utf-8") for path in sorted(_DATA.glob("*COPYRIGHT*")))
    return notices


def _same_file(a: object, b: object) -> bool:
    if isinstance(a, str | os.PathLike) and isinstance(b, str | os.PathLike):
        with suppress(OSError, ValueError):
            return os.path.isfile(a) and os.path.samefile(a, b)
    return False
