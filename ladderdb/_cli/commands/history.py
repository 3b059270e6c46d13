"""history and undo."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.edits import HISTORY_LIMIT
from ladderdb._cli.context import Context
from ladderdb._cli.flags import as_flag
from ladderdb._cli.options import DryRun, Limit, Message, command, new_app
from ladderdb._cli.terminal import interactive, note, one_a_line, some_of, styled
from ladderdb._model.messages import counted, printable, quoted, redacted

app = new_app()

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
