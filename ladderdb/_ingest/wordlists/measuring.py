"""The lengths of entries, and the faults that keep them from being words."""

from __future__ import annotations

import re
import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

from ladderdb._model.letters import MAX_LETTERS, MAX_WORD_BYTES, Letters, attaches, can_be_stored

# One bit for each kind of fault. An entry with several is reported under the highest.
CAPITAL, APOSTROPHE, HYPHEN, SIGN, DIGIT, SPACE, MIXED, TOO_LONG, CONTROL, EMPTY = (
    1 << n for n in range(10)
)
REASONS = {
    CAPITAL: "capitalised",
    APOSTROPHE: "has an apostrophe",
    HYPHEN: "has a hyphen",
    SIGN: "has punctuation or a symbol",
    DIGIT: "has a digit",
    SPACE: "has a space",
    MIXED: "of mixed scripts",
    TOO_LONG: "too long",
    CONTROL: "has a control character",
    EMPTY: "folds to nothing",
}
ALL_BUT_CAPITAL = sum(REASONS) - CAPITAL
_MARK, _UNSEEN = 1 << 10, 1 << 15
# The scripts whose letters pass for one another's, as a Latin i does in Ukrainian.
_SCRIPTS = {"LATIN": 1 << 11, "CYRILLIC": 1 << 12, "GREEK": 1 << 13}


class Measurer:
    """Finds the lengths and faults of many words at once, with NumPy.

    Its results are those of `Letters`, which is slower. It asks that only about unusual words: very
    long ones, those that begin with a combining mark, and those with a letter such as `ch`.
    """

    def __init__(self, letters: Letters, *, one_script: bool) -> None:
        self._letters = letters
        self._scripts = _SCRIPTS if one_script else {}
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
        scripts = faults & sum(self._scripts.values())
        # Only a capital that the entry starts with as it was written counts.
        faults &= ALL_BUT_CAPITAL
        for at in np.flatnonzero(unusual).tolist():
            lengths[at], faults[at] = self._measure_one(words[at])
        if self._scripts:
            faults[np.bitwise_count(scripts) > 1] |= MIXED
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
            script = self._scripts.get(unicodedata.name(character, "").partition(" ")[0], 0)
            return script | (CAPITAL if character.istitle() else 0)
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
