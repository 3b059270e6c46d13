"""The flags that `puzzle new` and `puzzle schedule` share."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.dictionary import Dictionary
from ladderdb._cli.context import Context
from ladderdb._cli.options import Output, command, new_app
from ladderdb._cli.queries import one_line
from ladderdb._cli.terminal import interactive, note, progress_bar, styled
from ladderdb._model.messages import counted, printable
from ladderdb._model.puzzles import PuzzleChange, Schedule, described
from ladderdb._model.rules import ALL_RULES, Rules
from ladderdb._puzzles.file import Document, parsed

LengthRange = Annotated[
    str | None, Option(metavar="N[-M]", help="Only ends of so many letters, or a range.")
]
Seed = Annotated[str | None, Option(metavar="TEXT", help="The same seed gives the same puzzles.")]
Unique = Annotated[bool, Option("--unique", help="Only puzzles with one solution.")]
Ends = Annotated[str | None, Option(metavar="TAG", help="Both ends carry this tag.")]
Exclude = Annotated[
    list[str] | None, Option(metavar="FILE", help="Use no pair of this file. Repeat it for more.")
]


app = new_app("Set and publish puzzles, give hints, judge answers.")


@command(app, "new", ALL_RULES)
def new(
    context: Context,
    rules: Rules,
    steps: Annotated[str, Option(metavar="N[-M]", help="The par, or a range of pars.")],
    length: LengthRange = None,
    count: Annotated[int, Option(metavar="N", help="How many puzzles.")] = 1,
    seed: Seed = None,
    start: Annotated[str | None, Option(metavar="W", help="Begin with this word.")] = None,
    end: Annotated[str | None, Option(metavar="W", help="End on this word.")] = None,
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
        answer = answers.puzzles(
            words,
            rules,
            seed,
            steps=steps,
            length=length,
            count=count,
            start=start,
            end=end,
            unique=unique,
            date=date,
            uniform=uniform,
            ends=ends,
            exclude=exclude,
            progress=progress,
        )
    context.answer(answer, _show_puzzles)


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
        metavar="FILE", help="The JSON of `puzzle new` or `puzzle schedule`; - is standard input."
    ),
]

_GAVE_WAY = {
    "pairs": "some pairs repeat",
    "end_words": "some end words recur within 30 days",
    "shared_steps": "some solutions within 90 days share three steps in a row",
}


@command(app, "schedule", ALL_RULES)
def schedule(
    context: Context,
    rules: Rules,
    first: Annotated[str, Option(metavar="YYYY-MM-DD", help="The first day.")],
    days: Annotated[int, Option(metavar="N", help="How many days.")],
    steps: Annotated[
        str, Option(metavar="S", help="One par or range, or seven with commas, Monday first.")
    ],
    length: LengthRange = None,
    seed: Seed = None,
    unique: Unique = False,
    ends: Ends = None,
    exclude: Exclude = None,
    output: Output = None,
) -> None:
    """Choose a dated puzzle for each day, as JSON."""
    words, path = context.dictionary(), output_path(output)
    with progress_bar() as progress:
        planned = words.schedule(
            first=first,
            days=days,
            steps=steps,
            length=length,
            seed=seed,
            unique=unique,
            ends=ends,
            exclude=exclude,
            rules=rules,
            output=path or sys.stdout,
            progress=progress,
        )
    _note_relaxed(planned)
    if path:
        report_written(context, words, len(planned), path, relaxed=planned.relaxed)


@command(app, "audit")
def audit(context: Context, file: File) -> int:
    """Report the puzzles that edits have changed or broken.

    Unless --dict names another, the dictionary is the one that they were set on.
    """
    words, published = opened_puzzles(context, file)
    changes = [asdict(it) for it in words.audit(published)]
    context.answer(answers.about(words, puzzles=changes), _show_changes)
    return 1 if changes else 0


def _show_changes(answer: Answer) -> Iterator[str]:
    for change in answer["puzzles"]:
        yield _change_line(PuzzleChange(**change))
    if not answer["puzzles"]:
        yield "Every puzzle still holds."


def _change_line(change: PuzzleChange) -> str:
    return printable(f"{change.start} to {change.end}: {described(change)}")


@command(app, "repair")
def repair(
    context: Context,
    file: File,
    first: Annotated[
        str | None, Option(metavar="YYYY-MM-DD", help="Leave the days before this as they are.")
    ] = None,
    output: Output = None,
) -> None:
    """Mend the puzzles that edits have broken.

    Each gets a new solution if its par holds, and else a new pair. -o may name FILE itself.
    """
    (words, published), path = opened_puzzles(context, file), output_path(output)
    with progress_bar() as progress:
        mended = words.repair(published, first=first, output=path or sys.stdout, progress=progress)
    _note_relaxed(mended)
    summary = f"Mended {len(mended.repaired):,} of {counted(len(mended), 'puzzle')}."
    if path:
        repaired = [asdict(change) for change in mended.repaired]
        answer = answers.about(
            words, puzzles=len(mended), path=path, relaxed=mended.relaxed, repaired=repaired
        )
        lines = [*map(_change_line, mended.repaired), f"{summary} Wrote {printable(path)}."]
        context.answer(answer, lambda _: lines)
    else:
        note(summary)


def opened_puzzles(context: Context, file: str) -> tuple[Dictionary, Document]:
    """A file of puzzles, and its dictionary unless the user named another."""
    database, source = context.database(), sys.stdin.buffer if file == "-" else file
    context.catalog().refuse_own_file(source)
    published = parsed(source)
    return database.dictionary(context.name or published.get("dictionary")), published


def output_path(output: str | None) -> str | None:
    return None if output == "-" else output


def _note_relaxed(result: Schedule) -> None:
    if result.relaxed:
        gave_way = "; ".join(_GAVE_WAY[rule] for rule in result.relaxed)
        note(f"There are too few puzzles to keep every rule: {gave_way}.")


def report_written(
    context: Context, words: Dictionary, count: int, path: str, **more: object
) -> None:
    summary = f"Wrote {counted(count, 'puzzle')} to {printable(path)}."
    context.answer(answers.about(words, puzzles=count, path=path, **more), lambda _: [summary])
