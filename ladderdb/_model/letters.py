"""What counts as a letter and as a word, under one dictionary's settings.

Text becomes a word in three steps, each a method of `Letters`. `spell` settles its case and its
Unicode form: PÈRE is spelled père. `folded` then merges the spellings that players count as one
word: père is indexed as pere. `split` cuts that into the letters that lengths and moves go by.

The browser does the same in `web/static/letters.js` and `folding.js`. Change them together.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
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


def with_marks(text: str) -> list[str]:
    """The characters of `text`, each joined with the marks that it carries."""
    singles: list[str] = []
    for character in text:
        if singles and attaches(character):
            singles[-1] += character
        else:
            singles.append(character)
    return singles


class Letters(NamedTuple):
    """A dictionary's letter settings. Build one from users' input with `overridden`.

    `locale` is set only for a dotless i, as in Turkish. `allow` holds the signs that count as
    letters, `sequences` the groups such as `ch` that count as one, and `fold` the rules of a
    `Folding`.
    """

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
        letters = with_marks(word)
        return self._join_sequences(letters) if self.sequences else letters

    def split_as_spelled(self, spelling: str) -> list[str]:
        """What to print in the box for each letter: père keeps its è, but œ=oe makes two of œ."""
        letters = self.split(self.normalize(spelling))
        written = []
        for single in with_marks(spelling):
            read = with_marks(self.folded(single))
            written += [single] if len(read) == 1 else read
        sizes = [len(with_marks(letter)) for letter in letters]
        if len(written) != sum(sizes):
            return list(letters)
        remaining = iter(written)
        return ["".join(islice(remaining, size)) for size in sizes]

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
        # U+FFFD is what a reader puts in place of such bytes.
        if not word.isalpha() and (not can_be_stored(word) or "\ufffd" in self.strays(word)):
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
    return _stored_rules(fold, casing.spell)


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


# The folds that have a name.
FOLD_KINDS = ("accents", "harakat", "jamo", "kana")

# These patterns are not compiled here, since that would slow the start of every command.
# Combining accents, which NFC leaves where a letter has no form with the accent built in.
_LOOSE_ACCENTS = "(.)([\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]+)"
# The tatweel and the Arabic vowel marks. Madda and hamza (0653 to 0655) are parts of letters.
_HARAKAT = "[\u0640\u064b-\u0652\u0656-\u065e\u0670\u06e1\u08f0-\u08f2]"
_KATAKANA = "[\u30a1-\u30fa\u30fd\u30fe\uff66-\uff9f]"
_TO_HIRAGANA = {code: code - 0x60 for code in (*range(0x30A1, 0x30F7), 0x30FD, 0x30FE)}
_HANGUL = "[\u1100-\u11ff\uac00-\ud7a3]"
# From the parts of a syllable to the letters on a keyboard, which NFC does not join again.
_TO_JAMO = {
    **dict(enumerate("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ", 0x1100)),
    **dict(enumerate("ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ", 0x1161)),
    **dict(enumerate("ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ", 0x11A8)),
}


def _is_latin_or_greek(character: str) -> bool:
    return character.isalpha() and unicodedata.name(character, "").startswith(("LATIN", "GREEK"))


class Folding(dict[int, str]):
    """Folds text by stored rules such as `accents,œ=oe`.

    `kinds` are the named rules, and `pairs` the replacements, which win over those. The object is
    also a table for `str.translate`, filled in as characters are met.
    """

    def __init__(self, rules: str) -> None:
        parts = [part.partition("=") for part in rules.split(",") if part]
        self.kinds = {name for name, equals, _ in parts if not equals}
        self.pairs = {left: reading for left, equals, reading in parts if equals}
        # The left sides that have several characters, longest first, as the longest match wins.
        self.runs = sorted((left for left in self.pairs if len(left) > 1), key=len, reverse=True)
        self._run = re.compile(f"({'|'.join(map(re.escape, self.runs))})")

    def __call__(self, text: str) -> str:
        """Fold text that is in NFC, so that folding it again would change nothing."""
        # No word that can be stored needs more passes.
        for _ in range(MAX_WORD_BYTES):
            replaced = self.once(text)
            folded = unicodedata.normalize("NFC", replaced)
            # A pass may bring together a run, or a letter and a mark, that folds in its turn.
            if folded == (text if self.runs else replaced):
                break
            text = folded
        return folded

    def once(self, text: str) -> str:
        """One pass over the text, from left to right."""
        pieces = self._run.split(text) if self.runs else [text]
        pieces[::2] = [between.translate(self) for between in pieces[::2]]
        pieces[1::2] = [self.pairs[run] for run in pieces[1::2]]
        text = "".join(pieces)
        if "accents" in self.kinds and not text.isascii():
            return re.sub(_LOOSE_ACCENTS, self._without_loose_accents, text)
        return text

    def __missing__(self, code: int) -> str:
        self[code] = self._fold_one(chr(code))
        return self[code]

    def _fold_one(self, character: str) -> str:
        if character in self.pairs:
            return self.pairs[character]
        if "accents" in self.kinds and _is_latin_or_greek(character):
            return self._without_accents(character)
        if "harakat" in self.kinds and re.match(_HARAKAT, character):
            return ""
        if "jamo" in self.kinds and re.match(_HANGUL, character):
            read = unicodedata.normalize("NFD", character).translate(_TO_JAMO)
        elif "kana" in self.kinds and re.match(_KATAKANA, character):
            read = unicodedata.normalize("NFKD", character).translate(_TO_HIRAGANA)
        else:
            return character
        # With ぁ=あ, the katakana ァ is あ too.
        return "".join(self.pairs.get(it, it) for it in unicodedata.normalize("NFC", read))

    def _without_accents(self, character: str) -> str:
        """Accents come off one at a time, so that with ê=ê, ế keeps its circumflex."""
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
    """The folding that a dictionary's stored `fold` describes."""
    return Folding(rules)


