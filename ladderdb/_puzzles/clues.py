"""Reading clues: a table of word and clue, as a spreadsheet saves it."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.files import opened
from ladderdb._model.messages import option, printable, quoted
from ladderdb._search.index import Index, frequencies
from ladderdb._wordlists import table
from ladderdb._wordlists.source import encoding_of

Clues = str | os.PathLike[str] | Mapping[str, str]

_WORD_HEADINGS = ("word", "words", "answer")
_CLUE_HEADINGS = ("clue", "clues", "hint", "definition")
_DELIMITER = re.compile(f"[{table.DELIMITERS}]")


class _Layout(NamedTuple):
    """`above` counts the lines before the first clue."""

    delimiter: str
    above: int = 0
    word: int = 0
    clue: int = 1
    columns: int = 2


def read(source: Clues | None) -> list[tuple[str, str]]:
    """Each word as it was typed, and its clue."""
    if source is None:
        return []
    if isinstance(source, str | os.PathLike):
        name = quoted(os.fsdecode(source), 500)
        if rows := list(_rows(_lines(source, name), name)):
            return rows
        raise InvalidInputError(
            f"{name} has no clues. Put a word, a comma and its clue on each line."
        )
    if isinstance(source, Mapping) and all(map(is_text, (*source, *source.values()))):
        return list(source.items())
    raise InvalidInputError(f"{option('clues')} takes a CSV file, or a mapping of word to clue.")


def is_text(value: object) -> bool:
    """Bytes in the wrong encoding arrive as lone surrogates, which no file can hold."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def by_word(index: Index, rows: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Keyed by normalized word. Of several clues the first holds, but the shown spelling wins."""
    letters = index.letters
    spelled = [(letters.spell(word.strip()), clue) for word, clue in rows]
    listed = frequencies(index, {letters.folded(word) for word, _ in spelled})
    if rows and not listed:
        raise InvalidInputError(
            f"No word of {option('clues')} is in the dictionary, such as {quoted(rows[0][0])}. "
            "Put the words in the first column and the clues in the second, or head them "
            "word and clue."
        )
    shown = set(index.spellings(listed).values())
    clues: dict[str, str] = {}
    for word, clue in sorted(spelled, key=lambda row: row[0] not in shown):
        clues.setdefault(letters.folded(word), clue)
    return clues


def _lines(path: str | os.PathLike[str], name: str) -> list[str]:
    with opened(path) as file:
        try:
            text = io.TextIOWrapper(file, encoding_of(file.peek(4))).read()
        except UnicodeError:
            raise InvalidInputError(f"{name} is not UTF-8. Save it as CSV UTF-8.") from None
    return text.lstrip("\ufeff").removesuffix("\x1a").split("\n")


def _layout(lines: Sequence[str]) -> _Layout:
    declared = table.SEPARATOR_LINE.fullmatch(lines[0])
    for at, line in enumerate(lines[: table.LAST_HEADER_ROW]):
        for delimiter in declared[1] if declared else table.DELIMITERS:
            headings = ["".join(table.terms(cell)) for cell in line.split(delimiter)]
            words = [n for n, heading in enumerate(headings) if heading in _WORD_HEADINGS]
            clues = [n for n, heading in enumerate(headings) if heading in _CLUE_HEADINGS]
            if words and clues:
                return _Layout(delimiter, at + 1, words[0], clues[0], len(headings))
    if declared:
        return _Layout(declared[1], above=1)
    # The word comes first and has no delimiter in it, where a clue may well have.
    first = next(filter(None, map(_DELIMITER.search, lines)), None)
    return _Layout(first[0] if first else ",")


def _rows(lines: Sequence[str], name: str) -> Iterator[tuple[str, str]]:
    layout = _layout(lines)
    texts = (table.without_padding(line, layout.delimiter) for line in lines[layout.above :])
    numbered = enumerate(texts, layout.above + 1)
    try:
        for number, row in table.numbered_rows(numbered, layout.delimiter, lambda _: False):
            cells = [" ".join(cell.split()) for cell in row] + [""] * layout.columns
            if any(cells[layout.columns :]):
                raise InvalidInputError(
                    f"{name} has too many cells on line {number}. Put double quotes around a clue "
                    f"with {quoted(layout.delimiter)} in it, or head the columns word and clue."
                )
            if cells[layout.word] and cells[layout.clue]:
                yield cells[layout.word], cells[layout.clue]
    except table.BadRow as bad:
        raise InvalidInputError(
            f"{name} has a stray quote on line {bad.line}: {printable(str(bad))}. "
            'Inside a quoted clue, write " as "".'
        ) from None
