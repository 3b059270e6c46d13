"""A dictionary frozen in memory."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext

from ladderdb._api.queries.games import GameQueries
from ladderdb._api.queries.graphs import GraphQueries
from ladderdb._api.queries.ladders import LadderQueries
from ladderdb._api.queries.words import WordQueries
from ladderdb._search.index import Index


class Queries(LadderQueries, WordQueries, GameQueries, GraphQueries):
    """Everything that can be asked of a dictionary or of a snapshot."""


class Snapshot(Queries):
    """The queries of a `Dictionary`, with the same answers, from memory.

    Get one from `Dictionary.snapshot`. It never changes, outlives its database, and may be
    shared between threads.
    """

    def __init__(self, index: Index) -> None:
        self.name = index.name
        self._held = nullcontext(index)

    def _reading(self, expected: int | None = None) -> AbstractContextManager[Index]:
        return self._held

    def __repr__(self) -> str:
        return f"<Snapshot of {self.name!r}>"
