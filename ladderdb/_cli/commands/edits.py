"""Adding, removing, hiding and tagging words, and the commands `history` and `undo`."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from typing import Annotated, NamedTuple

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.dictionary import HISTORY_LIMIT, Dictionary
from ladderdb._cli import completion
from ladderdb._cli.commands.load import how_read, note_creation, why_skipped
from ladderdb._cli.context import Context
from ladderdb._cli.options import DryRun, Limit, Message, command, new_app
from ladderdb._cli.terminal import interactive, note, one_a_line, some_of, styled
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import as_flag, counted, printable, quoted, redacted
from ladderdb._model.reports import EditReport

app = new_app()

Tag = Annotated[str, Argument(metavar="NAME", help="The tag.", autocompletion=completion.tags)]
Words = Annotated[list[str] | None, Argument(metavar="WORD...", show_default=False)]
File = Annotated[
    list[str] | None,
    Option(metavar="F", help="Take the words from a word list; - is standard input."),
]
AllForms = Annotated[
    bool, Option("--all-forms", help="Also every inflected form, by the dictionary's language.")
]

_DID = {
    "add": "Added",
    "remove": "Removed",
    "hide": "Hid",
    "unhide": "Unhid",
    "tag": "Tagged",
    "untag": "Untagged",
}
# What an edit has stored even if it changed no word.
_STILL = {
    "add": "They were there already, and will stay through later loads.",
    "remove": "Later loads will leave them out.",
    "unhide": "Later loads will not hide them.",
}


class _Request(NamedTuple):
    """What every edit is given."""

    words: list[str] | None
    files: list[str] | None
    message: str | None
    dry_run: bool
    all_forms: bool = False


@command(app, "add")
def add(
    context: Context,
    words: Words = None,
    file: File = None,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Add words, in place."""
    context.only_looks = dry_run
    _require_words(words or file)
    dictionary = context.catalog().for_editing(context.name)
    is_new = dictionary.name not in context.catalog().names()
    _edit(context, dictionary, "add", dictionary.add, _Request(words, file, message, dry_run))
    if is_new and not dry_run:
        note_creation(context, dictionary.name, anyway=True)


