"""Puzzles as data: JSON, JSON Lines and CSV, each as a stream of lines."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ladderdb._output.exports import csv_line

Entry = Mapping[str, Any]

_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def _json(value: object) -> str:
    # JSON that was read may hold half a surrogate pair, which can be written only as an escape.
    return _encode(value).encode(errors="backslashreplace").decode()


def as_json(document: Mapping[str, Any]) -> Iterator[str]:
    """A puzzle a line, so that the file is easy to edit and a repair is a small diff."""
    members = []
    for key, value in document.items():
        if key == "puzzles" and value:
            text = "[\n" + ",\n".join(f"    {_json(entry)}" for entry in value) + "\n  ]"
        else:
            text = _json(value)
        members.append(f"  {_json(key)}: {text}")
    yield "{\n" + ",\n".join(members) + "\n}\n"


def as_json_lines(entries: Sequence[Entry]) -> Iterator[str]:
    return (f"{_json(entry)}\n" for entry in entries)


def as_csv(entries: Sequence[Entry]) -> Iterator[str]:
    """Every entry has the same keys. A solution is one cell, in a form that `verify` reads."""
    spaced = any(" " in word for entry in entries for word in entry["solution"])
    between = " -> " if spaced else " "
    yield csv_line(entries[0])
    for entry in entries:
        row = {**entry, "solution": between.join(entry["solution"])}
        if "clues" in entry:
            row["clues"] = " | ".join(clue or "" for clue in entry["clues"])
        yield csv_line(row.values())
