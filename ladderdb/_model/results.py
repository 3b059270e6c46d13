"""What queries about a graph or its puzzles return. A plain `solve` does not import these."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ladderdb._model.rules import Rules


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
class Figures:
    """The size and connectedness of a word graph. An isolated word is also a component."""

    words: int
    edges: int
    components: int
    isolated: int
    largest_component: int


@dataclass(frozen=True, kw_only=True)
class Stats(Figures):
    """The figures of a dictionary, and of each word length in it."""

    by_length: Mapping[int, Figures]


@dataclass(frozen=True, kw_only=True)
class Hub:
    """A word and how many neighbours it has."""

    word: str
    degree: int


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
