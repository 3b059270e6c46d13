"""Asking about words."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from ladderdb._api.queries.base import Queryable
from ladderdb._model import checks
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._search import lookup, matching
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    from ladderdb._model.word_results import Word


class WordQueries(Queryable):
    def lookup(self, word: str) -> Word:
        """A word's frequency, hidden mark and tags. Raises `UnknownWordError` if unlisted."""
        with self._reading() as index:
            return lookup.lookup(index, word)

    def __contains__(self, word: object) -> bool:
        """Whether a word is listed, hidden or not."""
        with self._reading() as index:
            try:
                spelled = index.letters.word(word)
            except InvalidInputError:
                return False
            return lookup.find(index, spelled).entry is not None

    def normalize(self, word: str) -> str:
        """The form that this dictionary indexes a word under: its case settled, and folded."""
        with self._reading() as index:
            return index.letters.word(word)

    def neighbors(self, word: str, *, rules: Rules | None = None) -> list[str]:
        """The words one move from `word`, in order. Like a start, it may be unlisted."""
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            here = solver.place(word, "start")
            near = solver.graph(here).expand({here.word})[here.word]
            return index.shown(solver.word_filter.allowed(index, set(near) - {here.word}))

    def match(
        self, pattern: str, *, limit: int | None = None, rules: Rules | None = None
    ) -> list[str]:
        """The words that fit a pattern, in order. `?` is any letter, and `[abc]` a choice."""
        limit = checks.limit(limit)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            return index.shown(list(islice(matching.match(solver, pattern), limit)))
