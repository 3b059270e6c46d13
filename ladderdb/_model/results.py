"""What the questions about words and ladders return."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Ladder:
    """One ladder.

    `moves` names the move of each step. `cost` is the steps, unless another cost was asked
    for. `unlisted` holds the ends that are not in the dictionary.
    """

    words: tuple[str, ...]
    moves: tuple[str, ...]
    cost: int
    unlisted: tuple[str, ...]

    @property
    def start(self) -> str:
        return self.words[0]

    @property
    def end(self) -> str:
        return self.words[-1]

    @property
    def steps(self) -> int:
        return len(self.moves)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __str__(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True, kw_only=True)
class LadderGraph:
    """All `count` shortest ladders at once: the words at each step, and the moves between."""

    start: str
    end: str
    steps: int
    count: int
    levels: tuple[tuple[str, ...], ...]
    edges: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Word:
    """A word as the dictionary holds it.

    `spellings` are those that it was listed under, commonest first. There are several only where
    the dictionary folds, as for `côté`, `côte` and `cote`.
    """

    word: str
    frequency: float | None
    hidden: bool
    tags: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
