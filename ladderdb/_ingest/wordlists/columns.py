"""Choosing a table's columns of words and of frequencies, from its header and a sample of rows.

Start at `choose`. Where two columns fit equally well, it refuses, and names the option that
settles it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ladderdb._ingest.wordlists import headings
from ladderdb._ingest.wordlists.collector import Collector, extract_advice
from ladderdb._ingest.wordlists.frequencies import are_numbers, is_nothing, is_serial, number
from ladderdb._ingest.wordlists.wordlist import Wanted
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import first_few, option, quoted

_PARTS_OF_SPEECH = "n v a adj adv noun verb adjective adverb pron prep conj det true false"


@dataclass(frozen=True, eq=False)
class Column:
    """A column's position from 0, its heading if the table has any, and its filled cells."""

    at: int
    heading: str = ""
    cells: Sequence[str] = ()

    @cached_property
    def is_numeric(self) -> bool:
        return are_numbers(self.cells)

    @cached_property
    def numbers(self) -> list[float]:
        return [value for value in map(number, self.cells) if value is not None]

    def mostly(self, test: Callable[[str], bool]) -> bool:
        return 2 * sum(map(test, self.cells)) > len(self.cells)

    @property
    def argument(self) -> str:
        """The value that picks it in the option `column`: its heading, or else its number."""
        return self.heading if self.heading.isidentifier() else str(self.at + 1)

    def __str__(self) -> str:
        return quoted(self.heading, 30) if self.heading else str(self.at + 1)


@dataclass(frozen=True)
class Choice:
    """Unless `certain`, the numbers are checked once all are read, as they may prove ranks."""

    word: Column
    frequency: Column | None = None
    certain: bool = True


def choose(
    header: Sequence[str] | None, rows: Sequence[Sequence[str]], wanted: Wanted, into: Collector
) -> Choice:
    """Pick the columns of words and frequencies. A note names any that are left out."""
    columns = [
        Column(
            at,
            headings.cell_at(header or (), at).strip(),
            [cell for cells in rows if (cell := headings.cell_at(cells, at).strip())],
        )
        for at in range(max(map(len, [header or [""], *rows])))
    ]
    word = _asked(wanted.word, columns, into) if wanted.word else _of_words(columns, wanted, into)
    others = [column for column in columns if column is not word]
    if wanted.frequency is None:
        frequency = _of_frequencies(others, word, bool(header), wanted, into)
    else:
        frequency = _asked(wanted.frequency, columns, into) if wanted.frequency else None
    if frequency is word:
        raise into.error(
            f"cannot have words and frequencies in one column. Check {option('column')}.", "column"
        )
    named = frequency is not None and headings.frequency_grade(frequency.heading) is not None
    unused = [column for column in others if column is not frequency and column.cells]
    used = f" and frequencies from column {frequency}" if frequency and frequency.cells else ""
    if (unused or (header and used and not named)) and None in (wanted.word, wanted.frequency):
        rest = f", leaving out {_listed(unused)}" if unused and not into.has_columns else ""
        into.note(
            f"words were read from column {word}{used}{rest}. "
            f"{option('column', 'WORD,FREQUENCY')} overrules."
        )
    return Choice(word, frequency, named or bool(wanted.frequency))


def _listed(columns: Sequence[Column]) -> str:
    return first_few(list(map(str, columns)), 8)


def _asked(name: str, columns: list[Column], into: Collector) -> Column:
    at = headings.position([column.heading for column in columns], name)
    if at is None and name.isdecimal() and len(name) < 9:
        at = int(name) - 1
    if at is None or not 0 <= at < len(columns):
        raise into.error(
            f"has no column {quoted(name)}. Give {option('column')} one of these: "
            f"{_listed(columns)}.",
            "column",
        )
    return columns[at]


def _best(columns: Sequence[Column], grade_of: Callable[[str], int | None]) -> list[Column]:
    """The columns whose headings have the surest grade."""
    graded = [(grade, it) for it in columns if (grade := grade_of(it.heading)) is not None]
    best = min((grade for grade, _ in graded), default=0)
    return [column for grade, column in graded if grade == best]


# The words


def _of_words(columns: list[Column], wanted: Wanted, into: Collector) -> Column:
    """The column that a heading names, or else the first of text, if no other could be it."""
    texts = [column for column in columns if column.cells and not column.is_numeric]
    # A column headed "word" that is empty or all numbers must not give way to its neighbour.
    if named := _best(texts, headings.word_grade) or _best(columns, headings.word_grade):
        if len(named) > 1:
            raise _several_of_words(named, columns, wanted, into)
        return named[0]
    if texts and all(headings.is_about_words(column.heading) for column in texts):
        raise into.error(
            f"has no column of words, only {_listed(columns)}. Name one with {option('column')}.",
            "column",
        )
    first, *rest = texts or columns[:1]
    rivals = [it for it in rest if it.mostly(into.is_word) and not _classifies(it, first, into)]
    # Never a later column: in "cat a pet, small" the only single word is the wrong one.
    if rivals or (rest and not first.mostly(into.is_word)):
        raise _several_of_words(texts, columns, wanted, into)
    return first


