"""What the scoring of a language model returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ladderdb._model.reports import Skipped


@dataclass(frozen=True, kw_only=True)
class Counts:
    """How many replies there were, and how many were right. The `optimal` are among the `valid`.

    The `marked` counts are the strict ones: they leave out a ladder that stood in prose. Each
    interval is the 95% Wilson interval of a share of the `answers`, from 0 to 1.
    """

    answers: int
    valid: int
    optimal: int
    marked_valid: int
    marked_optimal: int
    valid_interval: tuple[float, float]
    optimal_interval: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class ParScore(Counts):
    """The counts for the puzzles whose par is `steps`."""

    steps: int


@dataclass(frozen=True, kw_only=True)
class GroupScore(Counts):
    """The counts for the rows that have the value `group`, with the same parts as a `Score`."""

    group: Any
    by_steps: tuple[ParScore, ...]
    reasons: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Score(Counts):
    """How a language model did.

    `reasons` counts the invalid replies by their verdicts' reasons, commonest first. `groups` is
    empty unless the score was asked for `by` a key. `fingerprint` names the dictionary's words, and
    is `None` for a snapshot of only some lengths. `skips` has an entry for each row that was not
    counted, since it is no puzzle or has no reply.
    """

    by_steps: tuple[ParScore, ...]
    reasons: dict[str, int]
    groups: tuple[GroupScore, ...]
    fingerprint: str | None
    skips: tuple[Skipped, ...]
    notes: tuple[str, ...]
