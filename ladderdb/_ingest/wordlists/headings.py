"""What a heading says of its column, and which row of a word list is its header.

A heading such as `word` could also be an entry. So a row is the header only if it is named as one,
or is unlike the rows below it. Start at `find_top`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ladderdb._ingest.wordlists.collector import Collector
from ladderdb._ingest.wordlists.frequencies import are_numbers, is_nothing, number
from ladderdb._ingest.wordlists.wordlist import Wanted
from ladderdb._io.table import (
    LAST_HEADER_ROW,
    NUMBERED_PART,
    Row,
    count_titles,
    is_markdown_rule,
    key,
    terms,
)
from ladderdb._model.messages import option, quoted


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Usual headings for the column of words and for that of frequencies, the surest first.
_WORD = (
    _names("word words wort mot palabra palavra parola woord słowo слово kelime λέξη"),
    _names("wordform headword spelling term token lemma entry unigram ngram"),
    _names("text name answer string w"),
)
_FREQUENCY = (
    _names("frequency frequencies freq häufigkeit fréquence frecuencia frequência frequenza")
    | {"частота"},
    _names("count counts cnt occurrences anzahl freqcount"),
    _names("zipf score weight popularity probability usage"),
)
_ANY_FREQUENCY = frozenset().union(*_FREQUENCY)
_RANK = _names("rank ranks ranked ranking rankings rang rarity rareness obscurity")
_NOT_FREQUENCY = _RANK | _names(
    "id idx index no nr row line position order serial unnamed dice "
    "length len letter letters syllable syllables year date page level difficulty"
)
# A count or a score may be of anything. Such a heading names a frequency only if its other terms
# are all in `_OF_USE`, as in "word count", or if one of them names a frequency.
_MEASURES = _names("count counts cnt score weight")
_OF_USE = _names("word words lemma token term total raw corpus use play n of per million log")
_SENSES = _names("noun verb adj adjective adv adverb pos sense")
# These head a list of one column, but say too little to choose between several. R writes "x".
_LONE = _names("answers solution solutions guess guesses names terms wordlist vocabulary value x")
_ABOUT = _names(
    "definition meaning gloss translation description pos partofspeech type category notes "
    "example hidden clue hint pronunciation"
)
_LANGUAGES = _names(
    "english french german spanish italian portuguese dutch polish russian chinese japanese korean "
    "deutsch français español"
)


# What a heading says


def word_grade(heading: str) -> int | None:
    """How surely a heading names the column of words: 0 is surest, and None is not at all."""
    return next((grade for grade, names in enumerate(_WORD) if key(heading) in names), None)


def frequency_grade(heading: str) -> int | None:
    """As `word_grade`, for frequencies. "Word count" has a grade; "frequency rank" has none."""
    if is_not_frequency(heading):
        return None
    parts = set(terms(heading))
    return next((grade for grade, names in enumerate(_FREQUENCY) if parts & names), None)


def is_plain_frequency(heading: str) -> bool:
    """Whether a heading names a frequency or a count, and nothing that could narrow its sense."""
    return frequency_grade(heading) in (0, 1) and set(terms(heading)) <= _ANY_FREQUENCY | _OF_USE


def is_not_frequency(heading: str) -> bool:
    parts = set(terms(heading))
    if not parts or parts & _NOT_FREQUENCY:
        return True
    beside = parts - _MEASURES
    return beside != parts and not (beside <= _OF_USE or beside & _ANY_FREQUENCY)


def is_of_one_sense(heading: str) -> bool:
    """Whether a heading is like `Freq_verb`, whose column counts only some uses of a word."""
    return not _SENSES.isdisjoint(terms(heading))


def names_ranks(heading: str) -> bool:
    """Whether a heading is that of numbers that are lowest for the commonest word."""
    return not _RANK.isdisjoint(terms(heading))


def is_about_words(heading: str) -> bool:
    """Whether a heading is that of text about the words, such as their definitions."""
    return key(heading) in _ABOUT


def heads_a_list(heading: str) -> bool:
    """Whether the first cell of a table's only column is a usual heading for words."""
    return word_grade(heading) is not None or key(heading) in _LONE


def is_known(heading: str) -> bool:
    """Whether a cell is a usual heading for any column of a word list."""
    return (
        word_grade(heading) is not None
        or frequency_grade(heading) is not None
        or is_about_words(heading)
        or not (_NOT_FREQUENCY | _MEASURES | _ABOUT).isdisjoint(terms(heading))
    )


def position(header: Sequence[str], name: str) -> int | None:
    """Where a header has `name`, preferring its exact case."""
    names = [cell.strip() for cell in header]
    if name in names:
        return names.index(name)
    return next((at for at, known in enumerate(names) if known.lower() == name.lower()), None)


