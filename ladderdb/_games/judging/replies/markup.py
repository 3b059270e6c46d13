"""From Markdown, LaTeX, HTML and JSON to lines of words and a few signs. Start at `lines`.

Each kind of punctuation becomes a sign of one character. The signs are control characters, since a
dictionary may count any other character as a letter.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from ladderdb._games.judging import separators
from ladderdb._model.letters import Letters, attaches

# Signs that can join the words of a list, strongest first. TO and AND stand for those words.
ARROW, TO, SEMICOLON, COMMA, BAR, DASH, HYPHEN, AND, SPACE = "\x01\x02\x03\x04\x05\x06\x07\x08\x0e"
COLON, STOP, _OPEN, _CLOSE = "\x0f\x10\x11\x12"
SIGNS = "\x01\x02\x03\x04\x05\x06\x07\x08\x0e\x0f\x10\x11\x12 "
# A space is left as it is only in a dictionary whose words may hold one.
WORD = re.compile(r"([^\x01-\x12 ]++(?: ++[^\x01-\x12 ]++)*+)")

NUMBERED, ROW = "1", "|"


class Line(NamedTuple):
    """A sentence in signs. One that follows another on its line counts as indented under it."""

    indent: int
    bullet: str
    number: int
    text: str


_UNSEEN = re.compile(
    r"\x1b\[[\d;]{0,40}m|(?<!~)~~(?!~)[^~]++~~|<(del|strike)>[^<]*+</\1>"
    r"|\\(?:[bx]?cancel|sout)\{(?:[^{}]|\{[^{}]{0,99}\}){0,99}\}"
)


def visible(text: str) -> str:
    """The text without a terminal's colour codes, and without what is struck out."""
    may_hide = "\x1b" in text or "~" in text or "</" in text or "\\" in text
    return _UNSEEN.sub("", text) if may_hide else text


def lines(text: str, letters: Letters, start: str, end: str) -> Iterator[Line]:
    """The text in the dictionary's case, without its markup and its notes in brackets."""
    signs = _sign_table(letters)
    bullets = _BULLET_BEFORE_DIGITS if any(map(str.isdecimal, letters.allow)) else _BULLET
    for line in _plain(text, letters).split("\n"):
        found = bullets.match(line)
        assert found  # every part of the pattern is optional
        indent, number = found.end(1), int(found["number"] or found["bare"] or 0)
        bullet = NUMBERED if found["number"] or found["bare"] else found["bullet"] or ""
        signed = line[found.end() :].translate(signs)
        if _OPEN in signed or _CLOSE in signed:
            signed = _BRACKETED.sub(partial(_unless_a_note, letters, start, end), signed)
            signed = signed.replace(_OPEN, STOP).replace(_CLOSE, STOP)
        first, *sentences = signed.strip(SPACE + STOP).split(STOP)
        yield Line(indent, bullet, number, first + STOP if STOP in signed else first)
        for sentence in sentences:
            yield Line(indent + 2, "", 0, sentence.strip(SPACE) + STOP)


# Markup

