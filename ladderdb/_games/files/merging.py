"""Editing a file of puzzles in a spreadsheet: the rows of a table, laid over the file.

A table has no place for most of what a file records. So what it says overrules the file, and what
it leaves out stays. Start at `merged`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from ladderdb._games.files.clues import following_words
from ladderdb._games.files.guard import lost_decisions
from ladderdb._games.files.model import (
    MARKS,
    ROW_RULES,
    Clue,
    Entry,
    PuzzleFile,
    entry_of,
    pair_of,
    parsed,
    undirected,
    with_keys,
    without,
)
from ladderdb._games.files.validation import findings
from ladderdb._games.puzzles import Puzzle
from ladderdb._model.messages import first_few, printable
from ladderdb._search.index import Index

# The keys of a puzzle that go with its solution.
_OF_A_SOLUTION = ("steps", "solution", "count", "clues")


def merged(index: Index, file: PuzzleFile, table: PuzzleFile) -> PuzzleFile:
    """The file with the table's rows as its puzzles."""
    keys = _keys_in_columns(file, table)
    rows = [without(row, *ROW_RULES, *keys) for row in table.entries]
    clues, solutions = dict(reversed(file.clues)), {it.solution for it in file.puzzles}
    entries, lent = [], []
    for at, old in enumerate(_with_same_pair(index, file, table)):
        entry, puzzle = rows[at], table.puzzles[at]
        if puzzle.solution in solutions and _is_left_over(index, puzzle):
            entry = rows[at] = without(_unsolved(entry), "authored")
        if old is not None:
            entry = _laid_over(entry, file.entries[old], file.puzzles[old], clues)
            if not (rows[at].get("solution") or entry.get("authored")):
                lent.append(at)
        entries.append(without(entry, *(mark for mark in MARKS if not entry.get(mark))))
    # A row without a solution keeps the file's only while that holds.
    result = parsed(with_keys(file.document, **keys, puzzles=entries))
    judged = findings(index, replace(result, puzzles=[result.puzzles[at] for at in lent]))
    broken = [at for at, finding in zip(lent, judged, strict=True) if not finding.holds]
    for at in broken:
        entries[at] = _unsolved(entries[at]) | without(rows[at], *MARKS, "clues")
    return parsed(with_keys(result.document, puzzles=entries)) if broken else result


def _laid_over(row: Entry, old: Entry, was: Puzzle, clues: Mapping[str, str]) -> dict[str, Any]:
    """A row, with what it leaves out of the old entry for its pair."""
    # A cell that still holds the clues that were exported says nothing new.
    if row.get("clues") in (old.get("clues"), [clues.get(word) for word in was.solution]):
        row = without(row, "clues")
    if tuple(row.get("solution") or was.solution) != was.solution:
        old = _unsolved(old)
    return {**old, "date": None, **row}


def completed(file: PuzzleFile, result: PuzzleFile, puzzles: Sequence[Puzzle]) -> PuzzleFile:
    """What `merged` gave, with its checked `puzzles`, and the file's clues on their words."""
    entries = [{**entry, **entry_of(it)} for entry, it in zip(result.entries, puzzles, strict=True)]
    return parsed(following_words(file, with_keys(result.document, puzzles=entries)))


def edited_clues(file: PuzzleFile, table: PuzzleFile) -> list[Clue]:
    """The clues that were rewritten in the table. They overrule the word's clue in every puzzle."""
    words, had = dict(file.clues), {(word, *clue.split()) for word, clue in file.clues}
    return [(w, clue) for w, clue in table.clues if w in words and (w, *clue.split()) not in had]


def notes_on(index: Index, file: PuzzleFile, result: PuzzleFile) -> Iterator[str]:
    """What the rows undid, in case the table is older than the file."""
    if gone := lost_decisions(index.letters, file, [result]):
        yield f"The table's rows took the place of {' and '.join(gone)}."
    barred = {undirected(it, index.letters) for it in (*file.rejected, *file.excluded)}
    barred -= {undirected((it.start, it.end), index.letters) for it in file.puzzles}
    pairs = ((it.start, it.end) for it in result.puzzles)
    if back := [" to ".join(it) for it in pairs if undirected(it, index.letters) in barred]:
        yield f"These pairs were rejected or excluded: {printable(first_few(back, 3))}."


def _keys_in_columns(file: PuzzleFile, table: PuzzleFile) -> dict[str, Any]:
    """The keys of the whole file that the table overrules: its rules, and a title on every row."""
    keys: dict[str, Any] = {}
    if named := [name for name in ROW_RULES if any(name in row for row in table.entries)]:
        keys["rules"] = asdict(
            replace(file.rules, **{it: getattr(table.rules, it) for it in named})
        )
    title = table.entries[0].get("title")
    if title and all(row.get("title") == title for row in table.entries):
        keys["title"] = title
    return keys


def _with_same_pair(index: Index, file: PuzzleFile, table: PuzzleFile) -> Iterator[int | None]:
    """For each row, the place of the file's puzzle with its pair: on its day, or else on any."""
    places: dict[object, int] = {}
    for at, puzzle in enumerate(file.puzzles):
        pair = pair_of(puzzle, index.letters)
        places.setdefault((pair, puzzle.date), at)
        places.setdefault(pair, at)
    for puzzle in table.puzzles:
        pair = pair_of(puzzle, index.letters)
        yield places.get((pair, puzzle.date), places.get(pair))


def _is_left_over(index: Index, row: Puzzle) -> bool:
    """Whether a row's solution is that of other ends, which have been typed over."""
    ends = map(index.letters.normalize, row.solution[:1] + row.solution[-1:])
    return bool(row.solution) and tuple(ends) != pair_of(row, index.letters)


def _unsolved(entry: Entry) -> dict[str, Any]:
    """An entry without what goes with its solution. A difficulty such as "Medium" stays."""
    worked_out: Sequence[str] = () if isinstance(entry.get("difficulty"), str) else ["difficulty"]
    return without(entry, *_OF_A_SOLUTION, *worked_out)
