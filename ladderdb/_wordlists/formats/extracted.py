"""Words that a user's regular expression finds, in a layout that no format covers."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, printable, quoted
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.options import ReadOptions
from ladderdb._wordlists.tables.columns import Choice
from ladderdb._wordlists.tables.delimited import batches_of
from ladderdb._wordlists.tables.syntax import Numbered
from ladderdb._wordlists.tables.table import Table

NO_MATCH = "a line without a match"


def checked_pattern(options: ReadOptions) -> re.Pattern[str] | None:
    pattern, extract = options.extract, option("extract")
    if pattern is None:
        return None
    for other in ("format", "column", "inflect"):
        if getattr(options, other):
            raise InvalidInputError(
                f"{extract} alone says where the words are. Leave out {option(other)}."
            )
    if not isinstance(pattern, str) or not pattern:
        raise InvalidInputError(f"{extract} takes a regular expression, not {quoted(pattern)}.")
    try:
        # Python would read this as a set of the characters in the class's name.
        if found := re.search(r"\[:(?:alnum|alpha|digit|lower|upper|space|punct):\]", pattern):
            raise re.error(f"there is no class {found[0]}")
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InvalidInputError(
            f"{extract} takes a regular expression in Python's syntax, and {quoted(pattern)} is "
            rf"not one: {printable(str(error))}. Use \w for a letter and \d for a digit, and put "
            "a backslash before a sign that stands for itself."
        ) from None


def read_extracted(lines: Iterable[str], pattern: re.Pattern[str], into: Collector) -> None:
    counted = pattern.groups > 1 and into.wanted.frequency != ""
    choice = Choice(0, 1 if counted else None, certain=True)
    Table(choice, into).read(batches_of(_matches(lines, pattern, into)))


def _matches(lines: Iterable[str], pattern: re.Pattern[str], into: Collector) -> Numbered:
    for at, line in enumerate(lines, 1):
        matched = False
        for found in pattern.finditer(line):
            row = list(found.groups("")[:2] or [found[0]])
            if row[0].strip():
                matched = True
                yield at, row
        if not matched and into.trim(line):
            into.skip(NO_MATCH, line.strip(), at)
