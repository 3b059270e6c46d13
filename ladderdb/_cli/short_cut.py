"""Running an everyday command without Typer, which takes longer to import than they take to run.

Only a command line that is plainly right is taken. Help, and anything that might be a mistake,
is left to Typer, whose commands call the same functions.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ladderdb._cli import play, queries
from ladderdb._cli.context import Context
from ladderdb._model.messages import flag_for
from ladderdb._model.rules import RULES, Rule, rules_from

# A value that is passed on as it was typed, as a tag is.
_TEXT = Rule("tag", "")
_WHERE = {"db": _TEXT, "dict": _TEXT, "json": Rule("switch", "")}


class _Command(NamedTuple):
    """A command, how many words it takes (`None` for any), and its options besides `_WHERE`."""

    function: Callable[..., int | None]
    words: int | None
    options: Mapping[str, Rule]


_COMMANDS = {
    "solve": _Command(queries.solve, 2, RULES),
    "count": _Command(queries.count, 2, RULES),
    "neighbors": _Command(queries.neighbors, 1, RULES),
    "lookup": _Command(queries.lookup, 1, {}),
    "puzzle hint": _Command(play.hint, 2, RULES),
    "puzzle verify": _Command(
        play.verify, None, {**RULES, "start": _TEXT, "end": _TEXT, "reply": _TEXT}
    ),
}


def recognized(arguments: list[str]) -> Callable[[], int] | None:
    """A function that runs the command and returns its exit code, or None to leave it to Typer."""
    name = next((it for it in _COMMANDS if arguments[: len(it.split())] == it.split()), None)
    if name is None:
        return None
    command = _COMMANDS[name]
    try:
        words, options = _parsed(arguments[len(name.split()) :], {**_WHERE, **command.options})
        rules = rules_from({rule: options.pop(rule) for rule in RULES if rule in options})
    except (KeyError, ValueError):
        return None
    if command.words not in (None, len(words)):
        return None

    def run() -> int:
        where = options.pop("db", None), options.pop("dict", None), options.pop("json", False)
        given = [rules, *words] if command.options else words
        # One query needs no cache, nor the time to import one.
        with Context(*where, cache_mb=0) as context:
            return command.function(context, *given, **options) or 0

    return run


def _parsed(arguments: Sequence[str], takes: dict[str, Rule]) -> tuple[list[Any], dict[str, Any]]:
    """The words and the options. Whatever is not plainly right is a `KeyError` or `ValueError`."""
    names = {flag_for(name): name for name in takes}
    words: list[Any] = []
    options: dict[str, Any] = {}
    rest = iter(arguments)
    for argument in rest:
        if not argument.startswith("-"):
            words.append(argument)
            continue
        flag, equals, text = argument.partition("=")
        name = names[flag]
        rule = takes[name]
        if rule.kind == "switch" and not equals:
            options[name] = True
            continue
        text = text if equals else next(rest, "")
        if rule.kind == "switch" or text[:1] in ("", "-"):
            raise ValueError(argument)
        value = _value(rule, text)
        options[name] = [*options.get(name, ()), value] if rule.repeats else value
    return words, options


def _value(rule: Rule, text: str) -> object:
    if rule.kind not in ("whole number", "number"):
        return text
    # Python reads more as a number than Typer does, such as the digits of other scripts.
    if not (text.isascii() and text.replace(".", "", 1).isdigit() and len(text) < 20):
        raise ValueError(text)
    return int(text) if rule.kind == "whole number" else float(text)
