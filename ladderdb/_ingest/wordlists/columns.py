"""Word lists with columns: CSV, TSV, workbooks, and a word and its count on each line.

Start at `read_rows`. It finds the header, has `choose` pick the columns of words and frequencies
from a sample, and gives all the rows to a `RowReader`. Where two columns would fit equally well, it
refuses, and names the option that settles it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby, pairwise, takewhile
from operator import itemgetter
from typing import cast

import numpy as np

from ladderdb._ingest.wordlists import collector
from ladderdb._ingest.wordlists.collector import TITLE, Batch, Collector, LineOf
from ladderdb._ingest.wordlists.frequencies import (
    FrequencyColumn,
    is_blank,
    is_nothing,
    is_serial,
    number,
    only_rises,
    rises_like_ranks,
)
from ladderdb._ingest.wordlists.wordlist import Frequencies
from ladderdb._io import limits
from ladderdb._io.source import Text
from ladderdb._io.table import (
    DELIMITERS,
    LAST_HEADER_ROW,
    BadRow,
    find_header,
    is_markdown_rule,
    key,
    numbered_lines,
    split_rows,
    terms,
    unguarded,
    uses_quotes,
)
from ladderdb._model.errors import AdviceError, InvalidInputError
from ladderdb._model.letters import can_be_stored
from ladderdb._model.messages import option, quoted

Numbered = Iterator[tuple[int, list[str]]]

_NUMBER = r"[-+−]?(?:\d{1,3}(?:[ \xa0\u2009\u202f]\d{3}){1,6}(?:[.,]\d+)?|[.\d][-+.,'’_\deE]*%?)"
_WORD_FIRST = re.compile(rf"(.*?\S)(?:\s*[:=]\s*|\s+-\s+|\s+)({_NUMBER})")
_NUMBER_FIRST = re.compile(rf"({_NUMBER})[):]?\s+(\S.*)")
_LONGEST_PAIR = 3000


# From text to rows


def read_delimited(text: Text, into: Collector, delimiter: str) -> None:
    rows = _rows(text, into, delimiter)
    comment = _last_comment(text, into)
    try:
        for table in _markdown_tables(rows) if delimiter == "|" else [rows]:
            into.word_ends_at = None if '"' in text.head else delimiter
            read_rows(batches_of(table), into, delimiter=delimiter, comment=comment)
    except BadRow as bad:
        raise _explained(bad, into.name) from None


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
    """Read lines of a word and its count, parted by spaces. The first `titles` are left out."""
    split = _pair_splitter(sample, into) or str.split
    marks = into.comment_marks
    rows = (
        (at, split(line))
        for first, block in text.blocks()
        for at, line in enumerate(map(into.trim, block.split("\n")), first)
        if line and at > titles and not line.startswith(marks)
    )
    read_rows(batches_of(rows), into, comment=_last_comment(text, into))


def _last_comment(text: Text, into: Collector) -> str:
    """The last of the comments that a source opens with, without its mark."""
    marks, comment = into.comment_marks, ""
    for line in filter(None, map(into.trim, text.head.split("\n", limits.SAMPLE)[:-1])):
        if not line.startswith(marks):
            break
        comment = line.lstrip("#/").strip(" -=") or comment
    return comment


def batches_of(rows: Numbered) -> Iterator[Batch]:
    """Group numbered rows into batches of a bounded size, leaving out blank rows."""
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
    marks = () if export else into.comment_marks

    def is_comment(line: str) -> bool:
        return line.startswith(marks) and line[1:2] != delimiter

    quoting = uses_quotes(text, delimiter)
    return split_rows(numbered_lines(text), delimiter, is_comment, quoting=quoting)


def _explained(bad: BadRow, name: str) -> InvalidInputError:
    if bad.is_too_long:
        return InvalidInputError(f"{bad.explained(name)}.")
    cure = f"{option('format', 'text')} reads a word a line without quoting"
    return AdviceError(f"{bad.explained(name)}; {cure}.", "format")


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
    """Whether most lines are a word and a number, or equally many fields that include both."""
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
    """Split a line into word and number. If that fails, it is a header or a word alone."""
    if cells := split(line):
        return cells
    if _is_header(line):
        return line.split()
    return ["", line] if word_at else [line]


def _is_header(line: str) -> bool:
    cells = line.split(maxsplit=2)
    return len(cells) == 2 and all(map(is_known, cells))


# Titles and the header

_TOTALS = ("Total", "TOTAL", "total", "Totals", "Sum", "SUM")


def sample_of(rows: Sequence[Row]) -> list[Row]:
    """The first rows, and every fiftieth after them."""
    return [*rows[: limits.SAMPLE], *rows[limits.SAMPLE :: 50]]


def read_rows(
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
        table = RowReader(
            Choice(places[0], places[1], certain=True), into, column, width=len(header)
        )
        batches = (from_export(batch, header, places, into) for batch in batches)
    else:
        sample = sample_of(body)
        width = len(header) if header else _usual_width(sample)
        fitting = [row for row in sample if not width or len(row) <= width]
        choice = choose(header, fitting or sample, into)
        table = RowReader(choice, into, FrequencyColumn(delimiter=delimiter))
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
    """The position of a Markdown table's header: the row above the line of dashes."""
    prose = next((at for at, row in enumerate(rows) if len(row) > 1), 0)
    below = rows[1 : max(10, prose + 2)]
    return next((at for at, row in enumerate(below) if is_markdown_rule(row)), None)


