"""The commands that ask about ladders and words."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._cli import completion, queries
from ladderdb._cli.context import Context
from ladderdb._cli.options import End, Limit, OneWord, Start, command, new_app
from ladderdb._cli.queries import one_line
from ladderdb._cli.terminal import EXIT_CODES, interactive, note, say, styled, to_json, word_list
from ladderdb._model import validation
from ladderdb._model.errors import GaveUpError
from ladderdb._model.messages import counted
from ladderdb._model.rules import ALL_RULES, COSTS, WORD_RULES, Rules

app = new_app()

Steps = Annotated[int | None, Option(metavar="N", help="Exactly N steps, with no word twice.")]


@command(app, "solve", ALL_RULES)
def solve(
    context: Context,
    rules: Rules,
    start: Start,
    end: End,
    via: Annotated[
        list[str] | None, Option(metavar="W", help="A word to pass through. Repeatable, in order.")
    ] = None,
    cost: Annotated[
        str,
        Option(
            metavar="steps|rarity|alphabet",
            help="What to make as small as can be.",
            autocompletion=completion.among(COSTS),
        ),
    ] = "steps",
    steps: Steps = None,
) -> None:
    """Find a shortest ladder."""
    least = validation.choice("cost", cost, COSTS)
    queries.solve(context, rules, start, end, via=via or (), cost=least, steps=steps)


@command(app, "solve-all", ALL_RULES)
def solve_all(
    context: Context,
    rules: Rules,
    start: Start,
    end: End,
    limit: Limit = answers.SOLVE_ALL_LIMIT,
    steps: Steps = None,
) -> int:
    """List every shortest ladder, in order."""
    most = validation.limit(limit)
    head, ladders = answers.all_ladders(context.dictionary(), start, end, rules, steps)
    if context.as_json:
        return _stream_json(head, ladders, most)
    shown = 0
    for words in islice(ladders, most):
        say([one_line(words)])
        shown += 1
    if next(ladders, None):
        total = "more" if head["count"] is None else f"{head['count']:,}"
        note(f"These are the first {shown:,} of {total} ladders. --limit 0 lists them all.")
    elif interactive():
        say([styled(f"{counted(shown, 'ladder')} of {counted(head['steps'], 'step')}", "faint")])
    return 0


def _stream_json(head: Answer, ladders: Iterator[tuple[str, ...]], most: int | None) -> int:
    """There may be more ladders than fit in memory, so the object is written as they come."""
    if most is not None:
        say([to_json(answers.some_ladders(head, ladders, most))])
        return 0
    count = head.pop("count")
    sys.stdout.write(to_json(head)[:-1] + ', "ladders": [')
    try:
        for shown, words in enumerate(ladders):
            sys.stdout.write(f", {to_json(words)}" if shown else to_json(words))
        tail: Answer = {"count": shown + 1, "truncated": False}
    except GaveUpError as error:
        tail = {"count": count, "truncated": True, **answers.error(error)}
    say(["], " + to_json(tail)[1:]])
    return EXIT_CODES["timeout"] if "error" in tail else 0


@command(app, "solve-graph", ALL_RULES)
def solve_graph(context: Context, rules: Rules, start: Start, end: End) -> None:
    """Show all shortest ladders as one graph."""
    words = context.dictionary()
    context.answer(answers.about(words, words.solve_graph(start, end, rules=rules)), _show_levels)


def _show_levels(graph: Answer) -> Iterator[str]:
    for steps, level in enumerate(graph["levels"]):
        margin = styled(f"{steps:>3}  ", "faint") if interactive() else ""
        yield margin + " ".join(level)
    if interactive():
        yield styled(f"{counted(graph['count'], 'ladder')}; --json lists the edges", "faint")


@command(app, "count", ALL_RULES)
def count(context: Context, rules: Rules, start: Start, end: End) -> int:
    """Count the shortest ladders, exactly."""
    return queries.count(context, rules, start, end)


@command(app, "neighbors", ALL_RULES)
def neighbors(context: Context, rules: Rules, word: OneWord) -> None:
    """List the words one move away."""
    queries.neighbors(context, rules, word)


@command(app, "lookup")
def lookup(context: Context, word: OneWord) -> None:
    """Show a word's frequency, hidden mark and tags."""
    queries.lookup(context, word)


@command(app, "match", WORD_RULES)
def match(
    context: Context,
    rules: Rules,
    pattern: Annotated[str, Argument(metavar="PATTERN", help="? is any letter, [abc] a choice.")],
    limit: Limit = 0,
) -> None:
    """List the words that fit a pattern, such as 'c[ao]?d'."""
    answer = answers.match(context.dictionary(), pattern, rules, limit)
    context.answer(answer, lambda it: word_list(it["words"], truncated=it["truncated"]))
