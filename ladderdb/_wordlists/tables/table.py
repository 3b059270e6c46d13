"""Rows of cells into entries, whichever format the rows came from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import cast

import numpy as np

from ladderdb._model.messages import option, quoted
from ladderdb._wordlists.collector import Batch, Collector, LineOf
from ladderdb._wordlists.tables.columns import Choice
from ladderdb._wordlists.tables.frequencies import (
    FrequencyColumn,
    is_blank,
    is_serial,
    number,
    only_rises,
    rises_like_ranks,
)
from ladderdb._wordlists.tables.headings import Row, cell_at, names_ranks
from ladderdb._wordlists.wordlist import Frequencies


@dataclass
class Table:
    """Takes rows once their columns are chosen."""

    choice: Choice
    into: Collector
    column: FrequencyColumn = field(default_factory=FrequencyColumn)
    header: Row | None = None
    width: int | None = None
    delimiter: str = ""
    # Words that may label a row of sums rather than be an entry.
    totals: set[str] = field(default_factory=set)
    # How the option `column` would name the two columns, if not by their positions.
    names: tuple[str, str] | None = None

    def read(self, batches: Iterable[Batch]) -> None:
        for rows, line_of in batches:
            if not self._add_regular(rows, line_of):
                self._add_each(rows, line_of)
        self.into.finish(self._frequencies())

    def _add_regular(self, rows: Sequence[Row], line_of: LineOf) -> bool:
        """Take a batch a column at a time, if no row of it needs a closer look."""
        word_at, frequency_at = self.choice.word, self.choice.frequency
        widths = set(map(len, rows))
        if not widths or min(widths) <= max(word_at, frequency_at or 0):
            return False
        cells = list(map(itemgetter(word_at), rows))
        if set(map(type, cells)) != {str} or (self.width and max(widths) > self.width):
            return False
        words, _ = self.into.trim_all(cast("list[str]", cells))
        heading = str(cell_at(self.header or (), word_at)).strip()
        if not {"", heading, *self.totals}.isdisjoint(words):
            return False
        numbered = frequency_at is not None
        if numbered and not self.column.extend(list(map(itemgetter(frequency_at), rows))):
            return False
        self.into.add(words, line_of, numbered=numbered)
        return True

    def _add_each(self, rows: Sequence[Row], line_of: LineOf) -> None:
        word_at, frequency_at = self.choice.word, self.choice.frequency
        trim, append, width = self.into.trim, self.column.append, self.width
        words, places = [], []
        for at, row in enumerate(rows):
            word = row[word_at] if word_at < len(row) else None
            cell = None if frequency_at is None else cell_at(row, frequency_at)
            if not isinstance(word, str) or not (word := trim(word)):
                reason = "no word in its place" if not all(map(is_blank, row)) else ""
            elif row == self.header:  # again, where files were joined
                reason = ""
            elif width and len(row) > width and not all(map(is_blank, row[width:])):
                self._refuse_split_number(row, line_of(at))
                reason = "more cells than the other rows"
            elif word in self.totals and self._is_total(word, cell, row):
                reason = "a total"
            elif frequency_at is not None and not append(cell):
                reason = "its frequency is not a number"
            else:
                words.append(word)
                places.append(at)
                continue
            if reason:
                line = None if reason in self.into.skips else line_of(at)
                self.into.skip(reason, self.shown(row), line)
        self.into.add(words, lambda n: line_of(places[n]), numbered=frequency_at is not None)

    def shown(self, row: Row) -> str:
        cells = (_shown(cell) for cell in row[:20] if not is_blank(cell))
        return (self.delimiter or " ").join(cells)

    def _is_total(self, word: str, cell: object, row: Row) -> bool:
        self.totals.remove(word)
        texts = sum(not is_blank(other) and number(other) is None for other in row)
        return texts == 1 and self.column.sums_to(cell)

    def _refuse_split_number(self, row: Row, line: int | None) -> None:
        at = self.choice.frequency
        if self.delimiter != "," or at is None or not self.into.is_word(str(row[self.choice.word])):
            return
        if all(str(cell_at(row, n)).strip().isdecimal() for n in (at, at + 1)):
            raise self.into.error(
                f"has more cells on line {line} than elsewhere: {quoted(self.shown(row))}. "
                "Put quotes around numbers that hold a comma, or save them without it."
            )

    def _frequencies(self) -> Frequencies | None:
        """The whole column of numbers, unless it proves to hold something else."""
        into, choice = self.into, self.choice
        if choice.frequency is None:
            return None
        values = self.column.settled(into)
        if choice.certain:
            return values
        word, frequency = self.names or (str(choice.word + 1), str(choice.frequency + 1))
        ignore, insist = into.column_option(word, ""), into.column_option(word, frequency)
        if len(values) > 1 and (np.all(values == 1) or np.all(values == 0)):
            into.note(f"every number is {values[0]:.0f}, so none was taken as a frequency.")
        elif is_serial(values) or (any(map(names_ranks, into.keys)) and np.isfinite(values).any()):
            into.note(
                "its numbers look like ranks or serial numbers and were left out. "
                f"Use {option('ranked', True)} if the commonest word is first, or {insist} if "
                "they are frequencies."
            )
        elif (rising := only_rises(values)) and rises_like_ranks(values):
            raise into.error(
                "has numbers that only rise, so they could be ranks or frequencies. Give "
                f"{insist} for frequencies, {option('ranked', True)} for ranks, or {ignore} to "
                "leave them out."
            )
        else:
            if rising:
                into.note(
                    "its numbers only rise, and were read as frequencies: the last word is the "
                    f"commonest. If they are ranks, give {option('ranked', True)}."
                )
            return values
        return None


def _shown(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return "[...]" if isinstance(cell, list) else "{...}"
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
