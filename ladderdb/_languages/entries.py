"""Which entries of a Hunspell dictionary are words to play with."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from ladderdb._hunspell import Affixes, Entry, inflect
from ladderdb._languages import hiding, system
from ladderdb._languages.profile import Profile
from ladderdb._model.letters import MAX_LETTERS, Letters

NAME = "a name or an acronym"
NOT_A_WORD = "an abbreviation, a symbol or part of a phrase"


class EntryChooser:
    """Called for each dictionary that is read. It also gathers the forms of the hidden stems."""

    def __init__(self, profile: Profile, *, keep_names: bool) -> None:
        self.hidden_forms: set[str] = set()
        self.dictionaries_read = 0
        self._profile = profile
        self._keep_names = keep_names

    def __call__(
        self, entries: list[Entry], affixes: Affixes, skip: Callable[[str, str, int], None]
    ) -> list[Entry]:
        self.dictionaries_read += 1
        self.hidden_forms |= hiding.inflected(self._profile, entries, affixes)
        not_word = re.compile("|".join(self._profile.not_words.split()))
        described = re.compile(self._profile.not_words_described.encode())
        nouns = self._nouns(entries, affixes)
        chosen = []
        for entry in entries:
            stem = entry.stem
            if affixes.forbidden_word in entry.flags:
                # It must still be there to forbid.
                chosen.append(entry)
            elif not self._keep_names and stem != stem.lower() and stem not in nouns:
                skip(NAME, stem, entry.line)
            elif not_word.fullmatch(stem) or described.fullmatch(entry.description or b" "):
                skip(NOT_A_WORD, stem, entry.line)
            else:
                chosen.append(entry)
        return chosen

    def _nouns(self, entries: list[Entry], affixes: Affixes) -> set[str]:
        """The capitalised stems that are not names.

        A noun can end a compound, so it is also listed in lower case, for compounds only.
        """
        if not self._profile.capitalized_nouns:
            return set()
        if affixes.only_in_compound is None:
            return {entry.stem for entry in entries} - set(self._profile.names.split())
        inner = (entry.stem for entry in entries if affixes.only_in_compound in entry.flags)
        nouns = {*map(str.title, inner), *self._profile.nouns.split()}
        return nouns - set(self._profile.names.split())


def names(profile: Profile, dictionary: Path | None, letters: Letters) -> set[str]:
    """The spellings that are names and nothing else, for lists whose capitals do not tell."""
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
