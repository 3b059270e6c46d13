"""What goes into `read` and what comes out: `ReadOptions` and `WordList`."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, compress
from operator import ne
from typing import IO, TYPE_CHECKING, NamedTuple, TypeAlias

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, printable, quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ladderdb._ingest.hunspell import Affixes, Entry
    from ladderdb._model.reports import Skipped, SourceReport

# NaN stands for a word without a frequency.
Frequencies: TypeAlias = "NDArray[np.float64]"
# Repeats are dropped on the way, so that a long text with few distinct words needs little memory.
_WORDS_BEFORE_SORTING = 1_000_000


@dataclass
class Chunk:
    """Words of one length as lines of UTF-8, which is a sixth of the memory of as many strings."""

    lines: bytes
    count: int
    frequencies: Frequencies | None = None


class Origin(NamedTuple):
    """A file or stream that was read, with the digest of its bytes before any unpacking."""

    name: str
    sha256: str | None


class WordList:
    """What `read` found.

    `kept`, `duplicates` and `with_frequency` are complete once every length has been taken.
    """

    def __init__(self) -> None:
        self.letters = Letters()
        self.language: str | None = None
        # Whether the frequencies are a language's defaults, which must not replace stored ones.
        self.default_frequencies = False
        self.notices: dict[str, str] = {}
        # Marks that came with the words, each in its normalized form.
        self.hidden: set[str] = set()
        self.tags: dict[str, set[str]] = {}
        # The hand edits that exports brought, by kind. None if no source had any to tell of.
        self.edits: dict[str, set[str]] | None = None
        self.entries = 0
        self.capitalized = 0
        self.kept = 0
        self.duplicates = 0
        self.with_frequency = 0
        self.skips: tuple[Skipped, ...] = ()
        self.sources: tuple[SourceReport, ...] = ()
        self.origins: list[Origin] = []
        self.notes: tuple[str, ...] = ()
        self._chunks: dict[int, list[Chunk]] = {}

    def hold(self, length: int, chunk: Chunk) -> None:
        self._chunks.setdefault(length, []).append(chunk)
        self.entries += chunk.count

    def lengths(self) -> list[int]:
        """The lengths that have words, ascending, whether taken yet or not."""
        return sorted(self._chunks)

    def take(self, length: int) -> tuple[list[str], list[float | None] | None]:
        """Remove one length's spellings, and return them sorted and without repeats.

        Their frequencies come with them, or None if none has one. The length is that of the folded
        form. Spellings that fold alike all come out.
        """
        chunks = self._chunks.get(length, [])
        entries = sum(chunk.count for chunk in chunks)
        words: list[str] = []
        most = _WORDS_BEFORE_SORTING
        largest: dict[str, float] = {}
        chunks.reverse()
        while chunks:
            chunk = chunks.pop()
            more = chunk.lines.decode().split("\n")
            words += more
            if len(words) > most:
                words = _distinct(words)
                most += len(words)
            if chunk.frequencies is not None:
                for word, frequency in zip(more, chunk.frequencies.tolist(), strict=True):
                    if frequency > largest.get(word, -math.inf):  # NaN never is
                        largest[word] = frequency
        words = _distinct(words)
        self.kept += len(words)
        self.duplicates += entries - len(words)
        self.with_frequency += len(largest)
        return words, list(map(largest.get, words)) if largest else None


def _distinct(words: list[str]) -> list[str]:
    """Sort words and drop repeats. Most files are nearly sorted, so this is faster than a set."""
    words.sort()
    return list(compress(words, map(ne, words, chain([None], words))))


Source = str | os.PathLike[str] | IO[bytes] | IO[str] | Mapping[str, float | None] | Iterable[str]
# From the letter settings that a source declares, if any, to those to read it under.
Settle = Callable[[Letters | None], Letters]
# Is told of each entry that is left out: the reason, the stem and its line.
Skip = Callable[[str, str, int], None]

FORMATS = ("text", "words", "counts", "definitions", "csv", "tsv", "json", "jsonl", "hunspell")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options of `load` that bear on reading."""

    format: str | None = None
    column: str | int | Iterable[str | int] | None = None
    encoding: str | None = None
    ranked: bool = False
    # These two are None when not given, so that a language can supply its own default.
    skip_capitalized: bool | None = False
    inflect: bool | None = False
    strict: bool = False
    extract: str | None = None
    max_length: int | None = None
    # Whether to skip an entry that mixes Latin, Cyrillic and Greek letters.
    one_script: bool = False
    # A language's choice among the entries of a Hunspell dictionary. With it, an `inflect` of None
    # inflects each `.dic` that has an `.aff`, and other files are read as usual.
    choose_entries: Callable[[list[Entry], Affixes, Skip], list[Entry]] | None = None


@dataclass(frozen=True)
class Wanted:
    """What one `column` asks for. A `frequency` of None is left to detection; "" means none.

    `under` holds the JSON keys that lead to the list, outermost first.
    """

    word: str | None = None
    frequency: str | None = None
    under: tuple[str, ...] = ()

    def option(self, *names: str) -> str:
        """The option that would pick these columns of the same list."""
        return option("column", ".".join([*self.under, ",".join(names)]))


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


def checked_columns(options: ReadOptions) -> list[Wanted]:
    # Ranks replace a file's own numbers, so doubts about those must not stop the load.
    unasked = "" if options.ranked else None
    given = options.column
    columns = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    wanted = []
    for column in dict.fromkeys(str(it) for it in columns if it is not None):
        word, comma, frequency = (part.strip() for part in column.partition(","))
        if not word or "," in frequency or "0" in (word, frequency):
            raise InvalidInputError(
                f"{option('column')} takes WORD or WORD,FREQUENCY, each a name or a number from "
                f"1, not {quoted(column)}."
            )
        wanted.append(Wanted(word, frequency if comma else unasked))
    return wanted or [Wanted(None, unasked)]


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
