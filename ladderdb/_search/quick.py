"""The usual question, put straight to the compiled search: two listed words, and changes only.

That search takes less time than `Solver` does to check and describe its words. So whatever is
unusual, a mistake or the answer no included, gets `None` here and is left to `Solver`.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.ladder import Ladder, of_changes
from ladderdb._model.rules import CHANGE_ONLY, Rules
from ladderdb._search.index import Index, MemorySearch
from ladderdb._search.word_filter import WordFilter


class QuickSolver:
    """It holds no clock, so one can answer any number of questions under its rules."""

    def __init__(self, index: Index, rules: Rules) -> None:
        self.rules = rules
        self._index = index
        self._folds, self._split = bool(index.letters.fold), index.letters.split
        self._word_filter = WordFilter.of(index, rules)
        self._searches: dict[int, MemorySearch] = {}

    def ends(self, start: object, end: object) -> tuple[str, str] | None:
        """A user's two words as the dictionary spells them."""
        if type(start) is not str or type(end) is not str:
            return None
        ends, both = (start, end), start + end
        # Without folding, the letters a to z are spelled as they are typed.
        if self._folds or not (both.isascii() and both.isalpha() and both.islower()):
            try:
                ends = self._index.letters.word(start), self._index.letters.word(end)
            except InvalidInputError:
                return None
        return ends if self._word_filter.avoid.isdisjoint(ends) else None

    def search(self, length: int) -> MemorySearch | None:
        search = self._searches.get(length)
        if search is None and self.rules.moves == CHANGE_ONLY:
            search = self._index.memory_search(length, self._word_filter)
            if search is not None:
                self._searches[length] = search
        return search

    def _within_steps(self, words: tuple[str, ...] | None) -> Ladder | None:
        max_steps = self.rules.max_steps
        if words is None or (max_steps is not None and len(words) - 1 > max_steps):
            return None
        return of_changes(words)

    def ladders(self, found: Sequence[tuple[str, ...] | None]) -> list[Ladder | None]:
        """What searches found, as answers. All their spellings are read at once."""
        if self._folds:
            shown = self._index.spellings(chain.from_iterable(filter(None, found)))
            found = [words and tuple(shown[word] for word in words) for words in found]
        return list(map(self._within_steps, found))

    def solve(self, start: object, end: object) -> Ladder | None:
        if ends := self.ends(start, end):
            length = len(self._split(ends[0]))
            if search := self._searches.get(length) or self.search(length):
                words = search.best(*ends)
                return self.ladders([words])[0] if self._folds else self._within_steps(words)
        return None
