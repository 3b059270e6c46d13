"""What `history`, `undo` and `prune` tell their caller."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ChangeSource:
    """A file that a change read, and the SHA-256 of its bytes."""

    name: str
    sha256: str | None


@dataclass(frozen=True, kw_only=True)
class WordVersion:
    """A word as it was at one time. One that is not `listed` had only a hidden mark or tags."""

    word: str
    listed: bool
    frequency: float | None
    hidden: bool
    tags: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Change:
    """One write to a dictionary.

    `kind` is the name of its command, and `time` is ISO 8601 in UTC. `updated` counts the words
    whose spelling, frequency, mark or tags changed. For an undo, `undid` is the change that it
    took back. `before` and `after` are given in the history of one word, and are `None` where
    the dictionary knew nothing of it.
    """

    number: int
    time: str
    kind: str
    user: str
    message: str | None
    sources: tuple[ChangeSource, ...]
    added: int
    removed: int
    updated: int
    undid: int | None
    undone: bool
    before: WordVersion | None = None
    after: WordVersion | None = None


@dataclass(frozen=True, kw_only=True)
class History:
    """Changes, newest first. `older_than_history` says that the word was listed before them."""

    changes: tuple[Change, ...]
    truncated: bool
    older_than_history: bool


@dataclass(frozen=True, kw_only=True)
class UndoReport:
    """What an undo did. `kept` holds the words that a later change has touched, which stayed."""

    undid: int
    change: int | None
    added: int
    removed: int
    updated: int
    kept: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class PruneReport:
    """How many changes were forgotten, in all dictionaries together."""

    forgotten: int
