"""The marks of an answer: a tag as in `<answer>`, a `\\boxed{}`, and a label as in `Answer:`."""

from __future__ import annotations

import re
from typing import NamedTuple


class Mark(NamedTuple):
    """What a mark holds. A label is not `closed`, so it holds all that follows it."""

    text: str
    closed: bool


_OPENING = re.compile(
    r"(?=[<\\#* acefov])(?:(?P<tag><(?:final[_ ]?)?answer>)|(?P<box>\\boxed ?\{)"
    # A label that speaks of an answer, as `To check the answer:` does, gives none.
    r"|(?P<about>\b(?:of|check(?:ing)?|verify(?:ing)?|explain) (?:the|my|this) (?:final )?answer)"
    r"|(?<![a-z])answer(?: is)?[*_\" ]{0,4}[:：]"
    r"|(?<![^\n])[#* ]{0,9}(?:final )?answer[* ]{0,4}\r?\n)",
    re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"</(?:final[_ ]?)?answer>", re.IGNORECASE)
# As in `The shortest ladder has three steps`, `see above` and `in <answer> and </answer> tags`.
_NO_ANSWER = frozenset(
    """
    a above and answer as changes final has in is it ladder length minimum moves number of see
    shortest shown step steps tag tags takes the total words
    one two three four five six seven eight nine ten eleven twelve
    """.split()  # noqa: SIM905
)
_WORD = re.compile(r"\\?\w+")
# A count with its unit in any language, and not an item's number.
# 0 and -1 are answers: they say that there is no ladder.
_COUNT = re.compile(r"(?<![-\w])[1-9]\d{0,2}+(?![.):]\*{0,2} \S|\ufe0f)(?: ?[^\W\d]{1,12})?\b")


def last_mark(text: str, start: str) -> Mark | None:
    """The last mark that says something. One that is empty or holds only a count is no mark."""
    lowered = text.lower()
    if "answer" not in lowered and "boxed" not in lowered:
        return None
    following = len(text)
    for opening in reversed([it for it in _OPENING.finditer(text) if it.lastgroup != "about"]):
        # Each mark is tried only as far as the next, so that no text is read twice.
        mark = _held(opening, text[opening.end() : following])
        if _says_something(mark, start):
            return mark if following == len(text) else _held(opening, text[opening.end() :])
        following = opening.start()
    return None


def _held(opening: re.Match[str], rest: str) -> Mark:
    if opening.lastgroup == "box":
        return Mark(_inside_braces(rest), closed=True)
    inside, *after = _CLOSING_TAG.split(rest, 1)
    return Mark(inside, closed=bool(after))


def _inside_braces(text: str) -> str:
    """The text up to the brace that closes one opened just before it."""
    depth = 1
    for brace in re.finditer("[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text[: brace.start()]
    return text


def _says_something(mark: Mark, start: str) -> bool:
    """A label that is followed by a count on a line of its own says no more than that count."""
    text = mark.text.lower()
    for line in [text] if mark.closed else text.split("\n"):
        if start in line and start in _WORD.findall(line):
            return True
        rest, counts = _COUNT.subn(" ", line, 1)
        if any(word not in _NO_ANSWER and word[0] != "\\" for word in _WORD.findall(rest)):
            return True
        if counts and not line.rstrip("*_ \r").endswith((":", "：")):
            return False
    return False
