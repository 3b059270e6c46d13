"""Managing dictionaries, and the database that holds them."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.database import migrate as migrate_database
from ladderdb._cli import completion
from ladderdb._cli.context import Context
from ladderdb._cli.options import ON_DATABASE, Length, Yes, command, new_app
from ladderdb._cli.terminal import confirm, interactive, note, progress_bar, styled
from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted, printable, quoted

app = new_app()
db_app = new_app("Look after the database: check, back up, restore, upgrade.")

Name = Annotated[str, Argument(metavar="NAME", autocompletion=completion.dictionaries)]
Old = Annotated[str, Argument(metavar="OLD", autocompletion=completion.dictionaries)]
New = Annotated[str, Argument(metavar="NEW", autocompletion=completion.dictionaries)]
Path = Annotated[str, Argument(metavar="PATH")]


@command(app, "list", on=ON_DATABASE)
def list_dictionaries(context: Context) -> None:
    """List the dictionaries."""
    context.answer(answers.dictionaries(context.database()), _show_dictionaries)


def _show_dictionaries(answer: Answer) -> Iterator[str]:
    if not answer["dictionaries"]:
        note("There are no dictionaries yet. `ladderdb load` makes one.")
    width = max((len(info["name"]) for info in answer["dictionaries"]), default=0)
    for info in answer["dictionaries"]:
        letters = Letters(
            info["keep_case"], info["locale"], info["allow"], info["letters"], info["fold"]
        )
        extras = [
            info["language"] and f"language {info['language']}",
            info["frequencies"] and "frequencies",
            "" if letters == Letters() else letters.as_options(),
            *(f"tag {tag} ({words:,})" for tag, words in info["tags"].items()),
        ]
        about = styled(", ".join(filter(None, extras)), "faint")
        size = f"{info['words']:>11,} words"
        yield f"{info['name']:<{width}} {size}  {about}".rstrip()


@command(app, "stats")
def stats(context: Context, length: Length = None) -> None:
    """Show the words, edges and components of each length."""
    words = context.dictionary()
    context.answer(answers.about(words, words.stats(length=length)), show_stats)


@command(app, "rename", on=ON_DATABASE)
def rename(context: Context, old: Old, new: New) -> None:
    """Rename a dictionary."""
    context.database().rename(old, new)
    _done(context, f"Renamed {quoted(old)} to {quoted(new)}.", dictionary=new, was=old)


@command(app, "drop", on=ON_DATABASE)
def drop(context: Context, name: Name, yes: Yes = False) -> None:
    """Delete a dictionary."""
    database = context.database()
    size = database.dictionary(context.catalog().existing(name)).info().words
    confirm(f"Delete {quoted(name)} and its {counted(size, 'word')}?", yes=yes)
    database.drop(name)
    _done(context, f"Dropped {quoted(name)}.", dictionary=name, dropped=True)


@command(app, "diff", on=ON_DATABASE)
def diff(context: Context, old: Old, new: New) -> None:
    """List the words that NEW adds to OLD (+) and lacks (-)."""
    context.answer(asdict(context.database().diff(old, new)), _show_diff)


def _show_diff(answer: Answer) -> Iterator[str]:
    yield from (styled(f"+{word}", "good") for word in answer["added"])
    yield from (styled(f"-{word}", "bad") for word in answer["removed"])


@command(db_app, "info", on=ON_DATABASE)
def info(context: Context) -> None:
    """Show where the database is, and how large."""
    context.answer(asdict(context.unopened().info()), _show_info)


def _show_info(answer: Answer) -> Iterator[str]:
    shown = {**answer, "size": f"{answer['size'] / 1e6:,.1f} MB", "words": f"{answer['words']:,}"}
    return (f"{key:<13}{value}" for key, value in shown.items())


@command(db_app, "check", on=ON_DATABASE)
def check(context: Context) -> int:
    """Check the storage, and that the index agrees with the words."""
    context.only_looks = True
    with progress_bar() as progress:
        report = context.unopened().check(progress=progress)
    context.answer(asdict(report), lambda it: it["problems"] or ["No problems found."])
    return 0 if report.ok else 1


@command(db_app, "reindex")
def reindex(context: Context) -> None:
    """Rebuild the index of every dictionary, or of the one named by --dict."""
    with progress_bar() as progress:
        context.database().reindex(context.name, progress=progress)
    _done(context, "Rebuilt the index.", ok=True)


@command(db_app, "prune", on=ON_DATABASE)
def prune(
    context: Context,
    keep: Annotated[int, Option(metavar="N", help="How many changes each dictionary keeps.")],
) -> None:
    """Forget old changes, which can then not be undone. No word changes."""
    report = context.database().prune(keep=keep)
    _done(context, f"Forgot {counted(report.forgotten, 'change')}.", **asdict(report))


@command(db_app, "vacuum", on=ON_DATABASE)
def vacuum(context: Context) -> None:
    """Give back the space of dropped and replaced words."""
    database = context.database()
    was = database.info().size
    database.vacuum()
    now = database.info().size
    _done(
        context,
        f"The database went from {was / 1e6:,.1f} to {now / 1e6:,.1f} MB.",
        was=was,
        now=now,
    )


@command(db_app, "backup", on=ON_DATABASE)
def backup(
    context: Context,
    path: Path,
    force: Annotated[bool, Option("--force", help="Replace PATH if it exists.")] = False,
) -> None:
    """Copy every dictionary into a file, even while in use, and check the copy."""
    with progress_bar() as progress:
        context.unopened().backup(path, force=force, progress=progress)
    _done(context, f"Backed up to {printable(path)}.", path=path, size=os.path.getsize(path))


@command(db_app, "restore", on=ON_DATABASE)
def restore(context: Context, path: Path, yes: Yes = False) -> None:
    """Check a backup, then put it in place of every dictionary."""
    database = context.unopened()
    confirm(f"Replace every dictionary in {database.location} with {printable(path)}?", yes=yes)
    with progress_bar() as progress:
        database.restore(path, progress=progress)
    _done(context, f"Restored from {printable(path)}.", path=path)


@command(db_app, "migrate", on=ON_DATABASE)
def migrate(context: Context) -> None:
    """Create the schema, also in an application's database, or bring it up to date."""
    moved = migrate_database(context.db, notify=note)
    state = "was already" if moved.was == moved.now else "is now"
    _done(context, f"The schema {state} at revision {moved.now}.", **asdict(moved))


