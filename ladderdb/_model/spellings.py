"""The listed spellings of a word in a dictionary that folds, each with its own frequency."""

from __future__ import annotations

import math
from collections.abc import Mapping

Spellings = Mapping[str, float | None]


def commonest_first(spellings: Spellings) -> dict[str, float | None]:
    """Sort spellings by falling frequency, then alphabetically. Answers show the first."""

    def rank(spelling: str) -> tuple[float, str]:
        frequency = spellings[spelling]
        return math.inf if frequency is None else -frequency, spelling

    return {spelling: spellings[spelling] for spelling in sorted(spellings, key=rank)}


def packed(word: str, spellings: Spellings) -> str | None:
    """Spellings as text for a word's row: a line each, with a tab before the frequency.

    `None` stands for the usual case, in which the word is its own and only spelling.
    """
    if len(spellings) == 1 and word in spellings:
        return None
    return "\n".join(
        f"{spelling}\t{'' if frequency is None else float(frequency)}"
        for spelling, frequency in commonest_first(spellings).items()
    )


def unpacked(word: str, frequency: float | None, text: str | None) -> dict[str, float | None]:
    if text is None:
        return {word: frequency}
    lines = (line.split("\t") for line in text.split("\n"))
    return {spelling: float(number) if number else None for spelling, number in lines}


def shown(text: str) -> str:
    """The spelling that answers show, from packed ones."""
    return text.partition("\t")[0]
