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
    from ladderdb._model.results import Hint, Verdict
    from ladderdb._puzzles.clues import Clues
    from ladderdb._puzzles.puzzle_file import Published, PuzzleFile
    from ladderdb._puzzles.request import Numbers, Pair


class PublishingQueries(Queryable):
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
        from ladderdb._puzzles import repair
        from ladderdb._puzzles import request as requests

        day = None if first is None else requests.calendar_day(option("first"), first)
        file = self._puzzle_file(published)
        with self._reading(len(file.puzzles)) as index:
            repaired = repair.repaired(index, file, day, progress or silent)
        return self._saved(repaired, output)

    def export_puzzles(
        self,
        published: Published,
        file: Destination,
        *,
        format: str | None = None,
        title: str | None = None,
        clues: Clues | None = None,
        progress: Progress | None = None,
    ) -> int:
        """Check puzzles, write them to a path or an open text file, and count them.

        Args:
            format: `json`, `jsonl`, `csv`, `worksheet` (HTML to print) or `site` (a folder).
                Without it, the path's ending decides, and failing that it is JSON.
            clues: A CSV file of word and clue, or a mapping.

        Raises:
            InvalidInputError: Naming each puzzle that the dictionary does not bear out.
        """
        from ladderdb._puzzles import exporting

        self._refuse_own_file(file)
        self._refuse_own_file(clues)
        export = exporting.Export(published, file, format, title, clues)
        puzzles = self._puzzle_file(published)
        with self._reading(len(puzzles.puzzles)) as index:
            export.write(index, puzzles, progress or silent)
        return len(puzzles.puzzles)

    def audit(self, published: Published) -> list[PuzzleChange]:
        """The puzzles that edits have changed or broken, each under the rules it was set with.

        `published` is what `puzzles` returned, or the JSON of `puzzle new`: parsed, or its path.
        """
        from ladderdb._puzzles import audit

        file = self._puzzle_file(published)
        with self._reading(len(file.puzzles)) as index:
            return list(audit.changes(index, file))

    def _saved(self, result: Schedule, output: Destination | None) -> Schedule:
        from ladderdb._puzzles import exporting

        if output is not None:
            self._refuse_own_file(output)
            exporting.save(result._document, output)
        return result

    def _puzzle_file(self, published: Published) -> PuzzleFile:
        from ladderdb._puzzles import puzzle_file

        self._refuse_own_file(published)
        return puzzle_file.read(published, self.name)

    def _pairs_in(self, exclude: object) -> list[Pair]:
        from ladderdb._puzzles import puzzle_file

        pairs = []
        for source in puzzle_file.sources(exclude):
            self._refuse_own_file(source)
            pairs += puzzle_file.pairs_in(source)
        return pairs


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
        from ladderdb._puzzles import generator
        from ladderdb._puzzles import request as requests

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
                return [generator.daily_puzzle(solver, request, day)]
            choose = generator.uniform_puzzles if uniform else generator.best_puzzles
            return choose(solver, request, count, progress or silent)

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
