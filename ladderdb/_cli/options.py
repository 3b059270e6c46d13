"""The flags that many commands share, and the decorator that gives them to a command."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ladderdb._cli.context import Context
from ladderdb._model.rules import CHANGE_ONLY, CLASSIC, Rules, split_at_commas

Start = Annotated[str, Argument(metavar="START", help="The first word.")]
End = Annotated[str, Argument(metavar="END", help="The last word.")]
OneWord = Annotated[str, Argument(metavar="WORD")]
Length = Annotated[int | None, Option(metavar="N", help="Only words of so many letters.")]
Limit = Annotated[int, Option(metavar="N", help="The most results to give; 0 for all.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
]


def _flag(
    kind: Any, default: object, flag: str, metavar: str | None, text: str
) -> tuple[Any, object]:
    return Annotated[kind, Option(flag, metavar=metavar, help=text, show_default=False)], default


_FLAGS = {
    "unlisted": _flag(
        str,
        "start",
        "--unlisted",
        "start|both|none",
        "Which ends may be unlisted; start by default.",
    ),
    "moves": _flag(
        list[str] | None,
        None,
        "--move",
        "M",
        "change (the default), resize or anagram. Repeatable.",
    ),
    "avoid": _flag(
        list[str] | None, None, "--avoid", "W", "Words to stay off. Repeat, or use commas."
    ),
    "top": _flag(int | None, None, "--top", "N", "Only the N commonest words."),
    "min_frequency": _flag(float | None, None, "--min-frequency", "F", "Only words this common."),
    "include_hidden": _flag(bool, False, "--include-hidden", None, "Offer hidden words too."),
    "max_steps": _flag(int | None, None, "--max-steps", "N", "No ladder longer than this."),
    "timeout": _flag(float | None, None, "--timeout", "SECONDS", "Give up after this long."),
    "db": _flag(
        str | None, None, "--db", "PATH|URL", "The database; else LADDERDB_DB, else the default."
    ),
    "dict": _flag(
        str | None, None, "--dict", "NAME", "The dictionary; else LADDERDB_DICT, else default."
    ),
    "json": _flag(bool, False, "--json", None, "Print one JSON object."),
}

WORD_RULES = ("avoid", "top", "min_frequency", "include_hidden", "timeout")
ALL_RULES = tuple(Rules.__dataclass_fields__)
RULE_FLAGS = {name: "--" + name.replace("_", "-") for name in ALL_RULES} | {"moves": "--move"}
ON_DICTIONARY = ("db", "dict", "json")
ON_DATABASE = ("db", "json")

Command = Callable[..., int | None]


def new_app(text: str | None = None) -> typer.Typer:
    # Plain help: Rich would read the [abc] of a pattern as markup.
    return typer.Typer(
        help=text,
        add_completion=False,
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
                given["rules"] = _rules(chosen)
            where = given.pop("db"), given.pop("dict", None), given.pop("json", False)
            with Context(*where) as context:
                return function(context, **given)

        own = inspect.signature(function).parameters.values()
        parameters = [p for p in own if p.name not in ("context", "rules")]
        for flag in (*rules, *on):
            annotation, default = _FLAGS[flag]
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(flag, kind, default=default, annotation=annotation))
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        app.command(name)(run)
        return function

    return register


def _rules(flags: dict[str, Any]) -> Rules:
    flags["avoid"] = split_at_commas(flags["avoid"] or ())
    if "moves" in flags:
        flags["moves"] = split_at_commas(flags["moves"]) if flags["moves"] else CHANGE_ONLY
    return Rules(**flags)


def flags_of(rules: Rules, names: Iterable[str]) -> list[str]:
    """The flags that would give some of these rules."""
    flags = []
    for name in names:
        flag = RULE_FLAGS[name]
        if (value := getattr(rules, name)) != getattr(CLASSIC, name):
            text = ",".join(value) if isinstance(value, tuple) else value
            flags.append(flag if value is True else f"{flag}={text}")
    return flags
