"""Reading several sources into one word list.

Start at `Reading.read`. `_add` opens each source, `_read_list` calls the reader for its format, and
`_close` refuses a source that gave no words.
"""

from __future__ import annotations

import hashlib
import math
import os
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import IO, Any, SupportsFloat, cast

import numpy as np

from ladderdb._ingest.hunspell import Affixes
from ladderdb._ingest.wordlists import hunspell, notices
from ladderdb._ingest.wordlists.collector import Collector, extract_advice
from ladderdb._ingest.wordlists.columns import read_counts, read_delimited
from ladderdb._ingest.wordlists.detect import detect
from ladderdb._ingest.wordlists.json import is_export, read_export, read_json, too_deep
from ladderdb._ingest.wordlists.text import (
    NO_MATCH,
    checked_pattern,
    read_definitions,
    read_extracted,
    read_text,
    read_words,
    report_titles,
)
from ladderdb._ingest.wordlists.wordlist import (
    Origin,
    ReadOptions,
    Settle,
    Source,
    WordList,
    checked_columns,
    checked_format,
)
from ladderdb._io import limits
from ladderdb._io.opening import opened, unreadable
from ladderdb._io.source import Content, Text, already_decoded, checked_encoding, stream_name
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, printable, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.reports import Skipped, SourceReport


class Reading:
    def __init__(self, options: ReadOptions, settle: Settle, progress: Progress) -> None:
        self._words = WordList()
        self._options = options
        self._format = checked_format(options)
        self._encoding = checked_encoding(options.encoding)
        self._pattern = checked_pattern(options)
        checked_columns(options)
        validation.optional_whole_number(option("max_length"), options.max_length, 1)
        self._inflect = bool(options.choose_entries) if options.inflect is None else options.inflect
        self._settle = settle
        self._progress = progress
        self._notice: notices.Notices = {}  # of the source that is being read

    def read(self, sources: Sequence[Source]) -> WordList:
        if not sources:
            raise InvalidInputError("There is no word list to read. Name a file.")
        try:
            for source in sources:
                self._add(source)
        except MemoryError:
            raise InvalidInputError(
                "There is not enough memory to read the word list. Load it in parts."
            ) from None
        return self._words

    def _add(self, source: Source) -> None:
        self._notice = notices.assumed(None)
        if isinstance(source, str | os.PathLike):
            path = os.fsdecode(source)
            with opened(path) as file:
                affixes = hunspell.affixes_beside(path, self._encoding)
                if self._options.inflect and affixes is None:
                    raise hunspell.cannot_inflect(path)
                self._notice = notices.find(path, is_hunspell=affixes is not None)
                self._add_bytes(file, printable(path), os.fstat(file.fileno()).st_size, affixes)
        elif self._options.inflect:
            raise hunspell.cannot_inflect(None)
        elif hasattr(source, "read"):
            self._add_stream(cast("IO[Any]", source))
        elif isinstance(source, Iterable):
            if self._options.ranked and isinstance(source, set | frozenset):
                raise InvalidInputError(
                    "A set has no order to rank its words by. Give a list, commonest first, "
                    f"or leave out {option('ranked', True)}."
                )
            into = self._start("the list given", None)
            if self._pattern:
                read_extracted(strings(source), self._pattern, into)
            else:
                read_objects(source, into)
            self._close(into, "python", "none")
        else:
            raise InvalidInputError(
                f"A word list is a path, an open file or words, not {type(source).__name__}."
            )

    def _add_stream(self, stream: IO[Any]) -> None:
        name = stream_name(stream)
        try:
            binary = not isinstance(stream.read(0), str)
        except (OSError, ValueError) as error:  # closed, or open for writing
            raise unreadable(name, error) from None
        if binary:
            self._add_bytes(stream, name, 0, None)
        else:
            encoding = str(getattr(stream, "encoding", None) or "none").lower()
            digest = hashlib.sha256()
            text = Text(already_decoded(stream, name, digest.update), name)
            text.is_word_list = True
            self._add_text(text, encoding, None)
            self._words.origins.append(Origin(name, digest.hexdigest()))

    def _add_bytes(self, file: IO[bytes], name: str, size: int, affixes: Affixes | None) -> None:
        with ExitStack() as stack:
            content = Content(file, name, stack)
            declared = self._encoding or (affixes.encoding if affixes else None)
            text = content.text(declared, self._progress, size or None, is_word_list=True)
            self._words.notes += tuple(text.notes)
            # Report a wrong encoding before it can mislead detection. A Hunspell dictionary is
            # exempt, since its flags need not be text.
            if affixes is None:
                text.refuse_bad_bytes(text.head)
            self._add_text(text, text.encoding or "utf-8", affixes, content.packing)
            self._words.origins.append(Origin(name, content.sha256()))

    def _add_text(
        self, text: Text, encoding: str, affixes: Affixes | None, packing: str | None = None
    ) -> None:
        export = self._format in (None, "json") and not self._pattern and is_export(text)
        try:
            if export:
                into, kind = read_export(text, partial(self._start, text.name)), "json"
            else:
                into = self._start(text.name, None)
                kind = self._read_list(text, into, affixes)
        except RecursionError:  # only JSON nests
            raise too_deep(text.name) from None
        if self._encoding == encoding and _is_misread_utf8(text.head, encoding):
            into.note(
                f"it looks like UTF-8, but was read as {encoding} because of {option('encoding')}."
            )
        self._close(into, f"{kind} ({packing})" if packing else kind, encoding, export=export)

    def _read_list(self, text: Text, into: Collector, affixes: Affixes | None) -> str:
        """Read any text but an export, and give the name of its format."""
        if self._pattern:
            read_extracted(text.lines(), self._pattern, into)
            return "extract"
        if affixes and self._inflect:
            hunspell.read_forms(text, into, affixes, self._progress)
            return "hunspell"
        shape = detect(text, into, self._format, has_aff=affixes is not None)
        report_titles(text, into, shape.titles)
        match shape.format:
            case "json" | "jsonl":
                return read_json(text, into, lines=shape.format == "jsonl")
            case "csv" | "tsv":
                read_delimited(text, into, shape.delimiter)
            case "counts":
                read_counts(text, into, shape.sample, shape.titles)
            case "words":
                read_words(text, into, shape.sample, shape.titles)
            case "definitions":
                read_definitions(text, into, shape.sample, shape.titles)
            case "hunspell":
                hunspell.read_stems(text, into, affixes)
            case _:
                read_text(text, into, shape.sample, shape.titles)
        return shape.format

    def _start(self, name: str, declared: Letters | None) -> Collector:
        self._words.letters = self._settle(declared)
        return Collector(name, self._words, self._options)

    def _close(self, into: Collector, kind: str, encoding: str, *, export: bool = False) -> None:
        into.rank()
        skips = sorted(into.skips.values(), key=lambda skipped: skipped.line or 0)
        faulty = [skipped for skipped in skips if skipped.reason != into.over_length]
        count = sum(skipped.count for skipped in faulty)
        if skips and not into.kept:
            commonest = max(skips, key=lambda skipped: skipped.count)
            advice, options = self._other_reading(commonest)
            raise into.error(
                f"has no usable word: read as {kind}, every entry was skipped, such as "
                f"{into.describe(commonest)}. {advice}".rstrip(),
                *into.cures.get(commonest.reason, ()),
                *options,
            )
        if not into.kept and not export:
            raise into.error("holds no words. Check that it is the right one, and not empty.")
        if faulty and self._options.strict:
            raise into.error(
                f"has {count:,} {'entry' if count == 1 else 'entries'} to skip, starting with "
                f"{into.describe(faulty[0])}. Mend the list, or leave out {option('strict')}.",
                "strict",
                *into.cures.get(faulty[0].reason, ()),
            )
        if not export:
            into.add_notices(self._notice)
        self._words.skips = _merged([*self._words.skips, *skips])
        self._words.sources += (SourceReport(name=into.name, format=kind, encoding=encoding),)

    def _other_reading(self, skipped: Skipped) -> tuple[str, list[str]]:
        """Advice on a source in which every entry was skipped, and the options that it names."""
        extract = option("extract")
        if self._pattern and (skipped.reason == NO_MATCH or not skipped.flag):
            return f"Check the pattern of {extract}.", ["extract"]
        if given := [name for name in ("format", "column") if getattr(self._options, name)]:
            checked = " and ".join(map(option, given))
            return f"Check {checked}, or use {extract} instead.", [*given, "extract"]
        return ("", []) if skipped.flag else (extract_advice(), ["extract"])