_LATEX = [
    (r"\\(?:begin|end)\{\w{1,20}\*?\}(?:\{[lcr|]{1,20}\})?|\\\\|\\n(?!ewline)", "\n"),
    (r"\\x[a-z]{1,9}arrow\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}", "→"),
    (r"\\(?:to|implies|(?:long)?mapsto|[A-Za-z]{0,9}arrow)(?![A-Za-z])", "→"),
    (r"\\(?:q?quad|[ ,;:!()\[\]])", " "),
    (r"\\[cl]?dots", "…"),
    (r"\\(?:text)?color\{\w{1,20}\}|\\[A-Za-z]++(?=\{)", ""),
    (r"\\(?:left|right|displaystyle|hline|newline|checkmark|rm|bf|tt|it)(?![A-Za-z])", " "),
]
_HTML = [
    (r"</?(?:b|i|u|em|strong|code|span|mark)(?: [^<>]{0,200})?>", ""),
    (r"</t[dh]>\s*+(?!</tr>)", ""),
    (r"<t[dh]>", "|"),
    (r"<li>", "\n- "),
    (r"</\w{1,20}>|<(?:br|p|s|ol|ul|div|pre|tr|table|thead|tbody) ?/?>", "\n"),
    (r"<(?:solution|ladder|response|word|step|answer)>", "\n"),
]
_JSON = [
    (r'"from": ?("[^"{}]*+"),\s*+"to": ?("[^"{}]*+")', r"\1 → \2"),
    (r'\{[^{}]{0,99}"word": ?("[^"{}]*+")[^{}]{0,99}\}', r"\1"),
    (r',\s*+(?="[^"\n]{1,40}":)', "\n"),
]
_LETTERED = r"(?m)^( *+)\(?(?:[A-Za-z]|[ivx]{2,4})[.)] "
_FENCE = r"(?:```|~~~)(?:(?:text|txt|plaintext|markdown|md|json|python|yaml|latex)(?=\n))?"
_NUMBER_IN_A_LINE = r"(?i)(?<=\S)(?<!step)(?<![a-z]:)[,;]? (?=(?:step \d{1,3}:|\d{1,3}[.)]) \S)"
# Dots or question marks where a word should be. They become a word that no dictionary lists.
_BLANK = r"(?m)([,→]|^ *+\d{1,3}[.)]) *+(?:\.{3}|…|\?++|_{2,}+)(?= *+(?:[,→(]|$))"


def _rewrites(*pairs: tuple[str, str]) -> list[Callable[[str], str]]:
    return [partial(re.compile(pattern).sub, replacement) for pattern, replacement in pairs]


# Each group of rewrites stands under a piece of text without which it has nothing to do.
_REWRITES: dict[str, list[Callable[[str], str]]] = {
    "\r": _rewrites((r"\r\n?", "\n")),
    "\\": _rewrites(*_LATEX),
    "<": _rewrites(*_HTML),
    "&": _rewrites((r"&nbsp;", " "), (r"&rarr;", "→"), (r"&gt;", ">")),
    '":': _rewrites(*_JSON),
    "```": _rewrites((_FENCE, "\n")),
    "~~~": _rewrites((_FENCE, "\n")),
    ">": _rewrites((r"(?<![-=–—])[-=–—]++>", "→")),
    "\u20e3": _rewrites((r"(\d)\ufe0f?\u20e3(?=\d)", r"\1"), (r"\ufe0f?\u20e3[.:)]? *+", ". ")),
    "①": _rewrites((r"[①-⑳]", "\n- ")),
    "🔟": _rewrites((r"🔟[.:)]? *+", "10. ")),
    " 2": _rewrites((_NUMBER_IN_A_LINE, "\n")),
    # A heading introduces what follows it, as if it ended with a colon.
    "# ": _rewrites((r"(?m)^#{1,6} (?=[^\d\n]++$)(.++)", r"\1:")),
    "**\n": _rewrites((r"(?m)^\*\*([^\W\d]++(?: [^\W\d]++)++)\*\*$", r"\1:")),
    **{it: _rewrites((_BLANK, "\\1 \ufffd")) for it in ("...", "…", "?", "__")},
    **{it: _rewrites((_LETTERED, r"\1- ")) for it in (") ", "\nii. ", "\nb. ")},
    **{it: _rewrites((r"(?<=\S) ++(?:#|//|<-) ", " – ")) for it in (" # ", " // ", " <- ")},
    " -": _rewrites((r"(?<=\S) --? ", " – ")),
}
# NFC takes quadratic time over a run of combining marks, which `\w` does not match.
_LONG_RUN = re.compile(r"([^\w\s]{100})[^\w\s]++")
_QUOTE = re.compile(r"(?<!\w)'|'(?!\w)")
_QUOTED = re.compile(r"(?<![\w'])'([^\s,]{1,80}?)'(?![\w'])")