def _stored_rules(rules: str, spell: Callable[[str], str]) -> str:
    """A user's rules in their one stored form. `spell` settles case and Unicode's forms."""
    kinds = set()
    pairs: dict[str, str] = {}
    for rule in filter(str.strip, rules.split(",")):
        written, equals, right = rule.partition("=")
        left, reading = spell(written.strip() or written), spell(right.strip())
        if rule.strip().lower() in FOLD_KINDS:
            kinds.add(rule.strip().lower())
        elif not equals or not left or "=" in reading:
            raise InvalidInputError(
                f"{option('fold')} takes {', '.join(FOLD_KINDS)}, x=y to read x as y, and x= to "
                f"drop x, with commas between; not {quoted(rule)}."
            )
        elif pairs.setdefault(left, reading) != reading:
            raise InvalidInputError(
                f"{option('fold')} reads {quoted(left)} in two ways. Keep one of them."
            )
    stored = ",".join([*sorted(kinds), *(f"{left}={pairs[left]}" for left in sorted(pairs))])
    _require_settling(folding(stored))
    return stored


def _require_settling(fold: Folding) -> None:
    """Refuse rules under which a folded word would fold again, as it could not be looked up."""
    for left, reading in fold.pairs.items():
        if (again := unicodedata.normalize("NFC", fold.once(reading))) != reading:
            raise InvalidInputError(
                f"{option('fold')} reads {quoted(left)} as {quoted(reading)}, and that in turn "
                f"as {quoted(again)}. Write {quoted(f'{left}={again}')} instead."
            )
        # Folding comes to an end if each run either shrinks, or is never touched again.
        if left in fold.runs and left != reading and len(reading) >= len(left):
            for run in fold.runs:
                if _overlap(reading, run) or _overlap(run, reading):
                    raise InvalidInputError(
                        f"{option('fold')} reads {quoted(left)} as {quoted(reading)}, which can "
                        f"join its neighbours to make {quoted(run)} and be folded again. Read it "
                        "as something shorter, or as other letters."
                    )


def _overlap(first: str, second: str) -> bool:
    """Whether `second` could start somewhere inside `first`."""
    return any(
        first[at:].startswith(second) or second.startswith(first[at:]) for at in range(len(first))
    )
