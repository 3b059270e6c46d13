"""The Typer application."""

import os
from functools import cache
from typing import Annotated, Any

import typer
from typer.completion import shell_complete

import ladderdb
from ladderdb._cli.commands import (
    admin,
    batch,
    edits,
    graph,
    load,
    play,
    puzzle,
    puzzle_export,
    queries,
    serve,
    shell,
)
from ladderdb._cli.options import new_app, run_app
from ladderdb._games.judging.separators import ARROWS

# The shell sets this when it asks for completions.
_COMPLETE = "_LADDERDB_COMPLETE"
_GROUPS = (["puzzle"], ["graph"], ["db"])

app = new_app(
    "Word ladders from a dictionary that you load once. Try: ladderdb solve cold warm",
    completes=True,
)
for module in (queries, batch, shell, load, edits, admin, serve):
    app.add_typer(module.app)
puzzle.app.add_typer(puzzle_export.app)
puzzle.app.add_typer(play.app)
app.add_typer(puzzle.app, name="puzzle")
app.add_typer(graph.app, name="graph")
app.add_typer(admin.db_app, name="db")


def _version(asked: bool) -> None:
    if asked:
        print(f"ladderdb {ladderdb.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@cache
def _commands() -> Any:
    return typer.main.get_command(app)


def run(arguments: list[str]) -> int:
    commands = _commands()
    if instruction := os.environ.get(_COMPLETE):
        return shell_complete(commands, {}, "ladderdb", _COMPLETE, instruction)
    if arguments in ([], *_GROUPS):
        arguments = [*arguments, "--help"]
    arguments = _shared_flags_last(arguments)
    if arguments[:2] == ["puzzle", "verify"]:
        # An arrow between two words of a ladder is no flag.
        arguments = [f" {it}" if it.startswith(ARROWS) else it for it in arguments]
    return run_app(commands, arguments)


def _shared_flags_last(arguments: list[str]) -> list[str]:
    """Let `ladderdb --db words.db solve ...` work too, as in a shell alias."""
    at = 0
    while at < len(arguments) and arguments[at].partition("=")[0] in ("--db", "--dict", "--json"):
        at += 2 if arguments[at] in ("--db", "--dict") else 1
    name = at + (2 if arguments[at : at + 1] in _GROUPS else 1)
    return [*arguments[at:name], *arguments[:at], *arguments[name:]]
