"""Putting a word list that has been read into a dictionary, one length at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ladderdb._model import spellings
from ladderdb._model.errors import InvalidInputError, StorageError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._search.index import Index
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.states import Settings
from ladderdb._store.writer import Listings, Writer
from ladderdb._wordlists import WordList
from ladderdb._writes import merging

# The words of each tag. `None` stands for the hidden mark.
Marks = dict[str | None, set[str]]


class Storing:
    """Afterwards it has counted the list's words: `kept` in all, and `known` if stored already."""

    def __init__(
        self,
        words: WordList,
        replace: bool,
        frequencies_only: bool,
        tags: Sequence[str],
        progress: Progress,
    ) -> None:
        self.kept = self.known = self.with_frequency = 0
        self.respelled: list[str] = []
        self._words = words
        self._replace = replace
        self._frequencies_only = frequencies_only
        self._tags = tags
        self._progress = progress

    def _by_length(self, also: Iterable[int] = ()) -> Iterator[tuple[int, Listings]]:
        """One length at a time, which bounds the memory."""
        words = self._words
        for length in sorted({*words.lengths(), *also}):
            self._progress("Indexing", self.kept, words.entries)
            listed = merging.folded(words.letters, *words.take(length))
            self.kept += len(listed.words)
            if listed.frequencies:
                self.with_frequency += len(listed.words) - listed.frequencies.count(None)
            yield length, listed
        if self._frequencies_only and not self.with_frequency:
            raise InvalidInputError(
                f"{option('frequencies_only')} found no frequencies in this list. If it is sorted "
                f"commonest first, add {option('ranked', True)}."
            )

    def rehearse(self, index: Index | None) -> None:
        """Only count."""
        for length, listed in self._by_length():
            if index and index.size(length):
                self.known += len(index.entries(length, listed.words))

    def write(self, writer: Writer, settings: Settings) -> None:
        old = writer.index()
        if self._words.entries and not (old.total() or self._frequencies_only):
            writer.journal.start_from_empty()
        old_marks = self._resettle(writer, old, settings)
        brought: Marks = {}
        if not self._frequencies_only:
            brought[None] = self._words.hidden
            brought.update(self._words.tags.items())
        now = writer.index()
        marks = {tag: now.by_length(words) for tag, words in brought.items()}
        lengths = {length for groups in marks.values() for length in groups}
        for length, listed in self._by_length(lengths.union(old.lengths if self._replace else ())):
            if self._replace:
                self._replace_length(writer, length, listed)
            elif old.size(length) or self._frequencies_only:
                merged = merging.merge(
                    writer,
                    length,
                    listed,
                    add=not self._frequencies_only,
                    overwrite=self._frequencies_only or not self._words.default_frequencies,
                )
                self.known += merged.known
                self.respelled += merged.respelled
            else:
                writer.journal.touch(listed.words)
                writer.rebuild(length, listed)
            for tag, groups in marks.items():
                writer.mark(groups.get(length, ()), tag, on=True)
            for tag in self._tags:
                writer.mark(listed.words, tag, on=True)
            for tag, marked in old_marks.items():
                writer.mark(_marked_before(old, marked, listed), tag, on=True)
            writer.journal.finish_length(writer.index(), length)

    def _resettle(self, writer: Writer, old: SqlIndex, settings: Settings) -> Marks:
        """Store the settings. If the letters change, respell the marks, and give the old ones."""
        if settings.letters == old.letters:
            writer.set_settings(settings)
            return {}
        if old.total() and not self._replace:
            raise StorageError(
                f"Another process gave {quoted(old.name)} other letter settings while the "
                "list was being read. Nothing was changed: run the load again.",
                code="busy",
            )
        marks: Marks = {tag: set(words) for tag, words in old.all_tags().items()}
        marks[None] = set(old.all_hidden())
        # A folded form has lost what its spelling had, and the new settings may keep that.
        spelled = old.spellings(set[str]().union(*marks.values()))
        for tag, words in marks.items():
            writer.mark(words, tag, on=False)
        writer.set_settings(settings)
        for tag, words in marks.items():
            writer.mark(
                {settings.letters.normalize(spelled[it]) for it in words} - {""}, tag, on=True
            )
        return {tag: words for tag, words in marks.items() if words}

    def _replace_length(self, writer: Writer, length: int, listed: Listings) -> None:
        stored = writer.listings(length).by_word()
        differing: Iterable[str] = listed.words
        if stored:
            given = listed.by_word()
            self.known += len(stored.keys() & given.keys())
            differing = {word for word, _ in stored.items() ^ given.items()}
        writer.journal.touch(differing)
        writer.rebuild(length, listed)


def _marked_before(old: Index, marked: set[str], listed: Listings) -> Iterator[str]:
    """What the old settings would have marked stays so: COT, once case is kept."""
    for word, listing in listed.by_word().items():
        if not marked.isdisjoint(map(old.letters.normalize, spellings.unpacked(word, *listing))):
            yield word
