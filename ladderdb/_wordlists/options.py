"""What a caller may hand to `read`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted

if TYPE_CHECKING:
    from ladderdb._hunspell import Affixes, Entry

Source = str | os.PathLike[str] | IO[bytes] | IO[str] | Mapping[str, float | None] | Iterable[str]
Settle = Callable[[Letters | None], Letters]
# Is told of each entry that is left out: the reason, the stem and its line.
Skip = Callable[[str, str, int], None]

FORMATS = ("text", "words", "counts", "definitions", "csv", "tsv", "json", "jsonl", "hunspell")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options of `load` that bear on reading."""

    format: str | None = None
    column: str | int | None = None
    encoding: str | None = None
    ranked: bool = False
    # These two are None when not given, so that a language can supply its own default.
    skip_capitalized: bool | None = False
    inflect: bool | None = False
    strict: bool = False
    extract: str | None = None
    max_length: int | None = None
    # A language's choice among the entries of a Hunspell dictionary. With it, an `inflect` of None
    # inflects each `.dic` that has an `.aff`, and other files are read as usual.
    choose_entries: Callable[[list[Entry], Affixes, Skip], list[Entry]] | None = None


@dataclass(frozen=True)
class Wanted:
    """What `column` asks for. A `frequency` of None is left to detection; "" means none."""

    word: str | None = None
    frequency: str | None = None


def checked_format(options: ReadOptions) -> str | None:
    if options.format is None:
        return None
    name = str(options.format).lower()
    if name not in FORMATS:
        raise InvalidInputError(
            f"Unknown {option('format')} {quoted(options.format)}. Choose from "
            f"{', '.join(FORMATS)}."
        )
    return name


def checked_columns(options: ReadOptions) -> Wanted:
    # Ranks replace a file's own numbers, so doubts about those must not stop the load.
    unasked = "" if options.ranked else None
    if options.column is None:
        return Wanted(None, unasked)
    word, comma, frequency = (part.strip() for part in str(options.column).partition(","))
    if not word or "," in frequency or "0" in (word, frequency):
        raise InvalidInputError(
            f"{option('column')} takes WORD or WORD,FREQUENCY, each a name or a number from 1, "
            f"not {quoted(options.column)}."
        )
    return Wanted(word, frequency if comma else unasked)
