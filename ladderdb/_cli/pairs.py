"""Reading the pairs of a batch as they arrive."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from io import BufferedReader

_CHUNK = 1 << 18
# Far above two of the longest words. The rest of a longer line is dropped, to bound memory.
_LONGEST_LINE = 10_000


def chunks(stream: BufferedReader) -> Iterator[tuple[int, list[tuple[int, list[str]]]]]:
    """The size of what has arrived, and its pairs by line number. Blanks and # lines are none."""
    wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    # A byte that is not UTF-8 becomes a character that no word holds, so only its line fails.
    decoder = codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")
    decode = decoder("replace" if wide else "surrogateescape").decode
    rest, number, after_return, data = "", 0, False, b"."
    while data:
        data = stream.read1(_CHUNK)
        text = decode(data) if data else decode(b"", final=True) + "\n"
        text, after_return = text.removeprefix("\n" * after_return), text.endswith("\r")
        *lines, rest = (rest + text).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        rest = rest[:_LONGEST_LINE]
        yield (
            len(data),
            [
                (at, _fields(line))
                for at, line in enumerate(lines, number + 1)
                if line.strip()[:1] not in ("", "#")
            ],
        )
        number += len(lines)


def _fields(line: str) -> list[str]:
    """A tab, comma or semicolon wins over a space, which a word may hold."""
    for separator in "\t,;":
        if separator in line:
            return [field.strip().strip('"') for field in line.split(separator) if field.strip()]
    return line.split()
