"""Which column of a table holds the words, and which the frequencies."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._wordlists import cures
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.tables import headings
from ladderdb._wordlists.tables.frequencies import is_blank, is_nothing, is_serial, number
from ladderdb._wordlists.tables.headings import Row, cell_at

_MOST_JUDGED = 200
_PARTS_OF_SPEECH = "n v a adj adv noun verb adjective adverb pron prep conj det true false"


@dataclass(frozen=True)
class Choice:
    """Column positions, from 0. Unless `certain`, the frequencies may yet prove to be ranks."""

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
        """How `column` names it."""
        return self.heading if self.heading and self.heading.isidentifier() else str(self.at + 1)

    def __str__(self) -> str:
        return quoted(self.heading, 30) if self.heading else str(self.at + 1)


def choose(header: Row | None, rows: Sequence[Row], into: Collector) -> Choice:
    """Pick the columns from a sample of rows, saying so where others are left out."""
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
            f"cannot have words and frequencies in one column. Check {option('column')}."
        )
    named = frequency is not None and headings.frequency_grade(frequency.heading) is not None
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
    at = headings.position(header or (), name)
    if at is None and name.isdecimal() and len(name) < 9:
        at = int(name) - 1
    if at is None or not 0 <= at < len(columns):
        raise into.error(
            f"has no column {quoted(name)}. Give {option('column')} one of these: "
            f"{_listed(columns)}."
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
    candidates = _best(texts, headings.word_grade) or _best(columns, headings.word_grade)
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        if texts and all(headings.is_about_words(column.heading or "") for column in texts):
            raise into.error(
                f"has no column of words, only {_listed(columns)}. Name one with "
                f"{option('column')}."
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
    first = candidates[0]
    usable = [column for column in candidates if _holds_words(column, into)]
    marks = cures.trailing_marks([str(cell).strip() for cell in first.cells], into.letters)
    if marks and first not in usable:
        # Its neighbour may pass for words, but a part of speech is not what was meant.
        if first.at == 0 and into.word_ends_at and not any(c.numeric for c in columns):
            cure = cures.as_options(cures.without_marks(marks, into.word_ends_at))
        else:
            cure = option("extract")
        advice = f"The first has marks after its words, and {cure} can read them without."
    elif usable:
        advice = f"Choose with {option('column')}, as in {into.column_option(usable[0].argument)}."
        if len(usable) == len(columns) and first.heading is None and not into.keys:
            advice += f" If every cell is a word, give {option('format', 'words')}."
    else:
        advice = cures.extract_advice()
    examples = " or ".join(quoted(column.cells[0], 30) for column in candidates[:2] if column.cells)
    return into.error(
        f"has several columns that could hold the words: {_listed(candidates)} ({examples}). "
        f"{advice}"
    )


def _holds_words(column: _SampledColumn, into: Collector) -> bool:
    """Phrases and hyphens count, as the report names the option that keeps them."""
    plain = (re.sub("[-' ]", "", cell) for cell in column.cells if isinstance(cell, str))
    return 2 * sum(map(into.is_word, plain)) > len(column.cells)


def _is_category(column: _SampledColumn, words: _SampledColumn) -> bool:
    kinds = {word.lower() for word in column.words}
    few = 3 * len(kinds) <= min(len(column.words), len(set(words.words)))
    return few or kinds <= set(_PARTS_OF_SPEECH.split())


def _frequency_column(
    others: list[_SampledColumn], word: _SampledColumn, into: Collector
) -> _SampledColumn | None:
    numeric = [column for column in others if column.numeric]
    empty = [column for column in others if all(map(is_nothing, column.cells))]
    candidates = _best(numeric, headings.frequency_grade)
    if not any(headings.is_plain_frequency(c.heading) for c in candidates):
        # "Freq_dom_PoS" must not win over "FREQcount" merely for its first word.
        candidates += [c for c in numeric if headings.is_plain_frequency(c.heading)]
    if not candidates and word.heading is not None:
        candidates = [c for c in numeric if not headings.is_not_frequency(c.heading)]
        candidates = [c for c in candidates if not _is_length(c, word)]
        # Among many columns, a number under a strange heading could measure anything.
        if sum(bool(column.cells) for column in others) > 1:
            candidates = [c for c in candidates if _falls(c)]
        candidates = candidates or _best(empty, headings.frequency_grade)[:1]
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
            f"{into.column_option(word.argument, '')} reads none."
        )
    return candidates[0] if candidates else None


def _unlikeness(column: _SampledColumn) -> tuple[bool, bool]:
    """Lowest for the column to advise. Numbers that rise with each row are a numbering."""
    rises = len(column.numbers) > 1 and all(a < b for a, b in pairwise(column.numbers))
    return not headings.is_plain_frequency(column.heading), rises


def _falls(column: _SampledColumn) -> bool:
    return column.numbers == sorted(column.numbers, reverse=True) and len(set(column.numbers)) > 1


def _is_numbering(column: _SampledColumn) -> bool:
    return all(str(cell).rstrip().endswith(".") for cell in column.cells)


def _is_length(column: _SampledColumn, word: _SampledColumn) -> bool:
    lengths = [len(str(cell).strip()) for cell in word.cells]
    return len(set(lengths)) > 1 and lengths == column.numbers
