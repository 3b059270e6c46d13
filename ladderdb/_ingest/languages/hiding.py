"""Which words to hide: a language's slurs and obscenities, or all the forms of a user's words.

A stem's forms come from two sources, since neither has them all. Hunspell's affixes make the
regular ones, but a `.dic` may list others as entries of their own, and simplemma knows those.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from ladderdb._ingest.hunspell import MAX_FORMS, Affixes, Entry, inflect, no_affixes
from ladderdb._ingest.languages import corpus, system
from ladderdb._ingest.languages.catalog import DATA, Language, Profile
from ladderdb._model.errors import InvalidInputError, NotFoundError
from ladderdb._model.letters import MAX_LETTERS, Letters
from ladderdb._model.messages import option

# A Hungarian stem has millions of forms. So each of `_LENGTHS` is tried in turn as the longest form
# to make, until the number of forms is within these limits.
_MOST_FORMS, _MOST_FOR_EACH = 50_000, 200
_LENGTHS = (MAX_LETTERS, 10, 8, 6)


def builtin(language: Language, letters: Letters) -> set[str]:
    """What `hide --builtin` hides, normalized."""
    profile = language.profile
    if not profile.has_hidden_words:
        raise InvalidInputError(
            f"There is no built-in list of {language.name} words to hide. Name the words, or a "
            "file of them."
        )
    lemmas = language.lemmas() if profile.hidden else None
    if hidden := marks(profile, by_system_dictionary(language), lemmas, letters):
        return hidden
    raise NotFoundError(
        f"The {language.name} words to hide are those that its Hunspell dictionary marks, and "
        f"this computer has none that does. Install {profile.package}, or name the words."
    )


def marks(
    profile: Profile, forms: Iterable[str], lemmas: corpus.Lemmas | None, letters: Letters
) -> set[str]:
    """A language's words to hide, normalized. `forms` are those that Hunspell gave."""
    stems = profile.hidden.split()
    words = {*stems, *profile.hidden_forms.split(), *map(str.lower, forms)}
    if lemmas and stems:
        words.update(map(str.lower, lemmas.forms_of(stems)))
    if profile.hidden_file:
        words.update((DATA / profile.hidden_file).read_text(encoding="utf-8").split())
    return _in_every_case(words - set(profile.harmless.split()), letters)


def by_system_dictionary(language: Language) -> set[str]:
    """`offensive_forms` from the installed Hunspell dictionary, or none if there is none."""
    profile = language.profile
    if not (profile.hidden or profile.hidden_if_nosuggest):
        return set()
    dictionary = language.nearest_dictionary()
    return offensive_forms(profile, *system.parsed(dictionary)) if dictionary else set()


def offensive_forms(profile: Profile, entries: list[Entry], affixes: Affixes) -> set[str]:
    """A Hunspell dictionary's forms of the language's hidden stems and of NOSUGGEST entries."""
    chosen = _with_stems(set(profile.hidden.split()), entries, affixes)
    if pattern := profile.hidden_if_nosuggest:
        harmless = set(profile.harmless.split())
        # Names and acronyms are marked for being rare, and lower-cased they are everyday words.
        marked = (it for it in entries if affixes.no_suggest in it.flags and it.stem.islower())
        chosen += [
            it for it in marked if re.fullmatch(pattern, it.stem) and it.stem not in harmless
        ]
    return _inflected(chosen, affixes)


def all_forms(language: Language, spellings: Collection[str], letters: Letters) -> set[str]:
    """Every form of these words, normalized. An inflected word stands for its dictionary form."""
    lemmas, dictionary = language.lemmas(), language.nearest_dictionary()
    if not (lemmas or dictionary):
        raise NotFoundError(_how_to_get_forms(language))
    entries: list[Entry] = []
    affixes = no_affixes()
    if dictionary and not (lemmas and language.profile.affixes_derive):
        entries, affixes = system.parsed(dictionary)
    stems = set(map(letters._replace(keep_case=False).spell, spellings))
    forms: set[str] = set()
    if lemmas:
        # simplemma reads the French noun bite as a form of a verb, but Hunspell knows its stem.
        suffixes = {it.flag for it in affixes.suffixes}
        inflecting = (it for it in _with_stems(stems, entries, affixes) if it.flags & suffixes)
        stems |= lemmas.lemmas_of(stems - {_spelling(it, affixes) for it in inflecting})
        forms = lemmas.forms_of(stems)
    forms |= _inflected(_with_stems(stems, entries, affixes), affixes)
    return _in_every_case(stems.union(map(str.lower, forms)), letters)


def _how_to_get_forms(language: Language) -> str:
    package = language.profile.package
    cure = (
        f"Install its Hunspell dictionary{f' ({package})' if package else ''}, or name each form."
    )
    if not corpus.is_installed():
        cure += f" The extra `languages` also knows the forms of many. {corpus.INSTALL}"
    return f"{option('all_forms')} does not know the forms of {language.name} words. {cure}"


def _spelling(entry: Entry, affixes: Affixes) -> str:
    """A stem as readers write it, in lower case. The Dutch `.dic` has one character for ij."""
    return affixes.output_conversion(entry.stem).lower()


def _with_stems(stems: set[str], entries: list[Entry], affixes: Affixes) -> list[Entry]:
    return [it for it in entries if _spelling(it, affixes) in stems] if stems else []


def _inflected(entries: list[Entry], affixes: Affixes) -> set[str]:
    """The forms of some entries, or only their stems where no forms can be made."""
    if entries and not affixes.fault:
        most = min(_MOST_FORMS + _MOST_FOR_EACH * len(entries), MAX_FORMS)
        for longest in _LENGTHS:
            with suppress(InvalidInputError):
                return set(inflect(entries, affixes, Letters(), longest, max_forms=most))
    return {_spelling(it, affixes) for it in entries}


def _in_every_case(words: set[str], letters: Letters) -> set[str]:
    """Lower-case words, normalized. Where case is kept, also with a capital and in capitals."""
    if letters.keep_case:
        words = {*words, *map(str.title, words), *map(str.upper, words)}
    return set(map(letters.normalize, words)) - {""}
