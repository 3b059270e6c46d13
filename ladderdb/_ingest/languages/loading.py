"""Reading word lists with a language's defaults, and adding what is known of their words."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ladderdb._ingest import wordlists
from ladderdb._ingest.hunspell import Affixes, Entry, inflect
from ladderdb._ingest.languages import corpus, hiding, system
from ladderdb._ingest.languages.catalog import Language, Profile
from ladderdb._ingest.wordlists import ReadOptions, Source, WordList, notices
from ladderdb._ingest.wordlists.wordlist import Chunk
from ladderdb._model.errors import NotFoundError
from ladderdb._model.letters import MAX_LETTERS, Letters
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress, silent
from ladderdb._model.reports import Skipped


def read(
    language: Language,
    sources: Sequence[Source],
    options: ReadOptions,
    settle: Callable[[Letters | None], Letters],
    progress: Progress = silent,
) -> WordList:
    """Read word lists, or without any the system's Hunspell dictionary, with a language's defaults.

    The arguments are those of `wordlists.read`. The words come back with frequencies, hidden
    marks and the tag `base`.
    """
    corpus.require()
    profile = language.profile
    keep_names = options.skip_capitalized is False
    chooser = EntryChooser(profile, keep_names=keep_names)
    options = replace(options, choose_entries=chooser, one_script=True)
    if options.skip_capitalized is None:
        options = replace(options, skip_capitalized=not profile.capitalized_nouns)
    if options.max_length is None and options.inflect is not False and not sources:
        options = replace(options, max_length=profile.max_length)
    words = wordlists.read(sources or [_system_dictionary(language)], options, settle, progress)
    words.language = language.code
    known_names: set[str] = set()
    if profile.capitalized_nouns and not keep_names:
        # The report would otherwise advise skipping them, and with them every noun.
        capitalized, words.capitalized = words.capitalized, 0
        if capitalized and not chooser.dictionaries_read:
            known_names = names(profile, language.dictionary(), words.letters)
            words.notes += (
                f"{language.name} names look like nouns, so only well-known ones were left out.",
            )
    offensive = chooser.offensive_forms or hiding.by_system_dictionary(language)
    _annotate(words, language, known_names, offensive, progress)
    cure = option("skip_capitalized", False)
    words.skips = tuple(replace(it, flag=cure) if it.reason == NAME else it for it in words.skips)
    return words


def _system_dictionary(language: Language) -> Path:
    if found := language.dictionary():
        return found
    package = language.profile.package
    if "_" in language.code and language.code != language.profile.dictionary:
        package = _regional_package(language)
    install = f"Install one (on Debian or Ubuntu: `apt-get install {package}`)" if package else ""
    raise NotFoundError(
        f"There is no Hunspell dictionary for {language.code} on this computer. "
        f"{install or 'Install one'}, set DICPATH to a folder with {language.code}.dic and "
        f"{language.code}.aff, or name a word list."
    )


def _regional_package(language: Language) -> str:
    """Debian has a package for each region of some languages, and one for all of the others."""
    package = language.profile.package
    if package == _package_named_for(language.profile.dictionary):
        return _package_named_for(language.code)
    return package


def _package_named_for(code: str) -> str:
    return f"hunspell-{code.lower().replace('_', '-')}"


NAME = "a name or an acronym"
NOT_A_WORD = "an abbreviation, a symbol or part of a phrase"


class EntryChooser:
    """Leaves names and abbreviations out of each Hunspell dictionary that a load reads.

    It also gathers the forms to hide, which saves reading the dictionary a second time.
    """

    def __init__(self, profile: Profile, *, keep_names: bool) -> None:
        self.offensive_forms: set[str] = set()
        self.dictionaries_read = 0
        self._profile = profile
        self._keep_names = keep_names

    def __call__(
        self, entries: list[Entry], affixes: Affixes, skip: Callable[[str, str, int], None]
    ) -> list[Entry]:
        self.dictionaries_read += 1
        self.offensive_forms |= hiding.offensive_forms(self._profile, entries, affixes)
        not_word = re.compile("|".join(self._profile.not_words.split()))
        described = re.compile(self._profile.not_words_described.encode())
        nouns = self._nouns(entries, affixes)
        # In Hungarian a prefix takes the capital off a name: Pest has the adjective pesti.
        lowers_names = any(it.strip.isupper() and it.add.islower() for it in affixes.prefixes)
        chosen = []
        for entry in entries:
            stem = entry.stem
            if affixes.forbidden_word in entry.flags:
                # Keep a forbidden entry, so that inflection knows not to make that form.
                chosen.append(entry)
            elif not self._keep_names and stem != stem.lower() and stem not in nouns:
                skip(NAME, stem, entry.line)
                if lowers_names:
                    chosen.append(entry._replace(is_name=True))
            elif not_word.fullmatch(stem) or described.fullmatch(entry.description or b" "):
                skip(NOT_A_WORD, stem, entry.line)
            else:
                chosen.append(entry)
        return chosen

    def _nouns(self, entries: list[Entry], affixes: Affixes) -> set[str]:
        """The capitalised stems that are common nouns and not names, as in German.

        The `.dic` lists a noun a second time, in lower case and marked as only for compounds. It
        does not do so for a name.
        """
        if not self._profile.capitalized_nouns:
            return set()
        if affixes.only_in_compound is None:
            return {entry.stem for entry in entries} - set(self._profile.names.split())
        inner = (entry.stem for entry in entries if affixes.only_in_compound in entry.flags)
        nouns = {*map(str.title, inner), *self._profile.nouns.split()}
        return nouns - set(self._profile.names.split())


def names(profile: Profile, dictionary: Path | None, letters: Letters) -> set[str]:
    """The spellings that can only be names, in a language whose nouns have capitals too."""
    if dictionary is None:
        return set(map(letters.spell, profile.names.split()))
    entries, affixes = system.parsed(dictionary)
    chosen = EntryChooser(profile, keep_names=False)(entries, affixes, lambda *skipped: None)
    capitalized = [entry for entry in set(entries) - set(chosen) if entry.stem[:1].isupper()]
    found, words = (
        set(map(letters.spell, inflect(some, affixes, letters, MAX_LETTERS)))
        for some in (capitalized, chosen)
    )
    return found - words


BASE = "base"
# The most that a misread or unfit word's frequency can be: about once in ten million words.
_RARE = 2.0


def _annotate(
    words: WordList, language: Language, names: set[str], offensive: set[str], progress: Progress
) -> None:
    """Leave out the `names`, and add frequencies, hidden marks and the tag `base`."""
    progress(f"Looking up {language.name} words", 0, None)
    chunks = {length: _chunk(*words.take(length)) for length in words.lengths()}
    if names:
        chunks = _without_names(words, chunks, names)
    # One after the other, as either table can take hundreds of megabytes.
    if not words.with_frequency:
        _add_frequencies(words, chunks, language)
        words.default_frequencies = True
    lemmas = language.lemmas()
    _hide(words, language, hiding.marks(language.profile, offensive, lemmas, words.letters))
    _tag_dictionary_forms(words, chunks, language, lemmas)
    # Put the words back. `hold` and the next `take` count them again, so reset the counts.
    words.entries = words.kept = words.with_frequency = 0
    for length, chunk in chunks.items():
        words.hold(length, chunk)


def _without_names(words: WordList, chunks: dict[int, Chunk], names: set[str]) -> dict[int, Chunk]:
    kept, dropped = {}, []
    for length, chunk in chunks.items():
        spellings = _spellings(chunk)
        dropped += [spelling for spelling in spellings if spelling in names]
        if places := [at for at, spelling in enumerate(spellings) if spelling not in names]:
            frequencies = None if chunk.frequencies is None else chunk.frequencies[places].tolist()
            kept[length] = _chunk([spellings[at] for at in places], frequencies)
    if dropped:
        source = ", ".join(source.name for source in words.sources)
        words.skips += (
            Skipped(
                reason=NAME,
                count=len(dropped),
                example=dropped[0],
                source=source,
                line=None,
                flag=None,
            ),
        )
    return kept


def _add_frequencies(words: WordList, chunks: dict[int, Chunk], language: Language) -> None:
    """Give each word wordfreq's figure, but a low one if the language lists it as rare."""
    if not corpus.has_frequencies(language.wordfreq_code):
        words.notes += (
            f"There are no frequencies for {language.name}, so puzzles may use rare words. "
            f"Load a list of counts with {option('frequencies_only', True)}.",
        )
        return
    frequencies = corpus.Frequencies(language.wordfreq_code)
    words.notices |= notices.WORDFREQ
    rare = language.profile.rare_words
    for chunk in chunks.values():
        spellings = _spellings(chunk)
        chunk.frequencies = np.array(frequencies.of(spellings), np.float64)
        lowered = [at for at, spelling in enumerate(spellings) if spelling in rare]
        chunk.frequencies[lowered] = np.minimum(chunk.frequencies[lowered], _RARE)