def _header_of(rows: Sequence[Row], into: Collector) -> int | None:
    names = [it for it in (into.wanted.word, into.wanted.frequency) if it and not it.isdecimal()]
    tests = [partial(_is_asked_for, name) for name in names] + [partial(_names_the_words, into)]
    found = find_header(rows[: limits.SAMPLE], *tests, _is_last_above_numbers)
    filled = {at for row in rows[:50] for at, cell in enumerate(row) if not is_blank(cell)}
    if found is not None or len(filled) != 1 or into.wanted.word is not None:
        return found
    # In a table of one column, only the first cell itself can show that it is a heading.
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


# What a heading says of its column

Row = Sequence[object]

# Usual headings for the column of words and for that of frequencies. In each tuple, a heading of an
# earlier string wins over one of a later string.
WORD = (
    "word words wort mot palabra palavra parola woord słowo слово kelime λέξη",
    "wordform headword spelling term token lemma entry unigram ngram",
    "text name answer string w",
)
FREQUENCY = (
    "frequency frequencies freq häufigkeit fréquence frecuencia frequência frequenza частота",
    "count counts cnt occurrences anzahl freqcount",
    "zipf score weight popularity probability usage",
)
_RANK = "rank ranks ranked ranking rankings rang rarity rareness obscurity"
_NOT_FREQUENCY = (
    f"{_RANK} id idx index no nr row line position order serial unnamed dice "
    "length len letters syllables year date page level difficulty"
)
# A count or a score may be of anything. Such a heading names a frequency only if its other words
# are all in `_OF_USE`, as in "word count", or if one of them is in `FREQUENCY`.
_MEASURES = "count counts cnt score weight"
_OF_USE = "word words lemma token term total raw corpus use play n of per million log"
# These head a list of one column, but say too little to choose between several. R writes "x".
_LONE = "answers solution solutions guess guesses names terms wordlist vocabulary value x"
_OTHER = "definition meaning gloss translation description pos type category notes example hidden"


def word_grade(heading: object) -> int | None:
    """How surely a heading names the column of words: 0 is surest, and None is not at all."""
    name = key(heading)
    return next((grade for grade, names in enumerate(WORD) if name in names.split()), None)


def frequency_grade(heading: object) -> int | None:
    """As `word_grade`, for frequencies. "Word count" has a grade; "frequency rank" has none."""
    parts = terms(heading)
    if is_not_frequency(heading):
        return None
    for grade, names in enumerate(FREQUENCY):
        if set(parts) & set(names.split()):
            return grade
    return None


def is_plain_frequency(heading: object) -> bool:
    """Whether a heading names a frequency or a count, and nothing that could narrow its sense."""
    plain = f"{' '.join(FREQUENCY)} {_OF_USE}".split()
    return frequency_grade(heading) in (0, 1) and set(terms(heading)) <= set(plain)


def is_not_frequency(heading: object) -> bool:
    parts = set(terms(heading))
    if not parts or parts & {*_NOT_FREQUENCY.split(), "letter", "syllable"}:
        return True
    beside = parts - set(_MEASURES.split())
    of_use = beside <= set(_OF_USE.split()) or beside & set(" ".join(FREQUENCY).split())
    return beside != parts and not of_use


