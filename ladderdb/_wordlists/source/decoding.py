"""Which encoding a source has. It is declared or else UTF-8, and never guessed."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
from typing import Any

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_FOR_FILES = ("idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape")
# Like "surrogateescape", but for UTF-16 too. Bad bytes stay in the text, to show their line.
ESCAPE = "ladderdb-escape"


def _escape(error: Any) -> tuple[str, int]:
    return "".join(chr(0xDC80 | byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(ESCAPE, _escape)


def checked_encoding(encoding: str | None) -> str | None:
    """Python's name for the text encoding that a user asked for."""
    if encoding is None:
        return None
    with suppress(LookupError, ValueError):
        name = codecs.lookup(str(encoding)).name
        if name not in _NOT_FOR_FILES and "a".encode(name):
            return name
    raise InvalidInputError(
        f"Unknown {option('encoding')} {quoted(encoding)}. "
        "Use a name such as utf-8, latin-1 or cp1251."
    )


def encoding_of(head: bytes, declared: str | None = None) -> str:
    """That of a byte order mark, else the declared one, else UTF-8."""
    for mark, encoding in _BOMS.items():
        if head.startswith(mark):
            return encoding
    if declared in ("utf-16", "utf-32"):
        # Line breaks and ASCII letters have their zero bytes first in big-endian order.
        return declared + ("-be" if head[::2].count(0) > head[1::2].count(0) else "-le")
    return declared or "utf-8"


def refuse_binary(head: bytes, name: str, encoding: str) -> None:
    start = head[:4096]
    controls = len(re.findall(rb"[\x00-\x08\x0e-\x19]", start))
    # A stray control character spoils only its own line.
    if controls > 2 + len(start) // 25 and not encoding.startswith(("utf-16", "utf-32")):
        raise InvalidInputError(
            f"{name} is a binary file, not a word list: export the words as text. If it is "
            f"UTF-16 without a byte order mark, give {option('encoding', 'utf-16')}."
        )


def not_decodable(name: str, encoding: str, where: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} is not {encoding.upper()}: {where}. It may be damaged, or not be text at all. If "
        f"it is text, save it as UTF-8 or name its encoding with {option('encoding')}: older "
        "Windows files are often cp1252 (Western), cp1250 (Central European) or cp1251 (Cyrillic)."
    )
