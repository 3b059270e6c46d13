"""Where every format's entries go: kept as words, or counted as skipped.

Start at `Collector.add`. It has a `Measurer` find each entry's length and faults, such as a digit
or a space. For each reason to skip, it keeps a first example and a `Cure`: the options of `load`
that would have kept that entry.
"""

from __future__ import annotations

import re
import string
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladderdb._ingest.wordlists import notices
from ladderdb._ingest.wordlists.wordlist import (
    Chunk,
    Frequencies,
    ReadOptions,
    WordList,
    checked_columns,
)
from ladderdb._io import limits
from ladderdb._model.errors import AdviceError, InvalidInputError
from ladderdb._model.letters import MAX_LETTERS, MAX_WORD_BYTES, Letters, attaches, can_be_stored
from ladderdb._model.messages import counted, option, printable, quoted
from ladderdb._model.reports import Skipped

# Gives the line number of a batch's nth entry. That can be slow to find, and is needed only for the
# entries that a message quotes.
LineOf = Callable[[int], int | None]
# Entries, rows or JSON items that are handled together.
Batch = tuple[Sequence[Any], LineOf]
TITLE = "a title"
# BOMs, zero-width spaces and direction marks, which strip() leaves in place.
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
# The spaces that strip() removes. None lies above U+3000.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_EXAMPLE_SIZE = 60


def batched(items_with_lines: Iterable[tuple[Any, int | None]]) -> Iterator[Batch]:
    remaining = iter(items_with_lines)
    while batch := list(islice(remaining, limits.BATCH)):
        items, lines = zip(*batch, strict=True)
        yield items, lines.__getitem__


class Collector:
    """Gathers one source into a `WordList`. Each format's reader gets one, as `into`."""

    def __init__(self, name: str, into: WordList, options: ReadOptions) -> None:
        self.name = name
        self.letters: Letters = into.letters
        # The columns asked for, less the JSON keys that have been followed.
        self.wanted = checked_columns(options)
        # A sign that is allowed or folded away can start a word, and then starts no comment.
        self.comment_marks = tuple(it for it in ("#", "//") if not self.is_word(f"{it}a"))
        self.hidden = into.hidden
        self.tags = into.tags
        self.kept = 0
        # The one reason for skipping that is no fault of the list.
        self.over_length = f"longer than {counted(options.max_length or 0, 'letter')}"
        # The JSON keys that lead to the list, outermost first.
        self.keys: list[str] = []
        self.skips: dict[str, Skipped] = {}
        # For each reason, the options that would keep its first example.
        self.cures: dict[str, Cure] = {}
        # The delimiter after each word, or "" for the line's end. It is None unless words start
        # their lines and nothing else is read: only then can a cure offer a pattern for `extract`.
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

        With `numbered`, their positions are remembered, so that `finish` can give each its
        frequency. None may then be blank.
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
        """Trim each entry. Returns them as a list, and also joined by line breaks."""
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
        """The options that would keep entry `at`. Failing those, a note may advise `extract`."""
        signed = np.flatnonzero(faults & (SIGN | DIGIT))[: limits.BATCH].tolist()
        marks = trailing_marks([entries[n] for n in signed], self.letters)
        unmarked = entries[at].rstrip(marks)
        if unmarked != entries[at] and _may_be_marked(unmarked) and self.is_word(unmarked):
            if self.word_ends_at is not None:
                return without_marks(marks, self.word_ends_at)
        elif cure := allowing(self.letters.folded(words[at]), self.letters):
            return cure
        elif not any(sign in entries[at] for sign in ("/", *_STRING_ENDS)):
            return None
        self.note(
            f"entries such as {quoted(entries[at])} hold more than a word. {option('extract')} "
            "can pick the words out."
        )
        return None

    def skip(
        self, reason: str, entry: str, line: int | None, *, cure: Cure | None = None, count: int = 1
    ) -> None:
        """Count entries as skipped. The first for each reason is kept as an example."""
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
        cure = self.cures[reason] = {**self.cures.get(reason, {}), **more}
        self.skips[reason] = replace(self.skips[reason], flag=as_shell_flags(cure))

    def describe(self, skipped: Skipped) -> str:
        """The first entry skipped for one reason, as part of a sentence."""
        where = f" on line {skipped.line}" if skipped.line else ""
        options = as_options(self.cures.get(skipped.reason, {}))
        cure = f"; {options} would keep it" if options else ""
        return f"{quoted(skipped.example, 200)}{where} ({skipped.reason}{cure})"

    def finish(self, frequencies: Frequencies | None) -> None:
        """End a table, and give the entries that were added as `numbered` their frequencies.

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

    def is_word(self, text: str) -> bool:
        word = self.letters.normalize(text.strip())
        return 0 < len(word) < 2000 and not self.letters.strays(word)

    def column_option(self, *names: str) -> str:
        """The option that picks these columns of the list being read."""
        return option("column", ".".join([*self.keys, ",".join(names)]))

    def set_language(self, language: str | None) -> None:
        self._into.language = language or self._into.language

    def add_notices(self, more: notices.Notices) -> None:
        self._into.notices = notices.combined(self._into.notices, more)

    def note(self, sentence: str) -> None:
        if (note := f"{self.name}: {sentence}") not in self._into.notes:
            self._into.notes += (note,)

    def error(self, predicate: str, *options: str) -> InvalidInputError:
        """An error whose message starts with the source's name, and advises `options`."""
        message = f"{self.name} {predicate}"
        return AdviceError(message, *options) if options else InvalidInputError(message)


