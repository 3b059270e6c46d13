"""Recording a write as a numbered change, in the write's own transaction."""

from __future__ import annotations

import getpass
import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa

from ladderdb._model.messages import printable, redacted
from ladderdb._store import history, schema
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.states import Settings, WordState, marked_words, word_states
from ladderdb._store.store import Store


class Purpose(NamedTuple):
    """What a write says of itself. Each source is a file's name and its SHA-256."""

    kind: str
    message: str | None = None
    sources: Sequence[tuple[str, str | None]] = ()


class Journal:
    """Whatever is about to change a word calls `touch`. What then differs is the change."""

    def __init__(self, connection: sa.Connection, before: SqlIndex) -> None:
        self.counts = Counter[str]()
        self._connection = connection
        # It has the settings of before the write, under which untouched words are still filed.
        self._before = before
        self._number = history.last_number(before) + 1
        self._states: dict[int, dict[str, WordState]] = {}
        self._from_empty = False

    def start_from_empty(self) -> None:
        """For a first load. Only the words that have marks already will get a row."""
        self.touch(marked_words(self._before))
        self._from_empty = True

    def touch(self, words: Iterable[str]) -> None:
        if self._from_empty:
            return
        for length, group in self._before.by_length(words).items():
            known = self._states.setdefault(length, {})
            if new := group - known.keys():
                known.update(word_states(self._before, length, new))

    def finish_length(self, now: SqlIndex, length: int) -> None:
        """Nothing more of this length will change, so a large write need not hold on to it."""
        # Under other sequences, a word may yet turn up at another length.
        if now.letters.sequences == self._before.letters.sequences:
            self._store(now, self._states.pop(length, {}))

    def _store(self, now: SqlIndex, before: dict[str, WordState]) -> None:
        rows = {}
        for length, group in now.by_length(before).items():
            for word, after in word_states(now, length, group).items():
                was = before[word]
                # In a first load, the lack of a row means that the word was unknown.
                if was != after or self._from_empty:
                    rows[word] = was.packed()
                if was != after:
                    self.counts[_effect(was, after)] += 1
        if rows:
            same: dict[str, int | str] = {"dictionary_id": now.key.id, "number": self._number}
            words = sorted(rows)
            columns: dict[str, Iterable[str]] = {
                "word": words,
                "state_before": map(rows.__getitem__, words),
            }
            now.reader.backend.insert_many(self._connection, schema.changed_words, same, columns)

    def record(self, now: SqlIndex, purpose: Purpose, undid: int | None = None) -> int | None:
        """Give the change's number, or `None` if nothing differs."""
        while self._states:
            self._store(now, self._states.popitem()[1])
        if self._from_empty:
            self.counts["added"] = now.total()
        settings = Settings.of(self._before)
        resettled = settings != Settings.of(now)
        if not (self.counts.total() or resettled):
            return None
        sources = [(printable(redacted(name)), sha256) for name, sha256 in purpose.sources]
        self._connection.execute(
            schema.changes.insert().values(
                dictionary_id=now.key.id,
                number=self._number,
                made_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
                kind=purpose.kind,
                made_by=_user(),
                message=purpose.message,
                sources=json.dumps(sources, ensure_ascii=False),
                added=self.counts["added"],
                removed=self.counts["removed"],
                updated=self.counts["updated"],
                undid=undid,
                undone=False,
                from_empty=self._from_empty,
                settings_before=settings.packed() if resettled else None,
            )
        )
        mine = schema.dictionaries.c.id == now.key.id
        self._connection.execute(
            schema.dictionaries.update().where(mine).values(last_change=self._number)
        )
        return self._number

    def set_undone(self, number: int, undone: bool) -> None:
        table = schema.changes
        mine = (table.c.dictionary_id == self._before.key.id) & (table.c.number == number)
        self._connection.execute(table.update().where(mine).values(undone=undone))


def prune(store: Store, keep: int) -> int:
    """Forget all but each dictionary's last changes, and count those forgotten."""
    store.open()
    with store.write() as connection:

        def forget(table: sa.Table, dictionary: int, up_to: int) -> int:
            old = (table.c.dictionary_id == dictionary) & (table.c.number <= up_to)
            return connection.execute(table.delete().where(old)).rowcount

        forgotten = 0
        newest = sa.select(schema.dictionaries.c.id, schema.dictionaries.c.last_change)
        for dictionary, last in connection.execute(newest).all():
            forget(schema.changed_words, dictionary, max(0, last - keep))
            forgotten += forget(schema.changes, dictionary, max(0, last - keep))
    return forgotten


def _effect(before: WordState, after: WordState) -> str:
    if (before.listing is None) == (after.listing is None):
        return "updated"
    return "added" if before.listing is None else "removed"


def _user() -> str:
    """The login name. A container may run as a user who has only a number."""
    try:
        return printable(getpass.getuser())
    except (ImportError, KeyError, OSError):
        return str(os.getuid()) if hasattr(os, "getuid") else "unknown"
