"""`Snapshot`, a dictionary frozen in memory, and the `Queries` that it shares with `Dictionary`."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from ladderdb._api.games.export import ExportQueries
from ladderdb._api.games.play import PlayQueries
from ladderdb._api.graphs import GraphQueries
from ladderdb._api.queries import LadderQueries, WordQueries
from ladderdb._model.results import Ladder
from ladderdb._model.rules import Rules
from ladderdb._search.index import Index

if TYPE_CHECKING:
    from ladderdb._search import batch


class Queries(LadderQueries, WordQueries, ExportQueries, PlayQueries, GraphQueries):
    """Everything that can be asked of a dictionary or of a snapshot."""


class Snapshot(Queries):
    """The queries of a `Dictionary`, with the same answers, from memory.

    Get one from `Dictionary.snapshot`. It never changes, outlives its database, and may be
    shared between threads or pickled for other processes.
    """

    def __init__(self, index: Index) -> None:
        self.name = index.name
        self._index = index
        self._last_solver: batch.QuickSolver | None = None

    def __reduce__(self) -> tuple[type[Snapshot], tuple[Index]]:
        return Snapshot, (self._index,)

    def _reading(self, expected: int | None = None) -> AbstractContextManager[Index]:
        return nullcontext(self._index)

    def _solve_quickly(self, start: str, end: str, rules: Rules) -> Ladder | None:
        if rules.timeout is not None:
            return None
        solver = self._last_solver
        if solver is None or (solver.rules is not rules and solver.rules != rules):
            from ladderdb._search import batch

            solver = self._last_solver = batch.QuickSolver(self._index, rules)
        return solver.solve(start, end)

    def __repr__(self) -> str:
        return f"<Snapshot of {self.name!r}>"