# Options of `load`, with their values, that would keep a skipped entry.
Cure = Mapping[str, str | int]

# These divide a line into fields. Allowing them would store whole lines as words.
_SYNTAX = set(',;:=|/"<>()[]{}')
# These close a program's string of several lines.
_STRING_ENDS = ("`", "'''")
# At the end of a word these are spelling (etc., goin', pre-) or punctuation, and no annotation.
_NOT_MARKS = set(".'`- ,:\"()[]{}")


def allowing(word: str, letters: Letters) -> Cure | None:
    """The value of `allow` that would make an entry a word. None if it looks like a row or code."""
    strays = set(string.digits if word.isascii() and word.isdecimal() else letters.strays(word))
    if strays & _SYNTAX or word.endswith(_STRING_ENDS):
        return None
    return {"allow": "".join(sorted({*letters.allow, *strays}))}


def trailing_marks(entries: Sequence[str], letters: Letters) -> str:
    """The signs that annotate words, as in `cats%`, and the digits that number them: `can1`."""
    listed = set(entries)
    marks: set[str] = set()
    for entry in entries:
        strays = letters.strays(letters.normalize(entry))
        word = entry.rstrip(strays)
        if not _may_be_marked(word) or letters.strays(letters.normalize(word)):
            continue
        if set(strays) & _NOT_MARKS:
            continue
        # A digit may belong to a word such as `mp3`, but not to `bank01` or `나무1`.
        is_numbered = entry[len(word) :].startswith("0") or not word.isascii()
        if not any(map(str.isdigit, strays)):
            marks.update(strays)
        elif is_numbered or {f"{word}1", f"{word}2"} <= listed:
            marks.update(strays + string.digits)
    return "".join(sorted(marks))


def _may_be_marked(word: str) -> bool:
    """Whether a sign or digit after `word` could be an annotation. In `c++` or `b12` it is not."""
    return len(word) > 1 or not word.isascii()


def without_marks(marks: str, delimiter: str) -> Cure:
    """A pattern for `extract` that reads each line's first word without its trailing `marks`.

    The word ends at `delimiter`, or at the line's end if that is "".
    """
    signs = re.escape(marks).replace(string.digits, "0-9")
    end = {"": r"\s*$", "\t": r"(?:\t|$)"}.get(delimiter) or f"(?:{re.escape(delimiter)}|$)"
    return {"extract": rf"^\s*(.+?)[{signs}]*{end}"}


def extract_advice() -> str:
    return f"For another layout, {option('extract')} takes a pattern that finds each word."


def as_options(cure: Cure) -> str:
    return " ".join(starmap(option, cure.items()))


def as_shell_flags(cure: Cure) -> str:
    """A cure as command-line flags, for `Skipped.flag`, which is the same in every front end."""
    return " ".join(_shell_flag(name, value) for name, value in cure.items())


def _shell_flag(name: str, given: str | int) -> str:
    flag, value = "--" + name.replace("_", "-"), printable(str(given))
    if given is False:
        return "--" + f"no_{name}".replace("_", "-")
    if name != "allow" and value.isalnum():
        return f"{flag} {value}"
    if not any(c in value for c in '"$`\\!'):
        return f'{flag} "{value}"'
    return f"{flag} '" + value.replace("'", "'\\''") + "'"