def _is_misread_utf8(text: str, encoding: str) -> bool:
    """Whether text that was decoded with a legacy encoding was really UTF-8.

    Such an encoding accepts almost any bytes, but bytes are rarely valid UTF-8 by chance.
    """
    if text.isascii() or encoding.startswith("utf"):
        return False
    try:
        return not text.rpartition("\n")[0].encode(encoding).decode().isascii()
    except UnicodeError:
        return False


def _merged(skips: list[Skipped]) -> tuple[Skipped, ...]:
    by_reason: dict[str, Skipped] = {}
    for skipped in skips:
        first = by_reason.get(skipped.reason)
        by_reason[skipped.reason] = (
            replace(first, count=first.count + skipped.count) if first else skipped
        )
    return tuple(by_reason.values())


def read_objects(source: Iterable[object], into: Collector) -> None:
    """Read words given in Python: any iterable of them, or a mapping of word to frequency."""
    values = array("d")
    items = iter(source)
    while batch := list(islice(items, limits.BATCH)):
        words = [_word(item) for item in batch]
        if isinstance(source, Mapping):
            words = [word for word in words if into.trim(word)]
            values.extend(_frequency(word, source[word]) for word in words)
        into.add(words, lambda at: None, numbered=isinstance(source, Mapping))
    into.finish(np.frombuffer(values, np.float64) if values else None)


def strings(source: Iterable[object]) -> Iterator[str]:
    """The items as lines to search with a pattern."""
    if isinstance(source, Mapping):
        raise InvalidInputError(f"A mapping has no lines to search. Leave out {option('extract')}.")
    return map(_word, source)


def _word(item: object) -> str:
    if not isinstance(item, str):
        raise InvalidInputError(f"A word must be a string, not {type(item).__name__}.")
    return item


def _frequency(word: str, value: object) -> float:
    if value is None:
        return math.nan
    try:
        if isinstance(value, SupportsFloat) and not isinstance(value, bool | str):
            number = float(value)
            if math.isfinite(number):
                return number
    except (OverflowError, TypeError, ValueError):
        pass
    raise InvalidInputError(f"The frequency of {quoted(word)} must be a finite number or None.")
