"""Runs a Typer command, keeping its errors and its exit for us to handle."""

from __future__ import annotations

from typing import Any

import typer

from ladderdb._model.errors import InvalidInputError


def run_app(commands: Any, arguments: list[str]) -> int:
    """Typer's own runner would exit 1 on a closed pipe or a crash, which reads as "no ladder"."""
    try:
        with commands.make_context("ladderdb", arguments) as context:
            return commands.invoke(context) or 0
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        path = getattr(getattr(error, "ctx", None), "command_path", "ladderdb")
        said = error.format_message()
        stop_mark = "" if said.endswith((".", "?")) else "."
        raise InvalidInputError(f"{said}{stop_mark} See `{path} --help`.") from None
