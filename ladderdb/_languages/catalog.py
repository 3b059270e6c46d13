"""The languages that can be asked for, and what there is for each."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ladderdb._languages import corpus, hiding, system
from ladderdb._languages.profile import Profile, known_codes, profile
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted
from ladderdb._model.reports import LanguageInfo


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

    @property
    def notice(self) -> str:
        """Credits, for wherever the words are published."""
        return (
            f"These {self.name} words are from their publisher's own list, or from the Hunspell "
            f"dictionary {self.profile.dictionary or self.code}, under its authors' licence. "
            "Where the list had no frequencies, they are from wordfreq, by Robyn Speer "
            "(https://github.com/rspeer/wordfreq, which credits its sources), under CC BY-SA 4.0 "
            "(https://creativecommons.org/licenses/by-sa/4.0/). Dictionary forms were told by "
            "simplemma, by Adrien Barbaresi (https://github.com/adbar/simplemma)."
        )

    def dictionary(self) -> Path | None:
        """The system's Hunspell dictionary."""
        return system.find(self.code, self.profile.dictionary)

    def lemmas(self) -> corpus.Lemmas | None:
        code = self.profile.simplemma or _without_region(self.code)
        return corpus.lemmas(code, capitalized_nouns=self.profile.capitalized_nouns)

    def hidden_words(self, letters: Letters) -> set[str]:
        """The words to hide, normalized."""
        if not self.profile.has_hidden_words:
            raise InvalidInputError(
                f"There is no built-in list of {self.name} words to hide. Name the words, or a "
                "file of them."
            )
        return hiding.marks(self.profile, self.hidden_forms(), letters)

    def hidden_forms(self) -> set[str]:
        """The forms of the hidden stems, by the system's dictionary or else by simplemma."""
        if not self.profile.hidden:
            return set()
        any_region = Language(_without_region(self.code), self.profile)
        if dictionary := self.dictionary() or any_region.dictionary():
            return hiding.inflected(self.profile, *system.parsed(dictionary))
        lemmas = self.lemmas()
        return lemmas.forms_of(self.profile.hidden.split()) if lemmas else set()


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