def names_ranks(heading: object) -> bool:
    """Whether a heading is that of numbers that are lowest for the commonest word."""
    return not set(terms(heading)).isdisjoint(_RANK.split())


def heads_a_list(heading: object) -> bool:
    """Whether the first cell of a table's only column is a usual heading for words."""
    return word_grade(heading) is not None or key(heading) in _LONE.split()


def note_possible_heading(first: str, into: Collector) -> None:
    into.note(
        f"{quoted(first)} at the top was read as a word. "
        f"If it is a heading, give {into.column_option(first)}."
    )


def is_known(heading: object) -> bool:
    """Whether a cell is a usual heading for any column of a word list."""
    return (
        word_grade(heading) is not None
        or frequency_grade(heading) is not None
        or bool(set(terms(heading)) & set(f"{_NOT_FREQUENCY} {_MEASURES} {_OTHER}".split()))
    )


def is_about_words(heading: object) -> bool:
    """Whether a heading is that of text about the words, such as their definitions."""
    return key(heading) in _OTHER.split()


def position(header: Row, name: str) -> int | None:
    """Where a header has `name`, preferring its exact case."""
    names = [str(cell).strip() for cell in header]
    if name in names:
        return names.index(name)
    return next((at for at, known in enumerate(names) if known.lower() == name.lower()), None)


def cell_at(row: Row, at: int) -> object:
    return row[at] if at < len(row) else None


def _is_asked_for(name: str, rows: Sequence[Row], at: int) -> bool:
    return position(rows[at], name) is not None


def _names_the_words(into: Collector, rows: Sequence[Row], at: int) -> bool:
    """Whether the row `at` is a header that names the column of words.

    A cell such as `word` could also be an entry, so the rest of the row must look like headings
    too.
    """
    row, filled = rows[at], _filled(rows[at])
    if _has_number(filled):
        return False
    if len(filled) < 2:
        # A row number's column often has no heading.
        return any(map(heads_a_list, filled)) and is_blank(row[0]) and _numeric(rows[at + 1 :], 0)
    if all(word_grade(cell) is None for cell in filled):
        return False
    others_known = sum(map(is_known, filled)) > 1
    if _labels_numbers(row, rows[at + 1 :]):
        return others_known or not any(map(_has_number, rows[:at]))
    # Beside a definition or a part of speech, "word" may be the first entry instead.
    two_words = len(filled) == 2 and all(into.is_word(str(cell)) for cell in filled)
    wider_than_titles = all(len(filled) > len(_filled(above)) for above in rows[:at])
    return wider_than_titles and (others_known or (two_words and word_grade(filled[0]) == 0))


def _is_last_above_numbers(rows: Sequence[Row], at: int) -> bool:
    """Whether the row `at` is the last to have text above a column of numbers.

    Only the rows before the table's first number are considered.
    """
    before_numbers = takewhile(lambda row: not _has_number(row), rows[:LAST_HEADER_ROW])
    labels = [
        n
        for n, row in enumerate(before_numbers)
        if n >= at and len(_filled(row)) > 1 and _labels_numbers(row, rows[n + 1 :])
    ]
    return labels == [at]


def _filled(row: Row) -> list[object]:
    return [cell for cell in row if not is_blank(cell)]


def _has_number(row: Row) -> bool:
    return any(number(cell) is not None for cell in row)


def header_in_comment(comment: str, rows: Sequence[Row]) -> Row | None:
    """The headings in a comment such as `# rank word`, if they fit the rows below it."""
    cells = [cell.strip() for cell in re.split(r"[\t,;|]", comment)]
    cells = cells if len(cells) > 1 else comment.split()
    if len(cells) != len(rows[0]) or len(cells) < 2 or sum(map(is_known, cells)) < 2:
        return None
    # "# word counts" may as well stand above "5400 cat".
    for header in (cells, cells[::-1]) if len(cells) == 2 else (cells,):
        if any(word_grade(c) is not None and not _numeric(rows, at) for at, c in enumerate(header)):
            return header
    return None


def _labels_numbers(row: Row, below: Sequence[Row]) -> bool:
    """Whether some cell of `row` is text that stands above a column of numbers."""
    return any(
        not is_nothing(cell) and not str(cell).strip()[0].isdigit() and _numeric(below, at)
        for at, cell in enumerate(row[:100])
    )


