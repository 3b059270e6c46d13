"""What a load tells its caller."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SourceReport:
    """How one file was read."""

    name: str
    format: str
    encoding: str


@dataclass(frozen=True, kw_only=True)
class Skipped:
    """The entries left out for one reason, with the first of them.

    `flag` would keep them, where one would.
    """

    reason: str
    count: int
    example: str
    source: str
    line: int | None
    flag: str | None


@dataclass(frozen=True, kw_only=True)
class LoadReport:
    """What a load read and stored.

    `words` is the dictionary's size afterwards, `kept` the distinct words read, and `added`
    those of them that were new to it.
    """

    dictionary: str
    words: int
    added: int
    kept: int
    duplicates: int
    skipped: int
    capitalized: int
    with_frequency: int
    created: bool
    dry_run: bool
    sources: tuple[SourceReport, ...]
    skips: tuple[Skipped, ...]
    notes: tuple[str, ...]
