"""How a table is written as text. `load` and `batch` both read their rows through this."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator

DELIMITERS = "\t;,|"
# Excel's way for a file to name its delimiter.
SEPARATOR_LINE = re.compile(r'"?sep=([^\w\s"]|\t)"?[\t;,]*', re.IGNORECASE)
# Titles may stand above a header, but not more than this many rows of them.
LAST_HEADER_ROW = 30


def rows_of(lines: Iterable[str], delimiter: str, *, quoting: bool = True) -> Iterator[list[str]]:
    """Strict, so that a stray quote raises `csv.Error` and does not swallow the lines after it."""
    return csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )


def without_padding(text: str, delimiter: str) -> str:
    """Take out the spaces between a closing quote and the end of its cell."""
    return re.sub(f'(?m)" +(?={re.escape(delimiter)}|$)', '"', text) if '" ' in text else text


def terms(heading: object) -> list[str]:
    """The words of a heading, however it is cased and joined."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(heading)[:200])
    return re.findall(r"[^\W_]+", spaced.lower())
