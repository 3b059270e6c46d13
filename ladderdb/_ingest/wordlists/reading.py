"""Reading several sources into one word list.

Start at `Reading.read`. `_add_file` opens each file, `_read_list` calls the reader for its
format, and `_close` refuses a source that gave no words.
"""

from __future__ import annotations

import math
import os
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import IO, Any, SupportsFloat, cast

import numpy as np

from ladderdb._ingest.hunspell import Affixes
from ladderdb._ingest.wordlists import exports, hunspell, lines, notices
from ladderdb._ingest.wordlists.collector import Collector, extract_advice
from ladderdb._ingest.wordlists.formats import detect
from ladderdb._ingest.wordlists.json import read_json
from ladderdb._ingest.wordlists.programs import read_program
from ladderdb._ingest.wordlists.wordlist import (
    Origin,
    ReadOptions,
    Settle,
    Source,
    WordList,
    checked_columns,
    checked_format,
    checked_pattern,
)
from ladderdb._io import limits
from ladderdb._io.source import NotText, Text, checked_encoding, open_text
from ladderdb._model import validation
from ladderdb._model.errors import AdviceError, InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.reports import Skipped, SourceReport


class Reading:
    def __init__(self, options: ReadOptions, settle: Settle, progress: Progress) -> None:
        self._words = WordList()
        self._options = options
        self._format = checked_format(options)
        self._encoding = checked_encoding(options.encoding)
        self._pattern = checked_pattern(options)
        self._wanted = checked_columns(options)
        validation.optional_whole_number(option("max_length"), options.max_length, 1)
        self._inflect = bool(options.choose_entries) if options.inflect is None else options.inflect
        self._settle = settle
        self._progress = progress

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
        if isinstance(source, str | os.PathLike):
            self._add_file(os.fsdecode(source))
        elif hasattr(source, "read"):
            self._add_file(cast("IO[Any]", source))
        elif isinstance(source, Iterable):
            self._add_objects(source)
        else:
            raise InvalidInputError(
                f"A word list is a path, an open file or words, not {type(source).__name__}."
            )

    def _add_objects(self, source: Iterable[object]) -> None:
        if self._options.inflect:
            raise hunspell.cannot_inflect(None)
        if self._options.ranked and isinstance(source, set | frozenset):
            raise InvalidInputError(
                "A set has no order to rank its words by. Give a list, commonest first, "
                f"or leave out {option('ranked', True)}."
            )
        into = self._start("the list given", None)
        if not self._pattern:
            _read_objects(source, into)
        elif isinstance(source, Mapping):
            raise InvalidInputError(
                f"A mapping has no lines to search. Leave out {option('extract')}."
            )
        else:
            lines.read_extracted(map(_word, source), self._pattern, self._wanted[0], into)
        self._close(into, "python", "none", notices.NO_NOTICE)

    def _add_file(self, file: str | IO[Any]) -> None:
        path = file if isinstance(file, str) else None
        affixes = hunspell.affixes_beside(path, self._encoding) if path else None
        encoding = self._encoding or (affixes.encoding if affixes else None)
        # The flags in a Hunspell dictionary need not be text.
        errors = "surrogateescape" if affixes else "strict"
        try:
            with open_text(file, "", self._progress, encoding=encoding, errors=errors) as text:
                if self._options.inflect and affixes is None:
                    raise hunspell.cannot_inflect(path)
                self._words.notes += tuple(text.notes)
                if self._format in (None, "json") and not self._pattern and exports.is_export(text):
                    into = exports.read_export(text, partial(self._start, text.name))
                    kind, notice = "json", None
                else:
                    into = self._start(text.name, None)
                    kind = self._read_list(text, into, affixes)
                    notice = (
                        notices.find(path, is_hunspell=bool(affixes)) if path else notices.NO_NOTICE
                    )
                kind += f" ({text.packing})" if text.packing else ""
                self._close(into, kind, text.encoding, notice, has_other_sheets=bool(text.notes))
        except NotText as error:
            raise AdviceError(
                f"{error} Or name its encoding with {option('encoding')}: older Windows files are "
                "often cp1252 (Western), cp1250 (Central European) or cp1251 (Cyrillic), and "
                "UTF-16 without a byte order mark is utf-16-le or utf-16-be.",
                "encoding",
            ) from None
        self._words.origins.append(Origin(text.name, text.digest.hexdigest()))

    def _read_list(self, text: Text, into: Collector, affixes: Affixes | None) -> str:
        """Read any text but an export, and give the name of its format."""
        wanted = self._wanted
        if self._pattern:
            lines.read_extracted(text.lines(), self._pattern, wanted[0], into)
            return "extract"
        if affixes and self._inflect:
            hunspell.read_forms(text, into, affixes, self._progress)
            return "hunspell"
        asked = self._format or ("hunspell" if affixes else None)
        kind, sample, delimiter = detect(text, asked, wanted[0], into)
        match kind:
            case "json" | "jsonl":
                return read_json(text, wanted, into, lines=kind == "jsonl")
            case "program":
                read_program(text.read(), into)
                return "words"
            case "column":
                return "csv" if lines.read_text(text, wanted[0], into, is_table=True) else "text"
            case "csv" | "tsv":
                lines.read_table(text, delimiter, wanted, into)
            case "counts":
                lines.read_counts(text, sample, wanted, into)
            case "words":
                lines.read_words(text, into)
            case "definitions":
                lines.read_definitions(text, into)
            case "hunspell":
                hunspell.read_stems(text, into, affixes)
            case _:
                lines.read_text(text, wanted[0], into, is_table=False)
        return kind

    def _start(self, name: str, declared: Letters | None) -> Collector:
        self._words.letters = self._settle(declared)
        return Collector(name, self._words, self._options)

    def _close(
        self,
        into: Collector,
        kind: str,
        encoding: str,
        notice: notices.Notices | None,
        *,
        has_other_sheets: bool = False,
    ) -> None:
        """End a source. `notice` is None for an export, which brings its own and may be empty."""
        into.rank()
        skips = sorted(into.skips.values(), key=lambda skipped: skipped.line or 0)
        faulty = [skipped for skipped in skips if skipped.reason != into.over_length]
        count = sum(skipped.count for skipped in faulty)
        if skips and not into.kept and has_other_sheets:
            raise into.error("has no usable word on its first sheet.")
        if skips and not into.kept:
            commonest = max(skips, key=lambda skipped: skipped.count)
            advice, options = self._other_reading(commonest)
            raise into.error(
                f"has no usable word: read as {kind}, every entry was skipped, such as "
                f"{into.describe(commonest)}. {advice}".rstrip(),
                *into.cures.get(commonest.reason, ()),
                *options,
            )
        if not into.kept and notice is not None:
            raise into.error("holds no words. Check that it is the right one, and not empty.")
        if faulty and self._options.strict:
            raise into.error(
                f"has {count:,} {'entry' if count == 1 else 'entries'} to skip, starting with "
                f"{into.describe(faulty[0])}. Mend the list, or leave out {option('strict')}.",
                "strict",
                *into.cures.get(faulty[0].reason, ()),
            )
        self._words.notices = notices.combined(self._words.notices, notice or {})
        self._words.skips = _merged([*self._words.skips, *skips])
        self._words.sources += (SourceReport(name=into.name, format=kind, encoding=encoding),)

    def _other_reading(self, skipped: Skipped) -> tuple[str, list[str]]:
        """Advice on a source in which every entry was skipped, and the options that it names."""
        extract = option("extract")
        if self._pattern and (skipped.reason == lines.NO_MATCH or not skipped.flag):
            return f"Check the pattern of {extract}.", ["extract"]
        if given := [name for name in ("format", "column") if getattr(self._options, name)]:
            checked = " and ".join(map(option, given))
            return f"Check {checked}, or use {extract} instead.", [*given, "extract"]
        return ("", []) if skipped.flag else (extract_advice(), ["extract"])


def _merged(skips: list[Skipped]) -> tuple[Skipped, ...]:
    by_reason: dict[str, Skipped] = {}
    for skipped in skips:
        first = by_reason.get(skipped.reason)
        by_reason[skipped.reason] = (
            replace(first, count=first.count + skipped.count) if first else skipped
        )
    return tuple(by_reason.values())


def _read_objects(source: Iterable[object], into: Collector) -> None:
    """Read words given in Python: any iterable of them, or a mapping of word to frequency."""
    values = array("d")
    items = iter(source)
    while batch := list(islice(items, limits.BATCH)):
        words = [_word(item) for item in batch]
        if isinstance(source, Mapping):
            words = [word for word in words if into.trim(word)]
            values.extend(_frequency(word, source[word]) for word in words)
        into.add(words, [0] * len(words), counted=isinstance(source, Mapping))
    into.finish(np.frombuffer(values, np.float64) if values else None)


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
