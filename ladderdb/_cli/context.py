"""What --db, --dict and --json say: where a command works, and how it answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Self

from ladderdb._api.answers import Answer
from ladderdb._api.database import Database
from ladderdb._api.dictionary import Dictionary
from ladderdb._cli import terminal

NOW_DEFAULT = "Queries that name no dictionary will now use 'default'."


class Context:
    def __init__(self, db: str | None, name: str | None, as_json: bool) -> None:
        self.db = db
        self.name = name
        self.as_json = as_json
        self._database: Database | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._database:
            self._database.close()

    def database(self) -> Database:
        """A database that must be there already."""
        self._database = self._database or Database(self.db, notify=terminal.note)
        return self._database

    def unopened(self) -> Database:
        """A database that may be missing or damaged, and is not touched until it is used."""
        self._database = self._database or Database._unopened(self.db, terminal.note)
        return self._database

    def dictionary(self) -> Dictionary:
        return self.database().dictionary(self.name)

    def answer(self, answer: Answer, for_people: Callable[[Answer], Iterable[str]]) -> None:
        terminal.say([terminal.to_json(answer)] if self.as_json else for_people(answer))
