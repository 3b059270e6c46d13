"""Every error that ladderdb raises, under one root."""

from __future__ import annotations

from collections.abc import Sequence

from ladderdb._model.messages import redacted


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


class AdviceError(InvalidInputError):
    """Bad input whose message advises `options`. Callers see it as any `InvalidInputError`.

    A command that lacks those options, such as `add`, catches it to say that only `load` has them.
    """

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message)
        self.options = options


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
    """There is no ladder, or no puzzle, of the kind that was asked for.

    `reason` is `different_lengths`, `disconnected`, or `rules` when a ladder exists but the rules
    bar it. Then `blocked_by` names the fields of `Rules` in the way, or `steps`. With `via`, `leg`
    holds the two words that no ladder joins.

    With the code `no_puzzle`, too few puzzles fit what was asked.
    """

    code = "no_ladder"

    def __init__(
        self,
        message: str,
        *,
        reason: str = "rules",
        code: str | None = None,
        blocked_by: Sequence[str] = (),
        leg: Sequence[str] = (),
    ) -> None:
        super().__init__(message, code=code, reason=reason)
        self.reason = reason
        self.blocked_by = list(blocked_by)
        self.leg = list(leg)
        if blocked_by or (self.code == "no_ladder" and reason == "rules"):
            self.details["blocked_by"] = self.blocked_by
        if leg:
            self.details["leg"] = self.leg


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
