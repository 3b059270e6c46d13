"""What is known of each language, from `_data/languages/`. docs/languages.md explains the keys."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ladderdb._ingest.languages import corpus, system
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._model.reports import LanguageInfo

DATA = Path(__file__).resolve().parents[2] / "_data"
_FOLDER = DATA / "languages"
# Languages of which little more than the name is known share one file.
_OTHERS = "others"


@dataclass(frozen=True, kw_only=True)
class Profile:
    """One language's file. Its lists of words are strings, with spaces or line breaks between."""

    name: str
    # The Hunspell dictionary to prefer, and the Debian package that has it.
    dictionary: str = ""
    package: str = ""
    # The language's code in wordfreq and in simplemma, where it is not ours.
    wordfreq: str = ""
    simplemma: str = ""

    fold: str = ""
    locale: str = ""
    # For a language that has too many forms at the usual length.
    max_length: int | None = None
    # Whether common nouns have a capital, which then does not mark a name.
    capitalized_nouns: bool = False
    # In such a language, the names that pass for nouns, and the nouns that pass for names.
    names: str = ""
    nouns: str = ""

    # What to leave out of a Hunspell dictionary: stems that match one of these regular
    # expressions, and entries whose description matches this one.
    not_words: str = ""
    not_words_described: str = ""
    # Words that owe their frequency to a name, an abbreviation or another language.
    misread: str = ""
    # Words that simplemma takes for dictionary forms, but readers take for inflected ones.
    inflected: str = ""
    # Words that are not offensive, but that an editor would not set. They rank as rare.
    unfit: str = ""
    # Articles, pronouns, prepositions and the like, which make dull ends for a puzzle.
    function_words: str = ""

    # Stems to hide with all their forms, single forms to hide, and forms that are to stay.
    hidden: str = ""
    hidden_forms: str = ""
    harmless: str = ""
    # A file in `_data/` of further single forms.
    hidden_file: str = ""
    # A regular expression. Hunspell's entries that match it are hidden if they are marked
    # NOSUGGEST, which means offensive in some dictionaries, and rare or abbreviated in others.
    hidden_if_nosuggest: str = ""
    # Whether Hunspell's affixes often make other words, such as butter from butt.
    affixes_derive: bool = False

    @property
    def rare_words(self) -> set[str]:
        """The words to rank as rare, whatever wordfreq says."""
        return {*self.misread.split(), *self.unfit.split()}

    @property
    def poor_ends(self) -> set[str]:
        """The words that do not get the tag `base`, whatever simplemma says."""
        return {*self.rare_words, *self.inflected.split(), *self.function_words.split()}

    @property
    def has_hidden_words(self) -> bool:
        return bool(
            self.hidden or self.hidden_forms or self.hidden_file or self.hidden_if_nosuggest
        )


def known_codes() -> set[str]:
    return {path.stem for path in _FOLDER.glob("*.toml")} - {_OTHERS} | _others().keys()


@cache
def profile(code: str) -> Profile:
    """What is known of a language, which may be nothing. `code` has no region."""
    path = _FOLDER / f"{code}.toml"
    if path.is_file():
        return Profile(**tomllib.loads(path.read_text(encoding="utf-8")))
    return _others().get(code) or Profile(name=code)


@cache
def _others() -> dict[str, Profile]:
    tables = tomllib.loads((_FOLDER / f"{_OTHERS}.toml").read_text(encoding="utf-8"))
    return {code: Profile(**table) for code, table in tables.items()}


@dataclass(frozen=True)
class Language:
    """`code` may have a region, as in `de_CH`. All regions of a language share its `profile`."""

    code: str
    profile: Profile

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def letter_settings(self) -> dict[str, str]:
        """Arguments for `Letters.overridden`."""
        return {"fold": self.profile.fold, "locale": self.profile.locale}

    @property
    def wordfreq_code(self) -> str:
        return self.profile.wordfreq or _without_region(self.code)

    def dictionary(self) -> Path | None:
        """The system's Hunspell dictionary."""
        return system.find(self.code, self.profile.dictionary)

    def nearest_dictionary(self) -> Path | None:
        """The system's Hunspell dictionary, or else that of another region."""
        return self.dictionary() or system.find(_without_region(self.code), self.profile.dictionary)

    def lemmas(self) -> corpus.Lemmas | None:
        """simplemma's table, which takes seconds to read. None if it has none for the language."""
        code = self.profile.simplemma or _without_region(self.code)
        return corpus.lemmas(code, capitalized_nouns=self.profile.capitalized_nouns)


def language(code: object) -> Language:
    """The language of a code such as `fr`, `de_CH` or `pt-BR`."""
    standard = system.standard_code(code.strip()) if isinstance(code, str) else None
    if standard is None:
        named = (it for it in known_codes() if profile(it).name.lower() == str(code).lower())
        raise InvalidInputError(
            f"{option('language')} takes a code such as {next(named, 'fr, de_CH or pt-BR')}, "
            f"not {quoted(code)}. `ladderdb languages` lists them."
        )
    return Language(standard, profile(_without_region(standard)))


def languages() -> list[LanguageInfo]:
    """The languages that ladderdb knows of, or that have a Hunspell dictionary here, by code."""
    installed = {_without_region(code) for folder in system.installed() for code in folder}
    return [
        LanguageInfo(
            code=it.code,
            name=it.name,
            installed=it.code in installed,
            frequencies=corpus.has_frequencies(it.wordfreq_code),
            hidden_words=it.profile.has_hidden_words,
        )
        for it in map(language, sorted(known_codes() | installed))
    ]


def _without_region(code: str) -> str:
    return code.partition("_")[0]
