"""What --db, --dict and --json say: where a command works, and how it answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Self

from ladderdb._api.answers import Answer
from ladderdb._api.catalog import Catalog
from ladderdb._api.database import CACHE_MB, Database, catalog_of, unopened
from ladderdb._api.dictionary import Dictionary
from ladderdb._cli import terminal


class Context:
    """One command's database, dictionary and form of output. It opens the database on first use."""

    def __init__(
        self, db: str | None, name: str | None, as_json: bool, cache_mb: int = CACHE_MB
    ) -> None:
        self.db = db
        self.name = name
        self.as_json = as_json
        # A command that changes nothing sets this first, so that an older file stays as it is.
        self.only_looks = False
        self._cache_mb = cache_mb
        self._database: Database | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._database:
            self._database.close()

    def database(self) -> Database:
        """A database that must be there already."""
        self.catalog().open()
        return self.unopened()

    def unopened(self) -> Database:
        """A database that may be missing or damaged, and is not touched until it is used."""
        self._database = self._database or unopened(
            self.db,
            terminal.note,
            cache_mb=self._cache_mb,
            one_shot=True,
            only_looks=self.only_looks,
        )
        return self._database

    def catalog(self) -> Catalog:
        return catalog_of(self.unopened())

    def dictionary(self) -> Dictionary:
        return self.database().dictionary(self.name)

    def answer(self, answer: Answer, for_people: Callable[[Answer], Iterable[str]]) -> None:
        """Print `answer` as JSON with --json, and otherwise the lines that `for_people` makes."""
        terminal.say([terminal.to_json(answer)] if self.as_json else for_people(answer))
