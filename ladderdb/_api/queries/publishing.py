"""Files of puzzles: planning them, keeping them true, and publishing them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ladderdb._api.queries.base import Queryable
from ladderdb._model import checks
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress, silent
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._puzzles import audit, exporting, puzzle_file, repair, schedule
from ladderdb._puzzles import request as requests
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    import datetime

    from ladderdb._model.results import PuzzleChange, Schedule
    from ladderdb._output.files import Destination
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
        week, day = requests.week_of_steps(steps), requests.calendar_day(option("first"), first)
        days = checks.whole_number("days", days, 1)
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
        file = self._puzzle_file(published)
        with self._reading(len(file.puzzles)) as index:
            return list(audit.changes(index, file))

    def _saved(self, result: Schedule, output: Destination | None) -> Schedule:
        if output is not None:
            self._refuse_own_file(output)
            exporting.save(result._document, output)
        return result

    def _puzzle_file(self, published: Published) -> PuzzleFile:
        self._refuse_own_file(published)
        return puzzle_file.read(published, self.name)

    def _pairs_in(self, exclude: object) -> list[Pair]:
        pairs = []
        for source in puzzle_file.sources(exclude):
            self._refuse_own_file(source)
            pairs += puzzle_file.pairs_in(source)
        return pairs
