"""Reading word lists with a language's defaults, and adding what is known of their words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ladderdb._languages import corpus, hiding
from ladderdb._languages.catalog import Language
from ladderdb._languages.entries import NAME, EntryChooser, names
from ladderdb._model.errors import NotFoundError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress, silent

if TYPE_CHECKING:
    from ladderdb._wordlists import ReadOptions, Source, WordList


def read(
    language: Language,
    sources: Sequence[Source],
    options: ReadOptions,
    settle: Callable[[Letters | None], Letters],
    progress: Progress = silent,
) -> WordList:
    """As `_wordlists.read`. Without sources, it reads the system's Hunspell dictionary."""
    from ladderdb import _wordlists
    from ladderdb._languages import annotating

    corpus.require()
    profile = language.profile
    keep_names = options.skip_capitalized is False
    chooser = EntryChooser(profile, keep_names=keep_names)
    options = replace(options, choose_entries=chooser)
    if options.skip_capitalized is None:
        options = replace(options, skip_capitalized=not profile.capitalized_nouns)
    if options.max_length is None and options.inflect is not False and not sources:
        options = replace(options, max_length=profile.max_length)
    words = _wordlists.read(sources or [_system_dictionary(language)], options, settle, progress)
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
    if profile.has_hidden_words:
        forms = chooser.hidden_forms or language.hidden_forms()
        words.hidden |= hiding.marks(profile, forms, words.letters)
    else:
        words.notes += (
            f"There is no list of {language.name} words to hide, so puzzles may use any. "
            "`ladderdb hide --file FILE` takes your own.",
        )
    annotating.annotate(words, language, known_names, progress)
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
