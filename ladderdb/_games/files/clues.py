"""Clues: reading them from a table or a file of puzzles, and matching them to a puzzle's words.

A clue belongs to a word, not to a place in a ladder. Start reading at `for_puzzles`.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from ladderdb._games.puzzles import Puzzle
from ladderdb._ingest.wordlists import builtin
from ladderdb._io.source import open_text
from ladderdb._io.table import read_table
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted, first_few, option, printable, quoted
from ladderdb._model.progress import Notify
from ladderdb._search.index import Index, frequencies

Clues = str | os.PathLike[str] | Mapping[str, str]
# A word as it was typed, and its clue.
Row = tuple[str, str]

_WORD_HEADINGS = ("word", "words", "answer", "answers")
_CLUE_HEADINGS = ("clue", "clues", "hint", "hints", "definition", "meaning")
_MOST_NAMED = 60


class GivenClues(NamedTuple):
    """What the option `clues` holds. A table that `lacks_header` may have its columns swapped."""

    rows: Sequence[Row] = ()
    lacks_header: bool = False
    notes: Sequence[str] = ()


def read(source: Clues | None) -> GivenClues:
    """Take a mapping of word to clue, or the path of a table or workbook."""
    if source is None:
        return GivenClues()
    if isinstance(source, str | os.PathLike):
        return _read_table(source)
    if isinstance(source, Mapping) and all(map(is_text, (*source, *source.values()))):
        return GivenClues(list(source.items()))
    raise InvalidInputError(f"{option('clues')} takes a CSV file, or a mapping of word to clue.")


def is_text(value: object) -> bool:
    """Whether this is a string that a file can hold: one without lone surrogates."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def _read_table(path: str | os.PathLike[str]) -> GivenClues:
    rows = []
    with open_text(path) as text:
        header, delimiter, body = read_table(text, list(product(_WORD_HEADINGS, _CLUE_HEADINGS)))
        columns, width = (header.columns, len(header.cells)) if header else ((0, 1), 2)
        for line, cells in body:
            if any(cells[width:]):
                raise InvalidInputError(
                    f"{text.name} has too many cells on line {line}. Put double quotes around a "
                    f"clue with {quoted(delimiter)} in it, or head the columns word and clue."
                )
            word, clue = (" ".join([*cells, ""][at].split()) for at in columns)
            if word and clue:
                rows.append((word, clue))
    if not rows:
        raise InvalidInputError(
            f"{text.name} has no clues. Put a word, a comma and its clue on each line."
        )
    return GivenClues(rows, lacks_header=header is None, notes=text.notes)


def in_document(document: Mapping[str, Any]) -> list[Row]:
    """The clues in a file of puzzles: its own mapping `clues`, then each puzzle's list.

    Anything else under those keys is the owner's, and is passed over.
    """
    shared = document.get("clues")
    rows = list(shared.items()) if isinstance(shared, Mapping) else []
    rows += (row for entry in document["puzzles"] for row in _in_entry(entry))
    return [(word, clue) for word, clue in rows if is_text(word) and is_text(clue)]


def _in_entry(entry: Mapping[str, Any]) -> Iterable[tuple[Any, Any]]:
    words, clues = entry.get("solution"), entry.get("clues")
    if isinstance(words, list | tuple) and isinstance(clues, list) and len(words) == len(clues):
        return zip(words, clues, strict=True)
    return ()


def following_words(
    old_entries: Iterable[Mapping[str, Any]], new_entries: Iterable[Mapping[str, Any]]
) -> list[Mapping[str, Any]]:
    """The entries of an edited file, with the clues of each new solution matched to its words.

    A word takes the clue that it had anywhere in the old file, and a word that had none gets None.
    """
    old_entries = [entry for entry in old_entries if isinstance(entry.get("clues"), list)]
    if not old_entries:
        return list(new_entries)
    known = dict(reversed(in_document({"puzzles": old_entries})))
    unchanged = {repr(list(_in_entry(entry))) for entry in old_entries} - {"[]"}
    return [
        {**entry, "clues": [known.get(word) for word in entry["solution"]]}
        if entry.get("solution") and repr(list(_in_entry(entry))) not in unchanged
        else entry
        for entry in new_entries
    ]


