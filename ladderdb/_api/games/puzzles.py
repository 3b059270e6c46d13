"""The methods that choose puzzles, plan schedules, and audit or edit files of puzzles."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ladderdb._api.queries import Queryable
from ladderdb._model import validation
from ladderdb._model.errors import AdviceError, InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress, silent
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    import datetime

    from ladderdb._games.files.editing import Editor
    from ladderdb._games.files.guard import FilePath, Guard
    from ladderdb._games.files.model import PuzzleFile
    from ladderdb._games.files.reading import Published
    from ladderdb._games.puzzles import Audit, Puzzles, Schedule
    from ladderdb._games.setting.request import Numbers, Pair
    from ladderdb._io.writing import Destination

# What decides which days have begun. Nothing below reads the time for itself, and tests set this.
clock = time.time


class PuzzleQueries(Queryable):
    """Each method that takes `output` also writes its result there, as JSON.

    That is a path or an open text file, and may be the file that was read. A method that fails
    leaves it as it was. Warnings go to the database's `notify`, or else to the logger `ladderdb`.

    Without `force`, none changes the pair or the par of a day that has begun anywhere on Earth, or
    writes over a file whose pins, rejections, exclusions, authored ladders or clues would be lost.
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
        force: bool = False,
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
        from ladderdb._games.files.model import settings_of
        from ladderdb._games.setting import request as requests
        from ladderdb._io.locking import locked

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
            with self._editing(extend, output, force, progress) as editor:
                return editor.extend(days, day, excluded, week, rules, given)
        if day is None or week is None:
            raise InvalidInputError(
                f"Give {option('first')}, the first day, and {option('steps')}, the pars; or a "
                f"schedule to add days to, with {option('extend')}."
            )
        with locked(output):
            guard = self._guard(output, None, force)
            with self._reading() as index:
                solver, report = Solver(index, rules), progress or silent
                planned = editing.planned(solver, request, week, day, days, excluded, report)
                guard.save(index, None, planned._document)
        return planned

    def repair(
        self,
        published: Published,
        *,
        first: datetime.date | str | None = None,
        output: Destination | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> Schedule:
        """The same puzzles, with each broken one mended, unless its day is published.

        It gets a new solution if its par holds, and else a new pair of that par. With `first`, the
        repair starts at that day, and the days before it are recorded as published. A repair that
        would replace most of the pairs needs `force`, since the dictionary is probably wrong.
        """
        from ladderdb._games.setting import request as requests

        day = None if first is None else requests.calendar_day(option("first"), first)
        with self._editing(published, output, force, progress) as editor:
            return editor.repair(day, self._location())

    def reject(
        self,
        published: Published,
        dates: datetime.date | str | Iterable[datetime.date | str],
        *,
        output: Destination | None = None,
        force: bool = False,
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
        with self._editing(published, output, force, progress) as editor:
            return editor.reject(days)

    def pin(
        self,
        published: Published,
        date: datetime.date | str,
        start: str,
        end: str,
        *,
        output: Destination | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> Schedule:
        """The same schedule, with this pair on `date`. No repair gives that day another pair.

        A pin that breaks a rule of the schedule is kept, with a warning.

        Raises:
            NoLadderError: If the pair makes no puzzle that could be published.
        """
        from ladderdb._games.setting import request as requests

        day = requests.calendar_day("The date", date)
        with self._editing(published, output, force, progress) as editor:
            return editor.pin(day, start, end)

    def audit(self, published: Published) -> Audit:
        """The puzzles that no longer hold, each judged under the rules that it was set with.

        `published` is what `puzzles` or `schedule` returned, or a file of puzzles: its path, the
        open file, or its parsed JSON. The result is a list, with `published` and `notes` beside it.
        """
        from ladderdb._games.files.guard import as_of
        from ladderdb._games.files.validation import audited

        file = as_of(self._now(), self._puzzle_file(published))
        with self._reading() as index:
            return audited(index, file)

    def _location(self) -> str:
        """Where the words are, as a message names it."""
        return "this snapshot"

    def _now(self) -> float:
        return clock()

    @contextmanager
    def _editing(
        self,
        published: Published,
        output: Destination | None,
        force: bool,
        progress: Progress | None,
    ) -> Iterator[Editor]:
        """An editor that writes to `output`. Its warnings are passed on if it succeeds."""
        from ladderdb._games.files.editing import Editor
        from ladderdb._io.locking import locked

        warnings: list[str] = []
        with locked(output):
            file = self._puzzle_file(published)
            guard = self._guard(output, file, force)
            with self._reading() as index:
                yield Editor(index, file, guard, progress or silent, warnings.append)
        for warning in warnings:
            self._note(warning)

    def _guard(self, output: Destination | None, source: PuzzleFile | None, force: bool) -> Guard:
        """The guard for writing JSON to `output`, whose lock the caller holds."""
        from ladderdb._games.files.guard import Guard
        from ladderdb._io.endings import chosen_format

        self._refuse_own_file(output)
        chosen_format(None, output, {"json": ".json"})
        return Guard(output, source, now=self._now(), force=force)

    def _puzzle_file(self, published: Published) -> PuzzleFile:
        from ladderdb._games.files.reading import read

        self._refuse_own_file(published)
        file = read(published, self.name)
        for sentence in file.notes:
            self._note(sentence)
        return file

    def _pairs_in(self, exclude: object) -> list[Pair]:
        """The pairs of the files that `exclude` names, and those that they keep out themselves."""
        from ladderdb._games.files.reading import sources

        pairs = []
        for file in map(self._puzzle_file, sources(exclude)):
            pairs += [*((it.start, it.end) for it in file.puzzles), *file.rejected, *file.excluded]
        return pairs

    def puzzles(
        self,
        *,
        steps: Numbers | None = None,
        length: Numbers | None = None,
        count: int | None = None,
        seed: object = None,
        start: str | None = None,
        end: str | None = None,
        featuring: str | Iterable[str] | None = None,
        featuring_file: FilePath | Iterable[FilePath] | None = None,
        unique: bool = False,
        date: datetime.date | str | None = None,
        uniform: bool = False,
        ends: str | None = None,
        exclude: Published | Iterable[Published] | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> Puzzles:
        """Choose different puzzles whose par is `steps`: 5, (4, 6) or "4-6".

        Par is measured over every word a player may type. The solution keeps to `rules`.

        Args:
            count: How many. Else one or, with `featuring`, enough to use each word.
            length: The letters in each end, as a number or range. Else 4 or 5 where possible.
            seed: Its text decides the puzzles. `None` is random or, with `date`, a fixed series.
            start: The word to begin each puzzle with.
            end: The word to end each puzzle on. With `start` too, `steps` may be left out.
            featuring: Words of which each puzzle has one at an end, and two where it can. The
                list that is returned names in `unused` those that are unlisted or fit no puzzle.
            featuring_file: A word list with more of them, or several, read as by `load`.
            unique: Only puzzles with a single ladder of par steps.
            date: Give that day's one puzzle. No pair recurs within 1,000 days.
            uniform: For data sets: an equal share for each par, and no pair preferred.
            ends: A tag that both ends carry, in place of the cut by frequency.
            exclude: Puzzles, or files of them, whose pairs are not to be used.

        Raises:
            NoLadderError: With the code `no_puzzle`, if fewer than `count` exist.
        """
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
            featuring=self._featured(featuring, featuring_file),
        )
        count = validation.optional_whole_number("count", count, 1)
        day = None if date is None else requests.calendar_day(option("date"), date)
        if day and ((count or 1) > 1 or uniform):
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
            request = request.without(excluded, index.letters)._replace(uniform=bool(uniform))
            found = selection.chosen(solver, request, count, day, progress or silent)
        found._uniform = bool(uniform)
        return found

    def _featured(self, typed: object, files: object) -> Sequence[str] | None:
        """The words to feature: those that were typed, and then those of word lists."""
        from ladderdb._games.setting.request import words_to_feature

        if not (paths := paths_in("featuring_file", files)):
            return None if typed is None else words_to_feature(typed)
        from ladderdb._ingest import wordlists

        for path in paths:
            self._refuse_own_file(path)
        with self._reading() as index:
            letters = index.letters
        try:
            listed = wordlists.read(paths, wordlists.ReadOptions(), lambda declared: letters)
        except AdviceError as error:
            raise InvalidInputError(
                f"{error} That is an option of `load`. Here, give a file of just the words."
            ) from None
        for sentence in listed.notes:
            self._note(sentence)
        for skip in listed.skips:
            self._note(f"Skipped {skip.count:,} ({skip.reason}), such as {quoted(skip.example)}.")
        words = [word for length in listed.lengths() for word in listed.take(length)[0]]
        return [*words_to_feature(typed), *words]


def paths_in(name: str, given: object) -> list[FilePath]:
    """The files that an option names: none, one or several."""
    if given is None:
        return []
    paths: list[FilePath] = []
    for path in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if not isinstance(path, str | os.PathLike):
            raise InvalidInputError(f"{option(name)} takes a file's path, not {quoted(path)}.")
        paths.append(path)
    return paths
