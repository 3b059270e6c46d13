"""The rules that a query is answered under."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ladderdb._model import checks
from ladderdb._model.errors import InvalidInputError

UNLISTED = ("start", "both", "none")
MOVES = ("change", "resize", "anagram")
COSTS = ("steps", "rarity", "alphabet")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What a ladder may do. The defaults are the classic game.

    Attributes:
        unlisted: Which ends may be missing from the dictionary: `start`, `both` or `none`.
        moves: Any of `change` (one letter), `resize` (add or remove one) and `anagram`.
        avoid: Words to stay off.
        top: Keep to this many of the commonest words, with ties at the cut. Ends are exempt.
        min_frequency: Keep to words at least this common. Ends are exempt.
        include_hidden: Let hidden words be offered.
        max_steps: The longest ladder to accept.
        timeout: Seconds after which the query raises `GaveUpError`.
    """

    unlisted: str = "start"
    moves: Collection[str] = ("change",)
    avoid: Collection[str] = ()
    top: int | None = None
    min_frequency: float | None = None
    include_hidden: bool = False
    max_steps: int | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        checks.choice("--unlisted", self.unlisted, UNLISTED)
        moves = {checks.choice("--move", m, MOVES) for m in checks.strings("moves", self.moves)}
        if not moves:
            raise InvalidInputError(f"Allow at least one move: {', '.join(MOVES)}.")
        checks.switches(include_hidden=self.include_hidden)
        timeout = _number("--timeout", self.timeout)
        if timeout is not None and timeout < 0:
            raise InvalidInputError("--timeout cannot be negative. Give it in seconds.")
        # Copies, so that the rules stay frozen and equal rules compare equal.
        for field, value in {
            "moves": tuple(move for move in MOVES if move in moves),
            "avoid": tuple(sorted(set(checks.strings("avoid", self.avoid)))),
            "min_frequency": _number("--min-frequency", self.min_frequency),
            "timeout": timeout,
            "top": checks.optional_whole_number("--top", self.top, 1),
            "max_steps": checks.optional_whole_number("--max-steps", self.max_steps, 0),
        }.items():
            object.__setattr__(self, field, value)


def _number(flag: str, value: object) -> float | None:
    return None if value is None else checks.finite_number(flag, value)


CLASSIC = Rules()
CHANGE_ONLY = CLASSIC.moves


def split_at_commas(values: Iterable[str]) -> list[str]:
    """Moves and words to avoid may be repeated, or given with commas between."""
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def checked_rules(rules: object) -> Rules:
    if rules is None:
        return CLASSIC
    if not isinstance(rules, Rules):
        raise InvalidInputError(f"rules must be a ladderdb.Rules, not {type(rules).__name__}.")
    return rules
