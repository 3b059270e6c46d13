"""The two ends of ladders, from a table, JSON Lines or a pipe, as `batch` reads them.

`batch` must start quickly, so this module must not import NumPy.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from ladderdb._io.records import json_line
from ladderdb._io.source import Line
from ladderdb._io.table import (
    DELIMITERS,
    LAST_HEADER_ROW,
    SEPARATOR_LINE,
    BadRow,
    Header,
    Row,
    cells_of,
    data_rows,
    key,
    named_header,
    split_rows,
)

# What the columns of a ladder's two ends may be called.
PAIR_HEADINGS = (
    ("start", "end"),
    ("startword", "endword"),
    ("beginword", "endword"),
    ("start", "goal"),
    ("start", "target"),
    ("start", "finish"),
    ("from", "to"),
    ("source", "target"),
    ("word1", "word2"),
)


# How many lines of a pipe a quoted cell may span before its quote counts as a stray one.
_LONGEST_ARRIVING_CELL = 100


def arriving_pairs(
    arrivals: Iterable[tuple[int, list[Line]]],
) -> Iterator[tuple[int, list[Row]]]:
    """Turn each list of lines from `source.arriving_lines` into pairs, passing its size along.

    A line that is not a pair gives whatever words it has, for the solver to refuse.
    """
    table = _ArrivingTable()
    for size, lines in arrivals:
        yield size, list(table.pairs(lines))
    yield 0, list(table.pairs([], ended=True))


class _ArrivingTable:
    """Reads pairs from lines as they come. Until a header is seen, each line is read alone."""

    def __init__(self) -> None:
        self._declared = ""
        self._header: Header | None = None
        # The lines of a row whose quoted cell is not closed yet.
        self._waiting: list[Line] = []

    def pairs(self, lines: list[Line], *, ended: bool = False) -> Iterator[Row]:
        if lines and lines[0][0] == 1 and (declared := SEPARATOR_LINE.fullmatch(lines[0][1])):
            self._declared, lines = declared[1], lines[1:]
        if (header := self._header) is None:
            first = lines[:LAST_HEADER_ROW]
            top = [it for it in first if it[0] <= LAST_HEADER_ROW and not _is_ladder(it[1])]
            header = self._header = named_header(top, PAIR_HEADINGS, self._declared)
            if header is None:
                yield from self._each_alone(lines)
                return
            above = [line for line in lines if line[0] < header.line]
            # Whatever else stands above a header is a title.
            yield from self._each_alone(it for it in above if _two_words(it[1], header.delimiter))
            lines = lines[len(above) + 1 :]
        rows = self._rows(self._waiting + lines, header.delimiter, ended)
        for number, cells in data_rows(rows, header):
            if pair := [cells[at] for at in header.columns if cells[at]]:
                yield number, pair

    def _each_alone(self, lines: Iterable[Line]) -> Iterator[Row]:
        for number, line in lines:
            # Nearly every line is two words and a space, and this is the quick way to see it.
            if line.replace(" ", "").isalpha():
                yield number, line.split()
            elif _is_comment(line):
                continue
            elif words := _json_pair(line) or _typed_pair(line, self._declared):
                yield number, words

    def _rows(self, lines: list[Line], delimiter: str, ended: bool) -> Iterator[Row]:
        """As `split_rows`, except that a stray quote costs only its own line."""
        self._waiting = []
        unread = deque(lines)
        while unread:
            try:
                yield from split_rows(
                    unread, delimiter, _is_comment, most_lines=_LONGEST_ARRIVING_CELL
                )
                return
            except BadRow as bad:
                while unread[0][0] < bad.line:
                    unread.popleft()
                if bad.unfinished and not ended:
                    self._waiting = list(unread)
                    return
                yield bad.line, cells_of(unread.popleft()[1], delimiter)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "```"))


def ends_of(record: Mapping[str, object]) -> tuple[object, object] | None:
    """The values under `start` and `end` in a JSON object, or under a like pair of keys."""
    if "start" in record and "end" in record:
        return record["start"], record["end"]
    values = {key(name): value for name, value in record.items()}
    named = (pair for pair in PAIR_HEADINGS if all(name in values for name in pair))
    return next(((values[start], values[end]) for start, end in named), None)


def _json_pair(line: str) -> list[str] | None:
    """The ends in a line of JSON Lines. If it lacks them, the line itself stands for its words."""
    if not re.match(r'\s*\{\s*"', line):
        return None
    record = json_line(line)
    ends = ends_of(record) if isinstance(record, dict) else None
    if ends and isinstance(ends[0], str) and isinstance(ends[1], str):
        return [ends[0], ends[1]]
    return [line.strip()]


def _typed_pair(line: str, declared: str) -> list[str]:
    """The words of a line. A tab, comma or semicolon wins over a space, which a word may hold."""
    for delimiter in declared + "\t,;":
        if delimiter in line:
            cells = list(filter(None, cells_of(line, delimiter)))
            # Beside a pair, a number is a row's number or its steps.
            words = [cell for cell in cells if not cell.isdecimal()]
            return words if len(words) == 2 else cells
    return line.split()


def _two_words(line: str, delimiter: str) -> list[str] | None:
    words = list(filter(None, cells_of(line, delimiter)))
    return words if len(words) == 2 and all(map(str.isalpha, words)) else None


def _is_ladder(line: str) -> bool:
    """Whether a line is two words of one length. That is a pair to solve, even `source,target`."""
    pairs = (_two_words(line, delimiter) for delimiter in DELIMITERS)
    return any(pair and len(pair[0]) == len(pair[1]) for pair in pairs)
