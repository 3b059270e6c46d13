"""Adding, removing, hiding and tagging words."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, NamedTuple

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.catalog import DEFAULT
from ladderdb._api.dictionary import Dictionary
from ladderdb._cli.context import NOW_DEFAULT, Context
from ladderdb._cli.options import DryRun, Message, command, new_app
from ladderdb._cli.terminal import note, some_of
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, quoted
from ladderdb._model.reports import EditReport

app = new_app()

Tag = Annotated[str, Argument(metavar="NAME", help="The tag.")]
Words = Annotated[list[str] | None, Argument(metavar="WORD...", show_default=False)]
File = Annotated[
    list[str] | None,
    Option(metavar="F", help="Take the words from a word list; - is standard input."),
]

_DID = {
    "add": "Added",
    "remove": "Removed",
    "hide": "Hid",
    "unhide": "Unhid",
    "tag": "Tagged",
    "untag": "Untagged",
}


class _Request(NamedTuple):
    """What every edit is given."""

    words: list[str] | None
    files: list[str] | None
    message: str | None
    dry_run: bool


@command(app, "add")
def add(
    context: Context,
    words: Words = None,
    file: File = None,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Add words, in place."""
    _require_words(words or file)
    dictionary = context.catalog().for_editing(context.name)
    stood_in = context.catalog().builtin_stands_in()
    _edit(context, dictionary, "add", dictionary.add, _Request(words, file, message, dry_run))
    if stood_in and dictionary.name == DEFAULT and not dry_run:
        note(NOW_DEFAULT)


@command(app, "remove")
def remove(
    context: Context,
    words: Words = None,
    file: File = None,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Remove words, in place."""
    _require_words(words or file)
    dictionary = context.dictionary()
    _edit(context, dictionary, "remove", dictionary.remove, _Request(words, file, message, dry_run))


@command(app, "hide")
def hide(
    context: Context,
    words: Words = None,
    file: File = None,
    builtin: Annotated[
        bool, Option("--builtin", help="Hide our list of slurs and obscenities for its language.")
    ] = False,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Keep words from being offered. Players may still type them."""
    _require_words(words or file or builtin)
    dictionary = context.dictionary()
    edit = partial(dictionary.hide, builtin=builtin)
    _edit(context, dictionary, "hide", edit, _Request(words, file, message, dry_run))


@command(app, "unhide")
def unhide(
    context: Context,
    words: Words = None,
    file: File = None,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Let hidden words be offered again."""
    _require_words(words or file)
    dictionary = context.dictionary()
    _edit(context, dictionary, "unhide", dictionary.unhide, _Request(words, file, message, dry_run))


@command(app, "tag")
def tag(
    context: Context,
    name: Tag,
    words: Words = None,
    file: File = None,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Put words into a named set, for --within and --ends."""
    _require_words(words or file)
    dictionary = context.dictionary()
    edit = partial(dictionary.tag, name)
    _edit(context, dictionary, "tag", edit, _Request(words, file, message, dry_run))


@command(app, "untag")
def untag(
    context: Context,
    name: Tag,
    words: Words = None,
    file: File = None,
    every_word: Annotated[bool, Option("--all", help="Take it off every word.")] = False,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Take a tag off words."""
    _require_words(words or file or every_word)
    dictionary = context.dictionary()
    edit = partial(dictionary.untag, name, all=every_word)
    _edit(context, dictionary, "untag", edit, _Request(words, file, message, dry_run))


def _require_words(given: object) -> None:
    if not given:
        raise InvalidInputError("No words were given. Name some, or a word list with --file.")


def _edit(
    context: Context,
    dictionary: Dictionary,
    verb: str,
    edit: Callable[..., EditReport],
    request: _Request,
) -> None:
    sources = [sys.stdin.buffer if file == "-" else file for file in request.files or ()]
    words = context.catalog().listed_words(dictionary.name, request.words or (), sources)
    for skip in words.skips:
        note(f"Skipped {skip.count:,} ({skip.reason}), such as {quoted(skip.example)}.")
    report = edit(words, message=request.message, dry_run=request.dry_run)
    if report.absent and not context.as_json:
        waits = " The mark will wait for a load." if verb in ("hide", "tag") else ""
        note(f"Not in the dictionary: {some_of(report.absent)}.{waits}")
    changed, size = counted(report.changed, "word"), counted(report.words, "word")
    summary = f"{_DID[verb]} {changed}. {quoted(report.dictionary)} has {size}."
    if verb == "add" and report.change and not report.changed:
        summary += " Only frequencies or spellings changed."
    if request.dry_run:
        summary = f"Nothing was stored. This would {verb} {changed}, and leave {size}."
    context.answer(answers.about(dictionary, report), lambda _: [summary])
