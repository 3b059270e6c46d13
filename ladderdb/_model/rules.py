"""The rules that a query is answered under.

Each is declared once, as a field of `Rules`. Its checks, its flag, its HTTP parameter, its place
in the OpenAPI description and its JSON key all follow from that declaration.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, get_args

from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option

Unlisted = Literal["start", "both", "none"]
Move = Literal["change", "resize", "anagram"]
Cost = Literal["steps", "rarity", "alphabet"]
UNLISTED: tuple[Unlisted, ...] = get_args(Unlisted)
MOVES: tuple[Move, ...] = get_args(Move)
COSTS: tuple[Cost, ...] = get_args(Cost)

Kind = Literal["choice", "choices", "words", "tag", "whole number", "number", "switch"]


class Rule(NamedTuple):
    """What every front end needs to know of one rule."""

    kind: Kind
    help: str
    # What stands for its value in the shell's help.
    placeholder: str | None = None
    choices: tuple[str, ...] = ()
    least: int | None = None
    # Whether it concerns ladders only, and so means nothing to `match` or the graph commands.
    ladders_only: bool = False
    # Whether giving it takes ladders away, so that it can be the reason why there is none.
    narrows: bool = False

    @property
    def repeats(self) -> bool:
        """Whether it takes several values, given one by one or with commas between."""
        return self.kind in ("choices", "words")


def _rule(default: object, *declared: Any, **more: Any) -> Any:
    return field(default=default, metadata={"rule": Rule(*declared, **more)})


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What a ladder may do. The defaults are the classic game.

    Attributes:
        unlisted: Which ends may be missing from the dictionary: `start`, `both` or `none`.
        moves: Any of `change` (one letter), `resize` (add or remove one) and `anagram`.
        avoid: Words to stay off.
        top: Keep to this many of the commonest words, with ties at the cut. Ends are exempt.
        min_frequency: Keep to words at least this common. Ends are exempt.
        within: Keep to words with this tag. Ends are exempt.
        include_hidden: Let hidden words be offered.
        max_steps: The longest ladder to accept.
        timeout: Seconds after which the query raises `GaveUpError`.
    """

    unlisted: Unlisted = _rule(
        "start",
        "choice",
        "Which ends may be unlisted; start by default.",
        "start|both|none",
        choices=UNLISTED,
        ladders_only=True,
    )
    moves: Collection[Move] = _rule(
        ("change",),
        "choices",
        "The moves allowed: change (the default), resize or anagram.",
        "M",
        choices=MOVES,
        ladders_only=True,
    )
    avoid: Collection[str] = _rule((), "words", "Words to stay off.", "W", narrows=True)
    top: int | None = _rule(
        None, "whole number", "Only so many of the commonest words.", "N", least=1, narrows=True
    )
    min_frequency: float | None = _rule(
        None, "number", "Only words this common.", "F", narrows=True
    )
    within: str | None = _rule(None, "tag", "Only words with this tag.", "TAG", narrows=True)
    include_hidden: bool = _rule(False, "switch", "Offer hidden words too.")
    max_steps: int | None = _rule(
        None,
        "whole number",
        "No ladder longer than this.",
        "N",
        least=0,
        ladders_only=True,
        narrows=True,
    )
    timeout: float | None = _rule(
        None, "number", "Give up after so many seconds.", "SECONDS", least=0
    )

    def __post_init__(self) -> None:
        for name, rule in RULES.items():
            value = getattr(self, name)
            if value is not _DEFAULTS[name]:
                object.__setattr__(self, name, _checked(name, rule, value))


RULES: Mapping[str, Rule] = {it.name: it.metadata["rule"] for it in fields(Rules)}
_DEFAULTS = {it.name: it.default for it in fields(Rules)}

ALL_RULES = tuple(RULES)
WORD_RULES = tuple(name for name, rule in RULES.items() if not rule.ladders_only)


def _checked(name: str, rule: Rule, value: Any) -> object:
    """A rule's value, checked. Collections become ordered tuples, so equal rules compare equal."""
    match rule.kind:
        case "choice":
            return validation.choice(name, value, rule.choices)
        case "choices":
            chosen = {
                validation.choice(name, it, rule.choices) for it in validation.strings(name, value)
            }
            if not chosen:
                raise InvalidInputError(
                    f"{option(name)} needs at least one of {', '.join(rule.choices)}."
                )
            return tuple(it for it in rule.choices if it in chosen)
        case "words":
            return tuple(sorted(set(validation.strings(name, value))))
        case "tag":
            return validation.tag_name(value)
        case "whole number":
            return validation.whole_number(name, value, rule.least or 0)
        case "number":
            return validation.finite_number(option(name), value, rule.least)
        case "switch":
            validation.switches(**{name: value})
            return value


CLASSIC = Rules()
CHANGE_ONLY = CLASSIC.moves


def rules_from(typed: Mapping[str, Any]) -> Rules:
    """The rules that flags or parameters give. `None` is one that was left out."""
    given = {name: value for name, value in typed.items() if value is not None}
    for name, values in given.items():
        if RULES[name].repeats:
            given[name] = split_at_commas(values)
    return Rules(**given) if given else CLASSIC


def split_at_commas(values: Iterable[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def changed(rules: Rules) -> dict[str, Any]:
    """Those of the rules that differ from the classic game's."""
    return {it: getattr(rules, it) for it in RULES if getattr(rules, it) != _DEFAULTS[it]}


def checked_rules(rules: object) -> Rules:
    if rules is None:
        return CLASSIC
    if not isinstance(rules, Rules):
        raise InvalidInputError(f"rules must be a ladderdb.Rules, not {type(rules).__name__}.")
    return rules
