"""The table reader: text into rows of cells, and which of them are titles and the header.

Every table comes through here, so all may have the same things: any of four delimiters, Excel's
`sep=;`, titles, and a workbook in place of CSV.

    with open_text(path) as text:
        table = read_table(text, [("name", "price")])
        for line, cells in table.rows: ...

`read_table` is made of `delimiter_of`, `rows_of` and `count_titles`, which serve a reader that
cannot name its headings beforehand.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ladderdb._io import limits
from ladderdb._io.source import Line, Text
from ladderdb._io.spreadsheet import unguarded
from ladderdb._model.errors import InvalidInputError

DELIMITERS = "\t;,|"
# Excel's way for a file to name its delimiter.
SEPARATOR_LINE = re.compile(r'"?sep=([^\w\s"]|\t)"?[\t;,]*', re.IGNORECASE)
# Markdown's fences come along when a table is pasted.
FENCE = re.compile(r"```\w*[ \t]*$")
# Titles may stand above a header, but not more than this many rows of them.
LAST_HEADER_ROW = 30
MOST_TITLES = 10
# How a title says which part of a series it is. As a row, this would be a name and a number.
NUMBERED_PART = re.compile(
    r"(?i)\b(?:week|unit|lesson|list|level|chapter|part|page|grade|year|term|set|top|day) #?\d+\b"
)

_QUOTED_CELL = re.compile(r'(?m)(?:^|[\t|])"(?:[^"\t]|"")+"(?:[\t|]|$)')
_QUOTED_OR_DECIMAL = re.compile(r'"[^"]*"|(?<=\d),(?=\d+[\t;|])')
_MARKDOWN_RULE = re.compile(r"(?:\s*+:?-++:?)+\s*")

# A row: the number of the line that it starts on, and its cells.
Row = tuple[int, list[str]]
# Each member is a set of headings that together make a row the header, spelled as by `key`.
Headings = Collection[Sequence[str]]


# The delimiter


def delimiter_of(text: Text, lines: Iterable[str]) -> str:
    """The delimiter that the text declares, or else the one that most of `lines` have.

    Commas and the like also turn up in prose. So of those that are about as common, a tab wins,
    and then the one that comes first on its line, since prose is seldom in the first column.
    """
    if declared := _declared_delimiter(text):
        return declared
    bare = (_QUOTED_OR_DECIMAL.sub("x", line[:5000]).strip() for line in lines)
    # Each line's delimiters, in the order of their first appearance.
    orders = [sorted((it for it in DELIMITERS if it in line), key=line.find) for line in bare]
    counts = Counter(chain.from_iterable(orders))
    common = {it for it in counts if counts[it] >= 0.7 * max(counts.values())}
    if "\t" in common:
        return "\t"
    firsts = Counter(next((it for it in order if it in common), None) for order in orders)
    return max(DELIMITERS, key=firsts.__getitem__) if common else ","


def _declared_delimiter(text: Text) -> str:
    declared = SEPARATOR_LINE.fullmatch(text.head.partition("\n")[0])
    return "," if text.is_sheet else declared[1] if declared else ""


# Rows


class BadRow(Exception):
    """A row that cannot be read. If it is `unfinished`, the lines ended inside a quoted cell."""

    def __init__(self, problem: str, line: int, *, unfinished: bool) -> None:
        super().__init__(problem)
        self.line = line
        self.unfinished = unfinished


def rows_of(
    text: Text,
    delimiter: str,
    is_comment: Callable[[str], object] = FENCE.match,
    *,
    below: int = 0,
) -> Iterator[Row]:
    """A table's rows, from under the line `below`. Their cells are not trimmed."""
    if text.sheet:
        rows = islice(text.sheet.rows(), below, None)
        yield from (row for row in rows if not is_comment(",".join(row[1][:2])))
        return
    # Most TSV is written without quoting, and a quote in it is only a character.
    quoting = delimiter not in "\t|" or bool(_QUOTED_CELL.search(text.head))
    declares = bool(SEPARATOR_LINE.fullmatch(text.head.partition("\n")[0]))
    # A byte order mark is left at the start of a line where files were joined.
    blocks = (block.replace("\n\ufeff", "\n").split("\n") for _, block in text.blocks())
    lines = islice(enumerate(chain.from_iterable(blocks), 1), max(below, declares), None)
    try:
        yield from split_rows(lines, delimiter, is_comment, quoting=quoting)
    except BadRow as bad:
        if "field limit" in str(bad):
            raise InvalidInputError(
                f"{text.name} has a cell of over {csv.field_size_limit():,} characters on line "
                f"{bad.line}. Close its quote, or shorten it."
            ) from None
        raise InvalidInputError(
            f"{text.name} has a stray or unclosed quote in the row on line {bad.line}. Close it, "
            'or write "" for a quote inside a quoted cell.'
        ) from None


