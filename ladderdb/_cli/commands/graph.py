"""The `graph` commands."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Annotated, TypeVar

from typer import Option

from ladderdb._api import answers
from ladderdb._api.graphs import HUBS, largest_components
from ladderdb._cli.context import Context
from ladderdb._cli.options import End, Length, Limit, OneWord, Output, Start, command, new_app
from ladderdb._cli.queries import show_ladder
from ladderdb._cli.terminal import interactive, note, one_a_line, progress_bar, word_list
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import printable
from ladderdb._model.rules import ALL_RULES, WORD_RULES, Rules

T = TypeVar("T")

app = new_app("Study the word graph as a whole.")


@command(app, "longest", WORD_RULES)
def longest(context: Context, rules: Rules, length: Length = None) -> None:
    """Find a longest shortest ladder."""
    words = context.dictionary()
    with progress_bar() as progress:
        ladder = words.longest(length=length, rules=rules, progress=progress)
    context.answer(answers.ladder(words, ladder), show_ladder)


def _capped(
    query: Callable[..., Sequence[T]], rules: Rules, length: int | None, limit: int
) -> tuple[list[T], bool]:
    with progress_bar() as progress:
        return answers.capped(
            limit, lambda most: query(length=length, limit=most, rules=rules, progress=progress)
        )


@command(app, "components", WORD_RULES)
def components(context: Context, rules: Rules, length: Length = None, limit: Limit = 0) -> None:
    """List the groups of words that ladders join, a group a line, largest first."""
    words = context.dictionary()
    with progress_bar() as progress:
        found, truncated = largest_components(words, length, limit, rules, progress)
    answer = answers.about(words, components=found, truncated=truncated)
    context.answer(answer, lambda _: one_a_line(map(_group, found), truncated=truncated))


def _group(words: list[str]) -> str:
    if not interactive():
        return " ".join(words)
    more = " ..." if len(words) > 8 else ""
    return f"{len(words):>9,}  {' '.join(words[:8])}{more}"


@command(app, "isolated", WORD_RULES)
def isolated(context: Context, rules: Rules, length: Length = None, limit: Limit = 0) -> None:
    """List the words that have no neighbour."""
    words = context.dictionary()
    found, truncated = _capped(words.isolated, rules, length, limit)
    answer = answers.about(words, words=found, truncated=truncated)
    context.answer(answer, lambda _: word_list(found, truncated=truncated))


@command(app, "hubs", WORD_RULES)
def hubs(context: Context, rules: Rules, length: Length = None, limit: Limit = HUBS) -> None:
    """List the words with the most neighbours."""
    words = context.dictionary()
    found, truncated = _capped(words.hubs, rules, length, limit)
    answer = answers.about(words, hubs=list(map(asdict, found)), truncated=truncated)
    context.answer(answer, lambda _: (f"{hub.word}\t{hub.degree}" for hub in found))


@command(app, "distances", ALL_RULES)
def distances(context: Context, rules: Rules, word: OneWord) -> None:
    """List the steps to every word that WORD can reach."""
    words = context.dictionary()
    found = words.distances(word, rules=rules)
    answer = answers.about(words, word=next(iter(found)), distances=found)
    context.answer(answer, lambda _: (f"{other}\t{steps}" for other, steps in found.items()))


@command(app, "bridges", ("unlisted", *WORD_RULES))
def bridges(context: Context, rules: Rules, start: Start, end: End) -> None:
    """List the unlisted strings any one of which would join two words."""
    words = context.dictionary()
    found = words.bridges(start, end, rules=rules)
    joined = not found and words.count(start, end, rules=rules) > 0
    if not found and not context.as_json:
        note("A ladder joins them already." if joined else "No one new word would join them.")
    answer = answers.about(words, bridges=found, joined=joined)
    context.answer(answer, lambda _: word_list(found) if found else ())


@command(app, "export", WORD_RULES)
def export(
    context: Context,
    rules: Rules,
    format: Annotated[
        str | None, Option(metavar="edgelist|graphml|dot", help="Else told from the file's ending.")
    ] = None,
    length: Length = None,
    output: Output = None,
) -> None:
    """Write the graph for other tools."""
    path = None if output == "-" else output
    if path is None and context.as_json:
        raise InvalidInputError("The graph is not JSON. Add -o FILE, or leave out --json.")
    words = context.dictionary()
    with progress_bar(shown=bool(path) or not interactive()) as progress:
        file = path or sys.stdout
        words.export_graph(file, format=format, length=length, rules=rules, progress=progress)
    if path:
        summary = f"Wrote the graph to {printable(path)}."
        context.answer(answers.about(words, path=path), lambda _: [summary])
