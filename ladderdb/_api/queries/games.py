"""Setting puzzles and running a game."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ladderdb._api.queries.publishing import PublishingQueries
from ladderdb._model import checks
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress, silent
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._puzzles import generator, play
from ladderdb._puzzles import request as requests
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    import datetime

    from ladderdb._model.results import Puzzle
    from ladderdb._model.word_results import Hint, Verdict
    from ladderdb._puzzles.puzzle_file import Published
    from ladderdb._puzzles.request import Numbers


class GameQueries(PublishingQueries):
    def puzzles(
        self,
        *,
        steps: Numbers,
        length: Numbers | None = None,
        count: int = 1,
        seed: object = None,
        start: str | None = None,
        end: str | None = None,
        unique: bool = False,
        date: datetime.date | str | None = None,
        uniform: bool = False,
        ends: str | None = None,
        exclude: Published | Iterable[Published] | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> list[Puzzle]:
        """Choose `count` different puzzles whose par is `steps`: 5, (4, 6) or "4-6".

        Par is measured over every word a player may type. The solution keeps to `rules`.

        Args:
            length: The letters in each end, as a number or range. Else 4 or 5 where possible.
            seed: Its text decides the puzzles. `None` is random or, with `date`, a fixed series.
            start: The word to begin each puzzle with.
            end: The word to end each puzzle on.
            unique: Only puzzles with a single ladder of par steps.
            date: Give that day's one puzzle. No pair recurs within 1,000 days.
            uniform: For data sets: an equal share for each par, and no pair preferred.
            ends: A tag that both ends carry, in place of the cut by frequency.
            exclude: Puzzles, or files of them, whose pairs are not to be used.

        Raises:
            NoLadderError: With the code `no_puzzle`, if fewer than `count` exist.
        """
        checks.switches(uniform=uniform)
        seed = requests.seed_text(seed, dated=date is not None)
        request = requests.checked_request(steps, seed, length, ends, unique)._replace(
            start=start, end=end
        )
        count = checks.whole_number("count", count, 1)
        day = None if date is None else requests.calendar_day(option("date"), date)
        if day and (count > 1 or uniform):
            raise InvalidInputError(
                f"{option('date')} gives that day's one puzzle. Leave out "
                f"{option('uniform' if uniform else 'count')}."
            )
        excluded = self._pairs_in(exclude)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            request = request.without(excluded, index.letters)
            if day:
                return [generator.daily_puzzle(solver, request, day)]
            choose = generator.uniform_puzzles if uniform else generator.best_puzzles
            return choose(solver, request, count, progress or silent)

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