@command(app, "remove")
def remove(
    context: Context,
    words: Words = None,
    file: File = None,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Remove words, in place."""
    context.only_looks = dry_run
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
    all_forms: AllForms = False,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Keep words from being offered. Players may still type them."""
    context.only_looks = dry_run
    _require_words(words or file or builtin)
    dictionary = context.dictionary()
    edit = partial(dictionary.hide, builtin=builtin, all_forms=all_forms)
    _edit(context, dictionary, "hide", edit, _Request(words, file, message, dry_run, all_forms))


@command(app, "unhide")
def unhide(
    context: Context,
    words: Words = None,
    file: File = None,
    all_forms: AllForms = False,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Let hidden words be offered again."""
    context.only_looks = dry_run
    _require_words(words or file)
    dictionary = context.dictionary()
    edit = partial(dictionary.unhide, all_forms=all_forms)
    _edit(context, dictionary, "unhide", edit, _Request(words, file, message, dry_run, all_forms))


@command(app, "tag")
def tag(
    context: Context,
    name: Tag,
    words: Words = None,
    file: File = None,
    builtin: Annotated[
        bool, Option("--builtin", help="Tag the words that have it in our English: base or clued.")
    ] = False,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Put words into a named set, for --within and --ends."""
    context.only_looks = dry_run
    _require_words(words or file or builtin)
    dictionary = context.dictionary()
    edit = partial(dictionary.tag, name, builtin=builtin)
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
    context.only_looks = dry_run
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
    how: Answer = {}
    if read := words.read:
        how = {
            "sources": list(map(asdict, read.sources)),
            "skips": list(map(asdict, read.skips)),
            "notes": read.notes,
        }
        skips = [f"Skipped {why_skipped(it, read.sources)}." for it in read.skips]
        for line in (*how_read(read.sources), *skips, *read.notes):
            note(printable(line))
        if any(" --" in it for it in read.notes):
            note("Only `load` has such flags: load the list into a dictionary, and export that.")
    report = edit(words, message=request.message, dry_run=request.dry_run)
    if report.absent and not context.as_json:
        kept = " The mark is kept all the same." if verb in ("hide", "tag") else ""
        note(f"Not in the dictionary: {some_of(report.absent)}.{kept}")
    changed, size = counted(report.changed, "word"), counted(report.words, "word")
    summary = f"{_DID[verb]} {changed}. {quoted(report.dictionary)} has {size}."
    if report.change and not report.changed and verb in _STILL:
        summary += f" {_STILL[verb]}"
    if request.dry_run:
        summary = f"Nothing was stored. This would {verb} {changed}, and leave {size}."
    answer = answers.about(dictionary, report, **how)
    if not request.all_forms:
        del answer["forms"]
    context.answer(answer, lambda _: [summary])


_HEADINGS = ["#", "when (UTC)", "who", "what", "words", ""]


@command(app, "history")
def history(
    context: Context,
    word: Annotated[
        str | None, Argument(metavar="[WORD]", help="Only the changes that touched it.")
    ] = None,
    limit: Limit = HISTORY_LIMIT,
) -> None:
    """List the changes to a dictionary, newest first."""
    words = context.dictionary()
    answer = answers.about(words, words.history(word, limit=limit))
    if word is None:
        del answer["older_than_history"]
        for change in answer["changes"]:
            del change["before"], change["after"]
    context.answer(answer, lambda _: _show_history(answer, word))


def _show_history(answer: Answer, word: str | None) -> Iterator[str]:
    rows = [_cells(change) for change in answer["changes"]]
    if interactive() and rows:
        widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]
        heading, *lines = (
            "  ".join(map(str.ljust, row, widths)).rstrip() for row in (_HEADINGS, *rows)
        )
        yield styled(heading, "faint")
    else:
        lines = ["\t".join(row).rstrip() for row in rows]
    yield from one_a_line(lines, truncated=answer["truncated"])
    if answer.get("older_than_history"):
        note(f"{quoted(word)} is older than the history, which does not show how it came.")
    elif not rows:
        note("No change is recorded." if word is None else f"No change touched {quoted(word)}.")


def _cells(change: Answer) -> list[str]:
    what = change["kind"] if change["undid"] is None else f"undo {change['undid']}"
    notes = [source["name"] for source in change["sources"]]
    if change["message"]:
        notes.append(f'"{change["message"]}"')
    cells = [
        str(change["number"]),
        change["time"].replace("T", " ").removesuffix("Z"),
        change["user"],
        f"{what} (undone)" if change["undone"] else what,
        f"{_state(change['before'])} → {_state(change['after'])}"
        if "before" in change
        else _counts(change),
        ", ".join(notes),
    ]
    return list(map(printable, cells))


def _counts(change: Answer) -> str:
    counts = [f"{change[it]:,} {it}" for it in ("added", "removed", "updated") if change[it]]
    return ", ".join(counts) or "none"


def _state(word: Answer | None) -> str:
    if word is None:
        return "absent"
    facts = [] if word["frequency"] is None else [f"frequency {word['frequency']}"]
    facts += ["hidden"] if word["hidden"] else []
    facts += [f"tag {tag}" for tag in word["tags"]]
    name = word["word"] if word["listed"] else "absent"
    return f"{name} ({', '.join(facts)})" if facts else str(name)


@command(app, "undo")
def undo(
    context: Context,
    number: Annotated[
        int | None, Argument(metavar="[NUMBER]", help="The change; else the newest in force.")
    ] = None,
    message: Message = None,
    dry_run: DryRun = False,
) -> None:
    """Take a change back. Repeat it to walk further back; undo an undo to redo."""
    context.only_looks = dry_run
    words = context.dictionary()
    answer = answers.about(words, words.undo(number, message=message, dry_run=dry_run))
    context.answer(answer, lambda _: _show_undo(context, answer, dry_run))


def _show_undo(context: Context, answer: Answer, dry_run: bool) -> Iterator[str]:
    undid, words = answer["undid"], f"Words: {_counts(answer)}."
    if dry_run:
        yield f"Nothing was stored. This would undo change {undid}. {words}"
    elif answer["change"] is None:
        yield f"Nothing of change {undid} could be taken back."
    else:
        where = {"dictionary": context.name, "location": context.db and redacted(context.db)}
        flags = [as_flag(name, value) for name, value in where.items() if value]
        redo = " ".join(["undo", str(answer["change"]), *flags])
        name = quoted(answer["dictionary"])
        yield f"Undid change {undid} to {name}. {words} `{redo}` brings it back."
    if kept := answer["kept"]:
        yield f"Kept {counted(len(kept), 'word')} that a later change touched: {some_of(kept)}."
