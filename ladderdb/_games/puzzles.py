"""A puzzle, a schedule of them, and what an audit or an edit says of one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ladderdb._model.rules import Rules


@dataclass(frozen=True, kw_only=True)
class Puzzle:
    """Two ends, their par (`steps`), and a solution that is fit to show.

    `count` is the number of ladders that make par, over every word a player may type. `date`
    is the day that it is set for, as YYYY-MM-DD. A `pinned` pair is an editor's choice. An
    `authored` solution was written by hand and need not be shortest, so `steps` is its own length.
    """

    start: str
    end: str
    steps: int
    solution: tuple[str, ...]
    count: int
    difficulty: float
    rules: Rules
    date: str | None = None
    pinned: bool = False
    authored: bool = False


class Puzzles(list[Puzzle]):
    """A list of puzzles. `unused` holds the words to feature that are unlisted or fit no puzzle."""

    # Whether it is a uniform sample, whose solutions may show any word that is not hidden.
    _uniform = False

    def __init__(self, puzzles: Iterable[Puzzle] = (), unused: Iterable[str] = ()) -> None:
        super().__init__(puzzles)
        self.unused = tuple(unused)


@dataclass(frozen=True, kw_only=True)
class PuzzleChange:
    """A puzzle that no longer holds in the dictionary. `was` and `now` are its par.

    `reason` is `end_removed`, `no_ladder`, `shorter`, `longer`, `end_hidden`, `end_untagged`,
    `solution_broken` or `not_unique`, and `message` says it to a person.
    """

    start: str
    end: str
    was: int
    now: int | None
    reason: str
    date: str | None = None
    message: str = ""


class Audit(list[PuzzleChange]):
    """A list of the broken puzzles.

    `published` holds the days that no longer hold but have been played, and so stay as they are.
    `notes` mention the days that are missing, and the pairs that are set twice.
    """

    published: tuple[PuzzleChange, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class DayChange:
    """What an edit did to one puzzle of a file. `was` is `None` on a day that had none."""

    date: str | None
    was: Puzzle | None
    now: Puzzle


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """Dated puzzles. It can be iterated, and given wherever a file of puzzles is wanted.

    `relaxed` names the rules that gave way: `shared_steps`, `end_words` or `pairs`. After an edit,
    `changed` says which days changed, from what to what. After a repair, `repaired` says what was
    wrong with each of those, in the same order.
    """

    puzzles: tuple[Puzzle, ...]
    relaxed: tuple[str, ...] = ()
    repaired: tuple[PuzzleChange, ...] = ()
    changed: tuple[DayChange, ...] = ()
    _document: Mapping[str, Any] = field(repr=False, compare=False)

    def __iter__(self) -> Iterator[Puzzle]:
        return iter(self.puzzles)

    def __len__(self) -> int:
        return len(self.puzzles)

    def __getitem__(self, at: int) -> Puzzle:
        return self.puzzles[at]
