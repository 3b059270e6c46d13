"""What the heading of a column says about it, and which row of a table is the header."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ladderdb._model.messages import quoted
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.tables.frequencies import is_blank, is_nothing, number
from ladderdb._wordlists.tables.syntax import LAST_HEADER_ROW, terms

Row = Sequence[object]

# In each, an earlier group wins over a later one.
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
# A count or a score may be of anything. It is a frequency only with none but these beside it.
_MEASURES = "count counts cnt score weight"
_OF_USE = "word words lemma token term total raw corpus use play n of per million log"
# These head a list of one column, but say too little to choose between several. R writes "x".
_LONE = "answers solution solutions guess guesses names terms wordlist vocabulary value x"
_OTHER = "definition meaning gloss translation description pos type category notes example hidden"


def word_grade(heading: object) -> int | None:
    """How surely a heading is that of the words: the lower the surer, None for not."""
    name = "".join(terms(heading))
    return next((grade for grade, names in enumerate(WORD) if name in names.split()), None)


def frequency_grade(heading: object) -> int | None:
    """As `word_grade`. "Word count" is a frequency's heading; "frequency rank" is not."""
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
    return word_grade(heading) is not None or "".join(terms(heading)) in _LONE.split()


def note_possible_heading(first: str, into: Collector) -> None:
    into.note(
        f"{quoted(first)} at the top was read as a word. "
        f"If it is a heading, give {into.column_option(first)}."
    )


def is_known(heading: object) -> bool:
    return (
        word_grade(heading) is not None
        or frequency_grade(heading) is not None
        or bool(set(terms(heading)) & set(f"{_NOT_FREQUENCY} {_MEASURES} {_OTHER}".split()))
    )


def is_about_words(heading: object) -> bool:
    """Whether a heading is that of text about the words, such as their definitions."""
    return "".join(terms(heading)) in _OTHER.split()


def position(header: Row, name: str) -> int | None:
    """Where a header has `name`, preferring its exact case."""
    names = [str(cell).strip() for cell in header]
    if name in names:
        return names.index(name)
    return next((at for at, known in enumerate(names) if known.lower() == name.lower()), None)


def cell_at(row: Row, at: int) -> object:
    return row[at] if at < len(row) else None


def find_header(rows: Sequence[Row], into: Collector) -> int | None:
    """Which of a table's first rows is its header. `word` is a word, so a name is no proof."""
    top = rows[:LAST_HEADER_ROW]
    for name in (into.wanted.word, into.wanted.frequency):
        if name and not name.isdecimal():
            named = (at for at, row in enumerate(top) if position(row, name) is not None)
            if (at := next(named, None)) is not None:
                return at
    unknown = None
    for at, row in enumerate(top):
        filled = [cell for cell in row if not is_blank(cell)]
        if any(number(cell) is not None for cell in filled):
            continue
        names_words = any(word_grade(cell) is not None for cell in filled)
        widest_above = max((sum(not is_blank(c) for c in above) for above in top[:at]), default=0)
        if len(filled) < 2:
            # A row number's column often has no heading.
            if any(map(heads_a_list, filled)) and is_blank(row[0]) and _numeric(rows[at + 1 :], 0):
                return at
        elif _labels_numbers(row, rows[at + 1 :]):
            first = not any(number(cell) is not None for above in top[:at] for cell in above)
            if names_words and (first or sum(map(is_known, filled)) > 1):
                return at
            unknown = at if first else unknown
        elif names_words and len(filled) > widest_above:
            # Beside a definition or a part of speech, "word" may be the first entry instead.
            others_known = sum(map(is_known, filled)) > 1
            if others_known or (
                all(into.is_word(str(cell)) for cell in filled[:2])
                and (word_grade(filled[0]) == 0 and len(filled) == 2)
            ):
                return at
    return unknown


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
    return any(
        not is_nothing(cell) and not str(cell).strip()[0].isdigit() and _numeric(below, at)
        for at, cell in enumerate(row[:100])
    )


def _numeric(rows: Sequence[Row], at: int) -> bool:
    cells = [cell for row in rows[:50] if not is_nothing(cell := cell_at(row, at))]
    return bool(cells) and 2 * sum(number(cell) is not None for cell in cells) >= len(cells)
