"""What the extra `languages` knows: wordfreq's frequencies and simplemma's dictionary forms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib.util import find_spec

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option

INSTALL = "In ladderdb's folder, run: pip install '.[languages]'"


def is_installed() -> bool:
    return all(map(find_spec, ("wordfreq", "simplemma")))


def require() -> None:
    if not is_installed():
        raise InvalidInputError(f"{option('language')} needs the extra `languages`. {INSTALL}")


def has_frequencies(code: str) -> bool:
    """Whether wordfreq has exactly this language. Its own lookup would give Spanish for Basque."""
    if not is_installed():
        return False
    import wordfreq

    return code in wordfreq.available_languages()


class Frequencies:
    """wordfreq's frequencies for one language.

    They are on the Zipf scale: 3 is once in a million words, and each 1 more is ten times as often.
    """

    def __init__(self, code: str) -> None:
        import wordfreq

        self._code = code
        self._zipf: dict[str, float] = {}
        # Read from the file, as wordfreq would keep its own table for the life of the process.
        for rank, words in enumerate(wordfreq.read_cBpack(wordfreq.available_languages()[code])):
            self._zipf.update(dict.fromkeys(words, wordfreq.cB_to_zipf(-rank)))

    def of(self, spellings: list[str]) -> list[float | None]:
        """Each word's frequency, or None for one that wordfreq has never seen."""
        from wordfreq import preprocess

        # wordfreq lists Straße as strasse, and λόγος as λόγοσ.
        lines = "\n".join(spellings)
        keys = preprocess.preprocess_text(lines, self._code)  # type: ignore[arg-type]
        return list(map(self._zipf.get, keys.split("\n")))


class Lemmas:
    """Each word's dictionary form. simplemma's guesses at words that it lacks are not used."""

    def __init__(self, lemma_of: Mapping[str, str], *, capitalized_nouns: bool) -> None:
        self._lemma_of = lemma_of
        self._capitalized_nouns = capitalized_nouns

    def dictionary_forms(self, spellings: list[str]) -> set[str]:
        """Those of the words that are their own dictionary form."""
        lemma_of = self._lemma_of.get
        found = {word for word in spellings if lemma_of(word) == word}
        if self._capitalized_nouns:
            found.update(word for word in spellings if lemma_of(word.title()) == word.title())
        return found

    def lemmas_of(self, spellings: Iterable[str]) -> set[str]:
        """The dictionary forms of these lower-case words, in lower case."""
        found = (self._lemma_of.get(it) or self._lemma_of.get(it.title()) for it in spellings)
        return {lemma.lower() for lemma in found if lemma}

    def forms_of(self, lemmas: Iterable[str]) -> set[str]:
        """Every word whose dictionary form is one of these, which are in lower case."""
        wanted = set(lemmas)
        return {word for word, lemma in self._lemma_of.items() if lemma.lower() in wanted}


def lemmas(code: str, *, capitalized_nouns: bool) -> Lemmas | None:
    if not is_installed():
        return None
    from simplemma import strategies

    try:
        # A factory of our own, so that its table goes when we are done with it.
        table = strategies.DefaultDictionaryFactory().get_dictionary(code)
    except ValueError:
        return None
    return Lemmas(table, capitalized_nouns=capitalized_nouns)
