"""A load: read the lists under the right settings, then store them in one transaction.

The lists are read first, so that a bad file creates nothing and a slow pipe blocks no writer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

from ladderdb._model.errors import InvalidInputError, StorageError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.reports import DictionaryInfo, LoadReport
from ladderdb._search.index import Index
from ladderdb._store import incremental
from ladderdb._store.store import Store, unknown_dictionary
from ladderdb._store.writer import Writer, writing
from ladderdb._wordlists import ReadOptions, Source, WordList, read
from ladderdb._writes.builtin import word_list
from ladderdb._writes.editing import builtin_marks

_Batch = tuple[int, list[str], list[float | None] | None]


@dataclass
class Load:
    """`settle` puts the caller's letter flags over the settings that would be inherited."""

    store: Store
    name: str
    create: bool
    replace: bool
    frequencies_only: bool
    settle: Callable[[Letters], Letters]
    progress: Progress
    # The dictionary as it was when reading began, and the settings that were chosen then.
    _before: DictionaryInfo | None = field(default=None, init=False)
    _letters: Letters | None = field(default=None, init=False)

    def read(
        self, sources: Sequence[Source], builtin: str | None, options: ReadOptions
    ) -> WordList:
        if self.replace and self.frequencies_only:
            raise InvalidInputError(
                f"{option('replace')} and {option('frequencies_only')} exclude each other."
            )
        if bool(sources) == (builtin is not None):
            raise InvalidInputError(
                f"Name the word lists to load, or else {option('builtin', 'english')}."
            )
        may_create = self.create and not self.frequencies_only
        if self.store.open(required=not may_create and not self.store.backend.is_default):
            with self.store.transaction() as reader:
                index = (self.store.find if may_create else self.store.index)(reader, self.name)
                self._before = index.info() if index else None
        elif not may_create:
            raise unknown_dictionary(self.name, [])
        words = read(
            [word_list(builtin)] if builtin else sources, options, self._settled, self.progress
        )
        if builtin:
            words.sources = tuple(replace(it, name=f"built-in {builtin}") for it in words.sources)
            if not self.frequencies_only:
                words.hidden |= builtin_marks(words.letters)
        return words

    def _settled(self, declared: Letters | None) -> Letters:
        """The settings to read a file under. `declared` is what an export says of itself."""
        before = self._before
        stored = Letters()
        if before:
            stored = Letters(before.keep_case, before.locale, before.allow, before.letters)
        wanted = self.settle(declared or self._letters or stored)
        if self._letters not in (None, wanted):
            raise InvalidInputError("These files differ in letter settings. Load them separately.")
        if before and before.words and not self.replace and wanted != stored:
            raise InvalidInputError(
                f"{quoted(self.name)} was loaded with {stored.as_options()}, and this load has "
                f"{wanted.as_options()}. Leave those options out to inherit them, use "
                f"{option('replace', True)} to start afresh, or choose another dictionary."
            )
        self._letters = wanted
        return wanted

    def run(self, words: WordList, *, dry_run: bool) -> LoadReport:
        if dry_run:
            created = self._before is None
            had, known = self._rehearse(words)
        else:
            with writing(self.store, self.name, create=self.create) as writer:
                created, had = writer.created, writer.index().total()
                known = self._write(writer, words)
        added = 0 if self.frequencies_only else words.kept - known
        removed = had - known if self.replace else 0
        notes = words.notes
        if self.frequencies_only:
            notes += (f"{known:,} of these words are in the dictionary; the rest were left out.",)
        return LoadReport(
            dictionary=self.name,
            words=had + added - removed,
            added=added,
            removed=removed,
            kept=words.kept,
            duplicates=words.duplicates,
            skipped=sum(skip.count for skip in words.skips),
            capitalized=words.capitalized,
            with_frequency=words.with_frequency,
            created=created,
            dry_run=dry_run,
            sources=words.sources,
            skips=words.skips,
            notes=notes,
        )

    def _batches(self, words: WordList) -> Iterator[_Batch]:
        """One length at a time, which bounds the memory."""
        done = 0
        for length in words.lengths():
            self.progress("Indexing", done, words.entries)
            batch, frequencies = words.take(length)
            yield length, batch, frequencies
            done += len(batch)
        if self.frequencies_only and not words.with_frequency:
            raise InvalidInputError(
                f"{option('frequencies_only')} found no frequencies in this list. If it is sorted "
                f"commonest first, add {option('ranked', True)}."
            )

    def _rehearse(self, words: WordList) -> tuple[int, int]:
        """How many words the dictionary has, and how many of the list's are among them."""
        if self._before is None:
            return 0, sum(0 for _ in self._batches(words))
        with self.store.transaction() as reader:
            index = self.store.index(reader, self.name)
            return index.total(), sum(
                _known(index, n, batch) for n, batch, _ in self._batches(words)
            )

    def _write(self, writer: Writer, words: WordList) -> int:
        """Store the list, and count those of its words that were there already."""
        old = writer.index()
        old_marks: set[str] = set()
        if words.letters != old.letters:
            if old.total() and not self.replace:
                raise StorageError(
                    f"Another process gave {quoted(self.name)} other letter settings while the "
                    "list was being read. Nothing was changed: run the load again.",
                    code="busy",
                )
            old_marks.update(old.all_hidden())
            writer.set_letters(words.letters)
        known = 0
        if self.replace:
            for length in old.lengths.keys() - words.lengths():
                writer.clear(length)
        for length, batch, frequencies in self._batches(words):
            if old_marks:
                # What the old settings would have hidden stays so: COT, once case is kept.
                words.hidden.update(w for w in batch if old.letters.normalize(w) in old_marks)
            if self.replace or not (old.size(length) or self.frequencies_only):
                known += _known(old, length, batch)
                writer.rebuild(length, batch, frequencies)
            else:
                given = dict(zip(batch, frequencies or repeat(None), strict=False))
                new = incremental.merge(writer, length, given, add=not self.frequencies_only)
                known += len(batch) - new
        if not self.frequencies_only:
            writer.mark(words.hidden, hidden=True)
        self.progress("Saving", 0, None)
        return known


def _known(index: Index, length: int, words: list[str]) -> int:
    return len(index.entries(length, words)) if index.size(length) else 0
