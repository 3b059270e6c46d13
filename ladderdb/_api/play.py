"""Helping a player, and judging an answer."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ladderdb._api.queries import Queryable
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    from ladderdb._model.results import Hint, Verdict


class PlayQueries(Queryable):
    def hint(self, current: str, end: str, *, rules: Rules | None = None) -> Hint:
        """The next word of the best ladder from wherever the player stands."""
        from ladderdb._puzzles import play

        with self._reading() as index:
            return play.hint(Solver(index, checked_rules(rules)), current, end)

    def verify(
        self,
        words: str | Iterable[str],
        *,
        start: str | None = None,
        end: str | None = None,
        rules: Rules | None = None,
    ) -> Verdict:
        """Judge a player's ladder. Of the rules, only `moves` and `avoid` bear on it.

        Commas, arrows or spaces may part its words. With `start` or `end` it must be an answer
        to that puzzle, and even a malformed or empty one gets a verdict, not an error.
        """
        from ladderdb._puzzles import play

        given = checked_rules(rules)
        bearing = Rules(moves=given.moves, avoid=given.avoid, timeout=given.timeout)
        with self._reading() as index:
            return play.verify(Solver(index, bearing), words, start, end)
