"""Puzzles as data: JSON, JSON Lines and CSV, each as a stream of lines."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from ladderdb._games.files.model import Document, Entry
from ladderdb._games.files.tables import cell_of
from ladderdb._io.spreadsheet import csv_line

_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def _json(value: object) -> str:
    # JSON that was read may hold half a surrogate pair, which can be written only as an escape.
    return _encode(value).encode(errors="backslashreplace").decode()


def as_json(document: Document) -> Iterator[str]:
    """A puzzle a line, so that the file is easy to edit and a repair is a small diff.

    Its `puzzles` may be an iterator.
    """
    for place, (key, value) in enumerate(document.items()):
        yield f"{',' if place else '{'}\n  {_json(key)}: "
        if key == "puzzles" and value:
            for at, entry in enumerate(value):
                yield f"{',' if at else '['}\n    {_json(entry)}"
            yield "\n  ]"
        else:
            yield _json(value)
    yield "\n}\n"


def as_json_lines(entries: Iterable[Entry]) -> Iterator[str]:
    return (f"{_json(entry)}\n" for entry in entries)


def as_csv(entries: Iterable[Entry]) -> Iterator[str]:
    """Every entry must have the same keys."""
    for at, entry in enumerate(entries):
        if at == 0:
            yield csv_line(entry)
        yield csv_line(cell_of(key, value) for key, value in entry.items())
