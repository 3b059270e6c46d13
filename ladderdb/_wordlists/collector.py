"""Where every format's entries go: kept as words, or counted as skipped."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import MAX_LETTERS, Letters
from ladderdb._model.messages import counted, option, printable, quoted
from ladderdb._model.reports import Skipped
from ladderdb._wordlists import cures, limits
from ladderdb._wordlists.cures import Cure
from ladderdb._wordlists.measuring import (
    ALL_BUT_CAPITAL,
    CAPITAL,
    DIGIT,
    REASONS,
    SIGN,
    TOO_LONG,
    Measurer,
)
from ladderdb._wordlists.options import ReadOptions, checked_columns
from ladderdb._wordlists.wordlist import Chunk, Frequencies, WordList

# The line of the nth entry of a batch. A function, as only a first example ever needs its line.
LineOf = Callable[[int], int | None]
# Entries, rows or JSON items that are handled together.
Batch = tuple[Sequence[Any], LineOf]
TITLE = "a title"
# BOMs, zero-width spaces and direction marks, which strip() leaves in place.
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
# What strip() does take. No space lies above U+3000.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_EXAMPLE_SIZE = 60


def batched(items_with_lines: Iterable[tuple[Any, int | None]]) -> Iterator[Batch]:
    remaining = iter(items_with_lines)
    while batch := list(islice(remaining, limits.BATCH)):
        items, lines = zip(*batch, strict=True)
        yield items, lines.__getitem__


class Collector:
    """Gathers one source into a `WordList`."""

    def __init__(self, name: str, into: WordList, options: ReadOptions) -> None:
        self.name = name
        self.letters: Letters = into.letters
        # The columns asked for, less the JSON keys that have been followed.
        self.wanted = checked_columns(options)
        self.hidden = into.hidden
        self.tags = into.tags
        self.kept = 0
        # The one reason for skipping that is no fault of the list.
        self.over_length = f"longer than {counted(options.max_length or 0, 'letter')}"
        # The JSON keys that lead to the list, outermost first.
        self.keys: list[str] = []
        self.skips: dict[str, Skipped] = {}
        # For each reason, the options that would keep its first example.
        self._cures: dict[str, Cure] = {}
        # What ends a word that starts its line and is all that is read from it; "" for the line's
        # end. Only then can a pattern for `extract` be offered.
        self.word_ends_at: str | None = None
        self._into = into
        self.options = options
        self._measurer = Measurer(self.letters)
        self._invisible = [c for c in _INVISIBLE if c not in self.letters.allow]
        self._padding = _SPACES + "".join(self._invisible)
        self._entries = 0
        self._finished = 0
        self._placed: list[tuple[Chunk, NDArray[np.int32]]] = []

    def add(self, entries: Sequence[str], line_of: LineOf, *, numbered: bool = False) -> None:
        """Take a batch of entries; blank ones are ignored.

        If `numbered`, none may be blank, and `finish` may be given a frequency for each.
        """
        trimmed, lines = self.trim_all(entries)
        if not all(trimmed):
            filled = [at for at, entry in enumerate(trimmed) if entry]
            self.add([trimmed[at] for at in filled], lambda n: line_of(filled[n]))
        elif trimmed:
            if lines.count("\n") >= len(trimmed):
                # A line break inside an entry is a control character like any other.
                lines = "\n".join(entry.replace("\n", "\0") for entry in trimmed)
            self._add_lines(lines, trimmed, line_of, numbered or self.options.ranked)

    def trim_all(self, entries: Iterable[str]) -> tuple[list[str], str]:
        """Trim each entry, and give them both as a list and as lines."""
        trimmed = list(map(str.strip, entries))
        lines = "\n".join(trimmed)
        if any(c in lines for c in self._invisible):
            trimmed = list(map(self.trim, trimmed))
            lines = "\n".join(trimmed)
        return trimmed, lines

    def trim(self, entry: str) -> str:
        """Take spaces and invisible characters off both ends of an entry."""
        return entry.strip(self._padding)

    def _add_lines(self, lines: str, entries: list[str], line_of: LineOf, placed: bool) -> None:
        first, self._entries = self._entries, self._entries + len(entries)
        if self._entries > limits.MAX_ENTRIES:
            raise self.error(f"has over {limits.MAX_ENTRIES:,} entries. Split it into parts.")
        words, lengths, faults = self._measurer.measure(lines)
        short = lengths <= (self.options.max_length or MAX_LETTERS)
        if not self.options.skip_capitalized:
            self._into.capitalized += int(np.count_nonzero(short & (faults == CAPITAL)))
            faults &= ALL_BUT_CAPITAL
        if faults.any():
            self._skip_faulty(entries, words, faults, line_of)
        if len(long := np.flatnonzero(~short & (faults == 0))):
            at = int(long[0])
            line = None if self.over_length in self.skips else line_of(at)
            cure: Cure = {"max_length": int(lengths[at])}
            self.skip(self.over_length, entries[at], line, cure=cure, count=len(long))
        usable = np.flatnonzero(short & (faults == 0))
        usable = usable[np.argsort(lengths[usable].astype(np.uint8), kind="stable")]
        self.kept += len(usable)
        by_position = np.array(words, object)
        for group in np.split(usable, np.flatnonzero(np.diff(lengths[usable])) + 1):
            if len(group):
                chunk = Chunk("\n".join(by_position[group].tolist()).encode(), len(group))
                self._into.hold(int(lengths[group[0]]), chunk)
                if placed:
                    self._placed.append((chunk, (group + first).astype(np.int32)))

    def _skip_faulty(
        self, entries: list[str], words: list[str], faults: NDArray[np.uint16], line_of: LineOf
    ) -> None:
        groups = [
            (np.flatnonzero((faults >= fault) & (faults < 2 * fault)), fault) for fault in REASONS
        ]
        for at, count, fault in sorted((int(g[0]), len(g), f) for g, f in groups if len(g)):
            reason, line, cure = REASONS[fault], None, None
            if reason not in self.skips:
                line = line_of(at)
                if CAPITAL < fault < TOO_LONG:
                    cure = self._cure(at, entries, words, faults)
                elif fault == CAPITAL and self.options.choose_entries:  # the language's default
                    cure = {"skip_capitalized": False}
            self.skip(reason, entries[at], line, cure=cure, count=count)

    def _cure(
        self, at: int, entries: list[str], words: list[str], faults: NDArray[np.uint16]
    ) -> Cure | None:
        signed = np.flatnonzero(faults & (SIGN | DIGIT))[: limits.BATCH].tolist()
        marks = cures.trailing_marks([entries[n] for n in signed], self.letters)
        unmarked = entries[at].rstrip(marks)
        if unmarked == entries[at] or len(unmarked) < 2 or not self.is_word(unmarked):
            return cures.allowing(self.letters.folded(words[at]), self.letters)
        if self.word_ends_at is not None:
            return cures.without_marks(marks, self.word_ends_at)
        self.note(
            f"entries such as {quoted(entries[at])} end in a mark. {option('extract')} can read "
            "the words without it."
        )
        return None

    def skip(
        self, reason: str, entry: str, line: int | None, *, cure: Cure | None = None, count: int = 1
    ) -> None:
        if first := self.skips.get(reason):
            self.skips[reason] = replace(first, count=first.count + count)
            return
        example = printable(entry[:_EXAMPLE_SIZE]) + ("..." if len(entry) > _EXAMPLE_SIZE else "")
        self.skips[reason] = Skipped(
            reason=reason, count=count, example=example, source=self.name, line=line, flag=None
        )
        if cure:
            self.extend_cure(reason, cure)

    def extend_cure(self, reason: str, more: Cure) -> None:
        cure = self._cures[reason] = {**self._cures.get(reason, {}), **more}
        self.skips[reason] = replace(self.skips[reason], flag=cures.as_shell_flags(cure))

    def describe(self, skipped: Skipped) -> str:
        """The first entry skipped for one reason, as part of a sentence."""
        where = f" on line {skipped.line}" if skipped.line else ""
        options = cures.as_options(self._cures.get(skipped.reason, {}))
        cure = f"; {options} would keep it" if options else ""
        return f"{quoted(skipped.example, 200)}{where} ({skipped.reason}{cure})"

    def finish(self, frequencies: Frequencies | None) -> None:
        """End a table. Its frequencies wait until now, as only a whole column shows its meaning."""
        if not self.options.ranked:
            if frequencies is not None:
                for chunk, positions in self._placed:
                    chunk.frequencies = frequencies[positions - self._finished]
            self._placed.clear()
        self._finished = self._entries

    def rank(self) -> None:
        """End the source. With `ranked`, its order becomes its frequencies."""
        for chunk, positions in self._placed:
            chunk.frequencies = (self._entries - positions).astype(np.float64)

    def is_word(self, text: str) -> bool:
        word = self.letters.normalize(text.strip())
        return 0 < len(word) < 2000 and not self.letters.strays(word)

    def column_option(self, *names: str) -> str:
        """The option that picks these columns of the list being read."""
        return option("column", ".".join([*self.keys, ",".join(names)]))

    def set_language(self, language: str | None) -> None:
        self._into.language = language or self._into.language

    def note(self, sentence: str) -> None:
        if (note := f"{self.name}: {sentence}") not in self._into.notes:
            self._into.notes += (note,)

    def error(self, predicate: str) -> InvalidInputError:
        """An error whose message starts with the source's name."""
        return InvalidInputError(f"{self.name} {predicate}")
