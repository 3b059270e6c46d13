"""What an exported site knows: its puzzles, and enough of the dictionary to judge them.

`web/static/site/contents.js` reads this back.
"""

from __future__ import annotations

import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ladderdb._model.results import Puzzle
from ladderdb._search.bfs import BreadthFirst
from ladderdb._search.index import Index
from ladderdb._search.rarity import commonness
from ladderdb._search.solver import Solver


def site_contents(index: Index, puzzles: Sequence[Puzzle], clues: Mapping[str, str]) -> bytes:
    """Compressed JSON. Compressed here, since a static host need not do it."""
    letters, rules = index.letters, puzzles[0].rules
    solutions = [[letters.word(word) for word in puzzle.solution] for puzzle in puzzles]
    # No rule makes a site hint a hidden word.
    solver = Solver(index, replace(rules, include_hidden=False, timeout=None))
    frequencies = _typeable(index, solutions, resizes="resize" in rules.moves)
    hintable = _hintable(solver, {solution[-1] for solution in solutions})
    spellings = index.spellings(frequencies)

    def shown(word: str) -> str:
        return spellings.get(word, word)

    clued = sorted(clues.keys() & {word for solution in solutions for word in solution})
    contents = {
        "dictionary": {
            "keep_case": letters.keep_case,
            "locale": letters.locale,
            "letters": letters.sequences,
            "fold": letters.fold,
        },
        "rules": {
            "moves": rules.moves,
            "avoid": sorted(map(letters.word, rules.avoid)),
            "max_steps": rules.max_steps,
        },
        "puzzles": [
            {
                "start": shown(solution[0]),
                "end": shown(solution[-1]),
                "steps": puzzle.steps,
                "solution": [shown(word) for word in solution],
                "date": puzzle.date,
            }
            for puzzle, solution in zip(puzzles, solutions, strict=True)
        ],
        "clues": [(shown(word), clues[word]) for word in clued],
        "words": _packed(sorted(frequencies), _ranks(hintable, frequencies), spellings),
    }
    text = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
    # Without a time in it, the same site is the same bytes.
    return gzip.compress(text.encode(), mtime=0)


def _typeable(
    index: Index, solutions: Sequence[Sequence[str]], *, resizes: bool
) -> dict[str, float | None]:
    """Each word of a length that a player can come to, and its frequency."""
    of_starts = {len(index.letters.split(solution[0])) for solution in solutions}
    frequencies: dict[str, float | None] = {}
    for length in index.lengths if resizes else of_starts:
        listed = index.words_of_length(length)
        frequencies.update(zip(listed.words, listed.frequencies, strict=True))
    return frequencies


def _hintable(solver: Solver, ends: set[str]) -> list[str]:
    """The words that the rules allow and that lead to an end. Only these need a rank."""
    reached: set[str] = set()
    # A graph without resizing keeps to the length of its ends.
    for group in solver.index.by_length(ends).values():
        search = BreadthFirst(solver.graph(*(solver.place(end, "listed") for end in group)), group)
        while search.frontier:
            search.advance()
        reached |= search.seen
    return solver.word_filter.allowed(solver.index, reached)


def _ranks(words: Sequence[str], frequencies: Mapping[str, float | None]) -> dict[str, int]:
    """From 1 for the rarest. A hint depends only on the order of frequencies."""
    values = sorted({commonness(frequencies[word]) for word in words})
    rank_of = {value: rank for rank, value in enumerate(values, 1)}
    return {word: rank_of[commonness(frequencies[word])] for word in words}


def _packed(
    words: Sequence[str], ranks: Mapping[str, int], spellings: Mapping[str, str]
) -> dict[str, object]:
    """Each word as the characters it shares with the one before, and the rest: half the size."""
    shared = [_shared(before, word) for before, word in pairwise(["", *words])]
    return {
        "shared": shared,
        "endings": [word[size:] for word, size in zip(words, shared, strict=True)],
        "ranks": [ranks.get(word, 0) for word in words],
        "spellings": [
            (place, spellings[word])
            for place, word in enumerate(words)
            if spellings.get(word, word) != word
        ],
    }


def _shared(before: str, word: str) -> int:
    return next((at for at, character in enumerate(before) if character != word[at]), len(before))
