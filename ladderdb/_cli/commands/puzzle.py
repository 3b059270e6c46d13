"""The commands that choose puzzles and edit files of them: `puzzle new`, `schedule` and so on."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.dictionary import Dictionary
from ladderdb._api.games import answers as game_answers
from ladderdb._cli import completion
from ladderdb._cli.context import Context
from ladderdb._cli.options import Output, command, new_app
from ladderdb._cli.queries import one_line
from ladderdb._cli.terminal import interactive, note, progress_bar, styled
from ladderdb._games.files.model import PuzzleFile, entry_of
from ladderdb._games.files.reading import read
from ladderdb._games.puzzles import DayChange, Puzzle, PuzzleChange, Schedule
from ladderdb._io.locking import locked
from ladderdb._model.messages import counted, printable
from ladderdb._model.rules import ALL_RULES, Rules, split_at_commas

LengthRange = Annotated[
    str | None, Option(metavar="N[-M]", help="Only ends of so many letters, or a range.")
]
Seed = Annotated[str | None, Option(metavar="TEXT", help="The same seed gives the same puzzles.")]
Start = Annotated[str | None, Option(metavar="W", help="Begin with this word.")]
End = Annotated[str | None, Option(metavar="W", help="End on this word.")]
Unique = Annotated[bool, Option("--unique", help="Only puzzles with one solution.")]
Ends = Annotated[
    str | None,
    Option(metavar="TAG", help="Both ends carry this tag.", autocompletion=completion.tags),
]
Exclude = Annotated[
    list[str] | None, Option(metavar="FILE", help="Use no pair of this file. Repeat it for more.")
]
Force = Annotated[
    bool, Option("--force", help="Go ahead even if published days or decisions are lost.")
]


app = new_app("Set and publish puzzles, give hints, judge answers.")


@command(app, "new", ALL_RULES)
def new(
    context: Context,
    rules: Rules,
    steps: Annotated[
        str | None,
        Option(metavar="N[-M]", help="The par, or a range of pars. Not needed with both ends."),
    ] = None,
    length: LengthRange = None,
    count: Annotated[
        int | None,
        Option(
            metavar="N", help="How many puzzles. Else one, or enough to use each featured word."
        ),
    ] = None,
    seed: Seed = None,
    start: Start = None,
    end: End = None,
    featuring: Annotated[
        list[str] | None,
        Option(metavar="WORD", help="Put these words at the ends. Repeat it, or use commas."),
    ] = None,
    featuring_file: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="A word list of such words, read as by `load`."),
    ] = None,
    unique: Unique = False,
    date: Annotated[
        str | None, Option(metavar="YYYY-MM-DD", help="Give that day's one puzzle.")
    ] = None,
    uniform: Annotated[
        bool, Option("--uniform", help="For data sets: every pair of a par is equally likely.")
    ] = False,
    ends: Ends = None,
    exclude: Exclude = None,
) -> None:
    """Choose puzzles, each with its par and a solution."""
    words = context.dictionary()
    with progress_bar() as progress:
        answer = game_answers.puzzles(
            words,
            rules,
            seed,
            fingerprinted=context.as_json,
            steps=steps,
            length=length,
            count=count,
            start=start,
            end=end,
            featuring=split_at_commas(featuring) if featuring else None,
            featuring_file=featuring_file,
            unique=unique,
            date=date,
            uniform=uniform,
            ends=ends,
            exclude=exclude,
            progress=progress,
        )
    context.answer(answer, _show_puzzles)
    if unused := answer.get("unused"):
        note(
            f"Not used, being unlisted, hidden or in no puzzle that fits: {', '.join(unused)}. "
            "More may fit with other --steps, or with --move change,resize."
        )


def _show_puzzles(answer: Answer) -> Iterator[str]:
    for puzzle in answer["puzzles"]:
        if interactive():
            facts = f"par {puzzle['steps']}, {counted(puzzle['count'], 'solution')}"
            facts += f", difficulty {puzzle['difficulty']}"
            yield f"{puzzle['start']} to {puzzle['end']}  {styled(facts, 'faint')}"
            yield f"  {one_line(puzzle['solution'])}"
        else:
            yield one_line(puzzle["solution"])


File = Annotated[
    str,
    Argument(
        metavar="FILE",
        help="The JSON of `puzzle new` or `puzzle schedule`, or a table; - is standard input.",
    ),
]


@command(app, "schedule", ALL_RULES)
def schedule(
    context: Context,
    rules: Rules,
    days: Annotated[int, Option(metavar="N", help="How many days.")],
    first: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="The first day.")] = None,
    steps: Annotated[
        str | None,
        Option(metavar="S", help="One par or range, or seven with commas, Monday first."),
    ] = None,
    extend: Annotated[
        str | None, Option(metavar="FILE", help="Add the days to this schedule, with its settings.")
    ] = None,
    length: LengthRange = None,
    seed: Seed = None,
    start: Start = None,
    end: End = None,
    unique: Unique = False,
    ends: Ends = None,
    exclude: Exclude = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Choose a dated puzzle for each day, as JSON.

    A new schedule needs --first and --steps. With --extend, -o may name FILE itself.
    """
    path = output_path(output)
    opened: AbstractContextManager[tuple[Dictionary, PuzzleFile | None]] = (
        nullcontext((context.dictionary(), None))
        if extend is None
        else opened_puzzles(context, extend, path)
    )
    with opened as (words, file), progress_bar() as progress:
        planned = words.schedule(
            first=first,
            days=days,
            steps=steps,
            length=length,
            seed=seed,
            start=start,
            end=end,
            unique=unique,
            ends=ends,
            exclude=exclude,
            extend=file,
            rules=rules,
            output=path or sys.stdout,
            force=force,
            progress=progress,
        )
    _note_relaxed(planned)
    if added := planned.changed:
        span = added[0].date if len(added) == 1 else f"{added[0].date} to {added[-1].date}"
        _report_edit(context, words, planned, path, [], f"Added {counted(days, 'day')}: {span}.")
    elif path:
        report_written(context, words, len(planned), path, relaxed=planned.relaxed)


