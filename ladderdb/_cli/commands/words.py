"""Looking words up, and editing them."""

import sys
from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.catalog import DEFAULT
from ladderdb._api.dictionary import Dictionary
from ladderdb._cli import everyday
from ladderdb._cli.context import NOW_DEFAULT, Context
from ladderdb._cli.options import Limit, OneWord, command, new_app
from ladderdb._cli.terminal import note, word_list
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, quoted
from ladderdb._model.reports import EditReport
from ladderdb._model.rules import ALL_RULES, WORD_RULES, Rules

app = new_app()

Words = Annotated[list[str] | None, Argument(metavar="WORD...", show_default=False)]
File = Annotated[
    list[str] | None,
    Option(metavar="F", help="Take the words from a word list; - is standard input."),
]


@command(app, "neighbors", ALL_RULES)
def neighbors(context: Context, rules: Rules, word: OneWord) -> None:
    """List the words one move away."""
    everyday.neighbors(context, rules, word)


@command(app, "lookup")
def lookup(context: Context, word: OneWord) -> None:
    """Show a word's frequency, hidden mark and tags."""
    everyday.lookup(context, word)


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


@command(app, "add")
def add(context: Context, words: Words = None, file: File = None) -> None:
    """Add words, in place."""
    _require_words(words or file)
    dictionary = context.catalog().for_editing(context.name)
    stood_in = context.catalog().builtin_stands_in()
    _edit(context, dictionary, dictionary.add, words, file, "Added")
    if stood_in and dictionary.name == DEFAULT:
        note(NOW_DEFAULT)


@command(app, "remove")
def remove(context: Context, words: Words = None, file: File = None) -> None:
    """Remove words, in place."""
    _require_words(words or file)
    dictionary = context.dictionary()
    _edit(context, dictionary, dictionary.remove, words, file, "Removed")


@command(app, "hide")
def hide(
    context: Context,
    words: Words = None,
    file: File = None,
    builtin: Annotated[
        bool, Option("--builtin", help="Hide our list of English slurs and obscenities.")
    ] = False,
) -> None:
    """Keep words from being offered. Players may still type them."""
    _require_words(words or file or builtin)
    dictionary = context.dictionary()
    _edit(context, dictionary, lambda it: dictionary.hide(it, builtin=builtin), words, file, "Hid")


@command(app, "unhide")
def unhide(context: Context, words: Words = None, file: File = None) -> None:
    """Let hidden words be offered again."""
    _require_words(words or file)
    dictionary = context.dictionary()
    _edit(context, dictionary, dictionary.unhide, words, file, "Unhid")


def _require_words(given: object) -> None:
    if not given:
        raise InvalidInputError("No words were given. Name some, or a word list with --file.")


def _edit(
    context: Context,
    dictionary: Dictionary,
    edit: Callable[[dict[str, float | None]], EditReport],
    words: list[str] | None,
    files: list[str] | None,
    did: str,
) -> None:
    given: dict[str, float | None] = dict.fromkeys(words or ())
    for file in files or ():
        source = sys.stdin.buffer if file == "-" else file
        listed, skips = context.catalog().words_in(dictionary.name, source)
        given.update(listed)
        for skip in skips:
            note(f"Skipped {skip.count:,} ({skip.reason}), such as {quoted(skip.example)}.")
    report = edit(given)
    if report.absent and not context.as_json:
        some = ", ".join(map(quoted, report.absent[:5])) + ", ..." * (len(report.absent) > 5)
        note(f"Not in the dictionary: {some}." + " The mark will wait for a load." * (did == "Hid"))
    summary = (
        f"{did} {counted(report.changed, 'word')}. "
        f"{quoted(report.dictionary)} has {counted(report.words, 'word')}."
    )
    context.answer(answers.about(dictionary, report), lambda _: [summary])
