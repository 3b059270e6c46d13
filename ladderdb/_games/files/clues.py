"""Clues: reading them from a table or a file of puzzles, and matching them to a puzzle's words.

A clue belongs to a word, not to a place in a ladder. Start reading at `Chosen`.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from ladderdb._games.files.model import (
    Clue,
    Document,
    Entry,
    PuzzleFile,
    clues_in,
    is_text,
    with_keys,
)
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

_WORD_HEADINGS = ("word", "words", "answer", "answers")
_CLUE_HEADINGS = ("clue", "clues", "hint", "hints", "definition", "meaning")
_MOST_NAMED = 60


class GivenClues(NamedTuple):
    """What the option `clues` holds. A table that `lacks_header` may have its columns swapped."""

    rows: Sequence[Clue] = ()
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


class Chosen:
    """The clues of an export. The given ones overrule the file's, and those the built-in ones.

    Attributes:
        by_word: The clue of each word that has one, spelled as it is in the puzzles' solutions.
        adds_any: Some are not the file's own.
    """

    def __init__(
        self,
        index: Index,
        file: PuzzleFile,
        puzzles: Sequence[Puzzle],
        given: Sequence[Clue] = (),
        use_builtin: bool = False,
    ) -> None:
        self._letters, self._file = index.letters, file
        sources = (_builtin(index) if use_builtin else (), file.clues, file.shared_clues, given)
        ours, own, shared, self._given = (
            _matched(index.letters, puzzles, rows) if rows else {} for rows in sources
        )
        self.by_word = ours | own | self._given
        self.adds_any = bool(use_builtin or given)
        self._for_every_puzzle = {word: self.by_word[word] for word in (*shared, *self._given)}

    def for_rungs(self, puzzle: Puzzle, entry: Entry) -> list[str | None]:
        """A clue or None for each word of a solution, as the data formats hold them.

        Its `entry` may have another clue for a word than other puzzles do, and keeps it.
        """
        own = _matched(self._letters, [puzzle], clues_in(entry)) if "clues" in entry else {}
        others = self.by_word if self.adds_any else {}
        return [
            self._for_every_puzzle.get(word) or own.get(word) or others.get(word)
            for word in puzzle.solution
        ]

    def shared(self) -> dict[str, object]:
        """The file's key `clues`, if it must change so as not to overrule a given clue later."""
        spelled = {
            typed: self._letters.spell(typed.strip()) for typed, _ in self._file.shared_clues
        }
        new = {typed: self._given[word] for typed, word in spelled.items() if word in self._given}
        return {"clues": {**self._file.document["clues"], **new}} if new else {}


def _matched(letters: Letters, puzzles: Iterable[Puzzle], clues: Iterable[Clue]) -> dict[str, str]:
    """The first clue for each word of the solutions, so that côte and côté each have their own.

    A word that has none takes that of another of its spellings, if the puzzles lack that one.
    """
    words = {word: letters.spell(word) for word in {w for it in puzzles for w in it.solution}}
    spellings = set(words.values())
    exact: dict[str, str] = {}
    spare: dict[str, str] = {}
    for typed, clue in clues:
        spelling = letters.spell(typed.strip())
        if clue.strip() and spelling in spellings:
            exact.setdefault(spelling, clue)
        elif clue.strip():
            spare.setdefault(letters.folded(spelling), clue)
    found = ((word, exact.get(it) or spare.get(letters.folded(it))) for word, it in words.items())
    return {word: clue for word, clue in found if clue}


def _builtin(index: Index) -> Iterable[Clue]:
    if (index.language or "en").partition("_")[0] != "en":
        raise InvalidInputError(
            f"The built-in clues are for English words, and the language of {quoted(index.name)} "
            f"is {index.language}. Leave out {option('builtin_clues')}, and give your own with "
            f"{option('clues')}."
        )
    return builtin.clues().items()


def check_columns(index: Index, given: GivenClues, puzzles: Sequence[Puzzle], note: Notify) -> None:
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


def has_clue_list(entry: Entry) -> bool:
    """Anything else under the key `clues` is the owner's."""
    return isinstance(entry.get("clues"), list)


def following_words(old: PuzzleFile, edited: Document) -> Document:
    """An edit of a file, in which the clues of its puzzles have stayed with their words.

    A new solution gets the clue that each of its words had anywhere, or None. A clue whose word has
    left the puzzles joins the file's shared clues, and so is there if the word comes back.
    """
    if not any(map(has_clue_list, old.entries)):
        return edited
    known = dict(reversed(old.clues))
    had = {tuple(it.get("solution") or ()): it for it in reversed(old.entries)}
    entries = []
    for entry in edited["puzzles"]:
        words = tuple(entry.get("solution") or ())
        if "clues" not in entry and words and (words not in had or has_clue_list(had[words])):
            clues = had[words]["clues"] if words in had else list(map(known.get, words))
            entry = {**entry, "clues": clues}
        entries.append(entry)
    shared = edited.get("clues", {})
    if not isinstance(shared, Mapping):
        return with_keys(edited, puzzles=entries)
    solutions = {tuple(it.get("solution") or ()) for it in entries}
    clued = {*shared, *(word for entry in entries for word, _ in clues_in(entry))}
    gone = (clue for words, it in had.items() if words not in solutions for clue in clues_in(it))
    if left := {word: clue for word, clue in gone if word not in clued}:
        edited = with_keys(edited, clues={**shared, **left})
    return with_keys(edited, puzzles=entries)


def needed(puzzles: Iterable[Puzzle], clues: Mapping[str, str]) -> dict[str, str]:
    """Each word that clued ladders need a clue for, with its clue or else ""."""
    return {word: clues.get(word, "") for puzzle in puzzles for word in puzzle.solution[1:]}


def refuse_missing(
    file: PuzzleFile, puzzles: Iterable[Puzzle], clues: Mapping[str, str], cure: str
) -> None:
    """Refuse clued ladders that lack a clue, other than days that have been published."""
    coming = (it for it in puzzles if not file.is_published(it))
    if missing := [word for word, clue in needed(coming, clues).items() if not clue]:
        named = printable(first_few(missing, _MOST_NAMED))
        raise InvalidInputError(
            f"There is no clue for {counted(len(missing), 'word')}: {named}. {cure}"
        )
