"""The methods that choose puzzles, plan schedules, and audit or edit files of puzzles."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ladderdb._api.queries import Queryable
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress, log, silent
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    import datetime

    from ladderdb._games.files.editing import Editor
    from ladderdb._games.files.file import Published, PuzzleFile
    from ladderdb._games.puzzles import Audit, Puzzles, Schedule
    from ladderdb._games.setting.request import Numbers, Pair
    from ladderdb._io.writing import Destination

# What decides which days have begun. Nothing below reads the time for itself, and tests set this.
clock = time.time


class PuzzleQueries(Queryable):
    """Each method that takes `output` also writes its result there, as JSON.

    That is a path or an open text file, and may be the file that was read. A method that fails
    leaves it as it was. Warnings go to the database's `notify`, or else to the logger `ladderdb`.
    """

    def schedule(
        self,
        *,
        first: datetime.date | str | None = None,
        days: int,
        steps: Numbers | Sequence[Numbers] | None = None,
        length: Numbers | None = None,
        seed: object = None,
        start: str | None = None,
        end: str | None = None,
        unique: bool = False,
        ends: str | None = None,
        exclude: Published | Iterable[Published] | None = None,
        extend: Published | None = None,
        rules: Rules | None = None,
        output: Destination | None = None,
        progress: Progress | None = None,
    ) -> Schedule:
        """A dated puzzle for each of `days` days from `first`, also written to `output`.

        No pair repeats, no end word recurs within 30 days, and no two solutions within 90 days
        share three steps in a row, unless `relaxed` says so. Most arguments are as for `puzzles`.

        Args:
            steps: One par or range, or seven of them, Monday first.
            extend: A file of puzzles to add the days to. Its settings carry over, so `first`
                and `steps` may be left out.
        """
        from ladderdb._games.files import editing
        from ladderdb._games.files.file import settings_of
        from ladderdb._games.setting import request as requests
        from ladderdb._games.setting import schedule

        week = None if steps is None else requests.week_of_steps(steps)
        day = None if first is None else requests.calendar_day(option("first"), first)
        days, rules = validation.whole_number("days", days, 1), checked_rules(rules)
        request = requests.checked_request(
            1,
            requests.seed_text(seed),
            length=length,
            ends=ends,
            unique=unique,
            start=start,
            end=end,
        )
        excluded = self._pairs_in(exclude)
        if extend is not None:
            given = {name: it for name, it in settings_of(request).items() if it}
            if seed is None:
                del given["seed"]
            file = editing.with_settings(self._puzzle_file(extend), week, rules, given)
            return self._edited(file, lambda it: it.extend(days, day, excluded), output, progress)
        if day is None or week is None:
            raise InvalidInputError(
                f"Give {option('first')}, the first day, and {option('steps')}, the pars; or a "
                f"schedule to add days to, with {option('extend')}."
            )
        with self._reading() as index:
            solver, request = Solver(index, rules), request.without(excluded, index.letters)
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

        It gets a new solution if its par holds, and else a new pair of that par. The days before
        `first` are recorded as published. Undated puzzles are always mended, and need no `first`.
        """
        from ladderdb._games.setting import request as requests

        day = None if first is None else requests.calendar_day(option("first"), first)
        file = self._puzzle_file(published)
        return self._edited(file, lambda it: it.repair(day), output, progress)

    def reject(
        self,
        published: Published,
        dates: datetime.date | str | Iterable[datetime.date | str],
        *,
        output: Destination | None = None,
        progress: Progress | None = None,
    ) -> Schedule:
        """The same schedule, with another pair of the same par on each of `dates`.

        The old pairs are recorded as rejected, and never chosen for this file again. A day that
        is missing is filled, and one that has been published is refused.
        """
        from ladderdb._games.setting import request as requests

        several = isinstance(dates, Iterable) and not isinstance(dates, str)
        given = dates if isinstance(dates, Iterable) and several else [dates]
        days = [requests.calendar_day("A date", it) for it in given]
        if not days:
            raise InvalidInputError("There is no day to reject. Give at least one date.")
        file = self._puzzle_file(published)
        return self._edited(file, lambda it: it.reject(days), output, progress)

    def pin(
        self,
        published: Published,
        date: datetime.date | str,
        start: str,
        end: str,
        *,
        output: Destination | None = None,
        progress: Progress | None = None,
    ) -> Schedule:
        """The same schedule, with this pair on `date`. No repair gives that day another pair.

        A pin that breaks a rule of the schedule is kept, with a warning.

        Raises:
            NoLadderError: If the pair makes no puzzle that could be published.
        """
        from ladderdb._games.setting import request as requests

        day = requests.calendar_day("The date", date)
        file = self._puzzle_file(published)
        return self._edited(file, lambda it: it.pin(day, start, end), output, progress)

    def audit(self, published: Published) -> Audit:
        """The puzzles that no longer hold, each judged under the rules that it was set with.

        `published` is what `puzzles` or `schedule` returned, or a file of puzzles: its path, the
        open file, or its parsed JSON. The result is a list, with `published` and `notes` beside it.
        """
        from ladderdb._games.files.validation import audited

        file = self._puzzle_file(published)
        with self._reading() as index:
            return audited(index, file)

    def _note(self, sentence: str) -> None:
        """Tell the user something that is not part of the answer."""
        log(sentence)

    def _edited(
        self,
        file: PuzzleFile,
        edit: Callable[[Editor], Schedule],
        output: Destination | None,
        progress: Progress | None,
    ) -> Schedule:
        from ladderdb._games.files.editing import Editor

        warnings: list[str] = []
        with self._reading() as index:
            edited = edit(Editor(index, file, progress or silent, warnings.append))
        self._saved(edited, output)
        for warning in warnings:
            self._note(warning)
        return edited

    def _saved(self, result: Schedule, output: Destination | None) -> Schedule:
        """Write a result to `output` as JSON, if there is an `output`."""
        from ladderdb._games.files.formats import as_json
        from ladderdb._io.endings import chosen_format
        from ladderdb._io.writing import write_lines

        if output is None:
            return result
        self._refuse_own_file(output)
        chosen_format(None, output, {"json": ".json"})
        write_lines(output, as_json(result._document))
        return result

    def _puzzle_file(self, published: Published) -> PuzzleFile:
        from ladderdb._games.files.file import read

        self._refuse_own_file(published)
        file = read(published, self.name)
        for sentence in file.notes:
            self._note(sentence)
        return file

    def _pairs_in(self, exclude: object) -> list[Pair]:
        """The pairs of the files that `exclude` names, and the pairs that those rejected."""
        from ladderdb._games.files.file import sources

        pairs = []
        for file in map(self._puzzle_file, sources(exclude)):
            pairs += [*((it.start, it.end) for it in file.puzzles), *file.rejected]
        return pairs

    def puzzles(
        self,
        *,
        steps: Numbers | None = None,
        length: Numbers | None = None,
        count: int = 1,
        seed: object = None,
        start: str | None = None,
        end: str | None = None,
        featuring: str | Iterable[str] | None = None,
        unique: bool = False,
        date: datetime.date | str | None = None,
        uniform: bool = False,
        ends: str | None = None,
        exclude: Published | Iterable[Published] | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> Puzzles:
        """Choose `count` different puzzles whose par is `steps`: 5, (4, 6) or "4-6".

        Par is measured over every word a player may type. The solution keeps to `rules`.

        Args:
            length: The letters in each end, as a number or range. Else 4 or 5 where possible.
            seed: Its text decides the puzzles. `None` is random or, with `date`, a fixed series.
            start: The word to begin each puzzle with.
            end: The word to end each puzzle on. With `start` too, `steps` may be left out.
            featuring: Words of which each puzzle has one at an end, and two where it can. The
                list that is returned names in `unused` those that are unlisted or fit no puzzle.
            unique: Only puzzles with a single ladder of par steps.
            date: Give that day's one puzzle. No pair recurs within 1,000 days.
            uniform: For data sets: an equal share for each par, and no pair preferred.
            ends: A tag that both ends carry, in place of the cut by frequency.
            exclude: Puzzles, or files of them, whose pairs are not to be used.

        Raises:
            NoLadderError: With the code `no_puzzle`, if fewer than `count` exist.
        """
        from ladderdb._games.puzzles import Puzzles
        from ladderdb._games.setting import request as requests
        from ladderdb._games.setting import selection

        validation.switches(uniform=uniform)
        seed = requests.seed_text(seed, dated=date is not None)
        request = requests.checked_request(
            steps,
            seed,
            length=length,
            ends=ends,
            unique=unique,
            start=start,
            end=end,
            featuring=featuring,
        )
        count = validation.whole_number("count", count, 1)
        day = None if date is None else requests.calendar_day(option("date"), date)
        if day and (count > 1 or uniform):
            raise InvalidInputError(
                f"{option('date')} gives that day's one puzzle. Leave out "
                f"{option('uniform' if uniform else 'count')}."
            )
        for name, value in {"start": start, "end": end, "date": day, "uniform": uniform}.items():
            if value and request.featuring:
                raise InvalidInputError(
                    f"{option('featuring')} and {option(name)} each decide the ends. Give one."
                )
        excluded = self._pairs_in(exclude)
        with self._reading() as index:
            solver = Solver(index, checked_rules(rules))
            request = request.without(excluded, index.letters)
            if day:
                return Puzzles([selection.daily_puzzle(solver, request, day)])
            if request.featuring:
                return selection.featured_puzzles(solver, request, count, progress or silent)
            choose = selection.uniform_puzzles if uniform else selection.best_puzzles
            return Puzzles(choose(solver, request, count, progress or silent))
