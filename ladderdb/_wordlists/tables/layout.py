"""Where the titles, the header and the body of a table are."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from ladderdb._model.messages import quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import TITLE, Batch, Collector
from ladderdb._wordlists.tables.columns import Choice, choose
from ladderdb._wordlists.tables.csvexport import export_columns, from_export
from ladderdb._wordlists.tables.frequencies import FrequencyColumn, is_blank
from ladderdb._wordlists.tables.headings import (
    Row,
    cell_at,
    find_header,
    header_in_comment,
    heads_a_list,
    note_possible_heading,
)
from ladderdb._wordlists.tables.table import Table

_TOTALS = ("Total", "TOTAL", "total", "Totals", "Sum", "SUM")
_MARKDOWN_RULE = re.compile(r"(?:\s*+:?-++:?)+\s*")


def sample_of(rows: Sequence[Row]) -> list[Row]:
    return [*rows[: limits.SAMPLE], *rows[limits.SAMPLE :: 50]]


def read_table(
    batches: Iterator[Batch], into: Collector, *, delimiter: str = "", comment: str = ""
) -> None:
    """Read rows, none of them blank, that may start with titles and a header.

    `comment` is the one just above them, which may be their header.
    """
    rows, line_of = next(batches, ([], lambda at: None))
    if not rows:
        return
    ruled = _above_rule(rows) if delimiter == "|" else None
    header_at = _header_of(rows, into) if ruled is None else ruled
    if header_at is None:
        header, start = header_in_comment(comment, rows), _count_titles(rows)
    else:
        header, start = rows[header_at], header_at + 1 + (ruled is not None)
    if header:
        into.word_ends_at = None
    body = rows[start:]
    batches = chain([(body, lambda at: line_of(at + start))], batches)
    if header and into.wanted.word is None and (places := export_columns(header)):
        column = FrequencyColumn(decimal_mark="." if delimiter == "," else "", delimiter=delimiter)
        table = Table(Choice(places[0], places[1], certain=True), into, column, width=len(header))
        batches = (from_export(batch, header, places, into) for batch in batches)
    else:
        sample = sample_of(body)
        width = len(header) if header else _usual_width(sample)
        fitting = [row for row in sample if not width or len(row) <= width]
        choice = choose(header, fitting or sample, into)
        table = Table(choice, into, FrequencyColumn(delimiter=delimiter))
        # Extra cells matter only where they could have pushed ours aside.
        if choice.word or choice.frequency is not None or width == 1:
            table.width = width
        if choice.word or choice.frequency is not None:
            into.word_ends_at = None
    table.header, table.delimiter, table.totals = header, delimiter, set(_TOTALS)
    for at in range(start if header_at is None else header_at):
        into.skip(TITLE, table.shown(rows[at]), line_of(at))
    table.read(batches)


def _above_rule(rows: Sequence[Row]) -> int | None:
    """Which row is the header of a Markdown table."""
    prose = next((at for at, row in enumerate(rows) if len(row) > 1), 0)
    below = rows[1 : max(10, prose + 2)]
    return next((at for at, row in enumerate(below) if is_markdown_rule(row)), None)


def is_markdown_rule(row: Row) -> bool:
    return bool(_MARKDOWN_RULE.fullmatch("".join(map(str, row))))


def _header_of(rows: Sequence[Row], into: Collector) -> int | None:
    found = find_header(rows[: limits.SAMPLE], into)
    filled = {at for row in rows[:50] for at, cell in enumerate(row) if not is_blank(cell)}
    if found is not None or len(filled) != 1 or into.wanted.word is not None:
        return found
    # With one column nothing below tells a heading from the word "word".
    (only,) = filled
    for at, row in enumerate(rows[:10]):
        heading = str(cell_at(row, only) or "").strip()
        if heads_a_list(heading):
            keep = into.column_option(str(only + 1))
            into.note(f"{quoted(heading)} was read as a heading. {keep} keeps it as a word.")
            return at
        if into.is_word(heading):
            note_possible_heading(heading, into)
            break
    return None


def _count_titles(rows: Sequence[Row]) -> int:
    """How many rows of one cell stand above a table whose every other row has more."""
    single = [len(row) == 1 for row in rows[: limits.SAMPLE]]
    count = single.index(False) if False in single else 0
    return count if count <= 5 and len(rows) - count > 2 and not any(single[count:]) else 0


def _usual_width(rows: Sequence[Row]) -> int | None:
    width, count = Counter(map(len, rows)).most_common(1)[0]
    return width if count >= 0.8 * len(rows) and (width > 1 or count == len(rows)) else None
