"""From rows of cells to words and frequencies. Tables, counts and JSON all end here.

Start at `read_rows`. It has `headings.py` find the header and `columns.py` pick the columns, both
from the first rows, and then a `_ColumnReader` takes every row.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, tee
from operator import itemgetter

import numpy as np

from ladderdb._ingest.wordlists import frequencies
from ladderdb._ingest.wordlists.collector import TITLE, Collector
from ladderdb._ingest.wordlists.columns import Choice, Column, choose
from ladderdb._ingest.wordlists.frequencies import FrequencyColumn
from ladderdb._ingest.wordlists.headings import cell_at, find_top, names_ranks, position
from ladderdb._ingest.wordlists.wordlist import Frequencies, Wanted
from ladderdb._io import limits
from ladderdb._io.records import too_long
from ladderdb._io.spreadsheet import Truth, unguarded
from ladderdb._io.table import Row
from ladderdb._model.letters import can_be_stored
from ladderdb._model.messages import option, quoted

EXPORT_HEADER = ("word", "frequency", "hidden")
MOST_COLUMNS = 200
_TOTALS = ("Total", "TOTAL", "total", "Totals", "Sum", "SUM")


def read_rows(
    rows: Iterable[Row],
    wanted: Sequence[Wanted],
    into: Collector,
    *,
    delimiter: str = "",
    comment: str = "",
) -> None:
    """Read rows that may start with titles and a header, or have their header in a `comment`."""
    rows = _filled(rows, into)
    if not (first := list(islice(rows, limits.SAMPLE))):
        return
    top = find_top(first, wanted, into, delimiter, comment)
    for line, cells in first[: top.titles]:
        into.skip(TITLE, _shown(cells, delimiter), line)
    _read_columns(top.header, chain(first[top.size :], rows), wanted, into, delimiter)


def read_body(
    header: list[str] | None, rows: Iterable[Row], wanted: Sequence[Wanted], into: Collector
) -> None:
    """Read rows that are all entries. Their header, if they have one, is known."""
    _read_columns(header, _filled(rows, into), wanted, into, "")


def _read_columns(
    header: list[str] | None,
    rows: Iterator[Row],
    wanted: Sequence[Wanted],
    into: Collector,
    delimiter: str,
) -> None:
    first = list(islice(rows, limits.SAMPLE))
    rows = chain(first, rows)
    sample = [cells for _, cells in first]
    width = len(header) if header else _usual_width(sample)
    sample = [cells for cells in sample if not width or len(cells) <= width] or sample
    export = [position(header or (), name) for name in EXPORT_HEADER]
    for each, copy in zip(wanted, tee(rows, len(wanted)) if wanted[1:] else [rows], strict=True):
        numbers = FrequencyColumn(delimiter=delimiter)
        match export:
            case [int(word), int(frequency), int(hidden)] if each.word is None:
                choice = Choice(Column(word), Column(frequency))
                copy = _from_export(copy, header, word, hidden, into)
                if delimiter == ",":
                    numbers = FrequencyColumn(decimal_mark=".")
            case _:
                choice = choose(header, sample, each, into)
        # Extra cells matter only where they could have pushed ours aside.
        most = width if choice.word.at or choice.frequency or width == 1 else None
        _ColumnReader(choice, each, into, numbers, header, most, delimiter).read(copy)


def read_pairs(rows: Iterable[Row], into: Collector, *, counted: bool) -> None:
    """Read rows that are known to be a word and, if they are `counted`, its frequency."""
    choice = Choice(Column(0), Column(1) if counted else None)
    _ColumnReader(choice, Wanted(), into, totals=set()).read(_filled(rows, into))


def _filled(rows: Iterable[Row], into: Collector) -> Iterator[Row]:
    """The rows that are not blank, cut to the columns that can be chosen."""
    for row in rows:
        cells = row[1]
        if size := len("".join(cells).strip()):
            if size >= limits.MAX_LINE:
                raise too_long(into.name)
            yield row if len(cells) <= MOST_COLUMNS else (row[0], cells[:MOST_COLUMNS])


def _usual_width(rows: Sequence[list[str]]) -> int | None:
    for width, count in Counter(map(len, rows)).most_common(1):
        if count >= (0.8 if width > 1 else 1) * len(rows):
            return width
    return None


def _shown(cells: Sequence[str], delimiter: str) -> str:
    return (delimiter or " ").join(cell for cell in cells[:20] if cell.strip())


@dataclass
class _ColumnReader:
    """Gives each row's word and frequency to a `Collector`. A row may have `width` cells."""

    choice: Choice
    wanted: Wanted
    into: Collector
    numbers: FrequencyColumn = field(default_factory=FrequencyColumn)
    header: list[str] | None = None
    width: int | None = None
    delimiter: str = ""
    # Words that may label a row of sums rather than be an entry.
    totals: set[str] = field(default_factory=lambda: set(_TOTALS))

    def read(self, rows: Iterator[Row]) -> None:
        while True:
            # Two lists, since as many pairs would keep the garbage collector busy.
            lines, batch = [], []
            for line, cells in islice(rows, limits.BATCH):
                lines.append(line)
                batch.append(cells)
            if not batch:
                break
            if not self._add_regular(lines, batch):
                self._add_each(zip(lines, batch, strict=True))
        self.into.finish(self._frequencies())

    def _add_regular(self, lines: Sequence[int], rows: Sequence[list[str]]) -> bool:
        """Add a whole batch at once. Returns False, adding nothing, if any row is irregular."""
        word, frequency = self.choice.word, self.choice.frequency
        widths = set(map(len, rows))
        if min(widths) <= max(word.at, frequency.at if frequency else 0):
            return False
        cells = list(map(itemgetter(word.at), rows))
        if Truth in set(map(type, cells)) or (self.width and max(widths) > self.width):
            return False
        words, _ = self.into.trim_all(cells)
        heading = cell_at(self.header or (), word.at).strip()
        if not {"", heading, *self.totals}.isdisjoint(words):
            return False
        if frequency and not self.numbers.extend(list(map(itemgetter(frequency.at), rows))):
            return False
        self.into.add(words, lines, counted=bool(frequency))
        return True

    def _add_each(self, rows: Iterable[Row]) -> None:
        into, frequency = self.into, self.choice.frequency
        words, lines = [], []
        for line, cells in rows:
            cell = cell_at(cells, self.choice.word.at)
            word, count = into.trim(cell), cell_at(cells, frequency.at) if frequency else ""
            # The header comes again where files were joined, and lists side by side end unevenly.
            if cells == self.header or (not word and into.has_columns):
                continue
            if isinstance(cell, Truth):
                where = f" in cell {cell.address}" if cell.address else ""
                into.skip("a truth value, not text", f"{cell.upper()}{where}", line)
            elif reason := self._fault(line, cells, word, count):
                found = line or (None if reason in into.skips else into.find_line(word))
                into.skip(reason, _shown(cells, self.delimiter), found)
            else:
                words.append(word)
                lines.append(line)
        into.add(words, lines, counted=bool(frequency))

    def _fault(self, line: int, cells: list[str], word: str, count: str) -> str | None:
        """Why a row is to be skipped. If it is not, its frequency has been taken."""
        if not word:
            return "no word in its place"
        if self.width and "".join(cells[self.width :]).strip():
            self._refuse_split_number(line, cells, word)
            return "more cells than the other rows"
        if word in self.totals:
            self.totals.remove(word)
            texts = sum(bool(it.strip()) and frequencies.number(it) is None for it in cells)
            if texts == 1 and self.numbers.sums_to(count):
                return "a total"
        if self.choice.frequency and not self.numbers.append(count):
            return "its frequency is not a number"
        return None

    def _refuse_split_number(self, line: int, cells: list[str], word: str) -> None:
        frequency = self.choice.frequency
        if self.delimiter != "," or not frequency or not self.into.is_word(word):
            return
        if all(cell_at(cells, frequency.at + n).strip().isdecimal() for n in (0, 1)):
            raise self.into.error(
                f"has more cells on line {line} than elsewhere: {quoted(_shown(cells, ','))}. "
                "Put quotes around numbers that hold a comma, or save them without it."
            )

    def _frequencies(self) -> Frequencies | None:
        """The whole column of numbers, unless it proves to hold something else."""
        into, choice, wanted = self.into, self.choice, self.wanted
        if choice.frequency is None:
            return None
        values = self.numbers.settled(into)
        if choice.certain or np.isnan(values).all():
            return values
        word, ranked = choice.word.argument, option("ranked", True)
        ignore, insist = wanted.option(word, ""), wanted.option(word, choice.frequency.argument)
        if len(values) > 1 and (np.all(values == 1) or np.all(values == 0)):
            into.note(f"every number is {values[0]:.0f}, so none was taken as a frequency.")
            return None
        if frequencies.is_serial(values) or any(map(names_ranks, wanted.under)):
            into.note(
                "its numbers look like ranks or serial numbers and were left out. "
                f"Use {ranked} if the commonest word is first, or {insist} if they are frequencies."
            )
            return None
        if frequencies.only_rises(values):
            if frequencies.rises_like_ranks(values):
                raise into.error(
                    "has numbers that only rise, so they could be ranks or frequencies. Give "
                    f"{insist} for frequencies, {ranked} for ranks, or {ignore} to leave them out.",
                    "ranked",
                    "column",
                )
            into.note(
                "its numbers only rise, and were read as frequencies: the last word is the "
                f"commonest. If they are ranks, give {ranked}."
            )
        return values


def _from_export(
    rows: Iterable[Row], header: list[str] | None, word_at: int, mark_at: int, into: Collector
) -> Iterator[Row]:
    """The rows of our own CSV export, whose hidden words are recorded as they pass."""
    for line, cells in rows:
        if cell_at(cells, word_at).startswith("'"):
            cells[word_at] = unguarded(cells[word_at])
        mark = cell_at(cells, mark_at).strip().lower()
        if mark in ("true", "yes", "1"):
            word = into.letters.normalize(into.trim(cell_at(cells, word_at)))
            if word and can_be_stored(word) and not into.letters.too_long(word):
                into.words.hidden.add(word)
        elif mark not in ("false", "", "no", "0") and cells != header:
            where = f" on line {line}" if line else ""
            raise into.error(
                f"has {quoted(mark)} under 'hidden'{where}. Write true or false, or leave the "
                f"column out with {option('column', 'word,frequency')}.",
                "column",
            )
        yield line, cells
