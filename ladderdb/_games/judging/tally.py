"""Counting verdicts, in all, by par and by group."""

from __future__ import annotations

import json
import math
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from ladderdb._games.judging.scores import GroupScore, ParScore
from ladderdb._games.judging.verdicts import Verdict

# 95% of a normal distribution lies within so many standard deviations of its mean.
_Z = 1.959963984540054


class _Outcome(NamedTuple):
    par: int
    reason: str | None
    optimal: bool
    marked: bool | None


class Tally:
    """How many verdicts there have been of each kind, in each group."""

    def __init__(self) -> None:
        # Groups are told apart by their JSON, since a list has no hash, and 1 equals true.
        self._groups: dict[str, tuple[object, Counter[_Outcome]]] = {}

    def __bool__(self) -> bool:
        return bool(self._groups)

    def add(self, group: object, par: int, verdict: Verdict) -> None:
        name = repr(group) if isinstance(group, str | None) else json.dumps(group, default=str)
        if name not in self._groups:
            self._groups[name] = group, Counter()
        self._groups[name][1][_Outcome(par, verdict.reason, verdict.optimal, verdict.marked)] += 1

    def in_all(self) -> dict[str, Any]:
        """The fields that a `Score` shares with a `GroupScore`."""
        total = Counter[_Outcome]()
        for _, outcomes in self._groups.values():
            total.update(outcomes)
        return _in_detail(total)

    def groups(self) -> tuple[GroupScore, ...]:
        """In the order in which they first came."""
        return tuple(GroupScore(group=it, **_in_detail(each)) for it, each in self._groups.values())


def _in_detail(outcomes: Counter[_Outcome]) -> dict[str, Any]:
    by_par = defaultdict[int, Counter[_Outcome]](Counter)
    reasons = Counter[str]()
    for outcome, count in outcomes.items():
        by_par[outcome.par][outcome] = count
        if outcome.reason:
            reasons[outcome.reason] += count
    return {
        **_counts(outcomes),
        "by_steps": tuple(ParScore(steps=par, **_counts(by_par[par])) for par in sorted(by_par)),
        "reasons": dict(sorted(reasons.items(), key=lambda it: (-it[1], it[0]))),
    }


def _counts(outcomes: Counter[_Outcome]) -> dict[str, Any]:
    valid = Counter({it: count for it, count in outcomes.items() if it.reason is None})
    optimal = Counter({it: count for it, count in valid.items() if it.optimal})
    return {
        "answers": outcomes.total(),
        "valid": valid.total(),
        "optimal": optimal.total(),
        "marked_valid": sum(count for it, count in valid.items() if it.marked),
        "marked_optimal": sum(count for it, count in optimal.items() if it.marked),
        "valid_interval": _wilson(valid.total(), outcomes.total()),
        "optimal_interval": _wilson(optimal.total(), outcomes.total()),
    }


def _wilson(right: int, answers: int) -> tuple[float, float]:
    """Wilson's score interval. Unlike the normal one, it holds for few answers and near 0 or 1."""
    middle = right + _Z**2 / 2
    reach = _Z * math.sqrt(right * (answers - right) / answers + _Z**2 / 4)
    low, high = ((middle + it) / (answers + _Z**2) for it in (-reach, reach))
    # Rounding must not move a bound off 0 or 1.
    return low if right else 0.0, high if right < answers else 1.0
