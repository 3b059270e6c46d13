"""Publishing a file of puzzles: as data, a table of its clues, a worksheet or a site.

Start reading at `Export.write`.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ladderdb._games import shown_words
from ladderdb._games.files import clues as clue_tables
from ladderdb._games.files import formats, merging
from ladderdb._games.files.guard import (
    FilePath,
    Guard,
    file_at,
    file_at_risk,
)
from ladderdb._games.files.model import (
    MARKS,
    ROW_RULES,
    PuzzleFile,
    entry_of,
    is_text,
    with_keys,
)
from ladderdb._games.files.validation import checked, fit_to_show
from ladderdb._games.publishing.earlier_site import EarlierSite
from ladderdb._games.publishing.site import Options, write_site
from ladderdb._games.publishing.wording import Wording, chosen_wording, language_tag, read_wording
from ladderdb._games.publishing.worksheet import worksheet
from ladderdb._games.puzzles import Puzzle
from ladderdb._ingest.languages import language
from ladderdb._ingest.wordlists.notices import UNKNOWN, as_texts, combined, of_builtin
from ladderdb._io.endings import chosen_format
from ladderdb._io.records import is_json
from ladderdb._io.source import open_text
from ladderdb._io.spreadsheet import csv_line
from ladderdb._io.writing import Destination, is_same_file, is_stream, refuse_database, write_lines
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, printable, quoted
from ladderdb._model.progress import Notify, Progress
from ladderdb._model.rules import changed
from ladderdb._model.validation import switches
from ladderdb._search.index import Index
from ladderdb._search.solver import Solver

FORMATS = {
    "json": ".json",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "clues": ".csv",
    "worksheet": ".html",
    "site": "",
}


class Export:
    """One export, with the options of `export_puzzles`. Its caller holds the destination's lock.

    The constructor checks them and reads the files that they name, before any transaction begins.
    """

    def __init__(
        self,
        source: PuzzleFile,
        destination: Destination,
        now: float,
        *,
        format: str | None,
        title: str | None,
        clues: clue_tables.Clues | None,
        clued: bool,
        builtin_clues: bool,
        language: str | None,
        wording: FilePath | None,
        notices: Sequence[FilePath],
        force: bool,
    ) -> None:
        switches(clued=clued, builtin_clues=builtin_clues)
        self._format = chosen_format(format, destination, FORMATS)
        self._only_for(("worksheet", "site", "clues"), clued=clued)
        self._only_for(("worksheet", "site"), language=language, wording=wording)
        self._only_for(("site",), notice=notices)
        if title is not None and not is_text(title):
            raise InvalidInputError(f"{option('title')} must be text, not {quoted(title)}.")
        read = [clues, wording, *notices, None if self._format == "json" else source.path]
        if any(is_same_file(destination, it) for it in read):
            raise InvalidInputError(
                f"The export would replace {quoted(destination, 200)}, which it reads. "
                "Name another file."
            )
        self._source, self._destination = source, destination
        self._clued, self._builtin_clues = bool(clued) or source.clued, bool(builtin_clues)
        self._clues = clue_tables.read(clues)
        self._options = Options(
            title=title,
            language=None if language is None else language_tag(language),
            wording=None if wording is None else read_wording(wording),
            notices=[_notice_text(path) for path in notices] or None,
        )
        # This stays empty unless the guard, in reading what is to be replaced, finds a site.
        self._site = EarlierSite()
        # A table that is written over a file of puzzles keeps that file's keys, whatever they are.
        self._may_be_edit = self._format == "json" and source.is_table
        read_file = file_at if self._may_be_edit else file_at_risk
        reader = self._site.read if self._format == "site" else read_file
        self._guard = Guard(destination, source, now=now, force=force, reader=reader)

    def _only_for(self, formats: Sequence[str], **options: object) -> None:
        for name, value in options.items():
            if value and self._format not in formats:
                cure = " or ".join(option("format", it) for it in formats[:2])
                raise InvalidInputError(
                    f"{option(name)} does nothing in the format {self._format}. Give {cure}, or "
                    "leave it out."
                )

    def write(self, index: Index, progress: Progress, note: Notify) -> None:
        """Check the puzzles and write them. `note` is told what their publisher should know."""
        file, given = self._source, list(self._clues.rows)
        if edited := self._file_being_edited(index):
            given += merging.edited_clues(edited, file)
            file = merging.merged(index, edited, file)
        file = self._guard.as_published(index.letters, file)
        self._guard.check(
            index,
            file,
            None if self._format in ("clues", "worksheet") else file,
            "" if edited else "Write somewhere else, or export the file that it was made from.",
            only_days=bool(edited) or self._format == "site",
            given_clues={index.letters.normalize(word.strip()) for word, _ in given},
        )
        puzzles = checked(index, file, progress, note)
        # A site and a file of puzzles need every solution, so that its words are still accepted.
        if self._format not in ("site", "json"):
            puzzles = fit_to_show(index, file, puzzles)
        for sentence in self._clues.notes:
            note(sentence)
        if self._clues.rows:
            clue_tables.check_columns(index, self._clues, puzzles, note)
        if edited:
            file = merging.completed(edited, file, puzzles)
        clues = clue_tables.Chosen(index, file, puzzles, given, self._builtin_clues)
        if self._format == "json":
            self._write_json(index, file, puzzles, clues)
        elif self._format in ("jsonl", "csv"):
            self._write_rows(index, file, puzzles, clues)
        elif self._format == "clues":
            rows = [("word", "clue"), *clue_tables.needed(puzzles, clues.by_word).items()]
            write_lines(self._destination, map(csv_line, rows))
        else:
            self._write_page(index, file, puzzles, clues.by_word, note)
        for sentence in merging.notes_on(index, edited, file) if edited else ():
            note(sentence)

    def _file_being_edited(self, index: Index) -> PuzzleFile | None:
        """The file of puzzles whose rows this export replaces, if that is what it does."""
        old = self._guard.replaced
        if not self._may_be_edit or old is None or old.is_table:
            return None
        if old.dictionary in (None, index.name):
            return old
        if self._guard.force:
            return None
        raise InvalidInputError(
            f"{quoted(self._destination, 200)} is for the dictionary {quoted(old.dictionary)}, not "
            f"{quoted(index.name)}. Nothing was written. Use that dictionary to edit the file, or "
            f"give {option('force')} to replace it."
        )

    def _write_json(
        self, index: Index, file: PuzzleFile, puzzles: Sequence[Puzzle], clues: clue_tables.Chosen
    ) -> None:
        def completed(puzzle: Puzzle, entry: Any) -> dict[str, Any]:
            rungs = {"clues": clues.for_rungs(puzzle, entry)} if clues.adds_any else {}
            return {**entry, **entry_of(puzzle), **rungs}

        titled = {} if self._options.title is None else {"title": self._options.title}
        entries = map(completed, puzzles, file.entries)
        document = with_keys(titled | {**file.as_json(index.name)}, **titled, **clues.shared())
        write_lines(self._destination, formats.as_json(document | {"puzzles": entries}))

    def _write_rows(
        self, index: Index, file: PuzzleFile, puzzles: Sequence[Puzzle], clues: clue_tables.Chosen
    ) -> None:
        """Each row has every key that any row needs, and the rules that its par depends on."""
        marks = [mark for mark in MARKS if any(getattr(it, mark) for it in puzzles)]
        shared = {name: it for name, it in changed(file.rules).items() if name in ROW_RULES}
        if self._options.title is not None:
            shared["title"] = self._options.title
        if file.uniform and _shows_offensive_words(index, file, puzzles):
            # Without this, the rows would fail when they are read back.
            shared["uniform"] = True
        has_clues = clues.adds_any or bool(clues.by_word)

        def row(puzzle: Puzzle, entry: Any) -> dict[str, Any]:
            rungs = {"clues": clues.for_rungs(puzzle, entry)} if has_clues else {}
            return entry_of(puzzle, marks) | rungs | shared

        write = formats.as_csv if self._format == "csv" else formats.as_json_lines
        write_lines(self._destination, write(map(row, puzzles, file.entries)))

    def _write_page(
        self,
        index: Index,
        file: PuzzleFile,
        puzzles: Sequence[Puzzle],
        clues: dict[str, str],
        note: Notify,
    ) -> None:
        """Write a worksheet or a site."""
        options, clued = self._options.over(self._site.options(index, file)), self._clued
        title = file.title if options.title is None else options.title
        if clued:
            clue_tables.refuse_missing(file, puzzles, clues, self._how_to_give_clues())
        wording = _wording(index, options, note)
        if self._format == "worksheet":
            page = worksheet(index, puzzles, title=title, clues=clues, wording=wording, clued=clued)
            write_lines(self._destination, page)
        elif isinstance(folder := self._destination, str | os.PathLike) and os.fspath(folder):
            write_site(
                index,
                file,
                puzzles,
                folder,
                title=title,
                clues=clues,
                notices=_notices(index, options.notices or (), note),
                wording=wording,
                clued=clued,
                options=options,
            )
            for sentence in self._site.notes_on(index, puzzles, bool(clues)):
                note(sentence)
        else:
            raise InvalidInputError("A site needs a folder. Name one to write it in.")
        if index.language and not shown_words.has_list(index):
            note(
                f"There is no built-in list of {language(index.language).profile.name} words to "
                "hide, so few are hidden, and a slur or an obscenity may be among these puzzles. "
                "Read them before you publish, or hide a list of your own with "
                "`ladderdb hide --file FILE --all-forms`."
            )

    def _how_to_give_clues(self) -> str:
        cure = f"{option('format', 'clues')} writes a table to fill in, for {option('clues')}."
        if self._builtin_clues:
            return cure
        return f"{cure} For English words, {option('builtin_clues')} has many."


def _shows_offensive_words(index: Index, file: PuzzleFile, puzzles: Sequence[Puzzle]) -> bool:
    words = map(index.letters.normalize, {word for it in puzzles for word in it.solution})
    return bool(shown_words.withheld(shown_words.for_players(Solver(index, file.rules)), words))


def dictionary_at(path: str) -> str | None:
    """The dictionary of the site or the file of puzzles that stands at a path, if it names one."""
    # Whatever cannot be read is for the guard to report.
    with suppress(InvalidInputError):
        if os.path.isdir(path):
            return site.dictionary if (site := EarlierSite().read(path)) else None
        if os.path.isfile(path) and not is_stream(path):
            refuse_database(path)
            with open_text(path) as text:
                names_one = is_json(text) and '"dictionary"' in text.head
            return file.dictionary if names_one and (file := file_at(path)) else None
    return None


def _wording(index: Index, options: Options, note: Notify) -> Wording:
    own = options.wording or {}
    wording, notes = chosen_wording(options.language or own.get("language") or index.language, own)
    for sentence in notes:
        note(sentence)
    return wording


def _notice_text(path: FilePath) -> str:
    with open_text(path) as text:
        content = text.read()
    if not content.strip():
        raise InvalidInputError(f"{text.name} is empty. Put the text of the notice in it.")
    return content


def _notices(index: Index, own: Sequence[str], note: Notify) -> list[str]:
    """The texts of a site's notices: the publisher's `own`, then those of the words' sources."""
    known = index.notices() or {UNKNOWN: ""}
    # Built-in words can reach any English list by a copy or an edit, and nothing records that.
    if UNKNOWN in known and (index.language or "en").partition("_")[0] == "en":
        known = combined(known, of_builtin())
    if not own and (lacking := [name for name, text in known.items() if not text]):
        named = " and ".join(printable(name[:1].lower() + name[1:]) for name in lacking)
        note(
            f"{quoted(index.name)} has words from {named} whose copyright notice and licence "
            "ladderdb does not have. Unless the words are your own, give them to the site with "
            f"{option('notice')}."
        )
    return [*own, *as_texts(known)]
