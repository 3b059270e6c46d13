"""Adding, removing, hiding and tagging words; and creating, renaming and dropping dictionaries."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from ladderdb._ingest.changes import merging
from ladderdb._ingest.wordlists.builtin import hidden_words, tagged
from ladderdb._model import validation
from ladderdb._model.errors import AdviceError, InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import first_few, option, quoted, redacted
from ladderdb._model.reports import EditReport
from ladderdb._search.index import frequencies
from ladderdb._search.word_filter import require_tag
from ladderdb._store import history, incremental
from ladderdb._store.marks import Flag, Mark, Marks
from ladderdb._store.store import Store
from ladderdb._store.writer import Purpose, Writer, writing

if TYPE_CHECKING:
    from ladderdb._ingest import wordlists

_MOST_NAMED = 40


class Edit(NamedTuple):
    """An edit of one dictionary. Each method is one transaction, and one change in its history."""

    store: Store
    name: str
    purpose: Purpose
    dry_run: bool

    def add(self, words: Iterable[str], *, create: bool) -> EditReport:
        given: dict[str, float | None] = dict.fromkeys(validation.strings("words", words))
        if isinstance(words, Mapping):
            for word, frequency in words.items():
                if frequency is not None:
                    given[word] = validation.finite_number(
                        f"The frequency of {quoted(word)}", frequency
                    )
        if create and not self.store.open(required=False):
            # Neither a bad word nor a dry run may leave an empty database behind.
            size = len(_spelled(given, Letters()))
            if self.dry_run:
                return EditReport(dictionary=self.name, words=size, changed=size, absent=())
        with writing(self.store, self.name, create=create, dry_run=self.dry_run) as writer:
            added, named = 0, set[str]()
            spelled = _spelled(given, writer.letters)
            for length, listed in merging.by_length(writer.letters, spelled).items():
                stored = history.listings(writer.index(), length, listed.words)
                incremental.change_words(writer, length, stored, merging.merged(stored, listed))
                added += len(listed.words) - len(stored)
                named.update(listed.words)
            _mark_by_hand(writer, named, Flag.ADDED, in_place_of=Flag.REMOVED)
            if isinstance(words, ListedWords) and words.read:
                for mark, marked in marks_of(words.read, writer.index().unhidden()).items():
                    writer.mark(marked, mark, on=True)
            return self._report(writer, words, added, ())

    def remove(self, words: Iterable[str]) -> EditReport:
        given = validation.strings("words", words)
        with self._writing() as writer:
            index, removed = writer.index(), set[str]()
            named = set(map(writer.letters.word, given))
            for length, group in index.by_length(named).items():
                listed = history.listings(index, length, group)
                incremental.change_words(writer, length, listed, dict.fromkeys(listed))
                removed.update(listed)
            _mark_by_hand(writer, named, Flag.REMOVED, in_place_of=Flag.ADDED)
            return self._report(writer, words, len(removed), named - removed)

    def hide(self, words: Iterable[str], *, builtin: bool, all_forms: bool) -> EditReport:
        given = validation.strings("words", words)
        with self._writing() as writer:
            named = set(map(writer.letters.word, given))
            forms = self._all_forms(writer, given) if all_forms else set()
            more = builtin_marks(writer.letters, writer.index().language) if builtin else set()
            writer.mark(named | forms | more, Flag.UNHIDDEN, on=False)
            hid = writer.mark(named | forms | more, Flag.HIDDEN, on=True)
            return self._marked(writer, words, named, hid, forms)

    def unhide(self, words: Iterable[str], *, all_forms: bool) -> EditReport:
        given = validation.strings("words", words)
        with self._writing() as writer:
            named = set(map(writer.letters.word, given))
            forms = self._all_forms(writer, given) if all_forms else set()
            unhid = _mark_by_hand(writer, named | forms, Flag.UNHIDDEN, in_place_of=Flag.HIDDEN)
            return self._marked(writer, words, named, unhid, forms)

    def _all_forms(self, writer: Writer, typed: Collection[str]) -> set[str]:
        """Every form of the words, normalized. The user is told of those that are listed."""
        from ladderdb._ingest.languages import catalog, hiding

        if not typed:
            return set()
        index, letters = writer.index(), writer.letters
        named = set(map(letters.word, typed))
        # Whoever types pede for the French pédé means that word's forms.
        spelled = {*map(str.strip, typed), *index.shown(sorted(frequencies(index, named)))}
        language = catalog.language(index.language or "en")
        forms = hiding.all_forms(language, spelled, letters)
        others = index.shown(sorted(frequencies(index, forms - named)))
        listing = first_few(others, _MOST_NAMED) or "none"
        self.store.notify(f"Other {language.name} forms in the dictionary: {listing}.")
        return forms | named

    def tag(self, tag: str, words: Iterable[str], *, builtin: bool) -> EditReport:
        given = validation.strings("words", words)
        with self._writing() as writer:
            more = tagged(tag, writer.letters) if builtin else set()
            named = set(map(writer.letters.word, given))
            return self._marked(writer, words, named, writer.mark(named | more, tag, on=True))

    def untag(self, tag: str, words: Iterable[str], *, every_word: bool) -> EditReport:
        given = validation.strings("words", words)
        if given and every_word:
            raise InvalidInputError(f"Name some words, or give {option('all', True)}; not both.")
        with self._writing() as writer:
            require_tag(writer.index(), tag)
            more = writer.index().all_tags()[tag] if every_word else []
            named = set(map(writer.letters.word, given))
            return self._marked(writer, words, named, writer.mark({*named, *more}, tag, on=False))

    def _writing(self) -> AbstractContextManager[Writer]:
        return writing(self.store, self.name, dry_run=self.dry_run)

    def _marked(
        self,
        writer: Writer,
        words: object,
        named: set[str],
        changed: set[str],
        forms: Collection[str] = (),
    ) -> EditReport:
        """The report of an edit of marks. It counts only the words that are listed."""
        index = writer.index()
        listed = frequencies(index, named.union(changed, forms)).keys()
        shown = index.shown(sorted(listed & forms))
        return self._report(writer, words, len(changed & listed), named - listed, shown)

    def _report(
        self,
        writer: Writer,
        words: object,
        changed: int,
        absent: Iterable[str],
        forms: Sequence[str] = (),
    ) -> EditReport:
        sources = words.read.origins if isinstance(words, ListedWords) and words.read else ()
        return EditReport(
            dictionary=self.name,
            words=writer.index().total(),
            changed=changed,
            absent=tuple(sorted(map(redacted, absent))),
            change=writer.record(self.purpose._replace(sources=sources)),
            forms=tuple(forms),
        )


def _spelled(given: Mapping[str, float | None], letters: Letters) -> dict[str, float | None]:
    """The words as they are to be spelled. A word with anything but letters is refused."""
    spelled: dict[str, float | None] = {}
    for text, frequency in given.items():
        word = letters.word(text)
        if strays := letters.strays(word):
            raise InvalidInputError(
                f"{quoted(word)} holds {quoted(strays)}, which is not a letter of this dictionary, "
                "so nothing was added. Give each word on its own, or make it a letter by loading "
                f"the dictionary with {option('replace', True)} "
                f"{option('allow', letters.allow + strays)}."
            )
        merging.keep_largest(spelled, letters.spell(text.strip()), frequency)
    return spelled


def _mark_by_hand(writer: Writer, words: set[str], edit: Flag, *, in_place_of: Mark) -> set[str]:
    """Store a hand edit, and lift the mark that it contradicts. Give the words that had that."""
    writer.mark(words, edit, on=True)
    return writer.mark(words, in_place_of, on=False)


def marks_of(words: wordlists.WordList, unhidden: Collection[str]) -> Marks:
    """The hidden marks and tags that came with a list. None hides what was unhidden by hand."""
    tags: Marks = dict(words.tags.items())
    return {Flag.HIDDEN: words.hidden.difference(unhidden), **tags}


def builtin_marks(letters: Letters, language: str | None) -> set[str]:
    """The hidden words of a dictionary's language, which is English unless it says otherwise."""
    from ladderdb._ingest.languages import catalog, hiding

    if language is not None:
        return hiding.builtin(catalog.language(language), letters)
    cases = (str.lower, str.capitalize, str.upper) if letters.keep_case else (str.lower,)
    # The words are plain a to z, which a Turkish locale must not read as its own capitals.
    return {letters.folded(case(word)) for word in hidden_words() for case in cases} - {""}


