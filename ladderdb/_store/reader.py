"""Runs the statements of a query, on a connection that is inside a transaction."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from ladderdb._search.deadline import Deadline
from ladderdb._store import statements, watchdog
from ladderdb._store.backend import Backend, Driver
from ladderdb._store.statements import Statement

T = TypeVar("T")

_ROWS_PER_FETCH = 1000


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
        # No limit, unless a server's request encloses it.
        self._deadline = Deadline(None)

    def stop_at(self, deadline: Deadline) -> None:
        """From now on, a statement that outlasts `deadline` gives up."""
        self._deadline = deadline

    def rows(self, statement: Statement, **parameters: object) -> list[Any]:
        rows: list[Any] = self._in_time(lambda: self._execute(statement, parameters).fetchall())
        return rows

    def each_row(self, statement: Statement, **parameters: object) -> Iterable[Any]:
        """The rows, fetched as they are used."""
        cursor = self._in_time(lambda: self._execute(statement, parameters))
        batches = iter(lambda: self._in_time(lambda: cursor.fetchmany(_ROWS_PER_FETCH)), [])
        return chain.from_iterable(batches)

    def _execute(self, statement: Statement, parameters: dict[str, object]) -> Any:
        return self.driver.execute(self.backend.sql(statement), parameters)

    def _in_time(self, call: Callable[[], T]) -> T:
        """Call the driver. If time runs out, the transaction stays fit for the next query."""
        if not self._deadline.is_limited:
            return call()
        self._deadline.check()
        try:
            return watchdog.run(call, self._deadline, lambda: self.backend.interrupt(self.driver))
        except Exception as error:
            if not (self.backend.is_interruption(error) and self._deadline.has_passed()):
                raise
        self.backend.after_interruption(self.driver)
        raise self._deadline.gave_up()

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