def _classifies(column: Column, words: Column, into: Collector) -> bool:
    """Whether a column only sorts the words into kinds: a few, or the parts of speech."""
    kinds = {cell.lower() for cell in column.cells if into.is_word(cell)}
    few = 3 * len(kinds) <= min(len(column.cells), len(set(words.cells)))
    return few or kinds <= set(_PARTS_OF_SPEECH.split()) or headings.is_about_words(column.heading)


def _several_of_words(
    candidates: list[Column], columns: list[Column], wanted: Wanted, into: Collector
) -> InvalidInputError:
    examples = " or ".join(quoted(column.cells[0], 30) for column in candidates[:2] if column.cells)
    problem = f"has several columns that could hold the words: {_listed(candidates)} ({examples})."
    usable = [it for it in candidates if it.mostly(into.is_wordlike)]
    # Beside words that carry marks, such as can1, a part of speech is not what was meant.
    if not usable or (
        usable[0] is not candidates[0] and _classifies(usable[0], candidates[0], into)
    ):
        return into.error(f"{problem} {extract_advice()}", "extract")
    advice = f"Choose one, as in {wanted.option(usable[0].argument)}"
    if not usable[0].heading and not wanted.under:
        advice += f"; if the top row is headings, {wanted.option(usable[0].cells[0])}"
        if len(usable) == sum(bool(column.cells) for column in columns):
            advice += f". If every cell is a word, give {option('format', 'words')}"
    return into.error(f"{problem} {advice}.", "column")


# The frequencies


def _of_frequencies(
    others: list[Column], word: Column, has_header: bool, wanted: Wanted, into: Collector
) -> Column | None:
    """The column that a heading names, or else the one of numbers that measure nothing else."""
    numeric = [it for it in others if it.is_numeric]
    # Frequencies may start further down than the sample reaches.
    empty = [it for it in others if all(map(is_nothing, it.cells))]
    candidates = _named_frequencies(numeric)
    if not candidates:
        candidates = [it for it in numeric if not _is_length(it, word)]
        if has_header:
            candidates = [it for it in candidates if not headings.is_not_frequency(it.heading)]
            # Among many columns, a number under a strange heading could measure anything.
            if sum(bool(column.cells) for column in others) > 1:
                candidates = list(filter(_falls, candidates))
            candidates = candidates or _best(empty, headings.frequency_grade)[:1]
        else:
            candidates = [it for it in candidates if not all(c.endswith(".") for c in it.cells)]
            if len(candidates) > 1:
                candidates = [it for it in candidates if not is_serial(it.numbers)]
            candidates = candidates or (empty if len(others) == 1 else [])
    if len(candidates) > 1:
        likeliest = min(candidates, key=_unlikeness)
        raise into.error(
            f"has several columns that could hold the frequencies: {_listed(candidates)}. "
            f"Choose with {wanted.option(word.argument, likeliest.argument)} or the like; "
            f"{wanted.option(word.argument, '')} reads none.",
            "column",
        )
    return candidates[0] if candidates else None


def _named_frequencies(numeric: list[Column]) -> list[Column]:
    """The columns best named as frequencies. One with a narrowed heading has rivals."""
    named = _best(numeric, headings.frequency_grade)
    if any(headings.is_of_one_sense(it.heading) for it in named):
        return [it for it in numeric if not headings.is_not_frequency(it.heading)]
    if any(headings.is_plain_frequency(it.heading) for it in named):
        return named
    return [it for it in numeric if it in named or headings.is_plain_frequency(it.heading)]


def _unlikeness(column: Column) -> tuple[bool, bool, bool]:
    """A sort key that puts first the column most likely to hold the frequencies."""
    rises = len(column.numbers) > 1 and all(a < b for a, b in pairwise(column.numbers))
    heading = column.heading
    return not headings.is_plain_frequency(heading), headings.is_of_one_sense(heading), rises


def _falls(column: Column) -> bool:
    return column.numbers == sorted(column.numbers, reverse=True) and len(set(column.numbers)) > 1


def _is_length(column: Column, word: Column) -> bool:
    lengths = list(map(len, word.cells))
    return len(set(lengths)) > 1 and lengths == column.numbers
