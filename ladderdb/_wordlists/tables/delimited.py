"""CSV, TSV and columns with spaces between, as rows."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, groupby, pairwise
from operator import itemgetter

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Batch, Collector
from ladderdb._wordlists.formats.lines import comment_marks
from ladderdb._wordlists.source.text import Text
from ladderdb._wordlists.tables import syntax
from ladderdb._wordlists.tables.csvexport import EXPORT_HEADER
from ladderdb._wordlists.tables.frequencies import number
from ladderdb._wordlists.tables.headings import is_known
from ladderdb._wordlists.tables.layout import is_markdown_rule, read_table
from ladderdb._wordlists.tables.syntax import DELIMITERS, Numbered

_NUMBER = r"[-+−]?(?:\d{1,3}(?:[ \xa0\u2009\u202f]\d{3}){1,6}(?:[.,]\d+)?|[.\d][-+.,'’_\deE]*%?)"
_WORD_FIRST = re.compile(rf"(.*?\S)(?:\s*[:=]\s*|\s+-\s+|\s+)({_NUMBER})")
_NUMBER_FIRST = re.compile(rf"({_NUMBER})[):]?\s+(\S.*)")
_LONGEST_PAIR = 3000
_QUOTED_CELL = re.compile(r'(?m)(?:^|[\t|])"(?:[^"\t]|"")+"(?:[\t|]|$)')


def read_delimited(text: Text, into: Collector, delimiter: str) -> None:
    rows = _rows(text, into, delimiter)
    comment = _last_comment(text, into)
    try:
        for table in _markdown_tables(rows) if delimiter == "|" else [rows]:
            into.word_ends_at = None if '"' in text.head else delimiter
            read_table(batches_of(table), into, delimiter=delimiter, comment=comment)
    except syntax.BadRow as bad:
        raise _explained(bad, into) from None


def _markdown_tables(rows: Numbered) -> Iterator[Numbered]:
    """Cut the rows before each header but the first. A header has a gap above and a rule below."""

    def with_table_numbers() -> Iterator[tuple[int, tuple[int, list[str]]]]:
        headers = 0
        joined_at = None  # the line that would go on with the table above
        for row, (_, below) in pairwise(chain(rows, [(0, [])])):
            line, cells = row
            if line != joined_at and is_markdown_rule(below):
                headers += 1
            joined_at = line + 1 if len(cells) > 1 else None
            yield max(headers, 1), row

    for _, table in groupby(with_table_numbers(), key=itemgetter(0)):
        yield (row for _, row in table)


def read_counts(text: Text, into: Collector, sample: list[str], titles: int) -> None:
    split = _pair_splitter(sample, into) or str.split
    marks = comment_marks(into)
    rows = (
        (at, split(line))
        for first, block in text.blocks()
        for at, line in enumerate(map(into.trim, block.split("\n")), first)
        if line and at > titles and not line.startswith(marks)
    )
    read_table(batches_of(rows), into, comment=_last_comment(text, into))


def _last_comment(text: Text, into: Collector) -> str:
    """The last of the comments that a source opens with, without its mark."""
    marks, comment = comment_marks(into), ""
    for line in filter(None, map(into.trim, text.head.split("\n", limits.SAMPLE)[:-1])):
        if not line.startswith(marks):
            break
        comment = line.lstrip("#/").strip(" -=") or comment
    return comment


def batches_of(rows: Numbered) -> Iterator[Batch]:
    batch: list[list[str]] = []
    lines: list[int] = []
    size = 0
    for line, row in rows:
        if filled := len("".join(row).strip()):
            batch.append(row)
            lines.append(line)
            size += filled + 8 * len(row)
            if len(batch) == limits.BATCH or size > 16 * limits.BLOCK:
                yield batch, lines.__getitem__
                batch, lines, size = [], [], 0
    if batch:
        yield batch, lines.__getitem__


def _rows(text: Text, into: Collector, delimiter: str) -> Numbered:
    export = text.head.startswith(",".join(EXPORT_HEADER) + "\n")
    marks = () if export else comment_marks(into)
    # Most TSV is written without quoting, and a quote in it is only a character.
    literal = delimiter in "\t|" and not _QUOTED_CELL.search(text.head)

    def lines() -> Iterator[tuple[int, str]]:
        for first, block in text.blocks():
            block = block.replace("\n\ufeff", "\n")
            texts = (block if export else syntax.without_padding(block, delimiter)).split("\n")
            if first == 1 and syntax.SEPARATOR_LINE.fullmatch(texts[0]):
                first, texts = 2, texts[1:]
            yield from enumerate(texts, first)

    def is_comment(line: str) -> bool:
        return line.startswith(marks) and line[1:2] != delimiter

    return syntax.numbered_rows(lines(), delimiter, is_comment, quoting=not literal)


def _explained(bad: syntax.BadRow, into: Collector) -> InvalidInputError:
    if "field limit" in str(bad):
        return into.error(
            f"has a cell of over {csv.field_size_limit():,} characters on line {bad.line}. "
            "Close its quote, or shorten it."
        )
    return into.error(
        f'has a stray or unclosed quote in the row on line {bad.line}. Close it, or write "" '
        f"for a quote inside a quoted cell; {option('format', 'text')} reads a word a line "
        "without quoting."
    )


def _word_first(line: str) -> list[str] | None:
    head, _, last = line.rpartition(" ")
    if last.isdecimal() and head.replace("'", "").isalpha():
        return [head, last]
    return _match(_WORD_FIRST, line)


def _number_first(line: str) -> list[str] | None:
    return _match(_NUMBER_FIRST, line)


def _match(pair: re.Pattern[str], line: str) -> list[str] | None:
    found = pair.fullmatch(line) if len(line) < _LONGEST_PAIR else None
    return list(found.groups()) if found else None


def looks_like_counts(sample: list[str], into: Collector) -> bool:
    """Whether most lines are a word and a number, or as many columns with a number among them."""
    if _pair_splitter(sample, into):
        return True
    rows = [line.split() for line in sample]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    fitting = sum(
        len(row) == width
        and any(number(cell) is not None for cell in row)
        and any(map(into.is_word, row))
        and not any(cell[-1] in DELIMITERS or cell[0] in DELIMITERS for cell in row)
        for row in rows
    )
    return len(rows) > 1 and 2 * fitting > len(rows)


def _pair_splitter(sample: list[str], into: Collector) -> Callable[[str], list[str]] | None:
    """How to split lines that are a word and one number, either of which may hold spaces."""
    sample = [line for line in sample if not _is_header(line)]
    for split, word_at in ((_word_first, 0), (_number_first, 1)):
        pairs = [
            pair for pair in map(split, sample) if pair and number(pair[1 - word_at]) is not None
        ]
        fitting = [pair for pair in pairs if into.is_word(pair[word_at].replace("'", ""))]
        # If every number has a space, "cat 1 234" may as well be two numbers.
        if all(" " in pair[1 - word_at] for pair in fitting):
            continue
        # Words may lack a number, but one "catch 22" does not make a list of counts.
        bare = sum(map(into.is_word, sample))
        few_bare = len(fitting) > 1 and 4 * len(fitting) >= len(sample)
        # Among enough single words, "ice cream 7" is a phrase and not three columns.
        enough = 4 * len(fitting) >= len(sample)
        phrases = sum(_is_phrase(pair[word_at], into) for pair in pairs) if enough else 0
        if 2 * len(fitting) > len(sample) - phrases - (bare if few_bare else 0):
            return partial(_cells, split, word_at)
    return None


def _is_phrase(text: str, into: Collector) -> bool:
    return " " in text and not into.is_word(text) and into.is_word(re.sub("[-' ]", "", text))


def _cells(split: Callable[[str], list[str] | None], word_at: int, line: str) -> list[str]:
    """A line that is no pair is a header, or else a word without a number."""
    if cells := split(line):
        return cells
    if _is_header(line):
        return line.split()
    return ["", line] if word_at else [line]


def _is_header(line: str) -> bool:
    cells = line.split(maxsplit=2)
    return len(cells) == 2 and all(map(is_known, cells))