class ListedWords(dict[str, float | None]):
    """Words and their frequencies, with all else that was `read` if some came from files."""

    read: wordlists.WordList | None = None


def listed_words(
    store: Store, name: str, typed: Iterable[str], sources: Sequence[wordlists.Source]
) -> ListedWords:
    """Read the lists as a load would, under the dictionary's settings."""
    words = ListedWords(dict.fromkeys(typed))
    if not sources:
        return words
    from ladderdb._ingest import wordlists

    letters = Letters()
    if store.open(required=False):
        with store.transaction() as reader:
            if index := store.find(reader, name):
                letters = index.letters
    try:
        listed = wordlists.read(sources, wordlists.ReadOptions(), lambda declared: letters)
    except AdviceError as error:
        raise InvalidInputError(
            f"{error} Only `load` has {' and '.join(map(option, error.options))}: load the list "
            "into a dictionary of its own, and export that."
        ) from None
    for length in listed.lengths():
        spelled, frequencies = listed.take(length)
        words.update(zip(spelled, frequencies or repeat(None), strict=False))
    words.read = listed
    return words


def create(store: Store, name: str) -> None:
    with writing(store, name, create=True):
        pass


def rename(store: Store, old: str, new: str) -> None:
    with writing(store, old) as writer:
        if new != old and store.find(writer.reader, new, cached=False):
            raise InvalidInputError(
                f"There is already a dictionary {quoted(new)}. Choose another name, or drop it."
            )
        writer.update(name=new)


def drop(store: Store, name: str) -> None:
    with writing(store, name) as writer:
        writer.drop()