def _plain(text: str, letters: Letters) -> str:
    for needed, rewrites in _REWRITES.items():
        if needed in text:
            for rewrite in rewrites:
                text = rewrite(text)
    text = letters.spell(text if text.isascii() else _LONG_RUN.sub(r"\1", text))
    if "'" in text:
        text = _QUOTED.sub(r"\1", text) if "'" in letters.allow else _QUOTE.sub("", text)
    return text


# Bullets

_INDENT = r"([ \t]*+)(?:(?:> ?)++(?<= ))?"
# As in `2.`, `- **Step 2:**` and `第2步：`.
_NUMBER = (
    r"(?i:(?:- )?#{0,6} ?\*{0,2}(?:step |[^\W\d]{1,12} (?=\d{1,6}\*{0,2} ?[:：–])|第)?)"
    r"(?P<number>\d{1,6})步?\*{0,2}(?:[.)、．]| ?[:：]| – )"
)
_SIGN = r"(?P<bullet>\||[-*+•◦·–—](?= ))"
_BULLET = re.compile(rf"{_INDENT}(?:{_NUMBER}|{_SIGN}|(?P<bare>\d{{1,6}})\s)?")
# Where digits are letters, a number with no sign after it is a word.
_BULLET_BEFORE_DIGITS = re.compile(rf"{_INDENT}(?:{_NUMBER}|{_SIGN}|(?P<bare>(?!)))?")


# Signs

_SIGNS = {
    **{arrow: ARROW for arrow in separators.ARROWS if len(arrow) == 1},
    **dict.fromkeys(separators.SEMICOLONS, SEMICOLON),
    **dict.fromkeys(separators.COMMAS, COMMA),
    **dict.fromkeys(separators.BARS, BAR),
    **dict.fromkeys(separators.DASHES + "=", DASH),
    **dict.fromkeys("-/", HYPHEN),
    **dict.fromkeys(":：", COLON),
    **dict.fromkeys(".!?…。！？؟۔।։።", STOP),
    **dict.fromkeys("([（【", _OPEN),
    **dict.fromkeys(")]）】", _CLOSE),
    # Emphasis can stand inside a word, as in l**o**ad.
    **dict.fromkeys("*_`${}\ufe0f\u200b\u200e\u200f\ufeff\xad", ""),
}


class _SignTable(dict[int, str]):
    """For `str.translate`: keeps letters and digits, and gives every other character its sign."""

    def __init__(self, letters: Letters) -> None:
        self._letters = letters

    def __missing__(self, code: int) -> str:
        sign = self[code] = self._sign(chr(code))
        return sign

    def _sign(self, character: str) -> str:
        if _SIGNS.get(character) == "" and character not in self._letters.allow:
            return ""
        if character.isalnum() or attaches(character) or character in "'\ufffd":
            return character
        if not self._letters.strays(self._letters.normalize(f"a{character}a")):
            return character
        if unicodedata.category(character) in ("Cc", "Cs") and not character.isspace():
            return "\ufffd"  # a broken character spoils its word, and does not vanish from it
        return ARROW if "ARROW" in unicodedata.name(character, "") else _SIGNS.get(character, SPACE)


_sign_table = lru_cache(maxsize=8)(_SignTable)

_BRACKETED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*+){_CLOSE}")


def _unless_a_note(letters: Letters, start: str, end: str, bracketed: re.Match[str]) -> str:
    """Blank out a note such as `(e to o)`, but keep a ladder or a rung that is in brackets."""
    inside = bracketed[1]
    folded = letters.folded(inside)
    ends = (start in folded) + (end in folded)
    before = bracketed.string[max(0, bracketed.start() - 9) : bracketed.start()].rstrip(SPACE + " ")
    follows_a_word = before[-1:] not in SIGNS.replace(_CLOSE, "")
    if ends < 2 and follows_a_word:
        return SPACE
    if WORD.fullmatch(inside.strip(SIGNS)):
        return SPACE if inside.isdecimal() else inside
    return STOP + inside + STOP if ends else SPACE
