"""Runs the statements of a query, on a connection that is inside a transaction."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from ladderdb._search.deadline import Deadline
from ladderdb._store import statements
from ladderdb._store.backend import Backend, Driver
from ladderdb._store.statements import Statement


class DictionaryKey(NamedTuple):
    """What names one state of one dictionary."""

    id: int
    name: str
    revision: str


class Found(NamedTuple):
    """A dictionary, if there is one of that name, and the schema that it is stored under."""

    schema_revision: str | None
    key: DictionaryKey | None


class Reader:
    def __init__(self, backend: Backend, driver: Driver) -> None:
        self.backend = backend
        self.driver = driver
        self._deadline: Deadline | None = None

    def stop_at(self, deadline: Deadline) -> None:
        """From now on, a statement that outlasts `deadline` gives up."""
        self._deadline = deadline

    def rows(self, statement: Statement, **parameters: object) -> list[Any]:
        if self._deadline:
            self._deadline.check()
        rows: list[Any] = self._execute(statement, parameters).fetchall()
        return rows

    def each_row(self, statement: Statement, **parameters: object) -> Iterable[Any]:
        """The rows, fetched as they are used."""
        rows: Iterable[Any] = self._execute(statement, parameters)
        return rows

    def _execute(self, statement: Statement, parameters: dict[str, object]) -> Any:
        return self.driver.execute(self.backend.sql(statement), parameters)

    def schema_revision(self) -> str | None:
        rows = self.rows(statements.SCHEMA_REVISION)
        return str(rows[0][0]) if rows else None

    def find(self, name: str) -> Found:
        for schema, number, revision in self.rows(statements.DICTIONARY, name=name):
            key = None if number is None else DictionaryKey(number, name, str(revision))
            return Found(schema, key)
        return Found(None, None)

    def dictionaries(self) -> list[DictionaryKey]:
        return [DictionaryKey(*row) for row in self.rows(statements.DICTIONARIES)]