def _numeric(rows: Sequence[Row], at: int) -> bool:
    cells = [cell for row in rows[:50] if not is_nothing(cell := cell_at(row, at))]
    return bool(cells) and 2 * sum(number(cell) is not None for cell in cells) >= len(cells)


# Choosing the columns

_MOST_JUDGED = 200
_PARTS_OF_SPEECH = "n v a adj adv noun verb adjective adverb pron prep conj det true false"
_SENSES = "noun verb adj adjective adv adverb pos sense"


@dataclass(frozen=True)
class Choice:
    """The positions, from 0, of the columns of words and of frequencies.

    Unless `certain`, the numbers are checked once all are read, as they may prove to be ranks.
    """

    word: int
    frequency: int | None
    certain: bool


@dataclass(frozen=True)
class _SampledColumn:
    at: int
    heading: str | None
    cells: list[object]
    numbers: list[float]
    words: list[str]

    @property
    def numeric(self) -> bool:
        said = sum(not is_nothing(cell) for cell in self.cells)
        return bool(self.numbers) and 2 * len(self.numbers) >= said

    @property
    def wordy(self) -> bool:
        return 2 * len(self.words) > len(self.cells)

    @property
    def argument(self) -> str:
        """The value that picks it in the option `column`: its heading, or else its number."""
        return self.heading if self.heading and self.heading.isidentifier() else str(self.at + 1)

    def __str__(self) -> str:
        return quoted(self.heading, 30) if self.heading else str(self.at + 1)


def choose(header: Row | None, rows: Sequence[Row], into: Collector) -> Choice:
    """Pick the columns of words and frequencies from a sample. A note names any left out."""
    wanted = into.wanted
    width = max(map(len, [header or (), *rows]))
    columns = [_profile(at, header, rows, into) for at in range(min(width, _MOST_JUDGED))]
    if wanted.word is None:
        word = _word_column(columns, into)
    else:
        word = _asked(wanted.word, header, columns, into)
    others = [column for column in columns if column is not word]
    if wanted.frequency is None:
        frequency = _frequency_column(others, word, into)
    else:
        frequency = _asked(wanted.frequency, header, columns, into) if wanted.frequency else None
    if frequency is word:
        raise into.error(
            f"cannot have words and frequencies in one column. Check {option('column')}.", "column"
        )
    named = frequency is not None and frequency_grade(frequency.heading) is not None
    unused = [column for column in others if column is not frequency and column.cells]
    unexplained = header and frequency and frequency.cells and not named
    if (unused or unexplained) and (wanted.word is None or wanted.frequency is None):
        into.note(_summary(word, frequency, unused))
    return Choice(word.at, frequency.at if frequency else None, named or bool(wanted.frequency))


def _summary(
    word: _SampledColumn, frequency: _SampledColumn | None, unused: list[_SampledColumn]
) -> str:
    used = f" and frequencies from column {frequency}" if frequency and frequency.cells else ""
    rest = f", leaving out {_listed(unused)}" if unused else ""
    return (
        f"words were read from column {word}{used}{rest}. {option('column', 'WORD,FREQUENCY')} "
        "overrules."
    )


def _listed(columns: Sequence[_SampledColumn]) -> str:
    return ", ".join(map(str, columns[:8])) + (" and more" if len(columns) > 8 else "")


def _profile(at: int, header: Row | None, rows: Sequence[Row], into: Collector) -> _SampledColumn:
    cells = [cell for row in rows if not is_blank(cell := cell_at(row, at))]
    return _SampledColumn(
        at,
        None if header is None else str(cell_at(header, at) or "").strip(),
        cells,
        [value for value in map(number, cells) if value is not None],
        [cell.strip() for cell in cells if isinstance(cell, str) and into.is_word(cell)],
    )


def _asked(
    name: str, header: Row | None, columns: list[_SampledColumn], into: Collector
) -> _SampledColumn:
    at = position(header or (), name)
    if at is None and name.isdecimal() and len(name) < 9:
        at = int(name) - 1
    if at is None or not 0 <= at < len(columns):
        raise into.error(
            f"has no column {quoted(name)}. Give {option('column')} one of these: "
            f"{_listed(columns)}.",
            "column",
        )
    return columns[at]


