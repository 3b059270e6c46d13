"""What counts as a letter and as a word, under one dictionary's settings."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted

MAX_LETTERS = 255
# A letter may carry any number of marks, and PostgreSQL caps an index row at 2,704 bytes.
MAX_WORD_BYTES = 2000

JOINERS = "\u200c\u200d"
_APOSTROPHES = "\u2019\u02bc"
_DOTLESS_LOCALES = ("az", "tr")
# Controls, surrogates and line breaks, which the index and every output use as separators.
_NEVER_LETTERS = ("Cc", "Cs", "Zl", "Zp")


def attaches(character: str) -> bool:
    """Whether `character` belongs to the letter before it."""
    return unicodedata.category(character)[0] == "M" or character in JOINERS


class Letters(NamedTuple):
    """A dictionary's letter settings. Build one from users' input with `overridden`."""

    keep_case: bool = False
    locale: str | None = None
    allow: str = ""
    sequences: tuple[str, ...] = ()
    fold: str = ""

    def normalize(self, text: str) -> str:
        """Give the form that `text` is indexed under. It may be one word or many lines of them."""
        return self.folded(self.spell(text))

    def folded(self, spelling: str) -> str:
        """The second half of `normalize`, in which several spellings can become one word."""
        return folding(self.fold)(spelling) if self.fold else spelling

    def spell(self, text: str) -> str:
        """The first half of `normalize`: one case, one apostrophe and one Unicode form."""
        if text.isascii() and not self.locale:
            return text if self.keep_case else text.lower()
        for apostrophe in _APOSTROPHES:
            text = text.replace(apostrophe, "'")
        if not self.keep_case:
            if self.locale:
                text = unicodedata.normalize("NFC", text).replace("İ", "i").replace("I", "ı")
            # Not casefold(), which would merge Maße with Masse.
            text = text.lower()
        return unicodedata.normalize("NFC", text)

    def split(self, word: str) -> Sequence[str]:
        """Cut a normalized word into letters. Where each is one code point, that is the word."""
        if not self.sequences and (word.isascii() or word.isalpha()):
            return word
        letters: list[str] = []
        for character in word:
            if letters and attaches(character):
                letters[-1] += character
            else:
                letters.append(character)
        return self._join_sequences(letters) if self.sequences else letters

    def _join_sequences(self, letters: list[str]) -> list[str]:
        """Read left to right, taking the longest sequence that fits."""
        longest = max(map(len, self.sequences))
        joined, at = [], 0
        while at < len(letters):
            size = min(longest, len(letters) - at)
            while size > 1 and "".join(letters[at : at + size]) not in self.sequences:
                size -= 1
            joined.append("".join(letters[at : at + size]))
            at += size
        return joined

    def strays(self, word: str) -> str:
        """The characters of a normalized word that do not count as letters, each once."""
        if word.isalpha():
            return ""
        found: dict[str, None] = {}
        for letter in self.split(word):
            if letter not in self.sequences:
                for at, c in enumerate(letter):
                    if not (c.isalpha() or c in self.allow or (at and attaches(c))):
                        found[c] = None
        return "".join(found)

    def too_long(self, word: str) -> bool:
        """Whether a normalized word is past the limit on letters or on bytes."""
        return len(word) > MAX_LETTERS and (
            len(word.encode(errors="replace")) > MAX_WORD_BYTES
            or len(self.split(word)) > MAX_LETTERS
        )

    def word(self, text: object) -> str:
        """Normalize a word that a user typed, refusing what could never be one."""
        if not isinstance(text, str):
            raise InvalidInputError(f"A word must be a string, not {type(text).__name__}.")
        word = self.normalize(text.strip())
        if not word:
            raise InvalidInputError("A word cannot be empty. Give at least one letter.")
        if not word.isalpha() and not can_be_stored(word):
            raise InvalidInputError(
                f"{quoted(text)} holds a control character or bytes that are not UTF-8. "
                "Type the word again without them."
            )
        if self.too_long(word):
            raise InvalidInputError(
                f"{quoted(text)} is too long: a word has at most {MAX_LETTERS} letters "
                f"and {MAX_WORD_BYTES:,} bytes."
            )
        return word

    def overridden(
        self,
        *,
        keep_case: bool | None = None,
        locale: str | None = None,
        allow: str | None = None,
        sequences: str | Iterable[str] | None = None,
        fold: str | None = None,
    ) -> Letters:
        """These settings with the given ones checked and put in; `None` inherits."""
        casing = Letters(
            self.keep_case if keep_case is None else bool(keep_case),
            self.locale if locale is None else _checked_locale(locale),
        )
        folds = casing._replace(fold=_checked_fold(self.fold if fold is None else fold, casing))
        return folds._replace(
            allow=_checked_allow(self.allow if allow is None else allow, folds),
            sequences=_checked_sequences(self.sequences if sequences is None else sequences, folds),
        )

    def as_options(self) -> str:
        """The options of `load` that give these settings, for messages."""
        values = {
            "keep_case": self.keep_case,
            "locale": self.locale,
            "allow": self.allow,
            "letters": ",".join(self.sequences),
            "fold": self.fold,
        }
        given = [option(name, value) for name, value in values.items() if value]
        return " ".join(given) or "no letter settings"


def can_be_stored(text: str) -> bool:
    """Whether `text` is free of the characters that no setting can allow."""
    return not any(unicodedata.category(c) in _NEVER_LETTERS for c in text)


def _checked_locale(locale: object) -> str | None:
    language = str(locale).lower().replace("_", "-").partition("-")[0]
    if language and language not in _DOTLESS_LOCALES:
        raise InvalidInputError(
            f"Unknown {option('locale')} {quoted(locale)}. Only tr and az (dotless i) need one; "
            "leave it out for any other language."
        )
    return language or None


def _checked_fold(fold: object, casing: Letters) -> str:
    if not isinstance(fold, str) or not can_be_stored(fold):
        raise InvalidInputError(
            f"{option('fold')} takes rules such as accents,œ=oe; not {quoted(fold)}."
        )
    return checked_rules(fold, casing.spell)


def _checked_allow(allow: object, casing: Letters) -> str:
    if not isinstance(allow, str) or not can_be_stored(allow):
        raise InvalidInputError(
            f"{option('allow')} takes a string of printable characters, not {quoted(allow)}."
        )
    return "".join(sorted({c for c in "".join(map(casing.normalize, allow)) if not c.isalpha()}))


def _checked_sequences(sequences: object, casing: Letters) -> tuple[str, ...]:
    if isinstance(sequences, str):
        sequences = sequences.replace(",", " ").split()
    if not isinstance(sequences, Iterable):
        raise InvalidInputError(f"{option('letters')} takes sequences such as ch,ll.")
    checked = sorted({casing.word(sequence) for sequence in sequences})
    for sequence in checked:
        if len(casing.split(sequence)) < 2:
            raise InvalidInputError(
                f"{option('letters')} takes sequences of two or more characters, such as ch,ll; "
                f"{quoted(sequence)} is one. To count a sign as a letter, use {option('allow')}."
            )
    return tuple(checked)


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
