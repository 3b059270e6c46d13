"""The fewest letters that a piece of a word can come to, so that long forms are never made.

A word's length is known only once it is converted, folded and cut into letters, and each of those
can shorten it. So a character that might ever merge into its neighbour is not counted. That count
adds up over the pieces of a word, and is never above the word's real length.
"""

from __future__ import annotations

from ladderdb._hunspell.conversion import Conversion
from ladderdb._model.letters import Letters, attaches

# Korean vowels and final consonants, which compose with the consonant before them.
_TRAILING_JAMO = range(0x1160, 0x1200)


class Lengths:
    def __init__(self, letters: Letters, conversion: Conversion) -> None:
        self._letters = letters
        self._inside_sequences = {c for sequence in letters.sequences for c in sequence[1:]}
        self._signs = letters.allow + "".join(letters.sequences)
        self._counted: set[str] = set()
        self._uncounted: set[str] = set()
        # Characters that a conversion may turn into letters.
        self._convertible: set[str] = set()
        for pattern, replacement in conversion.replacements.items():
            text = pattern.strip("_")
            self._uncounted.update(text[sum(map(self._starts_letter, replacement)) :])
            if all(map(self._is_letter, replacement)):
                self._convertible.update(text)

    def at_least(self, text: str) -> int:
        if self._counted.issuperset(text):
            return len(text)
        for character in set(text) - self._counted - self._uncounted:
            (self._counted if self._starts_letter(character) else self._uncounted).add(character)
        return sum(character in self._counted for character in text)

    def may_be_letters(self, text: str) -> bool:
        """Whether a word could hold `text`."""
        return text.isalpha() or all(c in self._convertible or self._is_letter(c) for c in text)

    def _starts_letter(self, character: str) -> bool:
        return any(
            not (attaches(c) or c in self._inside_sequences or ord(c) in _TRAILING_JAMO)
            for c in self._letters.normalize(character)
        )

    def _is_letter(self, character: str) -> bool:
        normalized = self._letters.normalize(character)
        return all(c.isalpha() or attaches(c) or c in self._signs for c in normalized)
