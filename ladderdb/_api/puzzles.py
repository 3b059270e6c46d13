"""Files of puzzles: planning them, keeping them true, and publishing them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ladderdb._api.queries import Queryable
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress, silent
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    import datetime

    from ladderdb._model.files import Destination
    from ladderdb._model.puzzles import Puzzle, PuzzleChange, Schedule
    from ladderdb._puzzles.file import Published, PuzzleFile
    from ladderdb._puzzles.request import Numbers, Pair


class PuzzleQueries(Queryable):
    def schedule(
        self,
        *,
        first: datetime.date | str,
        days: int,
        steps: Numbers | Sequence[Numbers],
        length: Numbers | None = None,
        seed: object = None,
        unique: bool = False,
        ends: str | None = None,
        exclude: Published | Iterable[Published] | None = None,
        rules: Rules | None = None,
        output: Destination | None = None,
        progress: Progress | None = None,
    ) -> Schedule:
        """A dated puzzle for each of `days` days, also written to `output` if that is given.

        `steps` is one par or range, or seven of them, Monday first. The other arguments are as
        for `puzzles`. No pair repeats, no end word recurs within 30 days, and no two solutions
        within 90 days share three steps in a row, unless `relaxed` says so.
        """
        from ladderdb._puzzles import request as requests
        from ladderdb._puzzles import schedule

        week, day = requests.week_of_steps(steps), requests.calendar_day(option("first"), first)
        days = validation.whole_number("days", days, 1)
        request = requests.checked_request(week[0], requests.seed_text(seed), length, ends, unique)
        excluded = self._pairs_in(exclude)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            request = request.without(excluded, index.letters)
            planned = schedule.planned(solver, request, week, day, days, progress or silent)
        return self._saved(planned, output)

    def repair(
        self,
        published: Published,
        *,
        first: datetime.date | str | None = None,
        output: Destination | None = None,
        progress: Progress | None = None,
    ) -> Schedule:
        """The same puzzles, with each broken one from the day `first` on mended.

        It gets a new solution if its par holds, and else a new pair of that par. Undated puzzles
        are always mended, and need no `first`.
        Only `output`, a path or an open text file, is written to. It may be `published` itself.
        """
        from ladderdb._puzzles import editing
        from ladderdb._puzzles import request as requests

        day = None if first is None else requests.calendar_day(option("first"), first)
        file = self._puzzle_file(published)
        with self._reading(len(file.puzzles)) as index:
            repaired = editing.repaired(index, file, day, progress or silent)
        return self._saved(repaired, output)

    def audit(self, published: Published) -> list[PuzzleChange]:
        """The puzzles that edits have changed or broken, each under the rules it was set with.

        `published` is what `puzzles` returned, or the JSON of `puzzle new`: parsed, or its path.
        """
        from ladderdb._puzzles import validation as audit

        file = self._puzzle_file(published)
        with self._reading(len(file.puzzles)) as index:
            return list(audit.changes(index, file))

    def _saved(self, result: Schedule, output: Destination | None) -> Schedule:
        from ladderdb._puzzles import export as exporting

        if output is not None:
            self._refuse_own_file(output)
            exporting.save(result._document, output)
        return result

    def _puzzle_file(self, published: Published) -> PuzzleFile:
        from ladderdb._puzzles import file as puzzle_file

        self._refuse_own_file(published)
        return puzzle_file.read(published, self.name)

    def _pairs_in(self, exclude: object) -> list[Pair]:
        from ladderdb._puzzles import file as puzzle_file

        pairs = []
        for source in puzzle_file.sources(exclude):
            self._refuse_own_file(source)
            pairs += puzzle_file.pairs_in(source)
        return pairs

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
        from ladderdb._puzzles import request as requests
        from ladderdb._puzzles import selection

        validation.switches(uniform=uniform)
        seed = requests.seed_text(seed, dated=date is not None)
        request = requests.checked_request(steps, seed, length, ends, unique)._replace(
            start=start, end=end
        )
        count = validation.whole_number("count", count, 1)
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
                return [selection.daily_puzzle(solver, request, day)]
            choose = selection.uniform_puzzles if uniform else selection.best_puzzles
            return choose(solver, request, count, progress or silent)
