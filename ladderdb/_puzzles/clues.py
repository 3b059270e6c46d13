"""Reading clues: a table of word and clue, as a spreadsheet saves it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._search.index import Index, frequencies
from ladderdb._wordlists.source import Text, open_text
from ladderdb._wordlists.table import read_table

Clues = str | os.PathLike[str] | Mapping[str, str]

_WORD_HEADINGS = ("word", "words", "answer")
_CLUE_HEADINGS = ("clue", "clues", "hint", "definition")


def read(source: Clues | None) -> list[tuple[str, str]]:
    """Each word as it was typed, and its clue."""
    if source is None:
        return []
    if isinstance(source, str | os.PathLike):
        with open_text(source) as text:
            if rows := list(_rows(text)):
                return rows
        raise InvalidInputError(
            f"{text.name} has no clues. Put a word, a comma and its clue on each line."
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


def _rows(text: Text) -> Iterator[tuple[str, str]]:
    header, delimiter, rows = read_table(text, list(product(_WORD_HEADINGS, _CLUE_HEADINGS)))
    columns, width = (header.columns, len(header.cells)) if header else ((0, 1), 2)
    for line, cells in rows:
        if any(cells[width:]):
            raise InvalidInputError(
                f"{text.name} has too many cells on line {line}. Put double quotes around a clue "
                f"with {quoted(delimiter)} in it, or head the columns word and clue."
            )
        word, clue = (" ".join([*cells, ""][at].split()) for at in columns)
        if word and clue:
            yield word, clue
