"""Reading the pairs of a batch as they arrive: typed lines, or a spreadsheet's rows."""

from __future__ import annotations

import codecs
import csv
from collections import deque
from collections.abc import Iterator
from io import BufferedReader
from typing import NamedTuple

from ladderdb._wordlists import table as syntax
from ladderdb._wordlists.source import ESCAPE, encoding_of

_CHUNK = 1 << 18
# Far above two of the longest words. The rest of a longer line is dropped, to bound memory.
_LONGEST_LINE = 10_000
# How many lines a quoted cell may span before its quote counts as a stray one.
_LONGEST_CELL = 100
_HEADINGS = (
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

# A pair's line number and its words. Any count of them but two is for the solver to refuse.
Pair = tuple[int, list[str]]


class _Line(NamedTuple):
    number: int
    text: str


class _Header(NamedTuple):
    delimiter: str
    cells: list[str]
    start: int
    end: int


def chunks(stream: BufferedReader) -> Iterator[tuple[int, list[Pair]]]:
    """The size of what has arrived, and its pairs. Blanks and # lines are none."""
    # Not io.TextIOWrapper, which cannot tell whether reading one more line would wait, and does
    # wait after a carriage return. A bad byte becomes a character that no word holds.
    decode = codecs.getincrementaldecoder(encoding_of(stream.peek(4)))(ESCAPE).decode
    table = _PairTable()
    rest, count, after_return, data = "", 0, False, b"."
    while data:
        data = stream.read1(_CHUNK)
        text = decode(data) if data else decode(b"", final=True) + "\n"
        whole = rest + (text.removeprefix("\n") if after_return else text)
        after_return = text.endswith("\r")
        *texts, rest = whole.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        rest = rest[:_LONGEST_LINE]
        lines = [_Line(at, line.lstrip("\ufeff")) for at, line in enumerate(texts, count + 1)]
        count += len(lines)
        yield len(data), list(table.pairs(lines, ended=not data))


class _PairTable:
    """Until a header names the columns, each line stands alone and is never kept waiting."""

    def __init__(self) -> None:
        self._declared = ""
        self._header: _Header | None = None
        # The lines of a row whose quoted cell is not closed yet.
        self._waiting: list[_Line] = []

    def pairs(self, lines: list[_Line], *, ended: bool) -> Iterator[Pair]:
        first = lines[0].text if lines and lines[0].number == 1 else ""
        if declared := syntax.SEPARATOR_LINE.fullmatch(first):
            self._declared, lines = declared[1], lines[1:]
        if self._header is None:
            for at, line in enumerate(lines):
                if line.number > syntax.LAST_HEADER_ROW:
                    break
                if header := _as_header(line.text, self._declared or syntax.DELIMITERS):
                    # Whatever else stands above a header is a title.
                    above = [it for it in lines[:at] if _is_two_words(it.text, header.delimiter)]
                    yield from self._each_alone(above)
                    self._header, lines = header, lines[at + 1 :]
                    break
        if self._header is None:
            yield from self._each_alone(lines)
        else:
            header = self._header
            for number, row in self._rows(self._waiting + lines, header.delimiter, ended):
                cells = [cell.strip() for cell in row]
                pair = [cells[at] for at in (header.start, header.end) if at < len(cells)]
                # The header comes again where files were joined.
                if any(pair) and cells != header.cells:
                    yield number, list(filter(None, pair))

    def _each_alone(self, lines: list[_Line]) -> Iterator[Pair]:
        for number, text in lines:
            if not _is_comment(text) and (words := _words(text, self._declared)):
                yield number, words

    def _rows(self, lines: list[_Line], delimiter: str, ended: bool) -> syntax.Numbered:
        """As `load` reads them, except that a stray quote costs its own line only."""
        self._waiting = []
        unread = deque(lines)
        while unread:
            texts = ((at, syntax.without_padding(text, delimiter)) for at, text in unread)
            try:
                yield from syntax.numbered_rows(
                    texts, delimiter, _is_comment, most_lines=_LONGEST_CELL
                )
                return
            except syntax.BadRow as bad:
                while unread[0].number < bad.line:
                    unread.popleft()
                if bad.unfinished and not ended:
                    self._waiting = list(unread)
                    return
                yield bad.line, _cells(unread.popleft().text, delimiter)


def _is_comment(text: str) -> bool:
    """Markdown's fences come along when pairs are pasted."""
    return text.lstrip().startswith(("#", "```"))


def _cells(text: str, delimiter: str) -> list[str]:
    try:
        cells = next(syntax.rows_of([syntax.without_padding(text, delimiter)], delimiter))
    except csv.Error:
        cells = [cell.strip().strip('"') for cell in text.split(delimiter)]
    return [cell.strip() for cell in cells]


def _words(text: str, declared: str) -> list[str]:
    """A tab, comma or semicolon wins over a space, which a word may hold."""
    for delimiter in declared + "\t,;":
        if delimiter in text:
            cells = list(filter(None, _cells(text, delimiter)))
            # Beside a pair, a number is a row's number or its steps.
            words = [cell for cell in cells if not cell.isdecimal()]
            return words if len(words) == 2 else cells
    return text.split()


def _is_two_words(text: str, delimiter: str) -> bool:
    words = list(filter(None, _cells(text, delimiter)))
    return len(words) == 2 and all(map(str.isalpha, words))


def _as_header(text: str, delimiters: str) -> _Header | None:
    for delimiter in delimiters:
        cells = _cells(text, delimiter)
        names = ["".join(syntax.terms(cell)) for cell in cells]
        for start, end in _HEADINGS:
            if start in names and end in names and not text.lstrip().startswith("# "):
                # Alone on a line, two words of one length are a ladder that someone wants.
                if len(start) == len(end) and _is_two_words(text, delimiter):
                    return None
                return _Header(delimiter, cells, names.index(start), names.index(end))
    return None
