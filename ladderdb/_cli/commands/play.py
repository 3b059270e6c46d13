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
from ladderdb._cli.terminal import note, progress_bar, to_json
from ladderdb._model.messages import counted, printable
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
        str,
        Argument(metavar="FILE", help="JSON Lines, a JSON array or a table; - is standard input."),
    ],
    answer: Annotated[
        str, Option(metavar="KEY", help="The key or column that holds the reply.")
    ] = "answer",
    by: Annotated[
        str | None, Option(metavar="KEY", help="Also score each value of this key, such as model.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Score even if a row's steps is not this dictionary's par.")
    ] = False,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write each row here, with its verdict."),
    ] = None,
) -> None:
    """Score a language model's replies. Each row has a start, an end and a reply."""
    words, replies = context.dictionary(), sys.stdin.buffer if file == "-" else file
    with progress_bar() as progress:
        scored = words.score(
            replies,
            answer=answer,
            by=by,
            force=force,
            output=output,
            rules=rules,
            progress=progress,
        )
    for said in scored.notes:
        note(said)
    for skip in scored.skips[:_MOST_SKIPS_SHOWN]:
        note(f"Not counted: line {skip.line}, as {skip.reason}.")
    if more := len(scored.skips[_MOST_SKIPS_SHOWN:]):
        note(f"Not counted: {counted(more, 'more row')}. --json names them all.")
    about = answers.about(words, scored)
    if by is None:
        del about["groups"]
    context.answer(about, lambda it: _show_score(it, by))


def _show_score(score: Answer, by: str | None) -> Iterator[str]:
    if by is not None:
        groups = [(_group_name(it["group"]), it) for it in score["groups"]]
        yield from _shares(printable(by), [*groups, ("all", score)])
        yield ""
    pars = [(str(it["steps"]), it) for it in score["by_steps"]]
    yield from _shares("par", [*pars, ("all", score)])
    if reasons := score["reasons"].items():
        rows = ([reason, f"{n:,}", f"{n / score['answers']:.1%}"] for reason, n in reasons)
        yield ""
        yield from _table([["invalid", "answers", "share"], *rows])
    yield ""
    yield f"Dictionary {score['dictionary']}, fingerprint {score['fingerprint']}."


def _group_name(group: object) -> str:
    if group is None:
        return "(none)"
    return printable(group if isinstance(group, str) else to_json(group))


_SHARES = "answers, valid, 95% interval, optimal, 95% interval, marked valid, marked optimal"


def _shares(heading: str, parts: list[tuple[str, Answer]]) -> Iterator[str]:
    def row(label: str, part: Answer) -> list[str]:
        def share(key: str) -> str:
            return f"{part[key] / part['answers']:.1%}"

        def interval(key: str) -> str:
            low, high = part[f"{key}_interval"]
            return f"{low * 100:.1f}-{high:.1%}"

        lenient = [share("valid"), interval("valid"), share("optimal"), interval("optimal")]
        strict = [share("marked_valid"), share("marked_optimal")]
        return [label, f"{part['answers']:,}", *lenient, *strict]

    return _table([[heading, *_SHARES.split(", ")], *(row(*it) for it in parts)])


def _table(rows: list[list[str]]) -> Iterator[str]:
    """Labels on the left, and figures aligned to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *figures in rows:
        yield "  ".join([label.ljust(first), *map(str.rjust, figures, widths)])
