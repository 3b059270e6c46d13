"""Which words a puzzle may show.

A puzzle, its solution and its hints never show a word that is hidden, or that is on our list of
offensive words for the dictionary's language. `unhide` takes a word off that list, and the rule
`include_hidden` lifts both. A player may still type such a word, so par counts it.

A language's file also lists words that are only poor: `unfit` ones, which we never choose, and
`function_words`, which make dull ends. No list of ours binds a word that an editor chose.

The lists ship with the package and are not stored, so they hold for any dictionary, whichever
release loaded it. A dictionary without a language is taken for English.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable

from ladderdb._search.index import Index
from ladderdb._search.solver import Solver
from ladderdb._search.word_filter import WordFilter

# A hint from the shell must start quickly, so it imports neither `pathlib` nor the catalog.
_DATA = os.path.join(os.path.dirname(__file__), os.pardir, "_data")
_BYTES_PER_LIST = 100_000


def for_players(solver: Solver) -> Solver:
    """The same solver, to which offensive words count as hidden. So they do under other rules."""
    offensive = _our_list(solver.index, "offensive", _offensive_forms)
    return Solver(solver.index, solver.rules, solver.deadline, offensive)


def withheld(solver: Solver, words: Iterable[str]) -> set[str]:
    """Those of some normalized words, listed or not, that a solver takes for hidden."""
    index, given = solver.index, solver.word_filter
    hiding = WordFilter(include_hidden=given.include_hidden, also_hidden=given.also_hidden)
    groups = index.by_length(words).items()
    return {word for n, group in groups for word in group - hiding.by_name(index, n, group)}


def has_list(index: Index) -> bool:
    """Whether we have a list of offensive words for the dictionary's language."""
    return bool(_offensive_forms(_language(index)))


def unfit(solver: Solver) -> frozenset[str]:
    """The words that are not offensive, but that an editor would not set."""
    from ladderdb._ingest.languages.catalog import profile

    if solver.rules.include_hidden:
        return frozenset()
    return _our_list(solver.index, "unfit", lambda code: profile(code).unfit)


def function_words(index: Index) -> frozenset[str]:
    """Articles, pronouns, prepositions and the like."""
    from ladderdb._ingest.languages.catalog import profile

    return _our_list(index, "function words", lambda code: profile(code).function_words)


def _our_list(index: Index, name: str, text_for: Callable[[str], str]) -> frozenset[str]:
    """One of our lists, normalized for a dictionary, less the words that its owner unhid."""

    def read() -> frozenset[str]:
        text = text_for(_language(index))
        if index.letters.keep_case:
            text = " ".join((text, text.title(), text.upper()))
        lines = "\n".join(text.split())
        return frozenset(index.letters.normalize(lines).split()) - index.unhidden()

    return index.remember(("our list", name), _BYTES_PER_LIST, read)


def _language(index: Index) -> str:
    return (index.language or "en").partition("_")[0]


def _offensive_forms(code: str) -> str:
    """A language's offensive words, with the forms that `scripts/build_offensive.py` made."""
    name = "hidden-words.txt" if code == "en" else os.path.join("offensive", f"{code}.txt")
    try:
        with open(os.path.join(_DATA, name), encoding="utf-8") as file:
            return file.read()
    except FileNotFoundError:
        return ""
