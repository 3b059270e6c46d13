"""The `puzzle` commands."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._cli.commands import puzzle_files
from ladderdb._cli.commands.puzzle_options import Ends, Exclude, LengthRange, Seed, Unique
from ladderdb._cli.context import Context
from ladderdb._cli.ladder_lines import one_line
from ladderdb._cli.options import command, new_app
from ladderdb._cli.terminal import interactive, progress_bar, styled
from ladderdb._model.messages import counted
from ladderdb._model.rules import ALL_RULES, Rules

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


app.add_typer(puzzle_files.app)
