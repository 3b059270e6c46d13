"""A language's slurs and obscenities, in all their forms."""

from __future__ import annotations

from collections.abc import Iterable

from ladderdb._hunspell import Affixes, Entry, inflect
from ladderdb._languages.profile import DATA, Profile
from ladderdb._model.letters import MAX_LETTERS, Letters


def inflected(profile: Profile, entries: list[Entry], affixes: Affixes) -> set[str]:
    """The forms that one Hunspell dictionary gives the hidden stems."""
    stems = set(profile.hidden.split())
    if not stems or affixes.fault:
        return set()
    chosen = [entry for entry in entries if entry.stem.lower() in stems]
    return set(inflect(chosen, affixes, Letters(), MAX_LETTERS))


def marks(profile: Profile, forms: Iterable[str], letters: Letters) -> set[str]:
    """The listed words and these forms of them, less the harmless ones, normalized."""
    words = {*profile.hidden.split(), *profile.hidden_forms.split(), *map(str.lower, forms)}
    if profile.hidden_file:
        words.update((DATA / profile.hidden_file).read_text(encoding="utf-8").split())
    words.difference_update(profile.harmless.split())
    if letters.keep_case:
        words |= {*map(str.title, words), *map(str.upper, words)}
    return set(map(letters.normalize, words))