def _hide(words: WordList, language: Language, marks: set[str]) -> None:
    words.hidden |= marks
    if not marks:
        words.notes += (
            f"There is no list of {language.name} words to hide, so puzzles may use any. "
            "`ladderdb hide --file FILE --all-forms` takes your own.",
        )


def _tag_dictionary_forms(
    words: WordList, chunks: dict[int, Chunk], language: Language, lemmas: corpus.Lemmas | None
) -> None:
    if lemmas is None:
        words.notes += (
            f"The dictionary forms of {language.name} are not known, so no word is tagged "
            f"`{BASE}`, and a puzzle's ends may be inflected.",
        )
        return
    words.notices |= notices.SIMPLEMMA
    not_base = language.profile.poor_ends
    tagged = words.tags.setdefault(BASE, set())
    for chunk in chunks.values():
        shown = _shown_spellings(chunk, words.letters)
        forms = lemmas.dictionary_forms(list(shown.values())) - not_base
        tagged.update(word for word, spelling in shown.items() if spelling in forms)


def _shown_spellings(chunk: Chunk, letters: Letters) -> dict[str, str]:
    """Each word with its commonest spelling, or the first in order on a tie."""
    spellings = _spellings(chunk)
    folded = letters.folded(chunk.lines.decode()).split("\n")
    order = list(range(chunk.count))
    if chunk.frequencies is not None:
        known = np.nan_to_num(chunk.frequencies, nan=-math.inf)
        order = np.argsort(-known, kind="stable").tolist()
    return {folded[at]: spellings[at] for at in reversed(order)}


def _chunk(spellings: list[str], frequencies: list[float | None] | None) -> Chunk:
    numbers = None if frequencies is None else np.array(frequencies, np.float64)
    return Chunk("\n".join(spellings).encode(), len(spellings), numbers)


def _spellings(chunk: Chunk) -> list[str]:
    return chunk.lines.decode().split("\n")
