"""Every error that ladderdb raises, under one root."""

from __future__ import annotations

import re
from collections.abc import Sequence


class LadderDBError(Exception):
    """The root of ladderdb's errors.

    `code` is the stable name that `--json` and HTTP report. `details` holds the further keys
    of that report.
    """

    code = "error"

    def __init__(self, message: str, *, code: str | None = None, **details: object) -> None:
        # A URL given in the wrong place is quoted back, as a file's name or a word.
        super().__init__(redacted(message))
        self.details = details
        if code is not None:
            self.code = code


class InvalidInputError(LadderDBError, ValueError):
    """An argument or a word list cannot be used as it is."""

    code = "invalid_input"


class NotFoundError(LadderDBError, LookupError):
    """A file or database (`not_found`) or a dictionary (`unknown_dictionary`) is missing."""

    code = "not_found"


class UnknownWordError(NotFoundError):
    """`word` is not in the dictionary; `suggestions` are listed words close to it."""

    code = "unknown_word"

    def __init__(self, message: str, *, word: str = "", suggestions: Sequence[str] = ()) -> None:
        self.word = word
        self.suggestions = list(suggestions)
        super().__init__(message, word=redacted(word), suggestions=self.suggestions)


class NoLadderError(LadderDBError):
    """The answer is no.

    `reason` is `different_lengths`, `disconnected`, or `rules` when a ladder exists but the
    rules bar it. With the code `no_puzzle`, too few puzzles fit what was asked.
    """

    code = "no_ladder"

    def __init__(self, message: str, *, reason: str = "rules", code: str | None = None) -> None:
        super().__init__(message, code=code, reason=reason)
        self.reason = reason


class GaveUpError(LadderDBError):
    """Time ran out before the answer was known."""

    code = "timeout"


class StorageError(LadderDBError):
    """The database or disk failed (`storage`), or another writer holds it (`busy`)."""

    code = "storage"


class DamagedError(StorageError):
    """The engine found its own file broken. Callers see it as any `StorageError`."""


class SchemaError(StorageError):
    """The database is from an older (`schema_outdated`) or newer (`schema_too_new`) release."""

    code = "schema_outdated"


def printable(text: str) -> str:
    """Spell out whatever in `text` a terminal would obey or hide instead of showing."""
    if text.isprintable():
        return text
    # Joiners are part of Persian and Indic spelling.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


def quoted(text: object, limit: int = 60) -> str:
    """Show a user's text inside a message: quoted, printable and short."""
    # Before it is cut short, or a password could lose the @ that marks it as one.
    shown = redacted(str(text)[:2000])
    mark = '"' if "'" in shown[:limit] and '"' not in shown[:limit] else "'"
    return f"{mark}{printable(shown[:limit])}{'...' if len(shown) > limit else ''}{mark}"


def redacted(text: str) -> str:
    """Blank out whatever looks like a password in a URL or a connection string."""
    if "@" in text:
        text = re.sub(r"(:/+[^\s:/]*:)(?!\d+/[^\s@]*\?\w+=)\S*@", r"\1***@", text)
        # One with spaces runs on to the line's last @, so a port must not be taken for its start.
        text = re.sub(r"(:/+[^\s:/\[]*:)(?!\*{3}@|\d+[/?,]).*@", r"\1***@", text)
    if "=" in text:
        text = re.sub(r"(?i)(password ?= ?)(?:'[^']*'|(?:[^\s&]|&(?!\w+=))+)", r"\1***", text)
    return text
