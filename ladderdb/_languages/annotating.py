"""Giving the words that were read their frequencies, and the tag `base`."""

from __future__ import annotations

import math

import numpy as np

from ladderdb._languages import corpus
from ladderdb._languages.catalog import Language
from ladderdb._languages.entries import NAME
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._model.reports import Skipped
from ladderdb._wordlists import WordList
from ladderdb._wordlists.wordlist import Chunk

BASE = "base"
# The most that a misread word's frequency can be: about once in ten million words.
_RARE = 2.0


def annotate(words: WordList, language: Language, names: set[str], progress: Progress) -> None:
    """`names` are spellings to leave out."""
    progress(f"Looking up {language.name} words", 0, None)
    chunks = {length: _chunk(*words.take(length)) for length in words.lengths()}
    if names:
        chunks = _without_names(words, chunks, names)
    # One after the other, as either table can take hundreds of megabytes.
    if not words.with_frequency:
        _add_frequencies(words, chunks, language)
        words.default_frequencies = True
    _tag_dictionary_forms(words, chunks, language)
    # Taking them again will count them again.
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
    if not corpus.has_frequencies(language.wordfreq_code):
        words.notes += (
            f"There are no frequencies for {language.name}, so puzzles may use rare words. "
            f"Load a list of counts with {option('frequencies_only', True)}.",
        )
        return
    frequencies = corpus.Frequencies(language.wordfreq_code)
    misread = set(language.profile.misread.split())
    for chunk in chunks.values():
        spellings = _spellings(chunk)
        chunk.frequencies = np.array(frequencies.of(spellings), np.float64)
        lowered = [at for at, spelling in enumerate(spellings) if spelling in misread]
        chunk.frequencies[lowered] = np.minimum(chunk.frequencies[lowered], _RARE)


def _tag_dictionary_forms(words: WordList, chunks: dict[int, Chunk], language: Language) -> None:
    lemmas = language.lemmas()
    if lemmas is None:
        words.notes += (
            f"The dictionary forms of {language.name} are not known, so no word is tagged "
            f"`{BASE}`, and a puzzle's ends may be inflected.",
        )
        return
    not_base = {*language.profile.misread.split(), *language.profile.inflected.split()}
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
