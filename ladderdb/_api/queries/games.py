"""Setting puzzles and running a game."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ladderdb._api.queries.base import Queryable
from ladderdb._model import checks
from ladderdb._model.on_demand import OnDemand
from ladderdb._model.progress import Progress, silent
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._puzzles.request import Request, seed_text, step_range
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    from ladderdb._model.results import Hint, Puzzle, PuzzleChange, Verdict
    from ladderdb._puzzles import audit, generator, play
    from ladderdb._puzzles.audit import Published
else:
    play = OnDemand("ladderdb._puzzles.play")
    audit = OnDemand("ladderdb._puzzles.audit")
    generator = OnDemand("ladderdb._puzzles.generator")


class GameQueries(Queryable):
    def puzzles(
        self,
        *,
        steps: int | str | tuple[int, int] | range,
        length: int | None = None,
        count: int = 1,
        seed: object = None,
        start: str | None = None,
        end: str | None = None,
        unique: bool = False,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> list[Puzzle]:
        """Choose `count` different puzzles whose par is `steps`: 5, (4, 6) or "4-6".

        Par is measured over every word a player may type. The solution keeps to `rules`.

        Args:
            length: The letters in each end. Without it, 4 or 5 where possible.
            seed: Its text decides the puzzles, so a date gives a daily one. `None` is random.
            start: The word to begin each puzzle with.
            end: The word to end each puzzle on.
            unique: Only puzzles with a single ladder of par steps.

        Raises:
            NoLadderError: With the code `no_puzzle`, if fewer than `count` exist.
        """
        checks.switches(unique=unique)
        request = Request(
            *step_range(steps),
            checks.optional_whole_number("length", length, 1),
            checks.whole_number("count", count, 1),
            seed_text(seed),
            start,
            end,
            unique,
        )
        with self._reading() as index:
            return generator.PuzzleGenerator(
                Solver(index, checked_rules(rules)), request, progress or silent
            ).puzzles()

    def hint(self, current: str, end: str, *, rules: Rules | None = None) -> Hint:
        """The next word of the best ladder from wherever the player stands."""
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
        given = checked_rules(rules)
        bearing = Rules(moves=given.moves, avoid=given.avoid, timeout=given.timeout)
        with self._reading() as index:
            return play.verify(Solver(index, bearing), words, start, end)

    def audit(self, published: Published) -> list[PuzzleChange]:
        """The puzzles that edits have changed or broken, each under the rules it was set with.

        `published` is what `puzzles` returned, or the JSON of `puzzle new`: parsed, or its path.
        """
        self._refuse_own_file(published)
        puzzles = audit.published_puzzles(published)
        with self._reading() as index:
            return [change for puzzle in puzzles if (change := audit.change_to(index, puzzle))]
