"""The flags that many commands share, and how a Typer command is declared and run."""

import functools
import inspect
from collections.abc import Callable, Collection, Iterable
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ladderdb._cli import completion
from ladderdb._cli.context import Context
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import flag_for
from ladderdb._model.rules import (
    RULES,
    Rule,
    Rules,
    changed,
    rules_from,
)

Start = Annotated[str, Argument(metavar="START", help="The first word.")]
End = Annotated[str, Argument(metavar="END", help="The last word.")]
OneWord = Annotated[str, Argument(metavar="WORD")]
Length = Annotated[int | None, Option(metavar="N", help="Only words of so many letters.")]
Limit = Annotated[int, Option(metavar="N", help="The most results to give; 0 for all.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]
DryRun = Annotated[bool, Option("--dry-run", help="Report, but store nothing.")]
Message = Annotated[
    str | None, Option("--message", "-m", metavar="TEXT", help="A note for the history.")
]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
]


_TYPES: dict[str, Any] = {
    "choice": str | None,
    "choices": list[str] | None,
    "words": list[str] | None,
    "tag": str | None,
    "whole number": int | None,
    "number": float | None,
    "switch": bool,
}


def _flag(name: str, rule: Rule) -> inspect.Parameter:
    text = f"{rule.help} Repeat it, or use commas." if rule.repeats else rule.help
    offer = completion.tags if rule.kind == "tag" else completion.among(rule.choices)
    declared = Option(
        flag_for(name),
        metavar=rule.placeholder,
        help=text,
        show_default=False,
        autocompletion=offer,
    )
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if rule.kind == "switch" else None,
        annotation=Annotated[_TYPES[rule.kind], declared],
    )


def _where(
    *,
    db: Annotated[
        str | None,
        Option(metavar="PATH|URL", help="The database; else LADDERDB_DB, else the default."),
    ] = None,
    dict: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The dictionary; else LADDERDB_DICT, else default.",
            autocompletion=completion.dictionaries,
        ),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> Context:
    return Context(db, dict, json)


_FLAGS = {name: _flag(name, rule) for name, rule in RULES.items()}
_FLAGS |= inspect.signature(_where).parameters

ON_DICTIONARY = ("db", "dict", "json")
ON_DATABASE = ("db", "json")

Command = Callable[..., int | None]


def new_app(text: str | None = None, *, completes: bool = False) -> typer.Typer:
    # Plain help: Rich would read the [abc] of a pattern as markup.
    return typer.Typer(
        help=text,
        add_completion=completes,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def command(
    app: typer.Typer, name: str, rules: Iterable[str] = (), on: Iterable[str] = ON_DICTIONARY
) -> Callable[[Command], Command]:
    """Register a function as a Typer command. What it returns, if anything, is the exit code.

    Typer sees the shared flags named by `on` and `rules`. The function gets them gathered, as
    its parameters `context` and `rules`.
    """

    def register(function: Command) -> Command:
        @functools.wraps(function)
        def run(**given: Any) -> int | None:
            if chosen := {flag: given.pop(flag) for flag in rules}:
                given["rules"] = rules_from(chosen)
            with _where(**{flag: given.pop(flag) for flag in on}) as context:
                return function(context, **given)

        own = inspect.signature(function).parameters.values()
        parameters = [it for it in own if it.name not in ("context", "rules")]
        parameters += [_FLAGS[flag] for flag in (*rules, *on)]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        app.command(name)(run)
        return function

    return register


def flags_of(rules: Rules, names: Collection[str]) -> list[str]:
    """The arguments that would give some of these rules."""
    flags = []
    for name, value in changed(rules).items():
        if name in names:
            text = ",".join(value) if RULES[name].repeats else value
            flags.append(flag_for(name) if value is True else f"{flag_for(name)}={text}")
    return flags


def run_app(commands: Any, arguments: list[str]) -> int:
    """Run a Typer command, and return its exit code. Errors are left for `main` to report.

    Typer's own runner would exit 1 on a closed pipe or a crash, which reads as "no ladder".
    """
    try:
        with commands.make_context("ladderdb", arguments) as context:
            return commands.invoke(context) or 0
    except typer.Exit as stop:
        return stop.exit_code
    except SystemExit as stop:  # as Typer's own flags for completion end
        return int(stop.code or 0)
    except typer.TyperException as error:
        path = getattr(getattr(error, "ctx", None), "command_path", "ladderdb")
        said = error.format_message()
        stop_mark = "" if said.endswith((".", "?")) else "."
        raise InvalidInputError(f"{said}{stop_mark} See `{path} --help`.") from None
