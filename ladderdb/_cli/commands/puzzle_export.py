"""`puzzle export`."""

import sys
from typing import Annotated

from typer import Option

from ladderdb._cli.commands.puzzle import File, Force, opened_puzzles, output_path, report_written
from ladderdb._cli.context import Context
from ladderdb._cli.options import command, new_app
from ladderdb._cli.terminal import progress_bar
from ladderdb._model.errors import InvalidInputError

app = new_app()


@command(app, "export")
def export(
    context: Context,
    file: File,
    format: Annotated[
        str | None,
        Option(
            metavar="json|jsonl|csv|worksheet|site|clues",
            help="Else told from the output's ending. `clues` is a CSV of the clues to write.",
        ),
    ] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="PATH", help="The file to write, or a site's folder."),
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="A heading.")] = None,
    clues: Annotated[
        str | None, Option(metavar="FILE", help="A CSV or workbook of word and clue.")
    ] = None,
    clued: Annotated[
        bool, Option("--clued", help="Give only the first word, and a clue for each later one.")
    ] = False,
    builtin_clues: Annotated[
        bool, Option("--builtin-clues", help="Use our English clues for words that have no other.")
    ] = False,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Of the instructions. Else the dictionary's.")
    ] = None,
    wording: Annotated[
        str | None, Option(metavar="FILE", help="A TOML file of instructions in your own words.")
    ] = None,
    notice: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="A text to add to a site's notices. Repeat it for more."),
    ] = None,
    force: Force = False,
) -> None:
    """Check puzzles, and write them as data, a worksheet or a site."""
    path = output_path(output)
    if path is None and format == "site":
        raise InvalidInputError("A site is a folder. Name it with -o.")
    if path is None and context.as_json and format not in (None, "json"):
        raise InvalidInputError("That format is not JSON. Add -o FILE, or leave out --json.")
    with opened_puzzles(context, file, path) as (words, published), progress_bar() as progress:
        count = words.export_puzzles(
            published,
            path or sys.stdout,
            format=format,
            title=title,
            clues=clues,
            clued=clued,
            builtin_clues=builtin_clues,
            language=language,
            wording=wording,
            notice=notice,
            force=force,
            progress=progress,
        )
    if path:
        report_written(context, words, count, path)
