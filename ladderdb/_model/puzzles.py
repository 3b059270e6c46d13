"""A puzzle, a schedule of them, and what an audit finds wrong with one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ladderdb._model.rules import Rules


@dataclass(frozen=True, kw_only=True)
class Puzzle:
    """Two ends, their par (`steps`), and a solution that is fit to show.

    `count` is the number of ladders that make par, over every word a player may type. `date`
    is the day that it is set for, as YYYY-MM-DD.
    """

    start: str
    end: str
    steps: int
    solution: tuple[str, ...]
    count: int
    difficulty: float
    rules: Rules
    date: str | None = None


@dataclass(frozen=True, kw_only=True)
class PuzzleChange:
    """A published puzzle that the dictionary no longer bears out. `was` and `now` are its par.

    `reason` is `end_removed`, `no_ladder`, `shorter`, `longer`, `end_hidden`,
    `solution_broken` or `not_unique`.
    """

    start: str
    end: str
    was: int
    now: int | None
    reason: str


_REASONS = {
    "end_removed": "one of its ends is no longer in the dictionary",
    "no_ladder": "it can no longer be solved",
    "shorter": "par fell from {was} to {now}",
    "longer": "par rose from {was} to {now}",
    "end_hidden": "one of its ends is hidden",
    "solution_broken": "its solution no longer holds: a word of it was removed, hidden or edited",
    "not_unique": "it has gained a second solution",
}


def described(change: PuzzleChange) -> str:
    """What is wrong with the puzzle, as a clause for people."""
    return _REASONS[change.reason].format(was=change.was, now=change.now)


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """Dated puzzles. It can be iterated, and given wherever a file of puzzles is wanted.

    `relaxed` names the rules that gave way for want of pairs: `shared_steps`, `end_words` or
    `pairs`. After a repair, `repaired` says what was wrong with each puzzle that was mended.
    """

    puzzles: tuple[Puzzle, ...]
    relaxed: tuple[str, ...] = ()
    repaired: tuple[PuzzleChange, ...] = ()
    _document: Mapping[str, Any] = field(repr=False, compare=False)

    def __iter__(self) -> Iterator[Puzzle]:
        return iter(self.puzzles)

    def __len__(self) -> int:
        return len(self.puzzles)

    def __getitem__(self, at: int) -> Puzzle:
        return self.puzzles[at]