def _done(context: Context, sentence: str, **keys: object) -> None:
    context.answer(keys, lambda _: [sentence])


_COLUMNS = {
    "words": "words",
    "edges": "edges",
    "components": "components",
    "isolated": "isolated",
    "largest_component": "largest",
}
_BAR = 22
# A length's words: those in its largest component, the others with a neighbour, the isolated.
_SHADES = "█▒·"


def show_stats(stats: Answer) -> Iterator[str]:
    rows = {**stats["by_length"], "all": stats}
    widths = {key: max(len(title), len(f"{stats[key]:,}")) for key, title in _COLUMNS.items()}
    most = max((row["words"] for row in stats["by_length"].values()), default=0)
    yield styled("length" + "".join(f"  {_COLUMNS[k]:>{w}}" for k, w in widths.items()), "faint")
    for length, row in rows.items():
        line = f"{length:>6}" + "".join(f"  {row[key]:>{w},}" for key, w in widths.items())
        yield f"{line}  {_bar(row, most)}" if interactive() and row is not stats else line
    if interactive():
        yield styled(
            "{} largest component  {} other words with a neighbour  {} isolated", "faint"
        ).format(*_SHADES)


def _bar(row: Answer, most: int) -> str:
    linked = row["words"] - row["isolated"]
    ends = [
        round(_BAR * n / most)
        for n in (min(row["largest_component"], linked), linked, row["words"])
    ]
    parts = zip(_SHADES, [0, *ends], ends, strict=False)
    return styled("".join(shade * (end - start) for shade, start, end in parts), "bar")
