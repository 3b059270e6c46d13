"""Options that would keep a skipped entry as the word that it stands for."""

from __future__ import annotations

import re
import string
from collections.abc import Mapping, Sequence
from itertools import starmap

from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, printable

# Options by name, with their values.
Cure = Mapping[str, str | int]

# These divide a line into fields. Allowing them would store whole lines as words.
_SYNTAX = set(',;:=|"<>()[]{}')
# At the end of a word these are spelling (etc., goin', pre-) or punctuation, and no annotation.
_NOT_MARKS = set(".'- ,:\"()[]{}")


def allowing(word: str, letters: Letters) -> Cure | None:
    """The setting that makes a normalized entry a word, unless it looks like a line of fields."""
    strays = set(string.digits if word.isascii() and word.isdecimal() else letters.strays(word))
    return None if strays & _SYNTAX else {"allow": "".join(sorted({*letters.allow, *strays}))}


def trailing_marks(entries: Sequence[str], letters: Letters) -> str:
    """The signs that annotate words, as in `cats%`, and the digits that number them: `can1`."""
    listed = set(entries)
    marks: set[str] = set()
    for entry in entries:
        strays = letters.strays(letters.normalize(entry))
        word = entry.rstrip(strays)
        if len(word) < 2 or letters.strays(letters.normalize(word)) or set(strays) & _NOT_MARKS:
            continue
        if not any(map(str.isdigit, strays)):
            marks.update(strays)
        elif {f"{word}1", f"{word}2"} <= listed:
            marks.update(strays + string.digits)
    return "".join(sorted(marks))


def without_marks(marks: str, delimiter: str) -> Cure:
    """For words that start their lines and end at `delimiter`, or else at the line's end."""
    signs = re.escape(marks).replace(string.digits, "0-9")
    end = {"": r"\s*$", "\t": r"(?:\t|$)"}.get(delimiter) or f"(?:{re.escape(delimiter)}|$)"
    return {"extract": rf"^\s*(.+?)[{signs}]*{end}"}


def extract_advice() -> str:
    return f"For another layout, {option('extract')} takes a pattern that finds each word."


def as_options(cure: Cure) -> str:
    return " ".join(starmap(option, cure.items()))


def as_shell_flags(cure: Cure) -> str:
    """For `Skipped.flag`, which is data for programs and so the same whoever asks."""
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
