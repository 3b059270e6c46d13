"""Comparing the lists that a load has read with the dictionary, and storing the difference."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import IO, NamedTuple

from ladderdb._ingest.changes import merging
from ladderdb._ingest.changes.editing import marks_of
from ladderdb._ingest.changes.hand_edits import HandEdits, marked_before, respelled
from ladderdb._ingest.wordlists import WordList
from ladderdb._io.spreadsheet import csv_line
from ladderdb._model import spellings
from ladderdb._model.errors import InvalidInputError, StorageError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._search.index import frequencies
from ladderdb._store import bulk, history, incremental, marks
from ladderdb._store.history import Listing, Settings
from ladderdb._store.marks import Flag, Marks
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.writer import Listings, Writer

Listed = Mapping[str, tuple[float | None, str | None]]


class Manner(NamedTuple):
    """The options of `load` that bear on storing."""

    replace: bool
    frequencies_only: bool
    discard_edits: bool
    tags: Sequence[str]


class _Length(NamedTuple):
    """What a load brings to the words of one length."""

    length: int
    listed: Listings
    marks: Marks
    # The words that come, go or get another listing.
    differing: Collection[str]
    # In a merge with stored words: their listings before it, and those that it changes.
    merge: tuple[dict[str, Listing], dict[str, Listing]] | None


class Storing:
    """Goes through the lists a length at a time, to `write` them or only to `rehearse` that.

    Afterwards `kept` counts the lists' words, and `known` those that were stored already. `table`,
    if there is one, gets a line of CSV for each word that changes or that an edit keeps.
    """

    def __init__(
        self,
        old: SqlIndex | None,
        words: WordList,
        manner: Manner,
        progress: Progress,
        table: IO[str] | None,
    ) -> None:
        self.had = old.total() if old else 0
        self.kept = self.known = self.added = self.removed = self.with_frequency = 0
        self.respelled: list[str] = []
        if manner.frequencies_only:
            words.hidden, words.tags, words.edits = set(), {}, None
        self.edits = HandEdits(old, words, replace=manner.replace, discard=manner.discard_edits)
        self._old = old
        self._words = words
        self._manner = manner
        self._progress = progress
        self._table = table

    def rehearse(self) -> None:
        """Count the words for a dry run, and store nothing."""
        for _ in self._by_length():
            pass

    def write(self, writer: Writer, settings: Settings) -> None:
        old = writer.index()
        if self._words.entries and not (self.had or self._manner.frequencies_only):
            writer.journal.start_from_empty()
        for edit, words in marks.hand_edits(old).items():
            writer.mark(words - self.edits.marks[edit], edit, on=False)
        old_marks = self._resettle(writer, old, settings)
        for length, listed, brought, differing, merge in self._by_length():
            if merge:
                incremental.change_words(writer, length, *merge)
            else:
                writer.journal.touch(differing)
                bulk.rebuild(writer, length, listed)
            for mark, words in old_marks.items():
                writer.mark(marked_before(old.letters, words, listed), mark, on=True)
            # Someone may have deleted an added word from an export.
            brought[Flag.ADDED] = set(frequencies(writer.index(), brought[Flag.ADDED]))
            for mark, words in brought.items():
                writer.mark(words, mark, on=True)
            writer.mark(brought[Flag.UNHIDDEN], Flag.HIDDEN, on=False)
            writer.journal.finish_length(writer.index(), length)

    def _resettle(self, writer: Writer, old: SqlIndex, settings: Settings) -> Marks:
        """Store the settings. If the letters change, respell the marks, and give the old ones."""
        if settings.letters == old.letters:
            writer.set_settings(settings)
            return {}
        if self.had and not self._manner.replace:
            raise StorageError(
                f"Another process gave {quoted(old.name)} other letter settings while the "
                "list was being read. Nothing was changed: run the load again.",
                code="busy",
            )
        old_marks = marks.hidden_and_tags(old)
        new_marks = respelled(old_marks, old, settings.letters)
        for mark, words in old_marks.items():
            writer.mark(words, mark, on=False)
        writer.set_settings(settings)
        for mark, words in new_marks.items():
            writer.mark(words, mark, on=True)
        return old_marks

    def _by_length(self) -> Iterator[_Length]:
        """Each length in turn. Only one is in memory as strings."""
        words, manner = self._words, self._manner
        marked: dict[int, Marks] = {}
        for mark, group in marks_of(words, self.edits.marks[Flag.UNHIDDEN]).items():
            for word in group:
                length = len(words.letters.split(word))
                marked.setdefault(length, {}).setdefault(mark, set()).add(word)
        replaced = self._old.lengths if self._old and manner.replace else ()
        if self._table:
            self._table.write(csv_line(["word", "change"]))
        for length in sorted({*words.lengths(), *marked, *self.edits.lengths(), *replaced}):
            self._progress("Indexing", self.kept, words.entries)
            listed = merging.folded(words.letters, *words.take(length))
            self.kept += len(listed.words)
            if listed.frequencies:
                self.with_frequency += len(listed.words) - listed.frequencies.count(None)
            brought = marked.get(length, {})
            for tag in manner.tags:
                brought[tag] = brought.get(tag, set()).union(listed.words)
            listed, edits = self.edits.applied(length, listed)
            yield self._compared(length, listed, brought, edits)
        if manner.frequencies_only:
            if not self.with_frequency:
                raise InvalidInputError(
                    f"{option('frequencies_only')} found no frequencies in this list. If it is "
                    f"sorted commonest first, add {option('ranked', True)}."
                )
            self.edits.overruled.clear()

    def _compared(self, length: int, listed: Listings, brought: Marks, edits: Marks) -> _Length:
        """Count how the words of one length differ from the stored ones."""
        old, manner, merge = self._old, self._manner, None
        before: Listed = {}
        after: Listed = {}
        differing: Collection[str]
        if not manner.frequencies_only and not (old and old.size(length)):
            differing, known = listed.words, 0
            after = listed.by_word() if self._table else {}
        elif old and manner.replace:
            before, after = Listings.stored(old, length).by_word(), listed.by_word()
            differing = {word for word, _ in before.items() ^ after.items()}
            known = len(before.keys() & after.keys())
            self.removed += len(before) - known
        else:
            stored = history.listings(old, length, listed.words) if old else {}
            overwrite = manner.frequencies_only or not self._words.default_frequencies
            wanted = merging.merged(
                stored, listed, add=not manner.frequencies_only, overwrite=overwrite
            )
            self.respelled += [
                _shown(word, wanted)
                for word in wanted
                if word in stored and _shown(word, wanted) != _shown(word, stored)
            ]
            merge, differing, known = (stored, wanted), wanted, len(stored)
            before, after = stored, stored | wanted
        self.known += known
        self.added += 0 if manner.frequencies_only else len(listed.words) - known
        if self._table:
            newly_marked = self._newly_marked(length, brought, edits) & after.keys()
            self._table.writelines(self._lines({*differing, *newly_marked}, edits, before, after))
        return _Length(length, listed, brought | edits, differing, merge)

    def _newly_marked(self, length: int, brought: Marks, edits: Marks) -> set[str]:
        """The words that get a tag, or whose hidden mark comes or goes."""
        old, changed = self._old, set[str]()
        if old:
            changed = marks.bearing(old, Flag.HIDDEN, length, edits[Flag.UNHIDDEN])
            for mark, words in brought.items():
                changed |= words - marks.bearing(old, mark, length, words)
        return changed

    def _lines(
        self, changed: set[str], edits: Marks, before: Listed, after: Listed
    ) -> Iterator[str]:
        overruled = {} if self._manner.frequencies_only else self.edits.overruled
        for word in sorted(changed.union(*(it & overruled.keys() for it in edits.values()))):
            if word in overruled:
                spelling, edit = overruled[word]
                yield csv_line([spelling, "kept_out" if edit is Flag.REMOVED else "kept_in"])
            elif word not in after:
                yield csv_line([_shown(word, before), "removed"])
            else:
                yield csv_line([_shown(word, after), "updated" if word in before else "added"])


def _shown(word: str, listed: Listed) -> str:
    _, packed = listed[word]
    return spellings.shown(packed or word)