@command(app, "audit")
def audit(context: Context, file: File) -> int:
    """Report the puzzles that edits have changed or broken.

    Unless --dict names another, the dictionary is the one that they were set on.
    """
    with opened_puzzles(context, file, None) as (words, published):
        broken = words.audit(published)
    lines = list(map(_fault_line, broken))
    if broken.published:
        lines.append("These days no longer hold, but have been played and stay as they are:")
        lines += (f"  {_fault_line(it)}" for it in broken.published)
    if not broken:
        lines.append(f"Every {'other ' if broken.published else ''}puzzle still holds.")
    answer = answers.about(
        words,
        puzzles=list(map(asdict, broken)),
        published=list(map(asdict, broken.published)),
        notes=broken.notes,
    )
    context.answer(answer, lambda _: [*lines, *broken.notes])
    return 1 if broken else 0


@command(app, "repair")
def repair(
    context: Context,
    file: File,
    first: Annotated[
        str | None,
        Option(metavar="YYYY-MM-DD", help="Start here, not at the first day that has not begun."),
    ] = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Mend the puzzles that edits have broken.

    Each gets a new solution if its par holds, and else a new pair. -o may name FILE itself.
    """
    path = output_path(output)
    with opened_puzzles(context, file, path) as (words, published), progress_bar() as progress:
        mended = words.repair(
            published, first=first, output=path or sys.stdout, force=force, progress=progress
        )
    _note_relaxed(mended)
    lines = []
    for fault, change in zip(mended.repaired, mended.changed, strict=True):
        lines += [_fault_line(fault), f"  Now {_described(change.now)}"]
    summary = f"Mended {len(mended.repaired):,} of {counted(len(mended), 'puzzle')}."
    repaired = list(map(asdict, mended.repaired))
    _report_edit(context, words, mended, path, lines, summary, repaired=repaired)


@command(app, "reject")
def reject(
    context: Context,
    file: File,
    dates: Annotated[list[str], Argument(metavar="DATE...", help="Days, as YYYY-MM-DD.")],
    output: Output = None,
    force: Force = False,
) -> None:
    """Give some days another pair, and never choose their old pairs again.

    A day that is missing is filled. -o may name FILE itself.
    """
    path = output_path(output)
    with opened_puzzles(context, file, path) as (words, published), progress_bar() as progress:
        edited = words.reject(
            published,
            split_at_commas(dates),
            output=path or sys.stdout,
            force=force,
            progress=progress,
        )
    _note_relaxed(edited)
    _report_changed_days(context, words, edited, path)


@command(app, "pin")
def pin(
    context: Context,
    file: File,
    date: Annotated[str, Argument(metavar="DATE", help="The day, as YYYY-MM-DD.")],
    start: Annotated[str, Argument(metavar="START", help="The word to begin with.")],
    end: Annotated[str, Argument(metavar="END", help="The word to end on.")],
    output: Output = None,
    force: Force = False,
) -> None:
    """Give a day a pair of your own choice, which no repair replaces.

    -o may name FILE itself.
    """
    path = output_path(output)
    with opened_puzzles(context, file, path) as (words, published), progress_bar() as progress:
        edited = words.pin(
            published, date, start, end, output=path or sys.stdout, force=force, progress=progress
        )
    _report_changed_days(context, words, edited, path)


@contextmanager
def opened_puzzles(
    context: Context, file: str, output: str | None
) -> Iterator[tuple[Dictionary, PuzzleFile]]:
    """A file of puzzles, and its dictionary unless the user named another.

    One that names none, such as a table, takes that of the file or site that it is to replace.
    The output is locked before the file is read, since the two may be one.
    """
    database, source = context.database(), sys.stdin.buffer if file == "-" else file
    context.catalog().refuse_own_file(source)
    with locked(None if file == "-" else output):
        published = read(source)
        name = context.name or published.dictionary
        if output and not name:
            name = game_answers.dictionary_at(output)
        yield database.dictionary(name), published


def output_path(output: str | None) -> str | None:
    return None if output == "-" else output


def report_written(
    context: Context, words: Dictionary, count: int, path: str, **more: object
) -> None:
    summary = f"Wrote {counted(count, 'puzzle')} to {printable(path)}."
    context.answer(answers.about(words, puzzles=count, path=path, **more), lambda _: [summary])


def _report_changed_days(
    context: Context, words: Dictionary, edited: Schedule, path: str | None
) -> None:
    lines = []
    for change in edited.changed:
        was = f"was {_ends(change.was)}" if change.was else "had no puzzle"
        lines += [f"{change.date} {was}.", f"  Now {_described(change.now)}"]
    summary = f"Changed {counted(len(edited.changed), 'day')}."
    _report_edit(context, words, edited, path, lines, summary)


def _report_edit(
    context: Context,
    words: Dictionary,
    edited: Schedule,
    path: str | None,
    lines: Iterable[str],
    summary: str,
    **more: object,
) -> None:
    """Say what an edit changed: on standard error, if the file itself went to standard output."""
    if not path:
        for line in (*lines, summary):
            note(line)
        return
    changed = list(map(_day_change, edited.changed))
    answer = answers.about(
        words, puzzles=len(edited), path=path, relaxed=edited.relaxed, changed=changed, **more
    )
    context.answer(answer, lambda _: [*lines, f"{summary} Wrote {printable(path)}."])


def _day_change(change: DayChange) -> dict[str, object]:
    was = change.was and entry_of(change.was)
    return {"date": change.date, "was": was, "now": entry_of(change.now)}


def _fault_line(fault: PuzzleChange) -> str:
    day = f"{fault.date} " if fault.date else ""
    return f"{day}{_ends(fault)}: {fault.message}"


def _ends(puzzle: Puzzle | PuzzleChange) -> str:
    return printable(f"{puzzle.start} to {puzzle.end}")


def _described(puzzle: Puzzle) -> str:
    return f"{_ends(puzzle)}, par {puzzle.steps}: {' '.join(puzzle.solution)}"


_GAVE_WAY = {
    "pairs": "some pairs repeat",
    "end_words": "some end words recur within 30 days",
    "shared_steps": "some solutions within 90 days share three steps in a row",
}


def _note_relaxed(result: Schedule) -> None:
    if result.relaxed:
        gave_way = "; ".join(_GAVE_WAY[rule] for rule in result.relaxed)
        note(f"There are too few puzzles to keep every rule: {gave_way}.")