# One bit for each kind of fault. An entry with several is reported under the highest.
CAPITAL, APOSTROPHE, HYPHEN, SIGN, DIGIT, SPACE, TOO_LONG, CONTROL, EMPTY = (
    1 << n for n in range(9)
)
REASONS = {
    CAPITAL: "capitalised",
    APOSTROPHE: "has an apostrophe",
    HYPHEN: "has a hyphen",
    SIGN: "has punctuation or a symbol",
    DIGIT: "has a digit",
    SPACE: "has a space",
    TOO_LONG: "too long",
    CONTROL: "has a control character",
    EMPTY: "folds to nothing",
}
ALL_BUT_CAPITAL = sum(REASONS) - CAPITAL
_MARK, _UNSEEN = 1 << 9, 1 << 10


class Measurer:
    """Finds the lengths and faults of many words at once, with NumPy.

    Its results are those of `Letters`, which is slower. It asks that only about unusual words: very
    long ones, those that begin with a combining mark, and those with a letter such as `ch`.
    """

    def __init__(self, letters: Letters) -> None:
        self._letters = letters
        self._kinds = np.full(sys.maxunicode + 1, _UNSEEN, np.uint16)
        self._kinds[ord("\n")] = 0
        self._sequences = re.compile("|".join(map(re.escape, letters.sequences)))

    def measure(self, lines: str) -> tuple[list[str], NDArray[np.int64], NDArray[np.uint16]]:
        """Give the spelling of each of `lines`, and the length and faults of its folded form."""
        spelled = self._letters.spell(lines)
        normalized = self._letters.folded(spelled)
        spellings = spelled.split("\n")
        words = normalized.split("\n") if self._letters.fold else spellings
        codes, starts = _code_points(normalized)
        kinds = self._kinds_of(codes)
        lengths = np.diff(starts, append=len(codes)) - 1
        faults = np.bitwise_or.reduceat(kinds, starts)
        unusual = lengths > MAX_LETTERS
        if (faults & _MARK).any():
            marks = (kinds & _MARK) != 0
            lengths -= np.add.reduceat(marks, starts, dtype=np.int64)
            unusual |= marks[starts]
        if self._letters.sequences:
            unusual |= np.fromiter(map(bool, map(self._sequences.search, words)), bool)
        # Only a capital that the entry starts with as it was written counts.
        faults &= ALL_BUT_CAPITAL
        for at in np.flatnonzero(unusual).tolist():
            lengths[at], faults[at] = self._measure_one(words[at])
        if self._letters.fold:
            faults[(lengths == 0) & (faults == 0)] = EMPTY
            # The spelling is stored too, with whatever the folding drops.
            if max(map(len, spellings)) > MAX_LETTERS:
                sizes = np.array([len(each.encode(errors="replace")) for each in spellings])
                faults[sizes > MAX_WORD_BYTES] |= TOO_LONG
        if normalized != lines:
            codes, starts = _code_points(lines)
        faults |= self._kinds_of(codes[starts]) & CAPITAL
        return spellings, lengths, faults

    def _measure_one(self, word: str) -> tuple[int, int]:
        if self._letters.too_long(word):
            return 0, TOO_LONG
        faults = 0
        for character in self._letters.strays(word):
            faults |= _fault(character)
        return len(self._letters.split(word)), faults

    def _kinds_of(self, codes: NDArray[np.uint32]) -> NDArray[np.uint16]:
        kinds = self._kinds.take(codes)
        if kinds.max() == _UNSEEN:
            for code in np.flatnonzero(np.bincount(codes[kinds == _UNSEEN])).tolist():
                self._kinds[code] = self._kind(chr(code))
            kinds = self._kinds.take(codes)
        return kinds

    def _kind(self, character: str) -> int:
        if attaches(character):
            return _MARK
        if character.isalpha():
            return CAPITAL if character.istitle() else 0
        return 0 if character in self._letters.allow else _fault(character)


def _fault(character: str) -> int:
    if not can_be_stored(character):
        return CONTROL
    if character.isspace():
        return SPACE
    if character.isdigit():
        return DIGIT
    if unicodedata.category(character) == "Pd":
        return HYPHEN
    return APOSTROPHE if character == "'" else SIGN


def _code_points(lines: str) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The code points of `lines` and a closing line break, and where each line starts."""
    codes = np.frombuffer((lines + "\n").encode("utf-32-le", "surrogatepass"), "<u4")
    ends = np.flatnonzero(codes == ord("\n"))
    return codes, np.concatenate(([0], ends[:-1] + 1))
