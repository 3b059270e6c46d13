"""Publishing a file of puzzles: as data, a table of its clues, a worksheet or a site.

Start reading at `Export.write`. The formats themselves are drawn in `_output`.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ladderdb._games.files import clues as clue_tables
from ladderdb._games.files import formats
from ladderdb._games.files.file import MARKS, PuzzleFile, entry_of, rules_in_a_row
from ladderdb._games.files.validation import checked, fit_to_show
from ladderdb._games.publishing.site import write_site
from ladderdb._games.publishing.wording import Wording, chosen_wording, language_tag, read_wording
from ladderdb._games.publishing.worksheet import worksheet
from ladderdb._games.puzzles import Puzzle
from ladderdb._ingest.languages import hiding, language
from ladderdb._ingest.wordlists.notices import as_texts, for_site
from ladderdb._io.endings import chosen_format
from ladderdb._io.source import open_text
from ladderdb._io.spreadsheet import csv_line
from ladderdb._io.writing import Destination, write_lines
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, printable, quoted
from ladderdb._model.progress import Notify, Progress, silent
from ladderdb._model.validation import switches
from ladderdb._search.index import Index, frequencies

FilePath = str | os.PathLike[str]

_DATA_FORMATS = ("json", "jsonl", "csv")
FORMATS = {
    "json": ".json",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "clues": ".csv",
    "worksheet": ".html",
    "site": "",
}


class Export:
    """One export, with the options of `export_puzzles`.

    The constructor checks them and reads the files that they name, before any transaction begins.
    """

    def __init__(
        self,
        source: PuzzleFile,
        destination: Destination,
        *,
        format: str | None = None,
        title: str | None = None,
        clues: clue_tables.Clues | None = None,
        clued: bool = False,
        builtin_clues: bool = False,
        language: str | None = None,
        wording: FilePath | None = None,
        notices: Sequence[FilePath] = (),
    ) -> None:
        switches(clued=clued, builtin_clues=builtin_clues)
        self._format = chosen_format(format, destination, FORMATS)
        self._only_for(("worksheet", "site", "clues"), clued=clued)
        self._only_for(("worksheet", "site"), language=language, wording=wording)
        self._only_for(("site",), notice=notices)
        if title is not None and not clue_tables.is_text(title):
            raise InvalidInputError(f"{option('title')} must be text, not {quoted(title)}.")
        read = [clues, wording, *notices, None if self._format == "json" else source.path]
        if any(_same_file(destination, it) for it in read):
            raise InvalidInputError(
                f"The export would replace {quoted(destination, 200)}, which it reads. "
                "Name another file."
            )
        self._destination, self._title = destination, title
        self._clued, self._builtin_clues = bool(clued), bool(builtin_clues)
        self._clues = clue_tables.read(clues)
        self._language = None if language is None else language_tag(language)
        self._own_wording = {} if wording is None else read_wording(wording)
        self._notices = [_notice_text(path) for path in notices]

    def _only_for(self, formats: Sequence[str], **options: object) -> None:
        for name, value in options.items():
            if value and self._format not in formats:
                cure = " or ".join(option("format", it) for it in formats[:2])
                raise InvalidInputError(
                    f"{option(name)} does nothing in the format {self._format}. Give {cure}, or "
                    "leave it out."
                )

    def write(self, index: Index, file: PuzzleFile, progress: Progress, note: Notify) -> None:
        """Check the puzzles and write them. `note` is told what their publisher should know."""
        puzzles = checked(index, file, progress, note)
        # A site and a file of puzzles need every solution, so that its words are still accepted.
        if self._format not in ("site", "json"):
            puzzles = fit_to_show(index, file, puzzles)
        for sentence in self._clues.notes:
            note(sentence)
        # The data formats keep a file's own clues as they stand.
        in_file = [] if self._format in _DATA_FORMATS else clue_tables.in_document(file.document)
        clues = clue_tables.for_puzzles(
            index, puzzles, self._clues, in_file, self._builtin_clues, note
        )
        if self._format in _DATA_FORMATS:
            self._write_data(index, file, puzzles, clues)
        elif self._format == "clues":
            rows = [("word", "clue"), *clue_tables.needed(index.letters, puzzles, clues)]
            write_lines(self._destination, map(csv_line, rows))
        else:
            self._write_page(index, file, puzzles, clues, note)

    def _write_data(
        self, index: Index, file: PuzzleFile, puzzles: Sequence[Puzzle], clues: Mapping[str, str]
    ) -> None:
        titled = {} if self._title is None else {"title": self._title}
        if self._format == "json":
            pairs = zip(file.document["puzzles"], _entries(index, puzzles, clues), strict=True)
            entries = ({**as_read, **fresh} for as_read, fresh in pairs)
            document = {**titled, **file.as_json(index.name), **titled, "puzzles": entries}
            lines = formats.as_json(document)
        else:
            # Each row has every key that any row needs.
            marks = [mark for mark in MARKS if any(getattr(it, mark) for it in puzzles)]
            shared = rules_in_a_row(puzzles[0].rules) | titled
            rows = (entry | shared for entry in _entries(index, puzzles, clues, marks))
            write = formats.as_csv if self._format == "csv" else formats.as_json_lines
            lines = write(rows)
        write_lines(self._destination, lines)

    def _write_page(
        self,
        index: Index,
        file: PuzzleFile,
        puzzles: Sequence[Puzzle],
        clues: Mapping[str, str],
        note: Notify,
    ) -> None:
        """Write a worksheet or a site."""
        clued = self._clued or _is_clued(file)
        title = _title_in(file) if self._title is None else self._title
        if clued:
            _require_clues(index, file, puzzles, clues, self._how_to_give_clues())
        wording = self._wording(index, note)
        if self._format == "worksheet":
            page = worksheet(index, puzzles, title=title, clues=clues, wording=wording, clued=clued)
            write_lines(self._destination, page)
        elif isinstance(folder := self._destination, str | os.PathLike):
            write_site(
                index,
                puzzles,
                folder,
                title=title,
                clues=clues,
                notices=_notices(index, self._notices, note),
                wording=wording,
                clued=clued,
                published_before=file.published_before,
            )
        else:
            raise InvalidInputError("A site is a folder. Give its path.")
        if warning := _why_words_may_offend(index):
            note(warning)

    def _wording(self, index: Index, note: Notify) -> Wording:
        language = self._language or self._own_wording.get("language") or index.language
        wording, notes = chosen_wording(language, self._own_wording)
        for sentence in notes:
            note(sentence)
        return wording

    def _how_to_give_clues(self) -> str:
        cure = f"{option('format', 'clues')} writes a table to fill in, for {option('clues')}."
        if self._builtin_clues:
            return cure
        return f"{cure} For English words, {option('builtin_clues')} has many."


def own_worksheet(index: Index, file: PuzzleFile) -> Iterator[str]:
    """The worksheet of a file that holds its own title and clues, as the HTTP route takes it."""
    puzzles = fit_to_show(index, file, checked(index, file, silent, lambda sentence: None))
    clues = clue_tables.in_document(file.document)
    by_word = clue_tables.by_word(index.letters, puzzles, clues)
    if clued := _is_clued(file):
        _require_clues(index, file, puzzles, by_word, "Add them to clues.")
    wording, _ = chosen_wording(index.language)
    title = _title_in(file)
    return worksheet(index, puzzles, title=title, clues=by_word, wording=wording, clued=clued)


def _require_clues(
    index: Index, file: PuzzleFile, puzzles: Sequence[Puzzle], clues: Mapping[str, str], cure: str
) -> None:
    """Refuse clued ladders that lack a clue, other than days that have been published."""
    coming = [it for it in puzzles if not file.is_published(it)]
    clue_tables.refuse_missing(index.letters, coming, clues, cure)


def _is_clued(file: PuzzleFile) -> bool:
    return file.document.get("clued") is True


def _title_in(file: PuzzleFile) -> str | None:
    title = file.document.get("title")
    return title if clue_tables.is_text(title) else None


def _notice_text(path: FilePath) -> str:
    with open_text(path) as text:
        content = "".join(text.pieces())
    if not content.strip():
        raise InvalidInputError(f"{text.name} is empty. Put the text of the notice in it.")
    return content


def _why_words_may_offend(index: Index) -> str | None:
    """A warning if the language has no list of words to hide, or the dictionary lacks it."""
    if not index.language:
        return None
    profile = language(index.language).profile
    if not profile.has_hidden_words:
        return (
            f"There is no built-in list of {profile.name} words to hide, so a slur or an obscenity "
            "may be among these puzzles. Read them before you publish, or hide a list of your own "
            "with `ladderdb hide --file FILE --all-forms`."
        )
    marks = hiding.marks(profile, (), None, index.letters)
    listed = index.by_length(frequencies(index, marks))
    shown = sum(len(words - index.hidden(length)) for length, words in listed.items())
    # An owner may unhide a few. If most are shown, the words were loaded before we had the list.
    # Where the list is a Hunspell dictionary's own marks, all we can tell is that none is hidden.
    unmarked = not marks and not any(map(index.hidden, index.lengths))
    if unmarked or shown * 2 > sum(map(len, listed.values())):
        return (
            f"{quoted(index.name)} does not hide the {profile.name} slurs and obscenities that "
            "ladderdb knows. Run `ladderdb hide --builtin` and `ladderdb puzzle repair` before "
            "you publish."
        )
    return None


def _entries(
    index: Index, puzzles: Sequence[Puzzle], clues: Mapping[str, str], marks: Sequence[str] = ()
) -> Iterator[dict[str, Any]]:
    for puzzle in puzzles:
        entry = entry_of(puzzle, marks)
        if clues:
            entry["clues"] = [clues.get(index.letters.normalize(it)) for it in puzzle.solution]
        yield entry


def _notices(index: Index, own: Sequence[str], note: Notify) -> list[str]:
    """The texts of a site's notices: the publisher's `own`, then those of the words' sources."""
    known = for_site(index.name, index.language, index.notices())
    if not own and (lacking := [name for name, text in known.items() if not text]):
        named = " and ".join(printable(name[:1].lower() + name[1:]) for name in lacking)
        note(
            f"{quoted(index.name)} has words from {named} whose copyright notice and licence "
            "ladderdb does not have. Unless the words are your own, give them to the site with "
            f"{option('notice')}."
        )
    return [*own, *as_texts(known)]


def _same_file(a: object, b: object) -> bool:
    if isinstance(a, str | os.PathLike) and isinstance(b, str | os.PathLike):
        with suppress(OSError, ValueError):
            return os.path.isfile(a) and os.path.samefile(a, b)
    return False
