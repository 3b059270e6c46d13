"""Where a frequency stands among all of a dictionary's frequencies."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable


class Ranking:
    """Built from each distinct frequency and its number of words, rarest first."""

    def __init__(self, counts: Iterable[tuple[float, int]]) -> None:
        self._values = array("d")
        self._rarer = array("q", [0])
        for value, words in counts:
            self._values.append(value)
            self._rarer.append(self._rarer[-1] + words)

    def floor(self, top: int) -> float | None:
        """The frequency of the `top`-th commonest word.

        `None` when the cut falls among the words without one: they all tie, so all stay.
        """
        spare = self._rarer[-1] - top
        return None if spare < 0 else self._values[bisect_right(self._rarer, spare) - 1]

    def rarity(self, frequency: float | None) -> float:
        """From 0 for the commonest word to 1 for a word without a frequency.

        Frequencies come as counts, scores or ranks. Rank alone flattens the head of a list of
        counts, and the value alone flattens a list of ranks, so this is the mean of both.
        """
        if frequency is None:
            return 1.0
        total, least, most = self._rarer[-1], self._values[0], self._values[-1]
        commoner = total - self._rarer[bisect_left(self._values, frequency) + 1]
        # Halved, since the span of two finite numbers can overflow.
        span = math.log1p(most / 2 - least / 2)
        by_value = 1 - math.log1p(frequency / 2 - least / 2) / span if span else 0.0
        return (commoner / total + by_value) / 2


def commonness(frequency: float | None) -> float:
    """A sort key: a word without a frequency is rarer than any with one."""
    return -math.inf if frequency is None else frequency


def as_given(frequency: float | None) -> float | None:
    """Frequencies are stored as floats, and whole ones go back out as integers."""
    if frequency is not None and frequency.is_integer() and abs(frequency) <= 2**53:
        return int(frequency)
    return frequency
