"""The `puzzle` commands."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._cli.context import Context
from ladderdb._cli.ladder_lines import one_line
from ladderdb._cli.options import command, new_app
from ladderdb._cli.terminal import interactive, progress_bar, styled
from ladderdb._model.messages import counted
from ladderdb._model.results import PuzzleChange
from ladderdb._model.rules import ALL_RULES, Rules
from ladderdb._puzzles.audit import described
from ladderdb._puzzles.puzzle_file import parsed

app = new_app("Set puzzles, give hints, judge answers.")

LengthRange = Annotated[
    str | None, Option(metavar="N[-M]", help="Only ends of so many letters, or a range.")
]
Seed = Annotated[str | None, Option(metavar="TEXT", help="The same seed gives the same puzzles.")]
Unique = Annotated[bool, Option("--unique", help="Only puzzles with one solution.")]
Ends = Annotated[str | None, Option(metavar="TAG", help="Both ends carry this tag.")]
Exclude = Annotated[
    list[str] | None, Option(metavar="FILE", help="Use no pair of this file. Repeat it for more.")
]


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
        yield "  " * interactive() + one_line(puzzle["solution"])


@command(app, "audit")
def audit(
    context: Context,
    file: Annotated[
        str, Argument(metavar="FILE", help="The JSON of `puzzle new`; - is standard input.")
    ],
) -> int:
    """Report the puzzles that edits have changed or broken.

    Unless --dict names another, the dictionary is the one that they were set on.
    """
    database, source = context.database(), sys.stdin.buffer if file == "-" else file
    context.catalog().refuse_own_file(source)
    published = parsed(source)
    words = database.dictionary(context.name or published.get("dictionary"))
    changes = [asdict(it) for it in words.audit(published)]
    context.answer(answers.about(words, puzzles=changes), _show_changes)
    return 1 if changes else 0


def _show_changes(answer: Answer) -> Iterator[str]:
    for change in answer["puzzles"]:
        yield f"{change['start']} to {change['end']}: {described(PuzzleChange(**change))}"
    if not answer["puzzles"]:
        yield "Every puzzle still holds."
