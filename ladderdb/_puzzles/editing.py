"""Mending the puzzles of a file that edits have broken, and leaving the rest as they are."""

from __future__ import annotations

import datetime
from dataclasses import replace
from itertools import islice

from ladderdb._model.errors import InvalidInputError, NoLadderError
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress
from ladderdb._model.puzzles import Puzzle, PuzzleChange, Schedule
from ladderdb._puzzles.file import PuzzleFile, day_of, entry_of, naming, one_set_of_rules
from ladderdb._puzzles.play import at_par
from ladderdb._puzzles.request import Request, Span, checked_request
from ladderdb._puzzles.schedule import SPACING, Calendar, Supply, Traits, harm
from ladderdb._puzzles.solutions import puzzles_of
from ladderdb._puzzles.validation import change_to
from ladderdb._search.index import Index
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

# How many of a pair's solutions are tried for one that shares no steps with its neighbours.
_MOST_SOLUTIONS = 1000


def repaired(
    index: Index, file: PuzzleFile, first: datetime.date | None, progress: Progress
) -> Schedule:
    solver, request = Solver(index, one_set_of_rules(file)), _request(file)
    days, faults = _days_and_faults(index, file, first, request, progress)
    puzzles, calendar = list(file.puzzles), Calendar(solver)
    same_pair = [at for at in faults if _par_holds(solver, puzzles[at], faults[at], request)]
    # All that stays is entered first, so that what is new keeps clear of later days too.
    for at, puzzle in enumerate(puzzles):
        if at not in faults:
            calendar.enter(calendar.traits(puzzle), days[at])
        elif at in same_pair:
            calendar.enter(calendar.traits(replace(puzzle, solution=())), days[at])
    for at in same_pair:
        puzzles[at] = _with_new_solution(solver, puzzles[at], calendar, days[at])
    request = request.without(
        ((puzzles[at].start, puzzles[at].end) for at in faults), index.letters
    )
    supplies: dict[int, Supply] = {}
    for at in sorted(faults.keys() - same_pair):
        progress("Choosing puzzles", at, len(puzzles))
        par = puzzles[at].steps
        with naming(at, vars(puzzles[at])):
            if par < 1:
                raise InvalidInputError("its steps must be 1 or more.")
            if par not in supplies:
                supplies[par] = Supply(solver, request, Span(par, par), calendar)
            puzzles[at] = _replacement(supplies[par], par, days[at])

    entries = list(file.document["puzzles"])
    for at in faults:
        entries[at] = {**entries[at], **entry_of(puzzles[at])}
    document = {**file.document, "puzzles": entries}
    if calendar.relaxed:
        before = str(document.get("relaxed"))
        document["relaxed"] = [it for it in SPACING if it in calendar.relaxed or it in before]
    return Schedule(
        puzzles=tuple(puzzles),
        relaxed=calendar.relaxed,
        repaired=tuple(faults.values()),
        _document=document,
    )


def _replacement(supply: Supply, par: int, day: int | None) -> Puzzle:
    try:
        return supply.take(day)
    except NoLadderError as error:
        # Its own advice names options that a repair does not take.
        raise NoLadderError(
            f"no other puzzle of par {par} fits. Change its steps in the file, or delete it.",
            code=error.code,
        ) from None


def _request(file: PuzzleFile) -> Request:
    """What the file was set with. Its steps are a stand-in, since each puzzle keeps its own."""
    asked = file.document.get
    return checked_request(1, str(asked("seed")), asked("length"), asked("ends"), file.unique)


def _days_and_faults(
    index: Index,
    file: PuzzleFile,
    first: datetime.date | None,
    request: Request,
    progress: Progress,
) -> tuple[list[int | None], dict[int, PuzzleChange]]:
    if first is None and any(puzzle.date for puzzle in file.puzzles):
        raise InvalidInputError(
            f"These puzzles have dates. Give {option('first')}, the first day that players have "
            "not seen yet."
        )
    days, faults = [], {}
    for at, puzzle in enumerate(file.puzzles):
        progress("Checking puzzles", at, len(file.puzzles))
        with naming(at, vars(puzzle)):
            day = day_of(puzzle)
            days.append(day.toordinal() if day else None)
            past = day and first and day < first
            if not past and (change := change_to(index, puzzle, unique=request.unique)):
                faults[at] = change
    return days, faults


def _par_holds(solver: Solver, puzzle: Puzzle, fault: PuzzleChange, request: Request) -> bool:
    """Whether the pair can stay: its par is the same, and it has a solution fit to show."""
    if fault.reason != "solution_broken":
        return False
    ends = find(solver.index, puzzle.start), find(solver.index, puzzle.end)
    offered, every_way = solver.shortest(*ends), at_par(solver).shortest(*ends)
    if offered is None or every_way is None or offered.steps != puzzle.steps:
        return False
    return not request.unique or every_way.count() == 1


def _with_new_solution(
    solver: Solver, puzzle: Puzzle, calendar: Calendar, day: int | None
) -> Puzzle:
    ends = find(solver.index, puzzle.start), find(solver.index, puzzle.end)
    offered, every_way = solver.shortest(*ends), at_par(solver).shortest(*ends)
    assert offered is not None
    assert every_way is not None

    def runs(solution: tuple[str, ...]) -> Traits:
        return {"shared_steps": calendar.traits(replace(puzzle, solution=solution))["shared_steps"]}

    best = solver.best(*ends)
    assert best is not None
    solutions = [best, *islice(offered, _MOST_SOLUTIONS)]
    solution = min(solutions, key=lambda it: harm(calendar.clashes(runs(it), day)))
    calendar.choose(runs(solution), day)
    [mended] = puzzles_of(solver, [solution], [every_way.count()])
    return replace(mended, date=puzzle.date)
