"""Which words and pairs make a puzzle worth publishing, and how hard one is."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from ladderdb._search.batches import frequencies
from ladderdb._search.index import ALONE, Index
from ladderdb._search.rarity import commonness
from ladderdb._search.word_filter import WordFilter

_MOST_FAMILIAR = 1000
_FEW_WORDS = 50
_ENDING_SHARE = 0.03


class Vocabulary:
    """The words of each length that puzzles may use, and those they had best use.

    Cuts are taken among words that have neighbours, so that adding or removing an isolated
    word cannot change a puzzle.
    """

    def __init__(self, index: Index, word_filter: WordFilter) -> None:
        self._index = index
        self._word_filter = word_filter
        self._lengths: set[int] = set()
        self.allowed: set[str] = set()
        self.familiar: set[str] = set()
        self.inflected: set[str] = set()

    def read(self, length: int) -> None:
        if length in self._lengths:
            return
        self._lengths.add(length)
        words, frequency_of, components = column = self._index.words_of_length(length)
        allowed = self._word_filter.allowed_in(self._index, length, column)
        self.allowed.update(allowed)
        linked = [at for at, component in enumerate(components) if component != ALONE]
        self._find_inflected(length, [words[at] for at in linked])
        known = sorted((f for at in linked if (f := frequency_of[at]) is not None), reverse=True)
        if self._word_filter.floor is not None or not known:
            # A setter who gives a floor of frequency has said what players know.
            self.familiar.update(allowed)
            return
        share = max(len(known) // 4, min(_FEW_WORDS, math.ceil(len(known) / 2)))
        cut = known[min(share, _MOST_FAMILIAR) - 1]
        self.familiar.update(
            word
            for word, frequency in zip(words, frequency_of, strict=True)
            if commonness(frequency) >= cut and word in self.allowed
        )

    def _find_inflected(self, length: int, words: list[str]) -> None:
        """Words such as `cats` and `saved`, found without knowing the language.

        A last letter is an ending if it is common, and most words with it are words without it.
        """
        stems = self._index.entries(length - 1, {word[:-1] for word in words})
        shorter = {stem for stem, (_, component) in stems.items() if component != ALONE}
        longer = [word for word in words if word[:-1] in shorter]
        ends_in = Counter(word[-1] for word in words)
        for ending, count in Counter(word[-1] for word in longer).items():
            if count > max(ends_in[ending] / 2, _ENDING_SHARE * len(words), _FEW_WORDS):
                self.inflected.update(word for word in longer if word[-1] == ending)


def well_matched(a: Sequence[str], b: Sequence[str], steps: int) -> bool:
    """Ends that look unlike each other, and do not merely rhyme."""
    return a[-1] != b[-1] and _least_steps(a, b) >= min(steps, len(a)) - 1


def _least_steps(a: Sequence[str], b: Sequence[str]) -> int:
    return max(len(a), len(b)) - sum(x == y for x, y in zip(a, b, strict=False))


def difficulty(index: Index, solution: Sequence[str], count: int) -> float:
    """A point a step, more for forced detours, for rare words, and for having few solutions."""
    steps, split = len(solution) - 1, index.letters.split
    detours = max(0, steps - _least_steps(split(solution[0]), split(solution[-1])))
    rarity = 0.0
    if index.has_frequencies:
        inner = frequencies(index, solution[1:-1]).values()
        rarity = max(map(index.ranking().rarity, inner), default=0.0)
    return round(steps + 1.5 * detours + 5 * rarity + 2 * math.sqrt(1 / count), 1)
