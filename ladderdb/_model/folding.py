"""Reading several spellings as one word: `père` as `pere`, `ё` as `е`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted

ACCENTS = "accents"
# Combining accents, which NFC leaves where a letter has no form with the accent built in.
_LOOSE_ACCENTS = re.compile("(.)([\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]+)")


def _is_latin_or_greek(character: str) -> bool:
    return character.isalpha() and unicodedata.name(character, "").startswith(("LATIN", "GREEK"))


class Folding(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __init__(self, rules: str) -> None:
        parts = rules.split(",")
        self._accents = ACCENTS in parts
        self.pairs = {part[0]: part[2:] for part in parts if part != ACCENTS}

    def __call__(self, text: str) -> str:
        """Fold text that is in NFC."""
        folded = text.translate(self)
        if folded.isascii():
            return folded
        if self._accents:
            folded = _LOOSE_ACCENTS.sub(self._without_loose_accents, folded)
        composed = unicodedata.normalize("NFC", folded)
        # With a character dropped, a mark may have joined a letter and made one that folds.
        return folded if composed == folded else self(composed)

    def __missing__(self, code: int) -> str:
        self[code] = self._fold_one(chr(code))
        return self[code]

    def _fold_one(self, character: str) -> str:
        if character in self.pairs or not (self._accents and _is_latin_or_greek(character)):
            return self.pairs.get(character, character)
        # Accents come off one at a time, so that with ê=ê, ế keeps its circumflex.
        parts = unicodedata.normalize("NFD", character)
        for size in range(len(parts) - 1, 0, -1):
            if (plainer := unicodedata.normalize("NFC", parts[:size])) in self.pairs:
                return self.pairs[plainer]
        return parts[0]

    def _without_loose_accents(self, found: re.Match[str]) -> str:
        letter, accents = found.groups()
        if not _is_latin_or_greek(letter):
            return found[0]
        return letter + "".join(accent for accent in accents if accent in self.pairs)


@cache
def folding(rules: str) -> Folding:
    """The folding that checked rules describe."""
    return Folding(rules)


def checked_rules(rules: str, spell: Callable[[str], str]) -> str:
    """A user's rules in their one stored form. `spell` settles case and Unicode's forms."""
    accents = False
    pairs: dict[str, str] = {}
    for rule in filter(str.strip, rules.split(",")):
        left, equals, right = rule.partition("=")
        letter, reading = spell(left.strip() or left), spell(right.strip())
        if rule.strip().lower() == ACCENTS:
            accents = True
        elif not equals or len(letter) != 1 or "=" in reading:
            raise InvalidInputError(
                f"{option('fold')} takes `accents`, x=y to read the one character x as y, and x= "
                f"to drop x, with commas between; not {quoted(rule)}."
            )
        elif pairs.setdefault(letter, reading) != reading:
            raise InvalidInputError(
                f"{option('fold')} reads {quoted(letter)} in two ways. Keep one of them."
            )
    parts = [ACCENTS] if accents else []
    checked = ",".join(parts + [f"{letter}={pairs[letter]}" for letter in sorted(pairs)])
    for letter, reading in pairs.items():
        # A folded word must fold to itself, or it could not be looked up.
        if (again := folding(checked)(reading)) != reading:
            raise InvalidInputError(
                f"{option('fold')} reads {quoted(letter)} as {quoted(reading)}, and that in turn "
                f"as {quoted(again)}. Write {quoted(f'{letter}={again}')} instead."
            )
    return checked
