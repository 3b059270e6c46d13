"""A load: read the lists under the right settings, then store them in one transaction.

The lists are read first, so that a bad file creates nothing and a slow pipe blocks no writer.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from tempfile import SpooledTemporaryFile
from typing import Any

from ladderdb._ingest import wordlists
from ladderdb._ingest.changes.editing import builtin_marks
from ladderdb._ingest.changes.storing import Manner, Storing
from ladderdb._ingest.wordlists import ReadOptions, Source, WordList, notices
from ladderdb._ingest.wordlists import builtin as built_in
from ladderdb._io.writing import Destination, write_lines
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted, first_few, option, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.reports import LoadReport
from ladderdb._store.history import Settings
from ladderdb._store.store import Store, unknown_dictionary
from ladderdb._store.writer import Purpose, writing

_MOST_NAMED = 5


@dataclass(kw_only=True)
class Load:
    """One load: `read` the lists, and then `run` it on the words that they gave.

    `letter_options` are the caller's arguments for `Letters.overridden`; `None` inherits.
    """

    store: Store
    name: str
    create: bool
    manner: Manner
    letter_options: Mapping[str, Any]
    language: str | None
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

        if self.manner.replace and self.manner.frequencies_only:
            raise InvalidInputError(
                f"{option('replace')} and {option('frequencies_only')} exclude each other."
            )
        if bool(sources or self.language) == (builtin is not None):
            raise InvalidInputError(
                f"Name the word lists to load, or a {option('language')}, or else give "
                f"{option('builtin', 'english')} alone."
            )
        self.store.repeating(self._look_at_the_dictionary)
        if builtin is not None:
            return self._read_builtin(builtin, options)
        if not self.language:
            return wordlists.read(sources, options, self._settled, self.progress)
        language = languages.language(self.language)
        was = self._stored and self._stored.language
        if not _is_one_language(was, language.code):
            if was and self._had_words and not self.manner.replace:
                raise InvalidInputError(
                    f"The language of {quoted(self.name)} is {was}, so nothing was loaded. Give "
                    f"{language.name} a dictionary of its own, as with "
                    f"{option('dictionary', language.code)}, or put it in this one's place with "
                    f"{option('replace', True)}."
                )
            defaults: Mapping[str, Any] = language.letter_settings
            self._letters_of_language = Letters().overridden(**defaults)
        from ladderdb._ingest.languages.loading import read

        words = read(language, sources, options, self._settled, self.progress)
        words.language = language.code
        return words

    def _look_at_the_dictionary(self) -> None:
        may_create = self.create and not self.manner.frequencies_only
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
        if self._had_words and not self.manner.replace and wanted != stored:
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

    def _notices(self, words: WordList, old: Settings, storing: Storing) -> dict[str, str]:
        """The notices to store: the list's, and the old ones if the old words remain."""
        known = words.notices
        if storing.had and not self.manner.replace:
            kept = dict(old.notices or notices.NO_NOTICE)
            # A list that has every word of the dictionary leaves none of unknown origin.
            if storing.known == storing.had and not self.manner.frequencies_only:
                kept.pop(notices.UNKNOWN, None)
            known = notices.combined(kept, known)
        return {} if known == notices.NO_NOTICE else known

    def run(
        self, words: WordList, purpose: Purpose, changes: Destination | None, *, dry_run: bool
    ) -> LoadReport:
        """Store the words, and write to `changes` what that does to each."""
        created, change = self._stored is None, None
        with ExitStack() as stack:
            table = None
            if changes is not None:
                table = stack.enter_context(
                    SpooledTemporaryFile(1_000_000, "w+", encoding="utf-8", newline="")
                )
            if dry_run:
                reader = None if created else stack.enter_context(self.store.transaction())
                index = self.store.index(reader, self.name) if reader else None
                storing = Storing(index, words, self.manner, self.progress, table)
                storing.rehearse()
            else:
                writer = stack.enter_context(writing(self.store, self.name, create=self.create))
                created, old = writer.created, Settings.of(writer.index())
                storing = Storing(writer.index(), words, self.manner, self.progress, table)
                # An empty language clears the stored one, and none at all inherits it.
                language = words.language or (old.language if self.language is None else None)
                settings = Settings(words.letters, language)
                storing.write(writer, settings)
                writer.set_settings(settings._replace(notices=self._notices(words, old, storing)))
                change = writer.record(purpose._replace(sources=words.origins))
                self.progress("Saving", 0, None)
            # Before the commit, so that a file that cannot be written stops the load.
            if changes is not None and table is not None:
                table.seek(0)
                write_lines(changes, table)
        return LoadReport(
            dictionary=self.name,
            words=storing.had + storing.added - storing.removed,
            added=storing.added,
            removed=storing.removed,
            kept=storing.kept,
            duplicates=words.duplicates + words.kept - storing.kept,
            skipped=sum(skip.count for skip in words.skips),
            capitalized=words.capitalized,
            with_frequency=storing.with_frequency,
            created=created,
            dry_run=dry_run,
            sources=words.sources,
            skips=words.skips,
            notes=(*words.notes, *self._notes(words, storing)),
            edits_kept=len(storing.edits.overruled),
            change=change,
        )

    def _notes(self, words: WordList, storing: Storing) -> Iterator[str]:
        if self.manner.frequencies_only:
            yield f"{storing.known:,} of these words are in the dictionary; the rest were left out."
        if storing.respelled:
            yield (
                f"{counted(len(storing.respelled), 'word')} will now be shown in another "
                f"spelling, such as {quoted(storing.respelled[0])}."
            )
        if overruled := storing.edits.overruled:
            named = [f"{quoted(it.spelling)} stays {it.edit.value}" for it in overruled.values()]
            yield (
                f"Hand edits overrule the files on {counted(len(named), 'word')}: "
                f"{first_few(named, _MOST_NAMED)}. {option('discard_edits', True)} forgets them."
            )
        was = self._stored and self._stored.language
        if was and words.language and not _is_one_language(was, words.language):
            yield (
                f"The hidden marks and tags from when its language was {was} stay. To be rid of "
                "them, drop the dictionary and load it again."
            )


def _is_one_language(stored: str | None, code: str) -> bool:
    """Whether two codes differ in their region at most, as pt and pt_BR do."""
    return stored is not None and stored.partition("_")[0] == code.partition("_")[0]
