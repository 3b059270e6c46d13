"""Editing a dictionary, and its history."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ladderdb._model import checks
from ladderdb._store import history
from ladderdb._store.store import Store
from ladderdb._writes import editing, undoing

if TYPE_CHECKING:
    from ladderdb._model.changes import History, UndoReport
    from ladderdb._model.reports import EditReport

HISTORY_LIMIT = 50


class Edits:
    """Each edit is one numbered change. `message` goes into the history with it, and with
    `dry_run` it reports what it would do and stores nothing.
    """

    name: str
    _store: Store
    _create: bool

    def _edit(self, message: str | None, dry_run: bool) -> editing.Edit:
        checks.switches(dry_run=dry_run)
        return editing.Edit(self._store, self.name, checks.message(message), dry_run)

    def add(
        self, words: Iterable[str], *, message: str | None = None, dry_run: bool = False
    ) -> EditReport:
        """Add words in place. A mapping also sets their frequencies."""
        return self._edit(message, dry_run).add(words, create=self._create)

    def remove(
        self, words: Iterable[str], *, message: str | None = None, dry_run: bool = False
    ) -> EditReport:
        """Remove words in place. Those that are not there are reported, not refused."""
        return self._edit(message, dry_run).remove(words)

    def hide(
        self,
        words: Iterable[str] = (),
        *,
        builtin: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> EditReport:
        """Keep words from being offered unasked.

        `builtin` hides our list of slurs and obscenities: that of the dictionary's language, else
        the English one. A mark outlives its word, so it also covers one that is loaded later.
        """
        checks.switches(builtin=builtin)
        return self._edit(message, dry_run).hide(words, builtin=builtin)

    def unhide(
        self, words: Iterable[str], *, message: str | None = None, dry_run: bool = False
    ) -> EditReport:
        """Let hidden words be offered again."""
        return self._edit(message, dry_run).unhide(words)

    def tag(
        self, name: str, words: Iterable[str], *, message: str | None = None, dry_run: bool = False
    ) -> EditReport:
        """Put words into a named set, for `Rules.within`. A tag outlives its word too."""
        return self._edit(message, dry_run).tag(checks.tag_name(name), words)

    def untag(
        self,
        name: str,
        words: Iterable[str] = (),
        *,
        all: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> EditReport:
        """Take a tag off some words, or off `all`. A tag without words is gone."""
        checks.switches(all=all)
        return self._edit(message, dry_run).untag(checks.tag_name(name), words, every_word=all)

    def history(self, word: str | None = None, *, limit: int | None = HISTORY_LIMIT) -> History:
        """The changes, newest first, or only those that touched `word`."""
        limit = checks.limit(limit)
        with self._store.transaction() as reader:
            return history.history(self._store.index(reader, self.name), word, limit)

    def undo(
        self, number: int | None = None, *, message: str | None = None, dry_run: bool = False
    ) -> UndoReport:
        """Put each word that a change touched back as it was, unless a later one touched it too.

        Without `number` it takes the newest change that is neither an undo nor undone. An undo
        is itself a change, so undoing it redoes.
        """
        checks.switches(dry_run=dry_run)
        if number is not None:
            number = checks.whole_number("number", number, 1, called="A change's number")
        return undoing.undo(
            self._store, self.name, number, checks.message(message), dry_run=dry_run
        )
