"""Where every format's entries go: kept as words, or counted as skipped.

Start at `Collector.add`. For each reason to skip, it keeps a first example and a `Cure`: the
options of `load` that would have kept that entry.
"""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress, islice, starmap

import numpy as np
from numpy.typing import NDArray

from ladderdb._ingest.wordlists import measuring
from ladderdb._ingest.wordlists.wordlist import (
    Chunk,
    Frequencies,
    ReadOptions,
    WordList,
    checked_columns,
)
from ladderdb._io import limits
from ladderdb._model.errors import AdviceError, InvalidInputError
from ladderdb._model.letters import MAX_LETTERS
from ladderdb._model.messages import as_flag, counted, option, printable, quoted
from ladderdb._model.reports import Skipped

# Options of `load`, with their values, that would keep a skipped entry.
Cure = Mapping[str, str | int]

TITLE = "a title"
# BOMs, zero-width spaces and direction marks, which strip() leaves in place.
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
# Says where a word may break at the end of a line, and comes along from web pages and PDFs.
_SOFT_HYPHEN = "\xad"
# The spaces that strip() removes. None lies above U+3000.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_EXAMPLE_SIZE = 60
# These divide a line into fields or enclose them. Allowing them would store whole lines as words.
_SYNTAX = set(',;:=|/"`<>()[]{}')
# A word with a mark or a sense's number after it: cats%, bank01, 나무1. Not etc., c++ or mp3.
_ANNOTATED = re.compile(r"\w\w[^\w\s.'-]+$|[^\W\d](?:0\d+)$|[^\0-\x7f\d]\d+$")


