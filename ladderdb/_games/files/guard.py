"""What no command may lose when it writes a file of puzzles or a site. Start at `Guard`.

A day is published once it has begun anywhere on Earth, or if it is before the file's
`published_before`. Players' games belong to its pair, and their scores to its par, so both stay.
So does whatever an editor decided, unless the command is about that.
"""

from __future__ import annotations

import datetime
import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ladderdb._games.files import clues, formats, reading
from ladderdb._games.files.model import (
    Document,
    NotPuzzlesError,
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
from ladderdb._games.shown_words import withheld
from ladderdb._ingest.wordlists import builtin
from ladderdb._io.records import is_json
from ladderdb._io.source import open_text
from ladderdb._io.writing import Destination, is_same_file, is_stream, refuse_database, write_lines
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted, first_few, option, printable, quoted
from ladderdb._model.rules import CLASSIC
from ladderdb._model.validation import switches
from ladderdb._search.index import Index
from ladderdb._search.solver import Solver

FilePath = str | os.PathLike[str]

# The Line Islands, where each day begins.
_FIRST_ZONE = datetime.timezone(datetime.timedelta(hours=14))
_MOST_NAMED = 3
_PUT_BACK = (
    "Put those days back with just their date, start and end, and they keep their par. A day may "
    "be deleted only if an end of it is hidden."
)
_GUARDED_KEY = re.compile(r'"(?:date"\s*:\s*"|(?:pinned|authored|rejected|excluded|clues)"\s*:)')
# That of our own CSV without marks or clues. Its rows end with a comma if they have no date.
_PLAIN_HEADER = "start,end,steps,solution,count,difficulty,date"


def first_day_not_begun(now: float) -> str:
    """`now` is in seconds since 1970."""
    return str(datetime.datetime.fromtimestamp(now, _FIRST_ZONE).date() + datetime.timedelta(1))


def as_of(now: float, file: PuzzleFile) -> PuzzleFile:
    """The file, with every day that has begun counted as published."""
    return replace(file, published_before=max(file.published_before, first_day_not_begun(now)))


def file_at(path: FilePath) -> PuzzleFile | None:
    """The file of puzzles that writing to `path` would replace, if that is what is there.

    A table with the headings of clues is guarded too, as a table of no puzzles.
    """
    if not os.path.isfile(path):
        return None
    with suppress(NotPuzzlesError):
        return reading.read(path)
    with suppress(InvalidInputError):
        if not (table := clues.read(path)).lacks_header:
            return replace(parsed({"clues": dict(table.rows), "puzzles": []}), is_table=True)
    return None


def file_at_risk(path: FilePath) -> PuzzleFile | None:
    """The same, unless a quick search shows that it has nothing to lose.

    To read a large data set only to write over it would make an export take half as long again.
    """
    if not os.path.isfile(path):
        return None
    with open_text(path) as text:
        if is_json(text):
            is_at_risk = _GUARDED_KEY.search(text.read()) is not None
        else:
            lines = filter(None, text.lines())
            is_at_risk = next(lines, "") != _PLAIN_HEADER or any(it[-1] != "," for it in lines)
    return file_at(path) if is_at_risk else None


class Guard:
    """Watches over one write, for which the caller holds the destination's lock.

    Args:
        now: The time, in seconds since 1970.
        force: Let anything be lost.
        source: The file that the result is made from, if any.
        reader: Gives the puzzles that stand at a path.

    Attributes:
        replaced: The puzzles that stand at the destination now.
    """

    def __init__(
        self,
        destination: Destination | None,
        source: PuzzleFile | None,
        *,
        now: float,
        force: bool,
        reader: Callable[[FilePath], PuzzleFile | None] = file_at_risk,
    ) -> None:
        switches(force=force)
        self._destination, self._now, self.force = destination, now, force
        self._name, self.replaced = "", None
        if not isinstance(destination, str | os.PathLike) or is_stream(os.fspath(destination)):
            return
        refuse_database(destination)
        self._name = printable(os.fspath(destination))
        try:
            found = (
                source if source and is_same_file(source.path, destination) else reader(destination)
            )
        except InvalidInputError as error:
            if force:
                return
            raise InvalidInputError(
                f"{self._name} cannot be read, so there is no telling what it would lose: {error} "
                f"Nothing was written. {option('force')} replaces it all the same."
            ) from None
        self.replaced = found and as_of(now, found)

    def as_published(self, letters: Letters, file: PuzzleFile) -> PuzzleFile:
        """The file as of now, with the par and solution that each day was published with.

        A day that lacks them takes them from the same pair on that day in what is being replaced.
        """
        file, old = as_of(self._now, file), self.replaced
        if old is None or not old.checked:
            return file
        boundary = max(file.published_before, old.published_before)
        if not self.force:
            file = replace(
                file, document=self._still_published(file.document), published_before=boundary
            )
        lacking = {day for day in old.checked - file.checked if day < boundary}
        lent = {it.date: it for it in old.puzzles if it.date in lacking}
        puzzles, entries, checked = list(file.puzzles), list(file.entries), set(file.checked)
        for at, puzzle in enumerate(file.puzzles):
            was = lent.get(puzzle.date or "")
            if was and was.date and _same_pair(was, puzzle, letters):
                puzzles[at] = replace(
                    puzzle, steps=was.steps, solution=was.solution, authored=was.authored
                )
                entries[at] = {
                    **entries[at],
                    **without(entry_of(puzzles[at]), "count", "difficulty"),
                }
                checked.add(was.date)
        return replace(
            file,
            document={**file.document, "puzzles": entries},
            puzzles=puzzles,
            checked=frozenset(checked),
        )

    def _still_published(self, document: Document) -> Document:
        """The JSON of a result, with the later of its `published_before` and the replaced one's."""
        recorded = str((self.replaced and self.replaced.document.get("published_before")) or "")
        if self.force or recorded <= str(document.get("published_before") or ""):
            return document
        return with_keys(document, published_before=recorded)

    def check_day(self, index: Index, file: PuzzleFile, day: str) -> None:
        """Refuse to give a published day another puzzle, before one is chosen."""
        if not self.force and day < file.published_before:
            puzzles = [replace(it, end="") if it.date == day else it for it in file.puzzles]
            _refuse_lost_days(index, file, puzzles)

    def save(self, index: Index, source: PuzzleFile | None, result: Document) -> None:
        """Check a schedule or an edit, and write it if there is a destination."""
        cure = "Name another file, or edit that one: `ladderdb puzzle schedule --extend` adds days."
        self.check(index, source, parsed(result), cure)
        if self._destination is not None:
            write_lines(self._destination, formats.as_json(self._still_published(result)))

    def check(
        self,
        index: Index,
        source: PuzzleFile | None,
        result: PuzzleFile | None,
        cure: str,
        *,
        only_days: bool = False,
        given_clues: Collection[str] = (),
    ) -> None:
        """Refuse a result that would lose something. `cure` says how to do without that.

        Args:
            source: What `as_published` gave. Whatever it holds is not lost with the replaced file.
            result: None for what is no file of puzzles, such as a worksheet.
            only_days: The result is a site, or an edit of the file that it replaces.
            given_clues: The normalized words whose clue the command was told.
        """
        if self.force:
            return
        puzzles = result.puzzles if result else ()
        if source and result:
            _refuse_lost_days(index, source, puzzles)
        if self.replaced is None:
            return
        lost = _lost_days(index, self.replaced, puzzles)
        cures = [cure, _PUT_BACK if lost and source and result else ""]
        if not only_days:
            lost += lost_decisions(index.letters, self.replaced, [source, result], given_clues)
        if lost:
            raise InvalidInputError(
                f"{self._name} would lose {' and '.join(lost)}. Nothing was written. "
                f"{' '.join(filter(None, cures))} {option('force')} replaces it all the same."
            )


def check_scores_output(index: Index, output: Destination | None, now: float, force: bool) -> None:
    """Refuse to write scored replies over a file of puzzles that has something to lose."""
    guard = Guard(output, None, now=now, force=force)
    # The rows of an earlier score may have the keys of puzzles too.
    first = guard.replaced.entries[:1] if guard.replaced else ()
    if not any(name.partition(".")[0] == "verdict" for entry in first for name in entry):
        guard.check(index, None, None, "Name another file.")


def check_words_output(path: FilePath) -> None:
    """Refuse to export words over a JSON file of puzzles, which is one forgotten word away."""
    refuse_database(path)
    head = ""
    with suppress(InvalidInputError), open_text(path) as text:
        head = text.head
    if re.search(r'"puzzles"\s*:\s*\[\s*\{', head):
        raise InvalidInputError(
            f"{printable(os.fspath(path))} is a file of puzzles, and this writes the dictionary's "
            "words. Name another file, or run `ladderdb puzzle export`."
        )


def _same_pair(one: Puzzle, other: Puzzle, letters: Letters) -> bool:
    return pair_of(one, letters) == pair_of(other, letters)


def _refuse_lost_days(index: Index, file: PuzzleFile, puzzles: Sequence[Puzzle]) -> None:
    for lost in _lost_days(index, file, puzzles):
        raise InvalidInputError(
            f"That would change {lost}, which players may have played. Nothing was written. The "
            f"first day that can change is {file.published_before}. {option('force')} changes "
            "any day, and players lose their games of it."
        )


def _lost_days(index: Index, old: PuzzleFile, puzzles: Sequence[Puzzle]) -> list[str]:
    """A phrase on the published days of `old` whose pair or par `puzzles` lack, if any."""
    new = {it.date: it for it in puzzles if it.date}

    def is_kept(was: Puzzle) -> bool:
        if (now := new.get(was.date or "")) is None:
            # A day with a hidden end may be withdrawn.
            return bool(withheld(Solver(index, CLASSIC), pair_of(was, index.letters)))
        has_par = now.steps == was.steps or not old.is_published(was)
        return has_par and _same_pair(was, now, index.letters)

    changed = {it.date: it for it in old.puzzles if old.is_due(it) and not is_kept(it)}
    lost = [it for it in changed.values() if old.is_published(it)]
    # A day that has never been checked can have been played only if it holds.
    unchecked = replace(old, puzzles=[it for it in changed.values() if not old.is_published(it)])
    lost += (it.puzzle for it in findings(index, unchecked) if it.holds)
    said = sorted(f"{it.date}: {it.start} to {it.end}, par {it.steps}" for it in lost)
    return _phrase("published day", said)


def lost_decisions(
    letters: Letters,
    old: PuzzleFile,
    others: Sequence[PuzzleFile | None],
    given_clues: Collection[str] = (),
) -> list[str]:
    """A phrase for each kind of thing that the editor of `old` decided, and `others` all lack."""
    if not (lost := dict(_decisions(letters, old))):
        return []
    for other in filter(None, others):
        for decision, _ in _decisions(letters, other):
            lost.pop(decision, None)
    by_kind: dict[str, list[str]] = {}
    for decision, said in lost.items():
        if decision.kind == "clue":
            word, clue = decision.what
            if word in given_clues or builtin.clues().get(word) == clue:
                continue
        by_kind.setdefault(decision.kind, []).append(said)
    return [phrase for kind, said in by_kind.items() for phrase in _phrase(kind, said)]


class _Decision(NamedTuple):
    kind: str
    what: tuple[str, ...]


def _decisions(letters: Letters, file: PuzzleFile) -> Iterator[tuple[_Decision, str]]:
    """What an editor decided in a file, each as it is compared and as it is named."""
    for puzzle in (it for it in file.puzzles if it.pinned or it.authored):
        day = puzzle.date or ""
        said = f"{day}{day and ': '}{puzzle.start} to {puzzle.end}"
        if puzzle.pinned:
            yield _Decision("pin", (day, *pair_of(puzzle, letters))), said
        if puzzle.authored:
            yield _Decision("authored ladder", (*map(letters.normalize, puzzle.solution),)), said
    for kind, pairs in (("rejection", file.rejected), ("excluded pair", file.excluded)):
        for pair in pairs:
            yield _Decision(kind, undirected(pair, letters)), " to ".join(pair)
    for word, clue in file.clues:
        what = letters.normalize(word.strip()), " ".join(clue.split())
        yield _Decision("clue", what), f"for {quoted(word)}"


def _phrase(noun: str, each: Sequence[str]) -> list[str]:
    named = printable(first_few(each, _MOST_NAMED, "; "))
    return [f"{counted(len(each), noun)} ({named})"] if each else []
