"""What every query stands on: one state of one dictionary."""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager

from ladderdb._search.index import Index


class Queryable(ABC):
    name: str

    @abstractmethod
    def _reading(self, expected: int | None = None) -> AbstractContextManager[Index]:
        """Hold the dictionary still. `expected` announces about so many searches to come."""

    def _refuse_own_file(self, file: object) -> None:  # noqa: B027
        """Keep a database's own file from being read or written as anything else."""