def _best(
    columns: Sequence[_SampledColumn], grade_of: Callable[[object], int | None]
) -> list[_SampledColumn]:
    graded = [(grade, c) for c in columns if (grade := grade_of(c.heading or "")) is not None]
    best = min((grade for grade, _ in graded), default=0)
    return [column for grade, column in graded if grade == best]


def _word_column(columns: list[_SampledColumn], into: Collector) -> _SampledColumn:
    if not columns:
        raise into.error("holds no words.")
    texts = [c for c in columns if not c.numeric and any(isinstance(x, str) for x in c.cells)]
    # A column headed "word" that is empty or all numbers must not give way to its neighbour.
    candidates = _best(texts, word_grade) or _best(columns, word_grade)
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        if texts and all(is_about_words(column.heading or "") for column in texts):
            raise into.error(
                f"has no column of words, only {_listed(columns)}. Name one with "
                f"{option('column')}.",
                "column",
            )
        if len(texts) < 2:
            return (texts or columns)[0]
        first, *rest = texts
        # Never a later column: in "cat a pet, small" the only single word is the wrong one.
        if first.wordy and not any(c.wordy and not _is_category(c, first) for c in rest):
            return first
    raise _several_word_columns(candidates or texts, columns, into)


def _several_word_columns(
    candidates: list[_SampledColumn], columns: list[_SampledColumn], into: Collector
) -> InvalidInputError:
    first, options = candidates[0], ["extract"]
    usable = [column for column in candidates if _holds_words(column, into)]
    marks = collector.trailing_marks([str(cell).strip() for cell in first.cells], into.letters)
    if marks and first not in usable:
        # Its neighbour may pass for words, but a part of speech is not what was meant.
        if first.at == 0 and into.word_ends_at and not any(c.numeric for c in columns):
            cure = collector.as_options(collector.without_marks(marks, into.word_ends_at))
        else:
            cure = option("extract")
        advice = f"The first has marks after its words, and {cure} can read them without."
    elif usable and first.heading is None and not into.keys:
        advice, options = _advice_without_header(usable, columns, into), ["column"]
    elif usable:
        advice = f"Choose with {option('column')}, as in {into.column_option(usable[0].argument)}."
        options = ["column"]
    else:
        advice = collector.extract_advice()
    examples = " or ".join(quoted(column.cells[0], 30) for column in candidates[:2] if column.cells)
    return into.error(
        f"has several columns that could hold the words: {_listed(candidates)} ({examples}). "
        f"{advice}",
        *options,
    )


def _advice_without_header(
    usable: list[_SampledColumn], columns: list[_SampledColumn], into: Collector
) -> str:
    """A column chosen by its number keeps its first cell, which may be a heading after all."""
    by_name = into.column_option(str(usable[0].cells[0]).strip())
    by_number = into.column_option(usable[0].argument)
    if any(is_known(column.cells[0]) for column in columns if column.cells):
        return f"Choose one by its heading, as in {by_name}; if the top row is words, {by_number}."
    advice = f"Choose one, as in {by_number}; if the top row is headings, {by_name}."
    if len(usable) == len(columns):
        advice += f" If every cell is a word, give {option('format', 'words')}."
    return advice


def _holds_words(column: _SampledColumn, into: Collector) -> bool:
    """Whether most cells are words, counting those with a space, hyphen or apostrophe."""
    plain = (re.sub("[-' ]", "", cell) for cell in column.cells if isinstance(cell, str))
    return 2 * sum(map(into.is_word, plain)) > len(column.cells)


def _is_category(column: _SampledColumn, words: _SampledColumn) -> bool:
    """Whether a column only classifies the words: it has few values, or parts of speech."""
    kinds = {word.lower() for word in column.words}
    few = 3 * len(kinds) <= min(len(column.words), len(set(words.words)))
    return few or kinds <= set(_PARTS_OF_SPEECH.split())


