"""How a table is written as text. `load` and `batch` both read their rows through this."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable, Iterator

from ladderdb._wordlists import limits

DELIMITERS = "\t;,|"
# Excel's way for a file to name its delimiter.
SEPARATOR_LINE = re.compile(r'"?sep=([^\w\s"]|\t)"?[\t;,]*', re.IGNORECASE)
# Titles may stand above a header, but not more than this many rows of them.
LAST_HEADER_ROW = 30

# Rows, each with the line that it starts on.
Numbered = Iterator[tuple[int, list[str]]]


def rows_of(lines: Iterable[str], delimiter: str, *, quoting: bool = True) -> Iterator[list[str]]:
    """Strict, so that a stray quote raises `csv.Error` and does not swallow the lines after it."""
    return csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )


class BadRow(Exception):
    """A row that cannot be read. If it is `unfinished`, the lines ended inside a quoted cell."""

    def __init__(self, problem: str, line: int, *, unfinished: bool) -> None:
        super().__init__(problem)
        self.line = line
        self.unfinished = unfinished


def numbered_rows(
    lines: Iterable[tuple[int, str]],
    delimiter: str,
    is_comment: Callable[[str], bool],
    *,
    quoting: bool = True,
    most_lines: int = limits.MAX_LINE,
) -> Numbered:
    """The rows in numbered lines. Only a line between two rows can be a comment."""
    start = size = 0
    ended = False

    def texts() -> Iterator[str]:
        nonlocal start, size, ended
        for number, line in lines:
            if not size:
                if is_comment(line):
                    continue
                start = number
            size += len(line) + 1
            if size > limits.MAX_LINE + 1 or number - start >= most_lines:
                raise csv.Error("the row is too long")
            yield line + "\n"
        ended = True

    try:
        for row in rows_of(texts(), delimiter, quoting=quoting):
            size = 0
            yield start, row
    except csv.Error as error:
        raise BadRow(str(error), start, unfinished=ended) from None


def without_padding(text: str, delimiter: str) -> str:
    """Take out the spaces between a closing quote and the end of its cell."""
    return re.sub(f'(?m)" +(?={re.escape(delimiter)}|$)', '"', text) if '" ' in text else text


def terms(heading: object) -> list[str]:
    """The words of a heading, however it is cased and joined."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(heading)[:200])
    return re.findall(r"[^\W_]+", spaced.lower())