def cell_at(cells: Sequence[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""


# Finding the header


class Top(NamedTuple):
    """What stands above a table's entries: some `titles`, then perhaps a `header`.

    `size` counts the rows that they take.
    """

    titles: int
    header: list[str] | None
    size: int


def find_top(
    rows: Sequence[Row], wanted: Sequence[Wanted], into: Collector, delimiter: str, comment: str
) -> Top:
    """Find the titles and the header among a table's first rows, of which none is blank.

    `comment` is the one just above the rows, which may be their header.
    """
    cells = [row for _, row in rows]
    if delimiter == "|" and (ruled := _above_rule(cells)) is not None:
        return Top(ruled, cells[ruled], ruled + 2)
    names = [name for it in wanted for name in (it.word, it.frequency) if name]
    top = range(min(len(cells), LAST_HEADER_ROW))
    for name in (name for name in names if not name.isdecimal()):
        for at in top:
            if position(cells[at], name) is not None:
                return Top(at, cells[at], at + 1)
    for is_header in (_names_the_words, _stands_above_numbers):
        for at in top:
            if _may_be_header(cells[at]) and is_header(cells, at):
                return Top(at, cells[at], at + 1)
    titles = titles_of(rows, into, is_table=True)
    first, *below = cells[titles:]
    if header := _header_in_comment(comment, cells[titles:]):
        return Top(titles, header, titles)
    if _heads_text(first, below, wanted[0], into):
        return Top(titles, first, titles + 1)
    return Top(titles, None, titles)


def titles_of(rows: Sequence[Row], into: Collector, *, is_table: bool = False) -> int:
    """How many rows are titles.

    Above a plain list a word is an entry, unless it is underlined, or a table's heading follows.
    """
    count = count_titles(rows)
    if any(len(_filled(cells)) > 1 for _, cells in rows[count:]):
        return count
    texts = ["\n".join(_filled(cells)) for _, cells in rows[: count + 2]]
    if not count or texts[count - 1].strip("-=*_") or into.is_word(texts[count - 1]):
        count = next((at for at in range(count) if into.is_word(texts[at])), count)
    top, below = [*texts[count:], "", ""][:2]
    return count + (is_table and top.istitle() and word_grade(below) == 0 != word_grade(top))


def heads_column(cells: Sequence[str], at: int, into: Collector, *, is_table: bool) -> bool:
    """Whether the first of the cells in the only column, `at`, is a heading. A note tells of it.

    Outside a table it never is, since it cannot be told from an entry.
    """
    top, *under = cells or [""]
    if is_table and (heads_a_list(top) or _is_in_another_script(top, under)):
        keep = option("column", at + 1)
        into.note(f"{quoted(top)} was read as a heading. {keep} keeps it as a word.")
        return True
    stands_out = len(under) > 1 and _has_the_only_capital(top, under[1:])
    if into.is_word(top) and (is_table or stands_out or heads_a_list(top)):
        _note_possible_heading(top, Wanted(), into)
    return False


def _note_possible_heading(first: str, wanted: Wanted, into: Collector) -> None:
    into.note(
        f"{quoted(first)} at the top was read as a word. "
        f"If it is a heading, give {wanted.option(first)}."
    )


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _column(rows: Sequence[list[str]], at: int) -> list[str]:
    return _filled([cell_at(cells, at) for cells in rows])


def _above_rule(rows: Sequence[list[str]]) -> int | None:
    """The position of a Markdown table's header: the row above the line of dashes."""
    prose = next((at for at, cells in enumerate(rows) if len(cells) > 1), 0)
    below = enumerate(rows[1 : max(10, prose + 2)])
    return next((at for at, cells in below if is_markdown_rule(cells)), None)


def _may_be_header(cells: list[str]) -> bool:
    return len(cells) > 1 and all(number(cell) is None for cell in cells)


def _labelled_numbers(rows: Sequence[list[str]], at: int) -> list[int]:
    """The columns in which the row `at` has text above numbers."""
    return [
        column
        for column, cell in enumerate(rows[at])
        if not is_nothing(cell)
        and not cell.strip()[0].isdigit()
        and are_numbers(_column(rows[at + 1 : at + 51], column))
    ]


def _names_the_words(rows: Sequence[list[str]], at: int) -> bool:
    """Whether a row has a heading for words beside another usual one, or beside row numbers."""
    filled = _filled(rows[at])
    if len(filled) == 1:
        is_numbered = not rows[at][0].strip() and are_numbers(_column(rows[at + 1 : at + 51], 0))
        return heads_a_list(filled[0]) and is_numbered
    # A definition may hold a term such as "type", but is longer than a heading.
    known = sum(is_known(cell) and len(terms(cell)) <= 3 for cell in filled)
    if known < 2 or all(word_grade(cell) is None for cell in filled):
        return False
    # Below other entries, `term,type` is one more.
    above = map(_filled, rows[:at])
    is_entry = any(len(it) >= len(filled) and it[0].islower() and " " not in it[0] for it in above)
    return not is_entry or bool(_labelled_numbers(rows, at))


def _stands_above_numbers(rows: Sequence[list[str]], at: int) -> bool:
    """Whether a row spans the table, and is the last to have text in a column of numbers."""
    columns = _labelled_numbers(rows, at)
    if not columns or len(_filled(rows[at])) < 2:
        return False
    above, below = rows[:at], rows[at + 1 : at + 51]
    last = max(column for column, cell in enumerate(rows[at]) if cell.strip())
    is_title = all(_filled(cells[last + 1 :]) for cells in below) or any(
        map(NUMBERED_PART.fullmatch, _filled(rows[at]))
    )
    return (not is_title or word_grade(_filled(rows[at])[0]) == 0) and any(
        all(number(cell) is None for cell in _column(above, column))
        and (is_nothing(next_cell := cell_at(below[0], column)) or number(next_cell) is not None)
        for column in columns
    )


def _header_in_comment(comment: str, rows: Sequence[list[str]]) -> list[str] | None:
    """The headings in a comment such as `# rank word`, if they fit the rows below it."""
    cells = [cell.strip() for cell in re.split(r"[\t,;|]", comment)]
    cells = cells if len(cells) > 1 else comment.split()
    if len(cells) != len(rows[0]) or sum(map(is_known, cells)) < 2:
        return None
    # "# word counts" may as well stand above "5400 cat".
    for header in (cells, cells[::-1]) if len(cells) == 2 else (cells,):
        named = (at for at, cell in enumerate(header) if word_grade(cell) is not None)
        if any(not are_numbers(_column(rows[:50], at)) for at in named):
            return header
    return None


def _heads_text(first: list[str], below: list[list[str]], wanted: Wanted, into: Collector) -> bool:
    """Whether the first row is the header of a table that has no numbers to show it.

    Where it may be, an error or a note names the option that says so.
    """
    columns = [(cell.strip(), _column(below, at)) for at, cell in enumerate(first) if cell.strip()]
    top, under = columns[0]
    top_at = next(at for at, cell in enumerate(first) if cell.strip())
    if len(columns) == 1 and all(len(_filled(cells)) == 1 for cells in below[:50]):
        return not wanted.word and heads_column([top, *under], top_at, into, is_table=True)
    columns = [(cell, rest) for cell, rest in columns if not are_numbers(rest)]
    # A heading does not come again in its column, as `noun` would.
    if len(columns) < 2 or not _may_be_header(first) or any(it in rest for it, rest in columns):
        return False
    are_words = all(into.is_word(cell) for cell, _ in columns)
    if (
        (are_words and word_grade(top) == 0)
        or any(is_about_words(cell) for cell, _ in columns[1:])
        or sum(key(cell) in _LANGUAGES for cell, _ in columns) > 1
        or (are_words and any(_is_in_another_script(*column) for column in columns))
        or all(_has_the_only_capital(*column) for column in columns)
    ):
        into.note(f"{quoted(', '.join(_filled(first)))} at the top was read as headings.")
        return True
    over_phrases = any(len(rest) > 2 and all(" " in it for it in rest) for _, rest in columns[1:])
    # Headings are all cased alike, as a word and its definition need not be.
    is_doubtful = are_words and over_phrases and len({_case(it) for it, _ in columns}) == 1
    if is_doubtful and wanted.word is None:
        raise into.error(
            f"starts with {quoted(', '.join(_filled(first)))}, which is unlike the rows below. "
            f"Give {wanted.option(top)} if those are headings, or "
            f"{wanted.option(str(top_at + 1))} if it is an entry.",
            "column",
        )
    if into.is_word(top) and (is_doubtful or _has_the_only_capital(top, under)):
        _note_possible_heading(top, wanted, into)
    return False


def _case(cell: str) -> tuple[bool, bool]:
    return cell.islower(), cell.isupper()


def _is_in_another_script(top: str, under: list[str]) -> bool:
    """Whether a cell alone in its column has the letters A to Z, or alone lacks them."""
    has_latin = [bool(re.search("[A-Za-z]", cell)) for cell in (top, *under)]
    return len(under) > 1 and top.isalpha() and has_latin[0] not in has_latin[1:]


def _has_the_only_capital(top: str, under: list[str]) -> bool:
    is_cased = any(cell[0].islower() for cell in under)
    return len(top) > 1 and top[0].isupper() and is_cased and not any(c[0].isupper() for c in under)