def split_rows(
    lines: Iterable[Line],
    delimiter: str,
    is_comment: Callable[[str], object] = lambda line: False,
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


def cells_of(line: str, delimiter: str) -> list[str]:
    """The trimmed cells of one line, even if it has a stray quote."""
    if '"' in line:
        with suppress(BadRow):
            return [cell.strip() for cell in next(split_rows([(1, line)], delimiter))[1]]
    return [cell.strip().strip('"').strip() for cell in line.split(delimiter)]


def is_markdown_rule(cells: Iterable[str]) -> bool:
    return bool(_MARKDOWN_RULE.fullmatch("".join(cells)))


# Titles


def count_titles(rows: Sequence[Row]) -> int:
    """How many of the first rows of a table without a header are titles.

    A title has another width than the rows below, and is a phrase or stands apart from them: by a
    gap, or by a capital that they lack. So is a row that is underlined, ends in a colon, or is
    like `Week 3`.
    """
    shapes = [_Shape.of(cells) for _, cells in rows]
    for count in range(min(MOST_TITLES, len(rows) - 1), 0, -1):
        has_gap = shapes[count - 1].is_marked or _has_gap_above(rows, count)
        if has_gap or 2 * count <= len(rows):
            body = _Body(shapes[count:], has_gap)
            is_underlined = (
                count == 2 and not shapes[1].text.strip("-=*_") and shapes[0].start.istitle()
            )
            if all(map(body.has_title, shapes[is_underlined:count])):
                return count
    return 0


class _Shape(NamedTuple):
    """A row's filled cells as one `text`, and the first run of letters in that.

    `width` runs from its first filled cell to its last, and `cells` counts the empty ones too.
    """

    text: str
    start: str
    width: int
    cells: int
    has_number: bool

    @classmethod
    def of(cls, cells: list[str]) -> _Shape:
        filled = [at for at, cell in enumerate(cells) if cell.strip()]
        text = " ".join(cells[at].strip()[:200] for at in filled)
        start = re.search(r"[^\W\d_]+", text)
        width = filled[-1] - filled[0] + 1 if filled else 0
        has_number = any(re.fullmatch(r"[-+]?\d[\d.,]*", cell.strip()) for cell in cells)
        return cls(text, start[0] if start else "", width, len(cells), has_number)

    @property
    def is_marked(self) -> bool:
        """Whether it is an underline, or ends in a colon."""
        return self.width == 1 and bool(re.search(r":$|^[-=*_]{3,}$", self.text))


class _Body:
    """The rows below some that may be titles. It `has_gap` if something parts it from those."""

    def __init__(self, shapes: list[_Shape], has_gap: bool) -> None:
        self._has_gap = has_gap
        self._is_one_column = 2 * sum(shape.width == 1 for shape in shapes) > len(shapes)
        self._widths = Counter(map(self._width, shapes))
        self._fewest_cells = min(shape.cells for shape in shapes) if len(shapes) > 2 else 0
        # The first row may be a header, which has capitals too.
        has_header = len(shapes) > 3 and shapes[0].text.istitle() and not shapes[0].has_number
        self._starts = [shape.start for shape in shapes[has_header:]]

    def has_title(self, row: _Shape) -> bool:
        if row.is_marked or (row.width == 1 and row.cells < self._fewest_cells):
            return True
        stands_out = self._lacks_capital_of(row.start)
        if stands_out and NUMBERED_PART.search(row.text):
            return True
        is_phrase = row.width == 1 and " " in row.text
        width = self._width(row)
        if row.has_number or width == self._widths.most_common(1)[0][0]:
            return is_phrase and stands_out and self._has_gap
        is_unlike = width not in self._widths
        if is_phrase:
            return is_unlike or stands_out or self._has_gap
        return is_unlike and (stands_out or (self._has_gap and not row.start.islower()))

    def _width(self, row: _Shape) -> int:
        # In one column, it is spaces that make a title wider than the rest.
        return len(row.text.split()) if self._is_one_column else row.width

    def _lacks_capital_of(self, start: str) -> bool:
        """Whether `start` has a capital where these rows have none, or nothing but capitals."""
        if all(map(str.isupper, self._starts)):
            return start.istitle() and not start.isupper()
        return start[:1].isupper() and not any(it[:1].isupper() for it in self._starts)


def _has_gap_above(rows: Sequence[Row], at: int) -> bool:
    """Whether a blank line sets the row `at` apart, in a table that is not spaced throughout."""
    gaps = [
        below - line > 1 + "".join(cells).count("\n")
        for (line, cells), (below, _) in pairwise(rows[at - 1 : at + 6])
    ]
    return gaps[0] and not (gaps[1:] and all(gaps[1:]))


# The header


def terms(heading: object) -> list[str]:
    """The parts of a heading, however it is cased and joined."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(heading)[:200])
    return re.findall(r"[^\W_]+", spaced.lower())


def key(heading: object) -> str:
    """A heading as it is compared: `Due date`, `due_date` and `dueDate` are all `duedate`."""
    return "".join(terms(heading))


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


def named_header(lines: Iterable[Line], headings: Headings, declared: str = "") -> Header | None:
    """The first line that the `declared` delimiter, or else any, cuts into a set of `headings`."""
    for number, line in lines:
        if line.lstrip().startswith(("# ", "{")):
            continue
        # A header of one column has no delimiter, and is most likely that of a CSV file.
        for delimiter in declared or [it for it in DELIMITERS if it in line] or ",":
            cells = cells_of(line, delimiter)
            keys = list(map(key, cells))
            for names in headings:
                if all(name in keys for name in names):
                    return Header(number, delimiter, cells, tuple(map(keys.index, names)))
    return None


# Whole tables


class Table(NamedTuple):
    """`rows` are those below the header or, if that is None, below any titles."""

    header: Header | None
    delimiter: str
    rows: Iterator[Row]


def read_table(text: Text, headings: Headings) -> Table:
    """Read a table whose header, if it has one, holds one of the sets of `headings`.

    Blank rows are left out. Cells are trimmed, and each row has at least as many as the header.
    """
    lines = text.head.split("\n", limits.SAMPLE)[: limits.SAMPLE]
    top = enumerate(lines[:LAST_HEADER_ROW], 1)
    if header := named_header(top, headings, _declared_delimiter(text)):
        rows = rows_of(text, header.delimiter, below=header.line)
        return Table(header, header.delimiter, data_rows(rows, header))
    delimiter = delimiter_of(text, lines)

    def below_titles() -> Iterator[Row]:
        rows = data_rows(rows_of(text, delimiter), None)
        first = list(islice(rows, limits.SAMPLE))
        yield from chain(first[count_titles(first) :], rows)

    return Table(None, delimiter, below_titles())


def data_rows(rows: Iterable[Row], header: Header | None) -> Iterator[Row]:
    """Tidy each row's cells, and leave out the rows that hold no data."""
    headings = header.cells if header else []
    for line, row in rows:
        cells = list(map(unguarded, row))
        is_rule = len(cells) > 2 and is_markdown_rule(cells)
        # The header comes again where files were joined.
        if "".join(cells).strip() and cells != headings and not is_rule:
            yield line, cells + [""] * (len(headings) - len(cells))
