"""The table reader: text into rows of cells, and which row is the header.

Word lists, the pairs of `batch`, clues, files of puzzles and replies to score all come through
here, so all take the same things: any of four delimiters, Excel's `sep=;`, titles above the
header, and a workbook in place of CSV.

    with open_text(path) as text:
        table = read_table(text, PAIR_HEADINGS)
        for line, cells in table.rows: ...

`arriving_pairs` does the same for a pipe, without waiting for its end. `columns.py` adds what is
particular to word lists. `batch` must start quickly, so this module must not import NumPy.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from ladderdb._io import limits
from ladderdb._io.source import Line, Text
from ladderdb._io.spreadsheet import FORMULA_STARTS
from ladderdb._model.errors import InvalidInputError

DELIMITERS = "\t;,|"
# Excel's way for a file to name its delimiter.
SEPARATOR_LINE = re.compile(r'"?sep=([^\w\s"]|\t)"?[\t;,]*', re.IGNORECASE)
# Titles may stand above a header, but not more than this many rows of them.
LAST_HEADER_ROW = 30

_GUARDED = tuple(f"'{start}" for start in FORMULA_STARTS)
_QUOTED_CELL = re.compile(r'(?m)(?:^|[\t|])"(?:[^"\t]|"")+"(?:[\t|]|$)')
_MARKDOWN_RULE = re.compile(r"(?:\s*+:?-++:?)+\s*")

# A row: the number of the line that it starts on, and its cells.
Row = tuple[int, list[str]]
# Each member is a set of headings that together make a row the header, spelled as by `key`.
Headings = Collection[Sequence[str]]
_Cells = TypeVar("_Cells")


# Rows


class BadRow(Exception):
    """A row that cannot be read. If it is `unfinished`, the lines ended inside a quoted cell."""

    def __init__(self, problem: str, line: int, *, unfinished: bool) -> None:
        super().__init__(problem)
        self.line = line
        self.unfinished = unfinished
        self.is_too_long = "field limit" in problem

    def explained(self, name: str) -> str:
        """The cause and the cure, for the file `name`, without a closing full stop."""
        if self.is_too_long:
            return (
                f"{name} has a cell of over {csv.field_size_limit():,} characters on line "
                f"{self.line}. Close its quote, or shorten it"
            )
        return (
            f"{name} has a stray or unclosed quote in the row on line {self.line}. Close it, or "
            'write "" for a quote inside a quoted cell'
        )


def split_rows(
    lines: Iterable[Line],
    delimiter: str,
    is_comment: Callable[[str], bool] = lambda line: False,
    *,
    quoting: bool = True,
    most_lines: int = limits.MAX_LINE,
) -> Iterator[Row]:
    """Split lines into rows of cells. Only a line between two rows can be a comment.

    A stray quote raises `BadRow`, and does not swallow the lines after it.
    """
    start = size = 0
    ended = False
    padding = re.compile(f'" +(?={re.escape(delimiter)}|$)')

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
            # `csv` refuses spaces between a closing quote and the end of its cell.
            yield (padding.sub('"', line) if '" ' in line else line) + "\n"
        ended = True

    reader = csv.reader(
        texts(),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    try:
        for row in reader:
            size = 0
            yield start, row
    except csv.Error as error:
        raise BadRow(str(error), start, unfinished=ended) from None


def numbered_lines(text: Text) -> Iterator[Line]:
    """The lines of a table, without a first one such as `sep=;`."""
    for first, block in text.blocks():
        # A byte order mark is left at the start of a line where files were joined.
        lines = block.replace("\n\ufeff", "\n").split("\n")
        if first == 1 and SEPARATOR_LINE.fullmatch(lines[0]):
            first, lines = 2, lines[1:]
        yield from enumerate(lines, first)


def declared_delimiter(text: Text) -> str:
    """The delimiter of a workbook's sheet, or the one that a `sep=` line names. Else ""."""
    declared = SEPARATOR_LINE.fullmatch(text.head.partition("\n")[0])
    return "," if text.is_sheet else declared[1] if declared else ""


def uses_quotes(text: Text, delimiter: str) -> bool:
    """Most TSV is written without quoting, and a quote in it is only a character."""
    return delimiter not in "\t|" or bool(_QUOTED_CELL.search(text.head))


def is_markdown_rule(cells: Iterable[object]) -> bool:
    return bool(_MARKDOWN_RULE.fullmatch("".join(map(str, cells))))


