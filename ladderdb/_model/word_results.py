"""What `lookup`, `hint` and `verify` return.

They stand apart from the other results, since each dataclass adds to a command's start-up.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Word:
    """A word as the dictionary holds it."""

    word: str
    frequency: float | None
    hidden: bool
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Hint:
    """The word to play next (`None` at the end), and the steps left from the current word."""

    next: str | None
    steps_left: int


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The judgement on a player's ladder.

    For an invalid one, `position` is its first bad word, from 0, and `reason` is
    `unknown_word`, `avoided`, `no_move`, `wrong_start` or `wrong_end`. `message` says it for
    people.
    """

    valid: bool
    optimal: bool
    steps: int
    shortest_steps: int | None
    position: int | None
    reason: str | None
    message: str
