"""A load: read the lists under the right settings, then store them in one transaction.

The lists are read first, so that a bad file creates nothing and a slow pipe blocks no writer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ladderdb._ingest import wordlists
from ladderdb._ingest.changes import merging
from ladderdb._ingest.changes.editing import builtin_marks
from ladderdb._ingest.wordlists import ReadOptions, Source, WordList, notices
from ladderdb._ingest.wordlists import builtin as built_in
from ladderdb._model import spellings
from ladderdb._model.errors import InvalidInputError, StorageError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted, option, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.reports import LoadReport
from ladderdb._search.index import Index, frequencies
from ladderdb._store import bulk
from ladderdb._store.history import Settings
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.store import Store, unknown_dictionary
from ladderdb._store.writer import Listings, Purpose, Writer, writing


@dataclass(kw_only=True)
class Load:
    """One load: `read` the lists, and then `run` it on the words that they gave.

    `letter_options` are the caller's arguments for `Letters.overridden`; `None` inherits.
    """

    store: Store
    name: str
    create: bool
    replace: bool
    frequencies_only: bool
    letter_options: Mapping[str, Any]
    language: str | None
    tags: Sequence[str]
    progress: Progress
    # The dictionary as it was when reading began, and the letters that were chosen then.
    _stored: Settings | None = field(default=None, init=False)
    _had_words: bool = field(default=False, init=False)
    _letters: Letters | None = field(default=None, init=False)
    # What a language that is new to the dictionary supplies, in place of the stored settings.
    _letters_of_language: Letters | None = field(default=None, init=False)

    def read(
        self, sources: Sequence[Source], builtin: str | None, options: ReadOptions
    ) -> WordList:
        from ladderdb._ingest import languages

        if self.replace and self.frequencies_only:
            raise InvalidInputError(
                f"{option('replace')} and {option('frequencies_only')} exclude each other."
            )
        if bool(sources or self.language) == (builtin is not None):
            raise InvalidInputError(
                f"Name the word lists to load, or a {option('language')}, or else give "
                f"{option('builtin', 'english')} alone."
            )
        self._look_at_the_dictionary()
        if builtin is not None:
            return self._read_builtin(builtin, options)
        if not self.language:
            return wordlists.read(sources, options, self._settled, self.progress)
        language = languages.language(self.language)
        keeps_letters = self._had_words and not self.replace and language.profile.fold_came_later
        if self._stored is None or not (keeps_letters or self._stored.language == language.code):
            defaults: Mapping[str, Any] = language.letter_settings
            self._letters_of_language = Letters().overridden(**defaults)
        from ladderdb._ingest.languages.loading import read

        words = read(language, sources, options, self._settled, self.progress)
        words.language = language.code
        return words

    def _look_at_the_dictionary(self) -> None:
        may_create = self.create and not self.frequencies_only
        if self.store.open(required=not may_create and not self.store.backend.is_default):
            with self.store.transaction() as reader:
                index = (self.store.find if may_create else self.store.index)(reader, self.name)
                if index:
                    self._stored, self._had_words = Settings.of(index), index.total() > 0
        elif not may_create:
            raise unknown_dictionary(self.name, [])

    def _read_builtin(self, name: str, options: ReadOptions) -> WordList:
        words = wordlists.read([built_in.word_list(name)], options, self._settled, self.progress)
        words.sources = tuple(replace(it, name=f"built-in {name}") for it in words.sources)
        words.origins = [it._replace(name=f"built-in {name}") for it in words.origins]
        words.notices = notices.of_builtin()
        words.hidden |= builtin_marks(words.letters, None)
        words.tags.update({tag: built_in.tagged(tag, words.letters) for tag in built_in.TAGS})
        return words

    def _settled(self, declared: Letters | None) -> Letters:
        """The settings to read a file under. `declared` is what an export says of itself."""
        stored = (self._stored or Settings()).letters
        inherited = declared or self._letters or self._letters_of_language or stored
        wanted = inherited.overridden(**self.letter_options)
        if self._letters not in (None, wanted):
            raise InvalidInputError("These files differ in letter settings. Load them separately.")
        if self._had_words and not self.replace and wanted != stored:
            cure = "Leave those options out to inherit them"
            if self._letters_of_language:
                cure = (
                    "Overrule the language by giving the dictionary's own (an empty one for none)"
                )
            raise InvalidInputError(
                f"{quoted(self.name)} was loaded with {stored.as_options()}, and this load has "
                f"{wanted.as_options()}. {cure}, use {option('replace', True)} to start afresh, "
                "or choose another dictionary."
            )
        self._letters = wanted
        return wanted

    def _notices(self, words: WordList, old: Settings, had: int, known: int) -> dict[str, str]:
        """The notices to store after this load: the list's, and the old ones if old words remain.

        The dictionary `had` so many words before, and `known` of those are in the list too.
        """
        if self.replace or not had:
            return words.notices
        kept = dict(old.notices) or notices.assumed(old.language)
        # Loading the same list again is how a dictionary from release 1.1 gets its notices.
        if not old.notices and not self.frequencies_only and known >= 0.9 * had:
            del kept[notices.UNKNOWN]
        return notices.combined(kept, words.notices)

    def run(self, words: WordList, message: str | None, *, dry_run: bool) -> LoadReport:
        storing = Storing(words, self.replace, self.frequencies_only, self.tags, self.progress)
        created, had, change = self._stored is None, 0, None
        if not dry_run:
            with writing(self.store, self.name, create=self.create) as writer:
                created, had = writer.created, writer.index().total()
                old = Settings.of(writer.index())
                if self.language and words.language == old.language:
                    # The language's list was applied before. What has been unhidden stays so.
                    words.hidden -= frequencies(writer.index(), words.hidden).keys()
                # An empty language clears the stored one, and none at all inherits it.
                language = words.language or (old.language if self.language is None else None)
                storing.write(writer, Settings(words.letters, language))
                credits = self._notices(words, old, had, storing.known)
                if credits != notices.assumed(language):
                    writer.set_settings(Settings(words.letters, language, credits))
                change = writer.record(Purpose("load", message, words.origins))
                self.progress("Saving", 0, None)
        elif created:
            storing.rehearse(None)
        else:
            with self.store.transaction() as reader:
                index = self.store.index(reader, self.name)
                had = index.total()
                storing.rehearse(index)
        added = 0 if self.frequencies_only else storing.kept - storing.known
        removed = had - storing.known if self.replace else 0
        notes = words.notes
        if self.frequencies_only:
            notes += (
                f"{storing.known:,} of these words are in the dictionary; the rest were left out.",
            )
        if storing.respelled:
            notes += (
                f"{counted(len(storing.respelled), 'word')} will now be shown in another "
                f"spelling, such as {quoted(storing.respelled[0])}.",
            )
        was = self._stored.language if self._stored else None
        if was and words.language not in (None, was):
            notes += (
                f"The hidden marks and tags from when its language was {was} stay. To be rid of "
                "them, drop the dictionary and load it again.",
            )
        return LoadReport(
            dictionary=self.name,
            words=had + added - removed,
            added=added,
            removed=removed,
            kept=storing.kept,
            duplicates=words.duplicates + words.kept - storing.kept,
            skipped=sum(skip.count for skip in words.skips),
            capitalized=words.capitalized,
            with_frequency=storing.with_frequency,
            created=created,
            dry_run=dry_run,
            sources=words.sources,
            skips=words.skips,
            notes=notes,
            change=change,
        )


# The words of each tag. `None` stands for the hidden mark.
Marks = dict[str | None, set[str]]


class Storing:
    """Writes a list that has been read, a length at a time.

    Afterwards `kept` counts its words, and `known` those of them that were stored already.
    """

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
        """The words of each length in turn, folded. Only one length is in memory as strings."""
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
        """Count the words for a dry run, and write nothing."""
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
                bulk.rebuild(writer, length, listed)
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
        """Rebuild one length, and record only the words that differ."""
        stored = writer.listings(length).by_word()
        differing: Iterable[str] = listed.words
        if stored:
            given = listed.by_word()
            self.known += len(stored.keys() & given.keys())
            differing = {word for word, _ in stored.items() ^ given.items()}
        writer.journal.touch(differing)
        bulk.rebuild(writer, length, listed)


def _marked_before(old: Index, marked: set[str], listed: Listings) -> Iterator[str]:
    """The new words whose spelling the old settings would have read as a marked word.

    So if `cot` was hidden and the new settings keep case, `COT` is hidden too.
    """
    for word, listing in listed.by_word().items():
        if not marked.isdisjoint(map(old.letters.normalize, spellings.unpacked(word, *listing))):
            yield word
