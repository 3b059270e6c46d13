"""The data files in `_data/languages/`. docs/languages.md says how to write one."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DATA = Path(__file__).resolve().parents[1] / "_data"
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

    # Stems to hide with all their forms, single forms to hide, and forms that are to stay.
    hidden: str = ""
    hidden_forms: str = ""
    harmless: str = ""
    # A file in `_data/` of further single forms.
    hidden_file: str = ""

    @property
    def has_hidden_words(self) -> bool:
        return bool(self.hidden or self.hidden_forms or self.hidden_file)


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