def _frequency_column(
    others: list[_SampledColumn], word: _SampledColumn, into: Collector
) -> _SampledColumn | None:
    numeric = [column for column in others if column.numeric]
    empty = [column for column in others if all(map(is_nothing, column.cells))]
    candidates = _best(numeric, frequency_grade)
    if not any(is_plain_frequency(c.heading) for c in candidates):
        # "Freq_dom_PoS" must not win over "FREQcount" merely for its first word.
        candidates += [c for c in numeric if is_plain_frequency(c.heading)]
    if any(_is_of_one_sense(c.heading) for c in candidates):
        candidates += [
            c for c in numeric if c not in candidates and not is_not_frequency(c.heading)
        ]
    if not candidates and word.heading is not None:
        candidates = [c for c in numeric if not is_not_frequency(c.heading)]
        candidates = [c for c in candidates if not _is_length(c, word)]
        # Among many columns, a number under a strange heading could measure anything.
        if sum(bool(column.cells) for column in others) > 1:
            candidates = [c for c in candidates if _falls(c)]
        candidates = candidates or _best(empty, frequency_grade)[:1]
    elif not candidates:
        candidates = [c for c in numeric if not _is_length(c, word) and not _is_numbering(c)]
        if len(candidates) > 1:
            candidates = [c for c in candidates if not is_serial(c.numbers)]
        # Frequencies may start further down than the sample reaches.
        if len(others) == 1 and not candidates:
            candidates = empty
    if len(candidates) > 1:
        likeliest = min(candidates, key=_unlikeness)
        raise into.error(
            f"has several columns that could hold the frequencies: {_listed(candidates)}. "
            f"Choose with {into.column_option(word.argument, likeliest.argument)} or the like; "
            f"{into.column_option(word.argument, '')} reads none.",
            "column",
        )
    return candidates[0] if candidates else None


def _is_of_one_sense(heading: object) -> bool:
    """Whether a heading is like `Freq_verb`, whose column counts only some uses of a word."""
    return not set(terms(heading)).isdisjoint(_SENSES.split())


def _unlikeness(column: _SampledColumn) -> tuple[bool, bool, bool]:
    """A sort key that puts first the column most likely to hold the frequencies."""
    rises = len(column.numbers) > 1 and all(a < b for a, b in pairwise(column.numbers))
    return not is_plain_frequency(column.heading), _is_of_one_sense(column.heading), rises


def _falls(column: _SampledColumn) -> bool:
    return column.numbers == sorted(column.numbers, reverse=True) and len(set(column.numbers)) > 1


def _is_numbering(column: _SampledColumn) -> bool:
    return all(str(cell).rstrip().endswith(".") for cell in column.cells)


def _is_length(column: _SampledColumn, word: _SampledColumn) -> bool:
    lengths = [len(str(cell).strip()) for cell in word.cells]
    return len(set(lengths)) > 1 and lengths == column.numbers


# Reading the rows


@dataclass
class RowReader:
    """Gives each row's word and frequency to a `Collector`, once the columns are chosen."""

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
        """Add a whole batch at once. Returns False, adding nothing, if any row is irregular."""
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
                "leave them out.",
                "ranked",
                "column",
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


EXPORT_HEADER = ["word", "frequency", "hidden"]


def export_columns(header: Row) -> list[int]:
    """Where a CSV export's three columns are, as a spreadsheet may have moved them."""
    places = [at for name in EXPORT_HEADER if (at := position(header, name)) is not None]
    return places if len(places) == len(EXPORT_HEADER) else []


def from_export(batch: Batch, header: Row, places: list[int], into: Collector) -> Batch:
    """Prepare rows of our own CSV export: record which words are hidden, and restore each word.

    The export puts an apostrophe before a word that a spreadsheet would run as a formula.
    """
    rows, line_of = batch
    word_at, _, mark_at = places
    plain = list(rows)
    for at, row in enumerate(rows):
        word = str(cell_at(row, word_at) or "")
        if word != unguarded(word):
            word = unguarded(word)
            plain[at] = [*row[:word_at], word, *row[word_at + 1 :]]
        mark = cell_at(row, mark_at)
        if mark == "false" or is_blank(mark) or row == header:
            continue
        mark = str(mark).strip().lower()
        if mark in ("true", "yes", "1"):
            word = into.letters.normalize(into.trim(word))
            if word and can_be_stored(word) and not into.letters.too_long(word):
                into.hidden.add(word)
        elif mark not in ("false", "no", "0"):
            raise into.error(
                f"has {quoted(mark)} under 'hidden' on line {line_of(at)}. Write true or false, "
                f"or leave the column out with {option('column', 'word,frequency')}.",
                "column",
            )
    return plain, line_of