def unguarded(cell: str) -> str:
    """Drop the apostrophe that our own CSV puts before a cell that could run as a formula."""
    return cell[1:] if cell.startswith(_GUARDED) else cell


def cells_of(line: str, delimiter: str) -> list[str]:
    """The trimmed cells of one line, even if it has a stray quote."""
    if '"' in line:
        with suppress(BadRow):
            return [cell.strip() for cell in next(split_rows([(1, line)], delimiter))[1]]
    return [cell.strip().strip('"').strip() for cell in line.split(delimiter)]


# The header


def terms(heading: object) -> list[str]:
    """The words of a heading, however it is cased and joined."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(heading)[:200])
    return re.findall(r"[^\W_]+", spaced.lower())


def key(heading: object) -> str:
    """A heading as it is compared: `Start word`, `start_word` and `startWord` are `startword`."""
    return "".join(terms(heading))


def find_header(
    rows: Sequence[_Cells], *tests: Callable[[Sequence[_Cells], int], object]
) -> int | None:
    """Which of a table's first rows is its header: the first that passes the surest test.

    The tests come surest first. Each is given the rows, and the position of the one to judge.
    """
    top = range(min(len(rows), LAST_HEADER_ROW))
    return next((at for test in tests for at in top if test(rows, at)), None)


@dataclass(frozen=True)
class Header:
    """A header that has the headings asked for. `columns` are their positions, from 0."""

    line: int
    delimiter: str
    cells: list[str]
    columns: tuple[int, ...]

    def column(self, *names: str) -> int | None:
        """The position of the first of `names` that heads a column."""
        keys = list(map(key, self.cells))
        return next((keys.index(name) for name in map(key, names) if name in keys), None)


def named_header(lines: Sequence[Line], headings: Headings, delimiters: str) -> Header | None:
    """The first line that some delimiter cuts into one of the sets of headings."""

    def as_header(lines: Sequence[Line], at: int) -> Header | None:
        number, line = lines[at]
        if line.lstrip().startswith(("# ", "{")):
            return None
        # A header of one column has no delimiter, and is most likely that of a CSV file.
        for delimiter in [it for it in delimiters if it in line] or [_usual(delimiters)]:
            cells = cells_of(line, delimiter)
            keys = list(map(key, cells))
            for names in headings:
                if all(name in keys for name in names):
                    return Header(number, delimiter, cells, tuple(map(keys.index, names)))
        return None

    at = find_header(lines, as_header)
    return None if at is None else as_header(lines, at)


def _usual(delimiters: str) -> str:
    return "," if "," in delimiters else delimiters[0]


# Whole tables


class Table(NamedTuple):
    """`rows` are those below the header, or all of them if `header` is None."""

    header: Header | None
    delimiter: str
    rows: Iterator[Row]


def read_table(text: Text, headings: Headings) -> Table:
    """Read a table whose header, if it has one, holds one of the sets of `headings`.

    Blank rows are left out. Cells are trimmed, and each row has at least as many as the header.
    Without a header, the delimiter is the first that occurs, since a word comes before any prose.
    """
    lines = numbered_lines(text)
    top = list(islice(lines, LAST_HEADER_ROW))
    delimiters = declared_delimiter(text) or DELIMITERS
    if header := named_header(top, headings, delimiters):
        delimiter, top = header.delimiter, [line for line in top if line[0] > header.line]
    else:
        first = re.search(f"[{re.escape(delimiters)}]", text.head)
        delimiter = first[0] if first else _usual(delimiters)

    def rows() -> Iterator[Row]:
        quoting = uses_quotes(text, delimiter)
        try:
            yield from data_rows(
                split_rows(chain(top, lines), delimiter, _is_fence, quoting=quoting), header
            )
        except BadRow as bad:
            raise InvalidInputError(f"{bad.explained(text.name)}.") from None

    return Table(header, delimiter, rows())


def data_rows(rows: Iterable[Row], header: Header | None) -> Iterator[Row]:
    """Tidy each row's cells, and leave out the rows that hold no data."""
    headings = header.cells if header else []
    for line, row in rows:
        cells = [unguarded(cell.strip().replace("\r", "\n")) for cell in row]
        # The header comes again where files were joined.
        if any(cells) and cells != headings and not (len(cells) > 2 and is_markdown_rule(cells)):
            yield line, cells + [""] * (len(headings) - len(cells))


def _is_fence(line: str) -> bool:
    """Markdown's fences come along when a table is pasted."""
    return line.startswith("```") and (line[3:].isalpha() or not line[3:].strip())
