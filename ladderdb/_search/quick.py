"""The usual question, put straight to the compiled search: two listed words, and changes only.

That search takes less time than `Solver` does to check and describe its words. So whatever is
unusual, a mistake or the answer no included, gets `None` here and is left to `Solver`.
"""

from __future__ import annotations

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.ladder import Ladder
from ladderdb._model.rules import CHANGE_ONLY, Rules
from ladderdb._search.index import Index, MemorySearch
from ladderdb._search.word_filter import WordFilter


class QuickSolver:
    """It holds no clock, so one can answer any number of questions under its rules."""

    def __init__(self, index: Index, rules: Rules) -> None:
        self.rules = rules
        self._index = index
        self._word_filter = WordFilter.of(index, rules)
        self._searches: dict[int, MemorySearch] = {}

    def ends(self, start: object, end: object) -> tuple[str, str] | None:
        """A user's two words as the dictionary spells them."""
        spell = self._index.letters.word
        try:
            ends = spell(start), spell(end)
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

    def ladder(self, words: tuple[str, ...] | None) -> Ladder | None:
        """What a search found, as an answer."""
        if words is None:
            return None
        steps, max_steps = len(words) - 1, self.rules.max_steps
        if max_steps is not None and steps > max_steps:
            return None
        if self._index.letters.fold:
            words = tuple(self._index.shown(words))
        return Ladder(words=words, moves=("change",) * steps, cost=steps, unlisted=())

    def solve(self, start: object, end: object) -> Ladder | None:
        ends = self.ends(start, end)
        search = ends and self.search(len(self._index.letters.split(ends[0])))
        return self.ladder(search.best(*ends)) if ends and search else None