def for_puzzles(
    index: Index,
    puzzles: Sequence[Puzzle],
    given: GivenClues,
    in_file: Sequence[Row],
    use_builtin: bool,
    note: Notify,
) -> dict[str, str]:
    """Clues by normalized word. The given ones overrule the file's, and those the built-in ones."""
    if given.rows:
        _check_columns(index, given, puzzles, note)
    clues: dict[str, str] = {}
    for rows in (_builtin(index) if use_builtin else (), in_file, given.rows):
        if rows:
            clues |= by_word(index.letters, puzzles, rows)
    return clues


def by_word(letters: Letters, puzzles: Iterable[Puzzle], rows: Iterable[Row]) -> dict[str, str]:
    """Clues by normalized word.

    Where a word has several, the first wins, except that one for the spelling that the puzzles use
    comes before the rest. So a puzzle with côte does not get the clue for côté.
    """
    spellings = {word for puzzle in puzzles for word in puzzle.solution}
    spelled = [(letters.spell(word.strip()), clue) for word, clue in rows if clue.strip()]
    clues: dict[str, str] = {}
    for word, clue in sorted(spelled, key=lambda row: row[0] not in spellings):
        clues.setdefault(letters.folded(word), clue)
    return clues


def _builtin(index: Index) -> Iterable[Row]:
    if (index.language or "en").partition("_")[0] != "en":
        raise InvalidInputError(
            f"The built-in clues are for English words, and the language of {quoted(index.name)} "
            f"is {index.language}. Leave out {option('builtin_clues')}, and give your own with "
            f"{option('clues')}."
        )
    return builtin.clues().items()


def _check_columns(
    index: Index, given: GivenClues, puzzles: Sequence[Puzzle], note: Notify
) -> None:
    """Refuse a table whose words are not where they were looked for."""
    words, clues = (
        {index.letters.normalize(row[at].strip()) for row in given.rows} for at in (0, 1)
    )
    in_puzzles = set(map(index.letters.normalize, {w for it in puzzles for w in it.solution}))
    listed = len(frequencies(index, words))
    # A clue such as "Cargo" is a word too, so the puzzles' own words settle a tie.
    if given.lacks_header and (listed_clues := len(frequencies(index, clues))) >= listed:
        as_read, swapped = len(words & in_puzzles), len(clues & in_puzzles)
        if (swapped, listed_clues) > (as_read, listed):
            raise InvalidInputError(
                f"The words of {option('clues')} seem to be in its second column, as in "
                f"{quoted(','.join(given.rows[0]))}. Put them in the first column, or add a first "
                "row that names the columns: clue,word or word,clue."
            )
    if not listed:
        raise InvalidInputError(
            f"No word of {option('clues')} is in the dictionary, such as "
            f"{quoted(given.rows[0][0])}. Put the words in the first column and the clues in the "
            "second, or head them word and clue."
        )
    if words.isdisjoint(in_puzzles):
        note(f"No word of {option('clues')} is in these puzzles.")


def needed(letters: Letters, puzzles: Iterable[Puzzle], clues: Mapping[str, str]) -> Iterator[Row]:
    """Each word that clued ladders need a clue for, once, with its clue or else ""."""
    seen = set()
    for puzzle in puzzles:
        for spelling in puzzle.solution[1:]:
            if (word := letters.normalize(spelling)) not in seen:
                seen.add(word)
                yield spelling, clues.get(word, "")


def refuse_missing(
    letters: Letters, puzzles: Iterable[Puzzle], clues: Mapping[str, str], cure: str
) -> None:
    """Raise an error that names the words for which clued ladders would lack a clue."""
    if missing := [word for word, clue in needed(letters, puzzles, clues) if not clue]:
        named = printable(first_few(missing, _MOST_NAMED))
        raise InvalidInputError(
            f"There is no clue for {counted(len(missing), 'word')}: {named}. {cure}"
        )
