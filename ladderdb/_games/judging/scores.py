"""What the scoring of a language model returns."""

from __future__ import annotations

from dataclasses import dataclass

from ladderdb._model.reports import Skipped


@dataclass(frozen=True, kw_only=True)
class ParScore:
    """How many replies there were to the puzzles of one par, and how many were right."""

    steps: int
    answers: int
    valid: int
    optimal: int


@dataclass(frozen=True, kw_only=True)
class Score:
    """How a language model did. The `optimal` replies are among the `valid` ones.

    `reasons` counts the invalid replies by their verdicts' reasons, commonest first. `skips` has
    an entry for each row that was not counted, since it is no puzzle or has no reply.
    """

    answers: int
    valid: int
    optimal: int
    by_steps: tuple[ParScore, ...]
    reasons: dict[str, int]
    skips: tuple[Skipped, ...]
    notes: tuple[str, ...]
