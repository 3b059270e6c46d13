"""Running an everyday command without Typer, which takes longer to import than they take to run.

Only a command line that is plainly right is taken. Help, and anything that might be a mistake,
is left to Typer, whose commands call the same functions.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ladderdb._cli import everyday
from ladderdb._cli.context import Context
from ladderdb._cli.flags import flag_for
from ladderdb._model.rules import RULES, Rule, rules_from

_TEXT = Rule("tag", "")
_WHERE = {"db": _TEXT, "dict": _TEXT, "json": Rule("switch", "")}

# Each command's function, and the options that it takes here besides those of `_WHERE`.
_COMMANDS: dict[tuple[str, ...], tuple[Callable[..., int | None], dict[str, Rule]]] = {
    ("solve",): (everyday.solve, {**RULES}),
    ("count",): (everyday.count, {**RULES}),
    ("neighbors",): (everyday.neighbors, {**RULES}),
    ("lookup",): (everyday.lookup, {}),
    ("puzzle", "hint"): (everyday.hint, {**RULES}),
    ("puzzle", "verify"): (everyday.verify, {**RULES, "start": _TEXT, "end": _TEXT}),
}


class Call(NamedTuple):
    function: Callable[..., int | None]
    context: Context
    arguments: list[Any]
    options: dict[str, Any]

    def run(self) -> int:
        with self.context:
            return self.function(self.context, *self.arguments, **self.options) or 0


def recognized(arguments: Sequence[str]) -> Call | None:
    name = tuple(arguments[: 2 if arguments[:1] == ["puzzle"] else 1])
    if name not in _COMMANDS:
        return None
    function, takes = _COMMANDS[name]
    try:
        words, options = _parsed(arguments[len(name) :], _WHERE | takes)
        # One query needs no cache, nor the time to import one.
        where = options.pop("db", None), options.pop("dict", None), options.pop("json", False)
        context = Context(*where, cache_mb=0)
        rules = {rule: options.pop(rule) for rule in RULES if rule in options}
        given = [rules_from(rules), *words] if takes else words
        inspect.signature(function).bind(context, *given, **options)
    except (KeyError, TypeError, ValueError):
        return None
    return Call(function, context, given, options)


def _parsed(arguments: Sequence[str], takes: dict[str, Rule]) -> tuple[list[Any], dict[str, Any]]:
    """Raises `KeyError` or `ValueError` at whatever is not plainly right."""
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