class Collector:
    """Gathers one source into `words`. Each format's reader gets one, as `into`."""

    def __init__(self, name: str, words: WordList, options: ReadOptions) -> None:
        self.name = name
        self.words = words
        self.letters = words.letters
        self.options = options
        self._invisible = [c for c in _INVISIBLE + _SOFT_HYPHEN if c not in self.letters.allow]
        self._padding = _SPACES + "".join(self._invisible)
        self._dropped = _SOFT_HYPHEN if _SOFT_HYPHEN in self._invisible else ""
        # A sign that is allowed or folded away can start a word, and then starts no comment.
        self.comment_marks = tuple(it for it in ("#", "//") if not self.is_word(f"{it}a"))
        # Whether several columns are asked for.
        self.has_columns = len(checked_columns(options)) > 1
        self.kept = 0
        # The one reason for skipping that is no fault of the list.
        self.over_length = f"longer than {counted(options.max_length or 0, 'letter')}"
        self.skips: dict[str, Skipped] = {}
        # For each reason, the options that would keep its first example.
        self.cures: dict[str, Cure] = {}
        # Searches the source for an entry that came with the line 0, which stands for unknown.
        self.find_line: Callable[[str], int | None] = lambda entry: None
        self._measurer = measuring.Measurer(self.letters, one_script=options.one_script)
        self._entries = 0
        self._finished = 0
        self._placed: list[tuple[Chunk, NDArray[np.int32]]] = []

    # Taking entries

    def add(self, entries: Iterable[str], lines: Sequence[int], *, counted: bool = False) -> None:
        """Take a batch of entries, and the line of each. Blank ones are ignored.

        If they are `counted`, none may be blank, and `finish` will bring a frequency for each.
        """
        trimmed, joined = self.trim_all(entries)
        if not all(trimmed):
            trimmed, lines = list(filter(None, trimmed)), list(compress(lines, trimmed))
            joined = "\n".join(trimmed)
        if not trimmed:
            return
        if joined.count("\n") >= len(trimmed):
            # A line break inside an entry is a control character like any other.
            joined = "\n".join(entry.replace("\n", "\0") for entry in trimmed)
        self._add(joined, trimmed, lines, counted or self.options.ranked)

    def add_each(self, numbered: Iterable[tuple[int, str]]) -> None:
        """Take any number of entries, each after its line."""
        remaining = iter(numbered)
        while batch := list(islice(remaining, limits.BATCH)):
            lines, entries = zip(*batch, strict=True)
            self.add(entries, lines)

    def _add(self, joined: str, entries: list[str], lines: Sequence[int], placed: bool) -> None:
        first, self._entries = self._entries, self._entries + len(entries)
        if self._entries > limits.MAX_ENTRIES:
            raise self.error(f"has over {limits.MAX_ENTRIES:,} entries. Split it into parts.")
        words, lengths, faults = self._measurer.measure(joined)
        short = lengths <= (self.options.max_length or MAX_LETTERS)
        if not self.options.skip_capitalized:
            self.words.capitalized += int(np.count_nonzero(short & (faults == measuring.CAPITAL)))
            faults &= measuring.ALL_BUT_CAPITAL
        if faults.any():
            self._skip_faulty(entries, lines, faults)
        if len(long := np.flatnonzero(~short & (faults == 0))):
            at = int(long[0])
            cure = {"max_length": int(lengths[at])}
            self.skip(self.over_length, entries[at], lines[at], cure=cure, count=len(long))
        usable = np.flatnonzero(short & (faults == 0))
        usable = usable[np.argsort(lengths[usable].astype(np.uint8), kind="stable")]
        self.kept += len(usable)
        by_position = np.array(words, object)
        for group in np.split(usable, np.flatnonzero(np.diff(lengths[usable])) + 1):
            if len(group):
                chunk = Chunk("\n".join(by_position[group].tolist()).encode(), len(group))
                self.words.hold(int(lengths[group[0]]), chunk)
                if placed:
                    self._placed.append((chunk, (group + first).astype(np.int32)))

    def finish(self, frequencies: Frequencies | None) -> None:
        """End a column, and give the entries that were added as `counted` their frequencies.

        These come last because only the whole column shows how its numbers are to be read.
        """
        if not self.options.ranked:
            if frequencies is not None:
                for chunk, positions in self._placed:
                    chunk.frequencies = frequencies[positions - self._finished]
            self._placed.clear()
        self._finished = self._entries

    def rank(self) -> None:
        """End the source. With `ranked`, the earlier a word came, the higher its frequency."""
        for chunk, positions in self._placed:
            chunk.frequencies = (self._entries - positions).astype(np.float64)

    # Judging text

    def trim_all(self, entries: Iterable[str]) -> tuple[list[str], str]:
        """Trim each entry. Returns them as a list, and also joined by line breaks."""
        trimmed = list(map(str.strip, entries))
        joined = "\n".join(trimmed)
        if any(c in joined for c in self._invisible):
            trimmed = list(map(self.trim, trimmed))
            joined = "\n".join(trimmed)
        return trimmed, joined

    def trim(self, entry: str) -> str:
        """An entry without its padding and the characters that cannot be seen."""
        return entry.strip(self._padding).replace(self._dropped, "")

    def is_word(self, text: str) -> bool:
        word = self.letters.normalize(self.trim(text))
        return 0 < len(word) < 2000 and not self.letters.strays(word)

    def is_wordlike(self, text: str) -> bool:
        """Whether `text` is a word, or would be if its spaces and the like were allowed."""
        return self.is_word(re.sub("[-'’ .]", "", text) or text)

    # Skipping entries

    def _skip_faulty(
        self, entries: list[str], lines: Sequence[int], faults: NDArray[np.uint16]
    ) -> None:
        for fault, reason in measuring.REASONS.items():
            if len(found := np.flatnonzero((faults >= fault) & (faults < 2 * fault))):
                at = int(found[0])
                cure = None if reason in self.skips else self._cure(fault, entries[at], entries)
                self.skip(reason, entries[at], lines[at], cure=cure, count=len(found))

    def _cure(self, fault: int, entry: str, neighbours: list[str]) -> Cure | None:
        """The options that would keep `entry`. If it holds more than a word, a note says so."""
        if fault == measuring.CAPITAL and self.options.choose_entries:  # a language's default
            return {"skip_capitalized": False}
        if not measuring.CAPITAL < fault < measuring.MIXED:
            return None
        word = self.letters.normalize(entry)
        strays = string.digits if word.isascii() and word.isdecimal() else self.letters.strays(word)
        has_senses = entry.endswith("1") and f"{entry[:-1]}2" in neighbours
        if _ANNOTATED.search(entry[-100:]) or has_senses or "/" in strays:
            self.note(
                f"entries such as {quoted(entry)} hold more than a word. {option('extract')} "
                "can pick the words out."
            )
        # Beside a space, a digit or another sign is more likely a heading's than a phrase's.
        elif _SYNTAX.isdisjoint(strays) and (" " not in strays or not strays.strip(" '-.")):
            return {"allow": "".join(sorted({*self.letters.allow, *strays}))}
        return None

    def skip(
        self, reason: str, entry: str, line: int | None, *, cure: Cure | None = None, count: int = 1
    ) -> None:
        """Count entries as skipped. The first for each reason is kept as an example."""
        if first := self.skips.get(reason):
            self.skips[reason] = replace(first, count=first.count + count)
            return
        example = printable(entry[:_EXAMPLE_SIZE]) + ("..." if len(entry) > _EXAMPLE_SIZE else "")
        line = line or self.find_line(entry)
        self.skips[reason] = Skipped(
            reason=reason, count=count, example=example, source=self.name, line=line, flag=None
        )
        if cure:
            self.extend_cure(reason, cure)

    def extend_cure(self, reason: str, more: Cure) -> None:
        cure = self.cures[reason] = {**self.cures.get(reason, {}), **more}
        flags = " ".join(starmap(as_flag, cure.items()))
        self.skips[reason] = replace(self.skips[reason], flag=flags)

    # Messages

    def describe(self, skipped: Skipped) -> str:
        """The first entry skipped for one reason, as part of a sentence."""
        where = f" on line {skipped.line}" if skipped.line else ""
        options = " ".join(starmap(option, self.cures.get(skipped.reason, {}).items()))
        cure = f"; {options} would keep it" if options else ""
        return f"{quoted(skipped.example, 200)}{where} ({skipped.reason}{cure})"

    def note(self, sentence: str) -> None:
        if (note := f"{self.name}: {sentence}") not in self.words.notes:
            self.words.notes += (note,)

    def error(self, predicate: str, *options: str) -> InvalidInputError:
        """An error whose message starts with the source's name, and advises `options`."""
        message = f"{self.name} {predicate}"
        return AdviceError(message, *options) if options else InvalidInputError(message)


def extract_advice() -> str:
    return f"For another layout, {option('extract')} takes a pattern that finds each word."
