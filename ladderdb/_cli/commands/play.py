"""`puzzle hint`, `puzzle verify` and `puzzle score`."""

import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._cli import play
from ladderdb._cli.context import Context
from ladderdb._cli.options import End, command, new_app
from ladderdb._cli.terminal import note, progress_bar
from ladderdb._model.messages import counted
from ladderdb._model.rules import ALL_RULES, Rules

app = new_app()


@command(app, "hint", ALL_RULES)
def hint(
    context: Context,
    rules: Rules,
    current: Annotated[str, Argument(metavar="CURRENT", help="Where the player stands.")],
    end: End,
) -> None:
    """Give the next word from wherever the player stands."""
    play.hint(context, rules, current, end)


@command(app, "verify", ALL_RULES)
def verify(
    context: Context,
    rules: Rules,
    ladder: Annotated[
        list[str] | None,
        Argument(metavar="WORD...", help="Commas or arrows may part them.", show_default=False),
    ] = None,
    start: Annotated[str | None, Option(metavar="W", help="The word it must begin with.")] = None,
    end: Annotated[str | None, Option(metavar="W", help="The word it must end on.")] = None,
    reply: Annotated[
        str | None,
        Option(metavar="TEXT", help="Find the ladder in a model's reply; - is standard input."),
    ] = None,
) -> int:
    """Judge a player's ladder. Of the rules, only --move and --avoid bear on it."""
    if reply == "-":
        reply = sys.stdin.buffer.read().decode(errors="replace")
    return play.verify(context, rules, *ladder or (), start=start, end=end, reply=reply)


_MOST_SKIPS_SHOWN = 20


@command(app, "score", ("moves", "avoid"))
def score(
    context: Context,
    rules: Rules,
    file: Annotated[
        str, Argument(metavar="FILE", help="JSON Lines or a table; - is standard input.")
    ],
    answer: Annotated[
        str, Option(metavar="KEY", help="The key or column that holds the reply.")
    ] = "answer",
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write each row here, with its verdict."),
    ] = None,
) -> None:
    """Score a language model's replies. Each row has a start, an end and a reply."""
    words, replies = context.dictionary(), sys.stdin.buffer if file == "-" else file
    with progress_bar() as progress:
        scored = words.score(replies, answer=answer, output=output, rules=rules, progress=progress)
    for said in scored.notes:
        note(said)
    for skip in scored.skips[:_MOST_SKIPS_SHOWN]:
        note(f"Not counted: line {skip.line}, as {skip.reason}.")
    if more := len(scored.skips[_MOST_SKIPS_SHOWN:]):
        note(f"Not counted: {counted(more, 'more row')}. --json names them all.")
    context.answer(answers.about(words, scored), _show_score)


def _show_score(score: Answer) -> Iterator[str]:
    def shares(label: object, part: Answer) -> list[str]:
        right = (f"{part[key] / part['answers']:.1%}" for key in ("valid", "optimal"))
        return [str(label), f"{part['answers']:,}", *right]

    by_par = (shares(part["steps"], part) for part in score["by_steps"])
    yield from _table([["par", "answers", "valid", "optimal"], *by_par, shares("all", score)])
    if reasons := score["reasons"].items():
        rows = ([reason, f"{n:,}", f"{n / score['answers']:.1%}"] for reason, n in reasons)
        yield ""
        yield from _table([["invalid", "answers", "share"], *rows])


def _table(rows: list[list[str]]) -> Iterator[str]:
    """Labels on the left, and figures aligned to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *figures in rows:
        yield "  ".join([label.ljust(first), *map(str.rjust, figures, widths)])
